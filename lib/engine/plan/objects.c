// SPDX-License-Identifier: GPL-2.0-only
/* Plans the operations that create, change or delete one object. */
#include "plan/planner.h"

static struct entry *append_op(struct planner *planner, const struct entry *contents,
			       enum srv6_verb verb, struct srv6_error *err)
{
	struct entry *op = store_copy(&planner->plan->ops, contents, err);

	if (!op)
		return NULL;
	op->verb = verb;
	op->line = planner->goal->is_exact ? 0 : contents->line;
	op->is_exact = planner->goal->is_exact || verb == SRV6_DEL || entry_kind(op)->is_ordered;
	op->is_cleanup = verb == SRV6_DEL || contents->is_reset;
	op->is_barrier = planner->needs_barrier;
	planner->needs_barrier = false;
	return op;
}

/*
 * Fills `contents` with the request that deletes an object. For an apply, one request covers all
 * paths of an IPv6 multipath route. An undo deletes each path separately, using the kernel's own
 * message.
 */
static int describe_delete(struct planner *planner, const struct entry *found,
			   struct entry *contents, struct srv6_error *err)
{
	*contents = *found;
	contents->flags = 0;
	contents->line = 0;
	if (planner->goal->is_exact || !entry_object(found)->encode)
		return 0;
	if (state_unpack_whole(planner->state, found, &planner->found, err))
		return -1;
	srv6_change_to_delete(&planner->found);
	return entry_pack(contents, planner->plan->ops.pool, &planner->found, err);
}

/*
 * Returns true if the lost object is an "orphan": one of our objects that has no line, and that the
 * kernel removes as a side effect of another operation.
 */
static bool is_orphan(struct planner *planner, const struct loss *loss)
{
	const struct entry *object = loss->object;
	const struct srv6_key key = entry_key(object);

	return loss->cause != LOSS_NAMED && object->is_removed && !object->is_predicted &&
	       !object->is_further_path && !key.object->is_setting &&
	       !store_find(planner->goal->objects, &key, NULL) &&
	       planner_owner(planner, object) == OURS;
}

/*
 * Inserts a delete of the object before the plan's last operation. Returns the new address of that
 * last operation, or NULL on failure.
 */
static struct entry *insert_delete(struct planner *planner, const struct entry *object,
				   struct srv6_error *err)
{
	struct store *ops = &planner->plan->ops;
	struct entry last = *store_at(ops, ops->count - 1), contents, *moved;

	if (describe_delete(planner, object, &contents, err))
		return NULL;
	ops->count--;
	planner->needs_barrier = last.is_barrier;
	moved = append_op(planner, &contents, SRV6_DEL, err) ? store_copy(ops, &last, err) : NULL;
	if (moved)
		moved->flags = last.flags;
	return moved;
}

/*
 * Inserts an explicit delete for each of our unwanted objects that `op` removes as a side effect.
 * The kernel would remove them anyway, but diff must list everything that apply removes. `op` is
 * the plan's last operation, and has caused the losses from index `first_loss` on. Returns the new
 * address of `op`, or NULL on failure.
 */
static struct entry *list_orphans(struct planner *planner, struct entry *op, size_t first_loss,
				  struct srv6_error *err)
{
	struct loss *losses = srv6_items(&planner->state->losses);
	const size_t count = utarray_len(&planner->state->losses);
	const bool is_barrier = op->is_barrier;

	for (size_t row = 0; row < srv6_nobjects; row++) {
		for (size_t i = first_loss; i < count; i++) {
			if (losses[i].object->body->row != row || !is_orphan(planner, &losses[i]))
				continue;
			op = insert_delete(planner, losses[i].object, err);
			if (!op)
				return NULL;
			/*
			 * insert_delete() copies is_barrier from `op` to the new delete. Only the
			 * first of these deletes must wait for the earlier operations.
			 */
			op->is_barrier = false;
		}
	}
	op->is_barrier = is_barrier;
	for (size_t i = first_loss; i < count; i++)
		losses[i].op = op;
	return op;
}

struct entry *plan_op(struct planner *planner, const struct entry *contents, enum srv6_verb verb,
		      struct entry *target, struct srv6_error *err)
{
	const size_t first_loss = utarray_len(&planner->state->losses);
	struct entry *op = append_op(planner, contents, verb, err);

	if (!op)
		return NULL;
	op->is_early = planner->is_deleting_early;
	op->line = target ? 0 : op->line;
	if (state_apply(planner->state, op, target, err))
		return NULL;
	if (entry_is_route(op) || planner->goal->is_exact)
		return op;
	return list_orphans(planner, op, first_loss, err);
}

int plan_delete(struct planner *planner, struct entry *found, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(found);
	const struct block *block = find_block(planner, &key);
	struct entry contents;
	bool takes_siblings;

	if (block)
		return planner->is_deleting_early ?
			       0 :
			       let_delete_wait(planner, found, block->reason, err);
	if (describe_delete(planner, found, &contents, err))
		return -1;
	/*
	 * For an IPv6 multipath route, pass no target, so that the model works out which paths the
	 * request removes, as the kernel does.
	 */
	takes_siblings = entry_is_route(found) && key.family == AF_INET6 &&
			 !planner->goal->is_exact &&
			 srv6_route_count_hops(&contents.body->message) > 1;
	return plan_op(planner, &contents, SRV6_DEL, takes_siblings ? NULL : found, err) ? 0 : -1;
}

/* Compares two entries, and leaves them unpacked in `planner->wanted` and `planner->found`. */
static int compare(struct planner *planner, const struct entry *wanted, const struct entry *present,
		   enum srv6_likeness *likeness, struct srv6_error *err)
{
	entry_unpack(wanted, &planner->wanted);
	if (state_unpack_whole(planner->state, present, &planner->found, err))
		return -1;
	planner->wanted.is_exact = planner->goal->is_exact;
	*likeness = planner->wanted.object->compare(&planner->wanted, &planner->found);
	return 0;
}

/*
 * Plans the delete of `holder`, a device that has the name, VLAN id or VRF table of a wanted
 * device. The holder is kept if the goal wants it too.
 */
static int clear_holder(struct planner *planner, struct entry *holder, struct srv6_error *err)
{
	const struct goal *goal = planner->goal;
	const struct srv6_key key = entry_key(holder);

	if (store_find(goal->objects, &key, NULL))
		return 0;
	/*
	 * Do not delete another tool's device. The kernel will then refuse to create the wanted
	 * device, and with --partial its line waits.
	 */
	if ((goal->partial || goal->is_exact) && !goal->force &&
	    planner_owner(planner, holder) != OURS)
		return 0;
	return plan_delete(planner, holder, err);
}

static bool is_exclusive(const struct srv6_key *resource)
{
	return resource->aspect == SRV6_DEVICE_NAME || resource->aspect == SRV6_VLAN_TAG ||
	       resource->aspect == SRV6_VRF_OF_TABLE;
}

int plan_clear_way(struct planner *planner, struct entry *wanted, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(wanted);
	struct entry *present = state_find(planner->state, &key);
	enum srv6_likeness likeness = SRV6_INCOMPATIBLE;
	struct srv6_facts facts;

	if (wanted->is_unusable || wanted->is_optional || wanted->may_be_cut_off ||
	    key.object->is_setting || find_block(planner, &key))
		return 0;
	if (present && compare(planner, wanted, present, &likeness, err))
		return -1;
	if (likeness != SRV6_INCOMPATIBLE)
		return 0;
	if (present && plan_delete(planner, present, err))
		return -1;

	entry_describe(wanted, &facts);
	srv6_for_each_provided(resource, &facts) {
		struct entry *holder;

		if (!is_exclusive(resource))
			continue;
		if (state_index(planner->state, row_bit(resource->object), err))
			return -1;
		holder = state_provider(planner->state, resource);
		if (holder && clear_holder(planner, holder, err))
			return -1;
	}
	return 0;
}

bool needs_our_mark(const struct planner *planner, const struct entry *found)
{
	struct srv6_facts facts;

	if (!planner->goal->adopts || found->body->maker != SRV6_MADE_BY_OTHER)
		return false;
	entry_describe(found, &facts);
	return !facts.cannot_take_mark;
}

/*
 * Sets `*first` to the first present object with the key, which is the one that a line refers to.
 * Marks all objects with the key as matched, so that the others are left alone, and returns their
 * number.
 */
static size_t match_key(struct planner *planner, const struct srv6_key *key, struct entry **first)
{
	size_t count = 0;

	*first = NULL;
	for_each_entry_at(found, &planner->state->objects, key) {
		found->is_matched = true;
		if (!*first || found->rank <= (*first)->rank)
			*first = found;
		count++;
	}
	return count;
}

/*
 * Sets `*is_fulfilled` to whether the present object already satisfies the wanted one. If it does
 * not, both are left unpacked in `planner->wanted` and `planner->found`.
 */
static int check_fulfilled(struct planner *planner, const struct entry *wanted,
			   const struct entry *present, bool is_alone, bool *is_fulfilled,
			   struct srv6_error *err)
{
	const size_t slot = hash_mix((uintptr_t)wanted->body, (uintptr_t)present->body) %
			    KNOWN_PAIRS;
	const bool is_intact = !present->is_changed && !present->is_stale;
	enum srv6_likeness likeness;

	*is_fulfilled = is_intact && is_alone && planner->known[slot].wanted == wanted->body &&
			planner->known[slot].present == present->body;
	if (*is_fulfilled)
		return 0;
	if (compare(planner, wanted, present, &likeness, err))
		return -1;
	*is_fulfilled = is_intact && !needs_our_mark(planner, present) &&
			likeness >= (planner->goal->is_exact ? SRV6_IDENTICAL : SRV6_EQUIVALENT);
	if (*is_fulfilled && is_alone) {
		planner->known[slot].wanted = wanted->body;
		planner->known[slot].present = present->body;
	}
	return 0;
}

static bool has_gateway(const struct srv6_route *route, const struct srv6_addr *via)
{
	for (unsigned int i = 0; i < route->npaths; i++)
		if (srv6_addr_equal(&route->paths[i].via, via))
			return true;
	return false;
}

/*
 * Protects other tools' paths before an IPv6 multipath route is replaced. The kernel lists such a
 * route with the protocol of its first path only, and a replace overwrites all paths. So each later
 * path that the line does not have is deleted first, by a request that fails unless the path is
 * ours.
 */
static int probe_paths(struct planner *planner, const struct entry *wanted,
		       const struct entry *present, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(present);
	UT_array routes = {};
	int ret = store_gather(&planner->state->objects, &key, &routes, err);

	entry_unpack(wanted, &planner->wanted);
	srv6_for_each_item(struct entry *, path, &routes) {
		struct srv6_route *probe = &planner->found.route;
		struct entry contents = {}, *op;

		entry_unpack(*path, &planner->found);
		if (ret || !(*path)->is_further_path ||
		    has_gateway(&planner->wanted.route, &probe->paths[0].via))
			continue;
		probe->multipath = false;
		srv6_change_to_delete(&planner->found);
		ret = entry_pack(&contents, planner->plan->ops.pool, &planner->found, err);
		op = ret ? NULL : plan_op(planner, &contents, SRV6_DEL, *path, err);
		if (!op) {
			ret = -1;
			continue;
		}
		op->is_probe = true;
		op->is_cleanup = false;
		op->line = wanted->line;
		planner->needs_barrier = true;
	}
	srv6_array_free(&routes);
	return ret;
}

/* Plans the operation that overwrites `present` with the wanted object of the same key. */
static int plan_overwrite(struct planner *planner, struct entry *wanted, struct entry *present,
			  struct srv6_error *err)
{
	const struct srv6_object *object = entry_object(wanted);
	struct entry contents = *wanted;

	if (entry_is_route(wanted)) {
		/*
		 * A replace overwrites the first route with this key, which may be another
		 * program's. To check that, the plan needs all routes, and not only apply's own.
		 */
		planner->state->lacks_routes |= planner->state->has_only_own_routes;
		if (!planner->goal->force && probe_paths(planner, wanted, present, err))
			return -1;
	}
	if (object->inherit && !planner->goal->is_exact) {
		entry_unpack(wanted, &planner->wanted);
		entry_unpack(present, &planner->found);
		object->inherit(&planner->wanted, &planner->found, planner->goal->adopts);
		if (entry_pack(&contents, planner->plan->ops.pool, &planner->wanted, err))
			return -1;
	}
	/* A wanted entry can itself be a delete, as the line `tunsrc unset` is. */
	return plan_op(planner, &contents,
		       wanted->verb == SRV6_DEL ? SRV6_DEL : srv6_object_update_verb(object, true),
		       NULL, err) ?
		       0 :
		       -1;
}

/*
 * Plans the creation of a missing object. If the plan itself has removed an object with this key,
 * the verb is chosen so that the operation counts as a change, and not as an addition.
 */
static int plan_make_new(struct planner *planner, struct entry *wanted, const struct srv6_key *key,
			 struct srv6_error *err)
{
	const bool existed = store_find_any(&planner->state->objects, key, NULL) != NULL;
	const enum srv6_verb verb = existed ? srv6_object_update_verb(entry_object(wanted), false) :
					      srv6_object_making_verb(entry_object(wanted));

	return plan_op(planner, wanted, verb, NULL, err) ? 0 : -1;
}

int plan_object(struct planner *planner, struct entry *wanted, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(wanted);
	bool is_fulfilled = false;
	struct entry *present;
	const size_t count = match_key(planner, &key, &present);
	int waits;

	wanted->is_planned = true;
	if (wanted->is_unusable)
		return let_line_wait(planner, wanted, present, NULL, err);
	if (wanted->is_optional)
		return 0;
	if (present && check_fulfilled(planner, wanted, present, count == 1, &is_fulfilled, err))
		return -1;
	if (is_fulfilled)
		return 0;

	waits = hold_back(planner, wanted, present, err);
	if (waits)
		return waits < 0 ? -1 : 0;
	return present ? plan_overwrite(planner, wanted, present, err) :
			 plan_make_new(planner, wanted, &key, err);
}
