/* SPDX-License-Identifier: GPL-2.0-only */
/* Our own longest-prefix match, which owes nothing to a kernel. */
#ifndef TABLE_TREE_H
#define TABLE_TREE_H

#include "table/table.h"

/* It points into its table, which is normalised and of one family. */
struct prefix_tree {
	const struct srv6_prefix *prefixes;
	size_t count;
	uint32_t *parents; /* for each prefix, the longest other one that contains it */
};

int tree_build(const struct table *table, struct prefix_tree *tree, struct srv6_error *err);
/* NULL if no prefix contains the address. */
const struct srv6_prefix *tree_match(const struct prefix_tree *tree, const struct srv6_addr *addr);
void tree_free(struct prefix_tree *tree);

#endif
