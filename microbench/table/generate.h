/* SPDX-License-Identifier: GPL-2.0-only */
/* Generates synthetic routing tables. The same seed always gives the same table. */
#ifndef MICROBENCH_TABLE_GENERATE_H
#define MICROBENCH_TABLE_GENERATE_H

#include "table/table.h"

enum table_shape {
	SHAPE_VIEW, /* resembles a full view of the Internet's routing table in 2026 */
	SHAPE_VIEW_2017,
	SHAPE_48, /* consecutive IPv6 /48s, with every third one missing */
	SHAPE_128, /* IPv6 /128s at random, with one for every 419 addresses of their range */
	SHAPE_32, /* consecutive IPv4 /32s */
};

int table_generate(enum table_shape shape, int family, size_t count, uint64_t seed,
		   struct table *table, struct srv6_error *err);
/*
 * Returns the distance between two adjacent addresses at which a prefix of this shape can start.
 * Returns 0 for the Internet-like shapes, whose prefixes have no regular spacing.
 */
address_t table_shape_stride(enum table_shape shape);

/*
 * Returns one random prefix for an Internet-like table that will have `count` prefixes. It may
 * return the same prefix more than once.
 */
struct srv6_prefix view_draw(enum table_shape kind, int family, size_t count, uint64_t seed,
			     uint64_t *state);

#endif
