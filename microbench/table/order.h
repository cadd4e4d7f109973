/* SPDX-License-Identifier: GPL-2.0-only */
/* The orders in which a table can be sent to the kernel. */
#ifndef TABLE_ORDER_H
#define TABLE_ORDER_H

#include <srv6/addr.h>

enum table_order {
	ORDER_SORTED,
	ORDER_REVERSED,
	ORDER_SHUFFLED,
	ORDER_SHORTEST, /* prefixes first, and those of one length sorted */
};

/* Returns a new array of the places 0 to count - 1, or NULL. Only the last order reads the prefixes. */
uint32_t *order_make(enum table_order order, const struct srv6_prefix *prefixes, size_t count,
		     uint64_t seed);

#endif
