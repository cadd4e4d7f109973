/* SPDX-License-Identifier: GPL-2.0-only */
/* The orders in which a table can be sent to the kernel. */
#ifndef TABLE_ORDER_H
#define TABLE_ORDER_H

#include <srv6/addr.h>

enum table_order {
	ORDER_SORTED,
	ORDER_REVERSED,
	ORDER_SHUFFLED,
	ORDER_SHORTEST, /* shorter prefixes first; prefixes of equal length stay sorted */
};

/*
 * Returns the indexes 0 to count - 1 in the given order, in an array that the caller frees. Returns
 * NULL if memory runs out. `prefixes` is read only for ORDER_SHORTEST.
 */
uint32_t *order_make(enum table_order order, const struct srv6_prefix *prefixes, size_t count,
		     uint64_t seed);

#endif
