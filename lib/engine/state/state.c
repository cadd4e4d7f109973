// SPDX-License-Identifier: GPL-2.0-only
/* Reads the kernel's objects into a state (see state.h), and looks them up there. */
#include <srv6/sysctl.h>

#include "state/model.h"

/* Ranks count up from here for appended objects, and down from here for prepended objects. */
#define MIDDLE_RANK (1U << 31)

uint32_t state_last_rank(const struct state *state)
{
	return MIDDLE_RANK + state->objects.count;
}

uint32_t state_first_rank(const struct state *state)
{
	return MIDDLE_RANK - state->objects.count - 1;
}

struct entry *state_add_listed(struct state *state, const struct srv6_change *found, uint32_t rank,
			       struct srv6_error *err)
{
	struct entry *entry = store_add_listed(&state->objects, found, err);

	if (!entry)
		return NULL;
	entry->rank = rank;
	return state_index_entry(state, entry, err) ? NULL : entry;
}

static int insert_path(const struct srv6_change *path, bool is_further, void *state,
		       struct srv6_error *err)
{
	struct entry *entry = state_add_listed(state, path, state_last_rank(state), err);

	if (!entry)
		return -1;
	entry->is_further_path = is_further;
	return 0;
}

int state_insert(const struct srv6_change *found, void *state, struct srv6_error *err)
{
	return siblings_visit(found, insert_path, state, err);
}

/* Loads the devices and their link settings from a single dump, so that the two are consistent. */
static int load_devices(struct state *state, struct srv6_error *err)
{
	struct srv6_scope scope = { state->nl, .devices = &state->devices };

	state->loaded_rows |= row_bit(&srv6_device_object) | row_bit(&srv6_link_object);
	if (srv6_devices_load(state->nl, &state->devices, err) ||
	    srv6_device_object.dump(&scope, state_insert, state, err))
		return -1;
	return srv6_link_object.dump(&scope, state_insert, state, err);
}

int state_load(struct state *state, const struct srv6_object *kind, struct srv6_error *err)
{
	const struct srv6_scope scope = { state->nl,
					  .only_own_routes = state->has_only_own_routes };

	kind = srv6_object_general(kind);
	/*
	 * There are too many sysctls to read them all, so each is read only when a change needs it.
	 */
	if (!state->nl || (state->loaded_rows & row_bit(kind)) || kind == &srv6_sysctl_object)
		return 0;
	if (kind == &srv6_device_object || kind == &srv6_link_object)
		return load_devices(state, err);
	state->loaded_rows |= row_bit(kind);
	return kind->dump(&scope, state_insert, state, err);
}

static int insert_if_new(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct state *state = arg;

	return store_find_any(&state->objects, &key, NULL) ? 0 : state_insert(found, state, err);
}

int state_read_sysctl(struct state *state, const struct srv6_change *sysctl, struct srv6_error *err)
{
	return state->nl ? srv6_sysctl_read_related(sysctl, insert_if_new, state, err) : 0;
}

static __attribute__((noinline)) int load_sysctl(struct state *state, const struct entry *entry,
						 struct srv6_error *err)
{
	struct srv6_change sysctl;

	entry_unpack(entry, &sysctl);
	return state_read_sysctl(state, &sysctl, err);
}

int state_load_for(struct state *state, const struct entry *change, struct srv6_error *err)
{
	if (entry_kind(change) == &srv6_sysctl_object)
		return load_sysctl(state, change, err);
	return state_load(state, entry_kind(change), err);
}

struct entry *state_find(struct state *state, const struct srv6_key *key)
{
	struct entry *first = NULL;

	for_each_entry_at(entry, &state->objects, key) {
		if (!key->object->shares_keys)
			return entry;
		if (!first || entry->rank <= first->rank)
			first = entry;
	}
	return first;
}

struct entry *state_find_original(struct state *state, const struct srv6_key *key)
{
	struct entry *first = NULL;

	for (struct entry *entry = NULL; (entry = store_find_any(&state->objects, key, entry));)
		if (!entry->is_predicted)
			first = entry;
	return first;
}

struct entry *state_find_same(struct state *state, const struct srv6_change *found)
{
	const struct srv6_key key = srv6_change_key(found);
	struct srv6_change held;

	for_each_entry_at(entry, &state->objects, &key) {
		if (!key.object->shares_keys)
			return entry;
		entry_unpack(entry, &held);
		if (entry_is_route(entry) ? srv6_route_is_same(&held.route, &found->route) :
					    key.object->compare(&held, found) == SRV6_IDENTICAL)
			return entry;
	}
	return NULL;
}

static void forget_predictions(struct state *state)
{
	state_drop_index(state);
	selectors_free(&state->selectors);
	srv6_array_free(&state->losses);
	state->nselected = state->unlisted_rows = state->last_cascade = 0;
	state->has_raised_link = false;
}

void state_rewind(struct state *state)
{
	struct store *objects = &state->objects;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < objects->count; i++) {
		struct entry *entry = store_at(objects, i);

		if (entry->is_predicted)
			continue;
		entry->is_removed = entry->is_changed = entry->is_at_risk = false;
		entry->is_named = entry->is_matched = false;
		if (kept++ != i)
			*store_at(objects, kept - 1) = *entry;
	}
	if (kept < objects->count)
		store_truncate(objects, kept);
	forget_predictions(state);
}

void state_commit(struct state *state)
{
	for (uint32_t i = 0; i < state->objects.count; i++) {
		struct entry *entry = store_at(&state->objects, i);

		entry->is_predicted |= entry->is_removed;
	}
}

void state_free(struct state *state)
{
	forget_predictions(state);
	store_free(&state->objects);
	srv6_devices_free(&state->devices);
	state->loaded_rows = 0;
	state->lacks_routes = false;
}
