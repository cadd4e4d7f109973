/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A copy of a namespace's routing tables, read back after a --setup command that may have changed
 * them. The results of look-ups are verified against this copy.
 */
#ifndef MEASURE_REFERENCE_H
#define MEASURE_REFERENCE_H

#include "base/pool.h"
#include "table/tree.h"

struct reference_table {
	uint32_t id;
	/*
	 * `rejecting` has the prefixes of `all` whose routes reject packets, such as unreachable
	 * routes.
	 */
	struct table all, rejecting;
	struct prefix_tree tree; /* the prefixes of `all`, for longest-prefix matching */
};

struct reference {
	LIST_OF(struct reference_table) tables; /* the main table is the first item */
};

/* Builds a reference, in the pool, from the data of the reply to a REQUEST_LIST_ROUTES. */
struct reference *reference_unpack(const uint8_t *packed, size_t len, struct srv6_error *err);
/*
 * Frees the tables without waiting for the pool's release. Each boot reads its own copy, so the
 * copies would otherwise accumulate.
 */
void reference_empty(struct reference *reference);

/* Returns the prefix that a look-up in the main table must find, or NULL if it must miss. */
const struct srv6_prefix *reference_match(const struct reference *reference,
					  const struct srv6_addr *addr);
/*
 * Returns true if a look-up of `addr` gives `found` in a table other than the main one, which a
 * policy rule may select. A `found` of NULL stands for a miss, which a rejecting route explains.
 */
bool reference_has_elsewhere(const struct reference *reference, const struct srv6_addr *addr,
			     const struct srv6_prefix *found);

#endif
