// SPDX-License-Identifier: GPL-2.0-only
/*
 * The dependency graph of a state: which objects provide each key, and which depend on it. A kind
 * of object is entered only when the model first needs it, since most changes remove nothing, and
 * finding the dependencies of a million routes is slow.
 */
#include "state/model.h"

struct resource *state_resource(struct state *state, const struct srv6_key *key)
{
	return srv6_keymap_find(&state->resources, key);
}

struct entry *state_provider(struct state *state, const struct srv6_key *key)
{
	const struct resource *resource = state_resource(state, key);

	if (key->aspect == SRV6_ITSELF)
		return state_find(state, key);
	if (!resource)
		return NULL;
	srv6_for_each_item(struct entry *, provider, &resource->providers)
		if (!(*provider)->is_removed)
			return *provider;
	return NULL;
}

static int enter(struct state *state, const struct srv6_key *key, struct entry *entry,
		 bool provides, struct srv6_error *err)
{
	struct resource *resource;

	if (!key->object)
		return 0;
	resource = srv6_keymap_add(&state->resources, key, sizeof(*resource), err);
	if (!resource)
		return -1;
	return srv6_push(provides ? &resource->providers : &resource->dependents, entry, err);
}

static __attribute__((noinline)) int enter_object(struct state *state, struct entry *entry,
						  struct srv6_error *err)
{
	struct srv6_facts facts;

	entry_describe(entry, &facts);
	srv6_for_each_dependency(dependency, &facts)
		if (dependency_is_binding(dependency) &&
		    enter(state, &dependency->key, entry, false, err))
			return -1;
	/* Routes are not entered as providers, since removing a route removes no other object. */
	if (entry_is_route(entry))
		return 0;
	srv6_for_each_provided(resource, &facts)
		if (enter(state, resource, entry, true, err))
			return -1;
	return enter(state, &facts.list, entry, true, err);
}

int state_index_entry(struct state *state, struct entry *entry, struct srv6_error *err)
{
	if (!state->indexed_rows || !(state->indexed_rows & row_bit(entry_object(entry))))
		return 0;
	return enter_object(state, entry, err);
}

uint32_t dependent_rows(void)
{
	uint32_t rows = 0;

	for (size_t row = 0; row < srv6_nobjects; row++)
		if (!srv6_objects[row]->needs_privilege)
			rows |= row_bit(srv6_objects[row]);
	return rows;
}

int state_index(struct state *state, uint32_t rows, struct srv6_error *err)
{
	rows &= ~state->indexed_rows;
	if (!rows)
		return 0;
	if (rows & row_bit(&srv6_route_object))
		state->lacks_routes |= state->has_only_own_routes;
	for (size_t row = srv6_nobjects; row > 0; row--)
		if ((rows & 1U << (row - 1)) && state_load(state, srv6_objects[row - 1], err))
			return -1;

	/*
	 * Removed objects are entered too: a removed provider shows that the model has taken a
	 * resource away.
	 */
	for (uint32_t i = 0; i < state->objects.count; i++) {
		struct entry *entry = store_at(&state->objects, i);

		if ((rows & row_bit(entry_object(entry))) && enter_object(state, entry, err))
			return -1;
	}
	state->indexed_rows |= rows;
	return 0;
}

void state_drop_index(struct state *state)
{
	srv6_for_each_keyed(struct resource, resource, &state->resources) {
		srv6_array_free(&resource->providers);
		srv6_array_free(&resource->dependents);
	}
	srv6_keymap_free(&state->resources);
	state->indexed_rows = 0;
}
