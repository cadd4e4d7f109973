// SPDX-License-Identifier: GPL-2.0-only
/*
 * The general rules of the model, which predicts how the kernel reacts to an operation.
 *
 * An operation adds, replaces or removes the objects that it names. When the last object that
 * provides a key is removed, the event SRV6_GONE is raised on that key. Other events come from
 * devices, sysctls and addresses, each of which has its own model_*.c file. An event reaches every
 * object that depends on the key. That object's facts (<srv6/facts.h>) say whether it is then
 * removed, changed, or only "at risk", which means that the kernel might remove or change it. A
 * removal may raise further events.
 */
#include <srv6/sysctl.h>

#include "state/model.h"

/* NOLINTBEGIN(misc-no-recursion): each level marks a new object, and the chains are short. */

static struct entry *model_add(struct state *state, const struct entry *change, uint32_t rank,
			       struct srv6_error *err)
{
	struct entry *object = store_copy(&state->objects, change, err);

	if (!object)
		return NULL;
	object->verb = srv6_object_making_verb(entry_object(object));
	object->rank = rank;
	object->is_further_path = false;
	object->is_predicted = object->is_matched = true;
	return state_index_entry(state, object, err) ? NULL : object;
}

struct entry *model_add_change(struct state *state, const struct srv6_change *change, uint32_t rank,
			       struct srv6_error *err)
{
	struct entry *object = state_add_listed(state, change, rank, err);

	if (object)
		object->is_predicted = object->is_matched = true;
	return object;
}

int model_note_loss(struct state *state, struct entry *object, enum loss_cause cause,
		    struct srv6_error *err)
{
	const struct loss loss = { object, state->op, cause };

	object->is_named |= cause == LOSS_NAMED;
	return state->op ? srv6_push(&state->losses, loss, err) : 0;
}

/* Marks an object as at risk, and in turn everything that depends on it. */
static int endanger(struct state *state, struct entry *object, struct srv6_error *err);

static int endanger_dependents(struct state *state, const struct srv6_key *key,
			       struct srv6_error *err)
{
	const struct resource *resource = state_resource(state, key);

	if (!resource)
		return 0;
	srv6_for_each_item(struct entry *, dependent, &resource->dependents)
		if (endanger(state, *dependent, err))
			return -1;
	return 0;
}

static int endanger(struct state *state, struct entry *object, struct srv6_error *err)
{
	struct srv6_facts facts;
	struct srv6_key key;

	if (object->is_at_risk || object->is_removed)
		return 0;
	object->is_at_risk = true;
	/*
	 * The only risk to a device is that it leaves its VRF, and model_device.c predicts that
	 * case.
	 */
	if (!entry_kind(object)->has_dependents || entry_kind(object) == &srv6_device_object)
		return 0;

	key = entry_key(object);
	entry_describe(object, &facts);
	srv6_for_each_provided(resource, &facts)
		if (resource->aspect == SRV6_SOURCE_ADDRESS &&
		    endanger_dependents(state, resource, err))
			return -1;
	return endanger_dependents(state, &key, err);
}

enum reaction {
	UNAFFECTED,
	ENDANGERED,
	CHANGED,
	REMOVED,
};

/*
 * Returns true if the object has members, as a nexthop group does, and all of them have been
 * removed. A group survives the loss of a member, but the kernel deletes it with its last member.
 */
static bool has_lost_all_members(struct state *state, const struct entry *object,
				 const struct srv6_facts *facts)
{
	bool has_members = false;

	srv6_for_each_dependency(dependency, facts) {
		if (dependency->key.object != entry_kind(object) || !dependency->changed_by)
			continue;
		if (state_find(state, &dependency->key))
			return false;
		has_members = true;
	}
	return has_members;
}

static __attribute__((noinline)) enum reaction reaction_of(struct state *state,
							   const struct entry *object,
							   const struct srv6_key *key,
							   unsigned int events)
{
	unsigned int removed_by = 0, changed_by = 0, endangered_by = 0;
	struct srv6_facts facts;

	entry_describe(object, &facts);
	srv6_for_each_dependency(dependency, &facts) {
		if (!srv6_key_equal(&dependency->key, key))
			continue;
		removed_by |= dependency->removed_by;
		changed_by |= dependency->changed_by;
		endangered_by |= dependency->endangered_by;
	}
	if (events & removed_by)
		return REMOVED;
	if (events & changed_by)
		return has_lost_all_members(state, object, &facts) ? REMOVED : CHANGED;
	return events & endangered_by ? ENDANGERED : UNAFFECTED;
}

static enum loss_cause cause_of(const struct srv6_key *key, unsigned int events)
{
	if (events & SRV6_VRF_CREATED)
		return LOSS_STALE;
	return (events & SRV6_GONE) && key->aspect == SRV6_ITSELF ? LOSS_DEPENDENCY_DELETED :
								    LOSS_SIDE_EFFECT;
}

static int cascade(struct state *state, const struct entry *removed, struct srv6_error *err);

/*
 * Applies the events to the direct dependents of a resource. Those that are removed and can have
 * dependents of their own are added to `removed`, for the caller to follow up afterwards. In this
 * way each loss is attributed to its most direct cause. `origin` is the removed object that
 * provided the resource, or NULL.
 */
static int notify_dependents(struct state *state, const struct resource *resource,
			     unsigned int events, const struct entry *origin, UT_array *removed,
			     struct srv6_error *err)
{
	const struct srv6_key *key = &resource->keyed.key;
	const enum loss_cause cause = cause_of(key, events);

	srv6_for_each_item(struct entry *, dependent, &resource->dependents) {
		struct entry *object = *dependent;
		const enum reaction reaction = object->is_removed ?
						       UNAFFECTED :
						       reaction_of(state, object, key, events);

		if (reaction == UNAFFECTED || (origin && key->aspect == SRV6_SOURCE_ADDRESS &&
					       model_keeps_source(state, object, origin, key)))
			continue;
		if (reaction == ENDANGERED) {
			if (endanger(state, object, err))
				return -1;
			continue;
		}
		object->is_changed = true;
		object->is_removed = reaction == REMOVED;
		if (model_note_loss(state, object, cause, err))
			return -1;
		if (object->is_removed && entry_kind(object)->has_dependents &&
		    srv6_push(removed, object, err))
			return -1;
	}
	return 0;
}

static int raise_events(struct state *state, const struct srv6_key *key, unsigned int events,
			const struct entry *origin, struct srv6_error *err)
{
	const unsigned int only_endangering = SRV6_CARRIER_LOST | SRV6_SUBNET_CHANGED;
	struct resource *resource;
	UT_array removed = {};
	int ret;

	if (state_index(state, dependent_rows(), err))
		return -1;
	resource = state_resource(state, key);
	if (!resource || !(events & ~resource->endangered_by))
		return 0;
	resource->endangered_by |= events & only_endangering;
	state->last_cascade = state->objects.count;

	ret = notify_dependents(state, resource, events, origin, &removed, err);
	srv6_for_each_item(struct entry *, object, &removed)
		ret = ret ?: cascade(state, *object, err);
	srv6_array_free(&removed);
	return ret;
}

int state_raise(struct state *state, const struct srv6_key *key, unsigned int events,
		struct srv6_error *err)
{
	return raise_events(state, key, events, NULL, err);
}

/*
 * Raises the events that follow from the removal of an object. If the object was replaced, the
 * state already holds its replacement under the same key.
 */
static int cascade(struct state *state, const struct entry *removed, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(removed);
	const bool is_replaced = state_find(state, &key) != NULL;
	struct srv6_facts facts;

	if (!is_replaced && key.object == &srv6_device_object &&
	    model_device_removed(state, removed, err))
		return -1;
	if (key.object != &srv6_address_object)
		return is_replaced ? 0 : state_raise(state, &key, SRV6_GONE, err);

	entry_describe(removed, &facts);
	if (state_index(state, dependent_rows(), err))
		return -1;
	srv6_for_each_provided(resource, &facts) {
		/*
		 * A source address counts as gone even if another device has the same address,
		 * because a route in a VRF may be unable to use that copy. model_keeps_source()
		 * then decides for each route whether it survives.
		 */
		const bool is_gone = resource->aspect == SRV6_SOURCE_ADDRESS ?
					     !is_replaced :
					     !state_provider(state, resource);

		if (is_gone && raise_events(state, resource, SRV6_GONE, removed, err))
			return -1;
	}
	return model_address_effects(state, removed, &facts, err);
}

int model_remove(struct state *state, struct entry *object, enum loss_cause cause,
		 struct srv6_error *err)
{
	if (object->is_removed)
		return 0;
	object->is_removed = object->is_changed = true;
	if (model_note_loss(state, object, cause, err))
		return -1;
	return entry_kind(object)->has_dependents ? cascade(state, object, err) : 0;
}

/* NOLINTEND(misc-no-recursion) */

static int remove_all(struct state *state, const UT_array *objects, struct srv6_error *err)
{
	srv6_for_each_item(struct entry *, object, objects)
		if (model_remove(state, *object, LOSS_NAMED, err))
			return -1;
	return 0;
}

/*
 * Marks all routes that a delete could match as at risk, if an earlier operation has added one of
 * them. When a route is added without a device, the kernel chooses the device, and the model does
 * not know which. The delete may then match a different route in the kernel than in the model. A
 * delete with no metric could match any route of the prefix.
 */
static void endanger_key(struct state *state, const struct entry *delete)
{
	const struct srv6_key key = entry_key(delete);
	bool has_predicted = false;

	for_each_entry_at(route, &state->objects, &key)
		has_predicted |= route->is_predicted;
	for_each_entry_at(route, &state->objects, &key)
		route->is_at_risk |= has_predicted;
}

static __attribute__((noinline)) int apply_delete(struct state *state, const struct entry *op,
						  struct srv6_error *err)
{
	struct srv6_change selector;
	UT_array selected = {};
	int ret;

	entry_unpack(op, &selector);
	if (entry_is_route(op))
		endanger_key(state, op);
	if (op->verb == SRV6_FLUSH)
		state->last_cascade = state->objects.count;
	/*
	 * The model does not know which nexthops belong to a VRF, so a flush by VRF removes more
	 * nexthops and routes from the state than from the kernel. Note that the kernel may now
	 * have such objects that the state lacks.
	 */
	if (op->verb == SRV6_FLUSH && selector.object == &srv6_nexthop_object &&
	    selector.nexthop.master_ifindex)
		state->unlisted_rows |= row_bit(selector.object) | row_bit(&srv6_route_object);
	ret = state_select(state, &selector, &selected, err) ?: remove_all(state, &selected, err);
	srv6_array_free(&selected);
	return ret;
}

struct insertion {
	struct state *state;
	uint32_t rank;
};

static int add_path(const struct srv6_change *path, bool is_further, void *arg,
		    struct srv6_error *err)
{
	const struct insertion *insertion = arg;

	return model_add_change(insertion->state, path, insertion->rank, err) ? 0 : -1;
}

static __attribute__((noinline)) int insert_route(struct state *state, const struct entry *op,
						  struct srv6_error *err)
{
	struct insertion insertion = { state, state_last_rank(state) };
	struct srv6_change route;
	UT_array replaced = {};
	int ret = 0;

	entry_unpack(op, &route);
	if (op->verb == SRV6_PREPEND && route.route.family == AF_INET)
		insertion.rank = state_first_rank(state);
	if (op->verb == SRV6_REPLACE || op->verb == SRV6_CHANGE)
		ret = siblings_find_replaced(state, &route, &replaced, err) ?:
			      remove_all(state, &replaced, err);
	if (utarray_len(&replaced))
		insertion.rank = (*(struct entry **)srv6_items(&replaced))->rank;
	srv6_array_free(&replaced);

	if (ret)
		return -1;
	if (has_siblings(&route))
		return siblings_visit(&route, add_path, &insertion, err);
	return model_add(state, op, insertion.rank, err) ? 0 : -1;
}

/*
 * Adds the operation's object, which replaces `present` if that is not NULL. The new object is
 * added before the old one is removed, so that a resource which both provide never disappears.
 */
static int insert_object(struct state *state, const struct entry *op, struct entry *present,
			 struct srv6_error *err)
{
	/*
	 * A rule with `is_exact` is appended even if an equal rule exists. The old rule then stays
	 * until a later operation deletes it.
	 */
	if (op->is_exact && entry_kind(op)->is_ordered)
		present = NULL;
	if (!model_add(state, op,
		       present && op->verb != SRV6_APPEND ? present->rank : state_last_rank(state),
		       err))
		return -1;
	return present ? model_remove(state, present, LOSS_NAMED, err) : 0;
}

static int apply_make(struct state *state, const struct entry *op, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(op);
	struct entry *present = state_find(state, &key);

	if (op->verb == SRV6_CHANGE ? !present : op->verb == SRV6_ADD && present && !op->is_exact)
		return 0;
	if (entry_is_route(op)) {
		/*
		 * Fast path: most of a large plan is new single-path routes, which need no
		 * unpacking.
		 */
		if (!present && !srv6_route_count_hops(&op->body->message))
			return model_add(state, op, state_last_rank(state), err) ? 0 : -1;
		return insert_route(state, op, err);
	}
	if (key.object == &srv6_device_object || key.object == &srv6_link_object)
		return model_change_device(state, op, err);

	if (insert_object(state, op, present, err))
		return -1;
	if (key.object == &srv6_sysctl_object)
		return model_sysctl_effects(state, op, err);
	if (key.object == &srv6_address_object)
		return model_address_added(state, op, err);
	return 0;
}

int state_apply(struct state *state, const struct entry *op, struct entry *target,
		struct srv6_error *err)
{
	int ret;

	if (state_load_for(state, op, err))
		return -1;
	state->op = op;
	if (target)
		ret = model_remove(state, target, LOSS_NAMED, err);
	else if (srv6_verb_makes(op->verb))
		ret = apply_make(state, op, err);
	else
		ret = apply_delete(state, op, err);
	state->op = NULL;
	return ret;
}
