/* SPDX-License-Identifier: GPL-2.0-only */
/* Tables made from a seed. */
#ifndef MICROBENCH_TABLE_GENERATE_H
#define MICROBENCH_TABLE_GENERATE_H

#include "table/table.h"

enum table_shape {
	SHAPE_VIEW, /* like the Internet's of 2026 */
	SHAPE_VIEW_2017,
	SHAPE_48, /* IPv6 /48s, two of every three */
	SHAPE_128, /* IPv6 hosts at random, one address in 419 */
	SHAPE_32, /* IPv4 hosts, contiguous */
};

int table_generate(enum table_shape shape, int family, size_t count, uint64_t seed,
		   struct table *table, struct srv6_error *err);
/* The distance between two neighbouring places for a prefix; 0 in a view, which has no such thing. */
address_t table_shape_stride(enum table_shape shape);

/* One prefix of a view that is to have `count`. It may repeat an earlier one. */
struct srv6_prefix view_draw(enum table_shape kind, int family, size_t count, uint64_t seed,
			     uint64_t *state);

#endif
