// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks look-ups against the routing tables that were read back from the kernel. Policy rules are
 * not read, so an answer is accepted if it is the longest match in any one table.
 */
#include <linux/rtnetlink.h>

#include "measure/reference.h"
#include "protocol/messages.h"

static struct reference_table *find_table(struct reference *reference, uint32_t id)
{
	struct reference_table *table;

	for (size_t i = 0; i < reference->tables.count; i++)
		if (reference->tables.items[i].id == id)
			return &reference->tables.items[i];
	table = list_append(&reference->tables);
	table->id = id;
	return table;
}

static int add_group(struct reference *reference, const struct route_group *group,
		     const uint8_t *packed, struct srv6_error *err)
{
	struct reference_table *table = find_table(reference, group->table);
	struct table prefixes;
	int ret = table_unpack(packed, group->packed_len, &prefixes, err);

	for (size_t i = 0; !ret && i < prefixes.count; i++) {
		ret = table_add(&table->all, &prefixes.prefixes[i], err);
		if (!ret && group->rejects)
			ret = table_add(&table->rejecting, &prefixes.prefixes[i], err);
	}
	table_free(&prefixes);
	return ret;
}

static int add_groups(struct reference *reference, const uint8_t *packed, size_t len,
		      struct srv6_error *err)
{
	while (len) {
		struct route_group group;

		if (len < sizeof(group))
			return srv6_refused(err, 0, "the routes came damaged");
		memcpy(&group, packed, sizeof(group));
		packed += sizeof(group);
		len -= sizeof(group);
		if (group.packed_len > len)
			return srv6_refused(err, 0, "the routes came damaged");
		if (add_group(reference, &group, packed, err))
			return -1;
		packed += group.packed_len;
		len -= group.packed_len;
	}
	return 0;
}

void reference_empty(struct reference *reference)
{
	for (size_t i = 0; i < reference->tables.count; i++) {
		struct reference_table *table = &reference->tables.items[i];

		tree_free(&table->tree);
		table_free(&table->all);
		table_free(&table->rejecting);
	}
}

static void release(void *reference)
{
	reference_empty(reference);
}

struct reference *reference_unpack(const uint8_t *packed, size_t len, struct srv6_error *err)
{
	struct reference *reference = pool_alloc(1, sizeof(*reference));
	int ret;

	find_table(reference, RT_TABLE_MAIN);
	ret = add_groups(reference, packed, len, err);
	/*
	 * The pool frees its newest objects first. So register release() only after the list has
	 * stopped growing, or the list would be freed before release() reads it.
	 */
	pool_adopt(reference, release);
	if (ret)
		return NULL;
	for (size_t i = 0; i < reference->tables.count; i++) {
		struct reference_table *table = &reference->tables.items[i];

		if (table_normalise(&table->all, err) || table_normalise(&table->rejecting, err))
			return NULL;
		if (tree_build(&table->all, &table->tree, err))
			return NULL;
	}
	return reference;
}

static bool rejects(const struct reference_table *table, const struct srv6_prefix *prefix)
{
	return table_find(&table->rejecting, prefix);
}

const struct srv6_prefix *reference_match(const struct reference *reference,
					  const struct srv6_addr *addr)
{
	const struct reference_table *table = &reference->tables.items[0];
	const struct srv6_prefix *match = tree_match(&table->tree, addr);

	return match && !rejects(table, match) ? match : NULL;
}

bool reference_has_elsewhere(const struct reference *reference, const struct srv6_addr *addr,
			     const struct srv6_prefix *found)
{
	for (size_t i = 1; i < reference->tables.count; i++) {
		const struct reference_table *table = &reference->tables.items[i];
		const struct srv6_prefix *match = tree_match(&table->tree, addr);

		if (match && prefixes_equal(rejects(table, match) ? NULL : match, found))
			return true;
	}
	return false;
}
