/* SPDX-License-Identifier: GPL-2.0-only */
/* What the readers of each format share. */
#ifndef MICROBENCH_TABLE_READER_H
#define MICROBENCH_TABLE_READER_H

#include "base/unpack.h"
#include "table/read.h"

#define READER_WINDOW (1 << 20)

struct reader {
	struct unpack file;
	struct table *table;
	struct table_notes *notes;
	bool addresses; /* in place of prefixes */
	size_t place; /* the line or record being read */
	char *next, *end; /* what has been read and not used, in the window */
	char window[READER_WINDOW + 1];
};

/* Tries to have `wanted` bytes at reader->next. Returns how many there are, or -1. */
ssize_t reader_fill(struct reader *reader, size_t wanted, struct srv6_error *err);
int reader_add(struct reader *reader, struct srv6_prefix *prefix, struct srv6_error *err);
void reader_skip(struct reader *reader);
void reader_skip_comment(struct reader *reader);

bool mrt_recognise(const void *start, size_t len);
int mrt_read(struct reader *reader, struct srv6_error *err);
bool json_recognise(const char *start, size_t len);
int json_read(struct reader *reader, struct srv6_error *err);
int text_read(struct reader *reader, struct srv6_error *err);
/* Adds to an error about a layout how to get round it. Returns -1. */
int reader_suggest_list(const struct reader *reader, struct srv6_error *err);

#endif
