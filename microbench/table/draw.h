/* SPDX-License-Identifier: GPL-2.0-only */
/* Addresses to look up in a table. */
#ifndef MICROBENCH_TABLE_DRAW_H
#define MICROBENCH_TABLE_DRAW_H

#include "table/table.h"

enum pattern {
	PATTERN_PREFIX, /* a random address in a random prefix */
	PATTERN_UNIFORM, /* at random between the table's first address and its last */
	PATTERN_LINEAR, /* ascending from the first */
	PATTERN_LIST, /* the user's */
};

struct draw {
	uint8_t *addresses; /* packed, as the module takes them */
	size_t count, distinct;
};

struct draw_request {
	enum pattern pattern;
	size_t count; /* a table that holds few addresses gives fewer */
	uint64_t seed;
	address_t stride; /* of a linear pattern; 0 spreads it over the table */
	const struct table *list; /* hosts, of either family */
	struct srv6_addr own; /* the router's address, which the table does not decide */
};

/* The table is normalised, of one family, and not empty. Free the draw also after a failure. */
int draw_addresses(const struct table *table, const struct draw_request *request, struct draw *draw,
		   struct srv6_error *err);
void draw_free(struct draw *draw);

/*
 * Not global unicast, or the router's own. The kernel has rules of its own for these, so a table
 * does not decide what their look-ups find. Only a user's list can have one.
 */
bool address_is_special(const struct srv6_addr *addr, const struct srv6_addr *own);

#endif
