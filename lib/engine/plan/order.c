// SPDX-License-Identifier: GPL-2.0-only
/*
 * Orders the objects within one phase (enum srv6_phase). Objects keep the order of their lines,
 * except that a parent device comes before the devices stacked on it, and the changes to each
 * device follow enum srv6_stage.
 */
#include "plan/planner.h"

/* The kernel's MAX_NEST_DEV. The limit also stops the walk if a file has a cycle of parents. */
#define MAX_DEPTH 8

static unsigned int parent_of(struct store *wanted, struct state *state, unsigned int ifindex)
{
	const struct srv6_key key = srv6_device_key(ifindex);
	const struct entry *device = store_find(wanted, &key, NULL) ?: state_find(state, &key);
	struct srv6_facts facts;

	if (!device)
		return 0;
	entry_describe(device, &facts);
	srv6_for_each_dependency(dependency, &facts)
		if (dependency->removed_by & SRV6_GONE)
			return dependency->key.number;
	return 0;
}

static unsigned int rank_of(struct store *wanted, struct state *state, const struct entry *entry)
{
	struct srv6_facts facts;
	unsigned int depth = 0;

	if (entry->body->phase > SRV6_PHASE_DEVICES)
		return 0;
	entry_describe(entry, &facts);
	for (unsigned int ifindex = facts.ifindex;
	     ifindex && depth < MAX_DEPTH && (ifindex = parent_of(wanted, state, ifindex));)
		depth++;
	return depth * SRV6_NSTAGES + facts.stage;
}

static int by_rank(const void *first, const void *second)
{
	const struct ranked *a = first, *b = second;

	if (a->rank != b->rank)
		return a->rank < b->rank ? -1 : 1;
	return a->position < b->position ? -1 : 1;
}

int order_phase(struct store *wanted, struct state *state, enum srv6_phase phase, UT_array *ranked,
		struct srv6_error *err)
{
	srv6_array_clear(ranked);
	for (uint32_t position = 0; position < wanted->count; position++) {
		const struct entry *entry = store_at(wanted, position);
		struct ranked item = { .position = position };

		if (entry->is_removed || entry->body->phase != phase)
			continue;
		if (phase == SRV6_PHASE_DEVICES && state_load(state, &srv6_device_object, err))
			return -1;
		item.rank = rank_of(wanted, state, entry);
		if (srv6_push(ranked, item, err))
			return -1;
	}
	if (phase <= SRV6_PHASE_DEVICES)
		srv6_array_sort(ranked, by_rank);
	return 0;
}

int plan_sort(struct store *changes, struct state *state, struct srv6_error *err)
{
	struct store sorted = { changes->pool };
	UT_array ranked = {};
	int ret = 0;

	for (enum srv6_phase phase = 0; !ret && phase < SRV6_NPHASES; phase++) {
		ret = order_phase(changes, state, phase, &ranked, err);
		srv6_for_each_item(struct ranked, item, &ranked)
			if (!ret && !store_copy(&sorted, store_at(changes, item->position), err))
				ret = -1;
	}
	srv6_array_free(&ranked);
	store_free(ret ? &sorted : changes);
	if (!ret)
		*changes = sorted;
	return ret;
}
