// SPDX-License-Identifier: GPL-2.0-only
/*
 * Longest-prefix match by binary search. In a sorted table, a prefix comes before all the prefixes
 * that it contains. So the longest match for an address is the last prefix that starts at or before
 * the address, or else one of that prefix's ancestors.
 */
#include "table/tree.h"

#define NO_PARENT UINT32_MAX

/*
 * Follows the parents from the prefix at `index`, and returns the index of the first prefix that
 * contains `inner`, which may be `index` itself. Returns NO_PARENT if none does.
 */
static uint32_t first_around(const struct prefix_tree *tree, uint32_t index,
			     const struct srv6_prefix *inner)
{
	while (index != NO_PARENT && !srv6_prefix_contains(&tree->prefixes[index], inner))
		index = tree->parents[index];
	return index;
}

int tree_build(const struct table *table, struct prefix_tree *tree, struct srv6_error *err)
{
	uint32_t previous = NO_PARENT;

	*tree = (struct prefix_tree){ table->prefixes, table->count };
	tree->parents = calloc(table->count + 1, sizeof(*tree->parents));
	if (!tree->parents)
		return srv6_no_memory(err);
	for (uint32_t i = 0; i < table->count; i++) {
		tree->parents[i] = first_around(tree, previous, &table->prefixes[i]);
		previous = i;
	}
	return 0;
}

const struct srv6_prefix *tree_match(const struct prefix_tree *tree, const struct srv6_addr *addr)
{
	const struct srv6_prefix host = { *addr, srv6_family_bits(addr->family) };
	size_t low = 0, high = tree->count;
	uint32_t found;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (memcmp(&tree->prefixes[middle], &host, sizeof(host)) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	found = first_around(tree, low ? low - 1 : NO_PARENT, &host);
	return found == NO_PARENT ? NULL : &tree->prefixes[found];
}

void tree_free(struct prefix_tree *tree)
{
	free(tree->parents);
	*tree = (struct prefix_tree){};
}
