/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Our own longest-prefix match. It is independent of the kernel, so it can check the results of the
 * kernel's look-ups.
 */
#ifndef TABLE_TREE_H
#define TABLE_TREE_H

#include "table/table.h"

/*
 * The tree points into the table that it was built from, which must be normalised and of one
 * family.
 */
struct prefix_tree {
	const struct srv6_prefix *prefixes;
	size_t count;
	/* For each prefix, the index of the longest other prefix that contains it. */
	uint32_t *parents;
};

int tree_build(const struct table *table, struct prefix_tree *tree, struct srv6_error *err);
/* Returns the longest prefix that contains the address, or NULL if there is none. */
const struct srv6_prefix *tree_match(const struct prefix_tree *tree, const struct srv6_addr *addr);
void tree_free(struct prefix_tree *tree);

#endif
