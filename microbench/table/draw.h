/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses ("draws") the addresses that a benchmark looks up in a routing table. */
#ifndef MICROBENCH_TABLE_DRAW_H
#define MICROBENCH_TABLE_DRAW_H

#include "table/table.h"

enum pattern {
	PATTERN_PREFIX, /* a random address within a randomly chosen prefix */
	PATTERN_UNIFORM, /* a random address between the table's lowest and highest addresses */
	PATTERN_LINEAR, /* ascending addresses, starting at the table's lowest */
	PATTERN_LIST, /* the addresses that the user gave with --addresses */
};

struct draw {
	uint8_t *addresses; /* 4 or 16 bytes each with no gaps, as the kernel module takes them */
	size_t count, distinct;
};

struct draw_request {
	enum pattern pattern;
	size_t count; /* how many addresses to draw; a table that covers too few gives fewer */
	uint64_t seed;
	/* The step of PATTERN_LINEAR; 0 spreads the addresses evenly over the table. */
	address_t stride;
	const struct table *list; /* for PATTERN_LIST: host addresses, of either family */
	struct srv6_addr own; /* the router's own address, which is never drawn */
};

/*
 * Draws addresses for a table, which must be normalised, of one family, and not empty. Call
 * draw_free() even if this fails.
 */
int draw_addresses(const struct table *table, const struct draw_request *request, struct draw *draw,
		   struct srv6_error *err);
void draw_free(struct draw *draw);

/*
 * Returns true if the address is not global unicast, or is the router's own address `own`. The
 * kernel treats such addresses specially, so the table does not determine the result of their
 * look-ups. They are never drawn, but a user's list may contain them.
 */
bool address_is_special(const struct srv6_addr *addr, const struct srv6_addr *own);

#endif
