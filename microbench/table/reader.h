/* SPDX-License-Identifier: GPL-2.0-only */
/* The input buffer and the helpers shared by the readers of text, JSON and MRT tables. */
#ifndef MICROBENCH_TABLE_READER_H
#define MICROBENCH_TABLE_READER_H

#include "base/unpack.h"
#include "table/read.h"

#define READER_WINDOW (1 << 20)

struct reader {
	struct unpack file;
	struct table *table;
	struct table_notes *notes;
	bool addresses; /* the file is a list of addresses, and not of prefixes */
	size_t place; /* the number of the line or record that is being read */
	char *next, *end; /* the part of `window` that has been read but not yet parsed */
	char window[READER_WINDOW + 1];
};

/*
 * Reads until at least `wanted` bytes are available at reader->next, or the file ends. Returns the
 * number of bytes available, or -1 on error.
 */
ssize_t reader_fill(struct reader *reader, size_t wanted, struct srv6_error *err);
int reader_add(struct reader *reader, struct srv6_prefix *prefix, struct srv6_error *err);
void reader_skip(struct reader *reader);
void reader_skip_comment(struct reader *reader);

bool mrt_recognise(const void *start, size_t len);
int mrt_read(struct reader *reader, struct srv6_error *err);
bool json_recognise(const char *start, size_t len);
int json_read(struct reader *reader, struct srv6_error *err);
int text_read(struct reader *reader, struct srv6_error *err);
/* Adds a hint to an error about a file's layout, which advises using a plain list. Returns -1. */
int reader_suggest_list(const struct reader *reader, struct srv6_error *err);

#endif
