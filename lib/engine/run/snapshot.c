// SPDX-License-Identifier: GPL-2.0-only
/*
 * Works out which objects a transaction can affect (its scope, see snapshot.h), and copies them
 * into the snapshot from the state that the plan was made with.
 */
#include "run/snapshot.h"

int snapshot_listen(struct snapshot *snapshot, struct srv6_error *err)
{
	snapshot->journal = snapshot->journal ?:
				    srv6_journal_open(snapshot->nl, SRV6_JOURNAL_OTHERS, err);
	return snapshot->journal ? 0 : -1;
}

int snapshot_check_recoverable(const struct state *state, struct srv6_error *err)
{
	const struct body *checked = NULL;
	char label[SRV6_LABEL_TEXT];
	struct srv6_facts facts;

	srv6_for_each_item(struct loss, loss, &state->losses) {
		const struct entry *object = loss->object;

		if (object->body == checked || object->is_predicted || !object->is_removed ||
		    (entry_kind(object) == &srv6_device_object && loss->cause == LOSS_NAMED &&
		     loss->op->verb != SRV6_DEL))
			continue;
		checked = object->body;
		entry_describe(object, &facts);
		if (facts.is_irrecoverable)
			return srv6_refused(
				err, 0,
				"this could remove %s%s, which could not be put back after a failure; remove it first, or use 'batch --force'",
				entry_is_route(object) ? "the BPF " : "",
				entry_label(object, label));
	}
	return 0;
}

static bool is_touched(const struct snapshot *snapshot, const struct srv6_key *key)
{
	return srv6_keymap_find(&snapshot->touched, key);
}

static bool depends_on_touched(const struct snapshot *snapshot, const struct srv6_facts *facts)
{
	srv6_for_each_dependency(dependency, facts)
		if (dependency_is_binding(dependency) && is_touched(snapshot, &dependency->key))
			return true;
	return false;
}

/*
 * Adds an object's key, the resources that it provides, and its device to `snapshot->touched`, so
 * that their dependents are in the scope.
 */
static int touch(struct snapshot *snapshot, const struct entry *object, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(object);
	struct srv6_facts facts;
	struct srv6_key device;

	entry_describe(object, &facts);
	device = srv6_device_key(facts.ifindex);
	if (facts.ifindex && srv6_keymap_put(&snapshot->touched, &device, err))
		return -1;
	if (!key.object->has_dependents)
		return 0;
	srv6_for_each_provided(resource, &facts)
		if (srv6_keymap_put(&snapshot->touched, resource, err))
			return -1;
	return srv6_keymap_put(&snapshot->touched, &key, err);
}

/*
 * Marks as touched the objects that depend on a touched key and can have dependents themselves.
 * Devices and nexthops can depend on others of their kind, so this repeats until it finds no more.
 */
static int touch_dependents(struct snapshot *snapshot, struct state *state, struct srv6_error *err)
{
	struct srv6_facts facts;
	size_t before;

	do {
		before = srv6_keymap_count(&snapshot->touched);
		for (uint32_t i = 0; i < state->objects.count; i++) {
			const struct entry *object = store_at(&state->objects, i);

			if (entry_is_route(object) || !entry_kind(object)->has_dependents)
				continue;
			entry_describe(object, &facts);
			if (depends_on_touched(snapshot, &facts) && touch(snapshot, object, err))
				return -1;
		}
	} while (srv6_keymap_count(&snapshot->touched) > before);
	return 0;
}

/*
 * Returns false for a new nexthop, since nothing depends on it yet. A batch that adds only nexthops
 * and routes therefore need not dump the routing table.
 */
static bool can_have_dependents(struct state *state, const struct entry *op)
{
	const struct srv6_key key = entry_key(op);

	return key.object != &srv6_nexthop_object || state_find_original(state, &key);
}

/*
 * Marks as touched the objects of a store that are changed or at risk and can have dependents. Sets
 * `*has_any` if there is one.
 */
static int touch_changed(struct snapshot *snapshot, const struct store *objects, bool *has_any,
			 struct srv6_error *err)
{
	for (uint32_t i = 0; i < objects->count; i++) {
		const struct entry *object = store_at(objects, i);

		if (entry_is_route(object) || object->is_predicted ||
		    !(object->is_changed || object->is_at_risk) ||
		    !entry_kind(object)->has_dependents)
			continue;
		*has_any = true;
		if (touch(snapshot, object, err))
			return -1;
	}
	return 0;
}

static int extend_scope(struct snapshot *snapshot, struct state *state, uint32_t first,
			struct srv6_error *err)
{
	bool has_dependents = false;

	for_each_entry_from(op, snapshot->ops, first) {
		const size_t before = entry_is_route(op) ? 0 :
							   srv6_keymap_count(&snapshot->touched);

		if (entry_is_route(op))
			continue;
		if (op->verb == SRV6_FLUSH)
			snapshot->flushed_rows |= row_bit(entry_kind(op));
		if (entry_kind(op)->is_saved_whole)
			snapshot->whole_rows |= row_bit(entry_kind(op));
		if (state_load_for(state, op, err) || touch(snapshot, op, err))
			return -1;
		has_dependents |= srv6_keymap_count(&snapshot->touched) > before &&
				  can_have_dependents(state, op);
	}
	if (touch_changed(snapshot, &state->objects, &has_dependents, err) ||
	    touch_changed(snapshot, &snapshot->saved.objects, &has_dependents, err))
		return -1;
	if (!has_dependents)
		return 0;

	for (size_t row = srv6_nobjects; row > 0; row--)
		if ((dependent_rows() & 1U << (row - 1)) &&
		    state_load(state, srv6_objects[row - 1], err))
			return -1;
	return touch_dependents(snapshot, state, err);
}

int snapshot_find_scope(struct snapshot *snapshot, struct state *state, struct srv6_error *err)
{
	return extend_scope(snapshot, state, 0, err);
}

static bool reaches(const struct snapshot *snapshot, const struct srv6_key *key,
		    const struct srv6_facts *facts)
{
	/* Do not save objects that the kernel recreates by itself, or that are part of a device. */
	if (facts->is_automatic || key->object->is_part_of_device)
		return false;
	return (snapshot->whole_rows & row_bit(key->object)) || is_touched(snapshot, key) ||
	       depends_on_touched(snapshot, facts);
}

bool snapshot_has_in_scope(struct snapshot *snapshot, const struct srv6_change *found)
{
	const struct srv6_key key = srv6_change_key(found), prefix = srv6_key_any_metric(key);
	struct srv6_facts facts;

	if (store_find_any(&snapshot->saved.objects, &key, NULL) ||
	    store_find(snapshot->ops, key.object == &srv6_route_object ? &prefix : &key, NULL))
		return true;
	srv6_change_describe(found, &facts);
	return reaches(snapshot, &key, &facts);
}

/*
 * Returns true if the object must be saved. In this file, `is_planned` means that all objects with
 * this object's key are in the scope; mark_key() sets it.
 */
static bool is_in_scope(const struct snapshot *snapshot, const struct entry *object)
{
	const bool is_affected = object->is_changed || object->is_at_risk;
	struct srv6_facts facts;
	struct srv6_key key;

	if (object->is_named || (object->is_planned && object->body->maker != SRV6_MADE_BY_KERNEL))
		return true;
	if (entry_is_route(object) && !is_affected && !object->is_planned &&
	    !snapshot->touched.first)
		return false;
	key = entry_key(object);
	entry_describe(object, &facts);
	if (is_affected || object->is_planned)
		return !facts.is_automatic;
	/*
	 * A sysctl that gets here was read by the model, but no operation affects it. Do not save
	 * it, because an undo would then revert legitimate changes, as when the IPv6 MTU follows
	 * its link's MTU.
	 */
	return key.object != &srv6_sysctl_object && reaches(snapshot, &key, &facts);
}

static void mark_key(struct state *state, const struct entry *entry)
{
	const struct srv6_key key = entry_key(entry);

	for (struct entry *at = NULL; (at = store_find_any(&state->objects, &key, at));)
		at->is_planned = true;
}

static void mark_keys(struct state *state, const struct store *entries, uint32_t first,
		      uint32_t end)
{
	for (uint32_t position = first; position < end; position++)
		mark_key(state, store_at(entries, position));
}

/*
 * Adds to the scope all routes that share a key with a route in the scope. An undo needs them to
 * put that route back in its old position.
 */
static void mark_keys_in_scope(const struct snapshot *snapshot, struct state *state)
{
	for (uint32_t i = 0; i < state->objects.count; i++) {
		const struct entry *route = store_at(&state->objects, i);

		if (entry_is_route(route) && !route->is_planned && !route->is_predicted &&
		    is_in_scope(snapshot, route))
			mark_key(state, route);
	}
}

/*
 * Returns true for a rule that the plan only copies and deletes in order to keep the rules in
 * order. Such a rule is not meant to change.
 */
static bool is_only_moved(struct snapshot *snapshot, const struct entry *object)
{
	const struct srv6_key key = entry_key(object);

	if (!key.object->is_ordered)
		return false;
	for_each_entry_at(op, snapshot->ops, &key)
		if (!op->is_hidden)
			return false;
	return true;
}

/* Copies to the saved entry whether the plan changes the object, or only puts it at risk. */
static void copy_fate(struct snapshot *snapshot, const struct entry *object, struct entry *saved)
{
	const bool is_moved = object->is_changed && is_only_moved(snapshot, object);

	saved->is_changed |= object->is_changed && !is_moved;
	saved->is_at_risk |= object->is_at_risk || is_moved;
}

static __attribute__((noinline)) struct entry *find_saved(struct snapshot *snapshot,
							  const struct entry *object)
{
	struct srv6_change found;

	entry_unpack(object, &found);
	return state_find_same(&snapshot->saved, &found);
}

/*
 * Saves the object if it is in the scope. In this file, `is_waiting` means that the object was
 * already in the scope in an earlier round. That round may have changed or created the object, so
 * its present contents must not be saved as the earlier state.
 */
static int save(struct snapshot *snapshot, const struct entry *object, struct srv6_error *err)
{
	struct entry *saved = NULL;

	if (object->is_predicted || !is_in_scope(snapshot, object))
		return 0;
	if (snapshot->ops->count && store_at(snapshot->ops, 0)->status != OP_PENDING)
		saved = find_saved(snapshot, object);
	if (!saved && !object->is_waiting) {
		saved = store_copy(&snapshot->saved.objects, object, err);
		if (!saved || state_index_entry(&snapshot->saved, saved, err))
			return -1;
	}
	if (saved)
		copy_fate(snapshot, object, saved);
	return 0;
}

static bool is_of_new_device(struct snapshot *snapshot, const struct entry *sysctl)
{
	const struct srv6_key device = srv6_device_key(entry_key(sysctl).number);

	return store_find(snapshot->ops, &device, NULL) && !state_find(&snapshot->saved, &device);
}

static void mark_earlier_scope(struct snapshot *snapshot, struct state *state, uint32_t first)
{
	mark_keys(state, snapshot->ops, 0, first);
	mark_keys(state, &snapshot->saved.objects, 0, snapshot->saved.objects.count);
	for (uint32_t i = 0; i < state->objects.count; i++) {
		struct entry *object = store_at(&state->objects, i), untouched = *object;

		untouched.flags = 0;
		untouched.is_planned = object->is_planned;
		/*
		 * An earlier round can have changed this sysctl only if it named or saved the
		 * sysctl, or created its device. The general test does not apply, because sysctls
		 * are read only when they are needed.
		 */
		if (entry_kind(object) == &srv6_sysctl_object)
			object->is_waiting = object->is_planned ||
					     is_of_new_device(snapshot, object);
		else
			object->is_waiting = is_in_scope(snapshot, &untouched);
	}
}

static void mark_at_risk(struct snapshot *snapshot, const struct entry *object)
{
	const struct srv6_key key = entry_key(object);
	struct entry *saved = state_find(&snapshot->saved, &key);

	if (saved)
		saved->is_at_risk = true;
}

/*
 * Marks a saved object as at risk if a side effect reaches its key. One operation may set an object
 * and a later one may alter it, as when a nexthop group shrinks because a member is deleted. The
 * object then matches neither the saved copy nor our request, and without this mark it would look
 * like another program's change.
 */
static void mark_side_effects(struct snapshot *snapshot, const struct state *state)
{
	srv6_for_each_item(struct loss, loss, &state->losses)
		if (loss->cause != LOSS_NAMED && !entry_kind(loss->object)->shares_keys)
			mark_at_risk(snapshot, loss->object);
	for (uint32_t i = 0; i < state->objects.count; i++) {
		const struct entry *object = store_at(&state->objects, i);

		if (object->is_at_risk && object->is_predicted && !entry_kind(object)->shares_keys)
			mark_at_risk(snapshot, object);
	}
}

int snapshot_extend(struct snapshot *snapshot, struct state *state, uint32_t first,
		    struct srv6_error *err)
{
	if (first)
		mark_earlier_scope(snapshot, state, first);
	if (extend_scope(snapshot, state, first, err))
		return -1;
	if (state->objects.count)
		mark_keys(state, snapshot->ops, first, snapshot->ops->count);
	mark_keys_in_scope(snapshot, state);
	for (uint32_t i = 0; i < state->objects.count; i++)
		if (save(snapshot, store_at(&state->objects, i), err))
			return -1;
	mark_side_effects(snapshot, state);
	return 0;
}

void snapshot_free(struct snapshot *snapshot)
{
	srv6_journal_close(snapshot->journal);
	snapshot->journal = NULL;
	state_free(&snapshot->saved);
	store_free(&snapshot->resent);
	srv6_keymap_free(&snapshot->touched);
	srv6_keymap_free(&snapshot->in_use);
	snapshot->whole_rows = snapshot->flushed_rows = 0;
}
