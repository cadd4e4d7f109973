/* SPDX-License-Identifier: GPL-2.0-only */
/* Tables as people have them. What cannot be read is an error, never a smaller table. */
#ifndef MICROBENCH_TABLE_READ_H
#define MICROBENCH_TABLE_READ_H

#include "table/table.h"

/* What happened so many times, first at that line, or at that record of an MRT dump. */
struct tally {
	size_t count, first;
};

struct table_notes {
	const char *place; /* "line"; of MRT, "record"; of JSON, "route" */
	struct tally skipped; /* held no unicast prefix */
	struct tally commented; /* had a prefix that was commented out */
	struct tally masked; /* had host bits */
};

/* "-" is stdin. Tells on stderr what it skipped or mended. The table comes normalised. */
int table_read(const char *path, struct table *table, struct table_notes *notes,
	       struct srv6_error *err);
/* A list of addresses, in the file's order and with its repeats. */
int table_read_addresses(const char *path, struct table *table, struct srv6_error *err);

#endif
