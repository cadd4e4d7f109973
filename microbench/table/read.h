/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a routing table from a file: text in many layouts, JSON, or an MRT dump. Input that cannot
 * be understood is always an error, and never silently gives a smaller table.
 */
#ifndef MICROBENCH_TABLE_READ_H
#define MICROBENCH_TABLE_READ_H

#include "table/table.h"

/*
 * How many times something occurred in a file, and the number of the line, MRT record or JSON route
 * at which it first occurred.
 */
struct tally {
	size_t count, first;
};

struct table_notes {
	/* The unit that positions count: "line", "record" for MRT, or "route" for JSON. */
	const char *place;
	struct tally skipped; /* lines or records that held no unicast prefix */
	struct tally commented; /* lines with a prefix that was commented out */
	struct tally masked; /* prefixes whose host bits were set, and had to be cleared */
};

/*
 * Reads a table from `path`, or from stdin if that is "-", and normalises it. Reports on stderr
 * what it skipped or corrected.
 */
int table_read(const char *path, struct table *table, struct table_notes *notes,
	       struct srv6_error *err);
/* Reads a list of addresses. Unlike table_read(), it keeps the file's order and any duplicates. */
int table_read_addresses(const char *path, struct table *table, struct srv6_error *err);

#endif
