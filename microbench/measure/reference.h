/* SPDX-License-Identifier: GPL-2.0-only */
/* The routing tables of a namespace, as read back after a --setup command may have changed them. */
#ifndef MEASURE_REFERENCE_H
#define MEASURE_REFERENCE_H

#include "base/pool.h"
#include "table/tree.h"

struct reference_table {
	uint32_t id;
	struct table all, rejecting; /* the second has those of the first that lead nowhere */
	struct prefix_tree tree; /* of all */
};

struct reference {
	LIST_OF(struct reference_table) tables; /* the main one first */
};

/* From the data of a REQUEST_LIST_ROUTES. It is in the pool. */
struct reference *reference_unpack(const uint8_t *packed, size_t len, struct srv6_error *err);
/* Frees its tables before the pool would, since each boot has its own. */
void reference_empty(struct reference *reference);

/* What a look-up in the main table must find. NULL is a miss. */
const struct srv6_prefix *reference_match(const struct reference *reference,
					  const struct srv6_addr *addr);
/* Whether another table, to which a rule may lead, gives `found`. That too is NULL for a miss. */
bool reference_has_elsewhere(const struct reference *reference, const struct srv6_addr *addr,
			     const struct srv6_prefix *found);

#endif
