// SPDX-License-Identifier: GPL-2.0-only
/*
 * The planning that only an undo needs: restoring several routes with the same key, and restoring
 * the order of routes and of addresses.
 *
 * The saved routes of a key are paired with the present ones. A saved route with no partner is
 * missing, and is sent again. A present route with no partner is a "stray", and is deleted, if the
 * transaction created it or if it is a changed version of a missing route. Any other route is left
 * alone.
 *
 * A route or an address can be moved only by deleting it and adding it again. So the order is
 * restored only once nothing is missing, which is usually in the undo's next round.
 */
#include "plan/planner.h"

/*
 * A saved object and the present object that it is paired with. `present` is NULL if there is none.
 */
struct pair {
	struct entry *saved, *present;
};

struct routes {
	UT_array saved, present; /* arrays of pointers to the entries with one key */
	UT_array pairs, strays;
};

/*
 * Returns true if the present route is unchanged from the saved route. The caller must have
 * unpacked the saved route into `planner->wanted`.
 */
static bool is_as_saved(struct planner *planner, const struct entry *saved,
			const struct entry *present)
{
	const struct srv6_route *was = &planner->wanted.route, *now = &planner->found.route;

	entry_unpack(present, &planner->found);
	if (!srv6_route_is_same(was, now) || present->is_changed)
		return false;
	if (was->family == AF_INET)
		return true;
	if (was->multipath && now->multipath && !was->nhid &&
	    was->paths->weight != now->paths->weight)
		return false;
	/*
	 * The kernel lists the later paths of a multipath route with the attributes of the first
	 * path, so those attributes cannot be compared. Such a path is sent again if we may have
	 * overwritten it (`is_stale`), or if the kernel has dropped its source address.
	 */
	if (saved->is_further_path || present->is_further_path)
		return !present->is_stale && (now->src.family || !was->src.family);
	/*
	 * Router advertisements keep renewing a route's expiry, so a different expiry counts only
	 * if we may have overwritten the route.
	 */
	return srv6_route_object.compare(&planner->wanted, &planner->found) >=
	       (present->is_stale ? SRV6_IDENTICAL : SRV6_EQUIVALENT);
}

/*
 * Pairs each saved route with a present one. Each search starts after the previous partner, since
 * most routes are still in their saved order.
 */
static int pair_up(struct planner *planner, struct routes *routes, struct srv6_error *err)
{
	struct entry **present = srv6_items(&routes->present);
	const size_t count = utarray_len(&routes->present);
	size_t next = 0;

	srv6_for_each_item(struct entry *, saved, &routes->saved) {
		struct pair pair = { *saved };

		pair.saved->is_planned = true;
		entry_unpack(pair.saved, &planner->wanted);
		for (size_t i = 0; i < count && !pair.present; i++, next++) {
			struct entry *candidate = present[next % count];

			if (candidate->is_matched)
				continue;
			entry_unpack(candidate, &planner->found);
			if (pair.saved->is_optional ? srv6_route_is_same(&planner->wanted.route,
									 &planner->found.route) :
						      is_as_saved(planner, pair.saved, candidate))
				pair.present = candidate;
		}
		if (pair.present)
			pair.present->is_matched = true;
		if ((pair.present || !pair.saved->is_optional) &&
		    srv6_push(&routes->pairs, pair, err))
			return -1;
	}
	return 0;
}

static bool is_stray(struct planner *planner, const struct routes *routes,
		     const struct entry *present)
{
	if (planner_owner(planner, present) == OURS)
		return true;
	entry_unpack(present, &planner->found);
	srv6_for_each_item(struct pair, pair, &routes->pairs) {
		if (pair->present)
			continue;
		entry_unpack(pair->saved, &planner->wanted);
		if (srv6_route_is_same(&planner->wanted.route, &planner->found.route))
			return true;
	}
	return false;
}

static bool is_dead(struct planner *planner, const struct entry *route)
{
	entry_describe(route, &planner->facts);
	return planner->facts.is_dead;
}

static int move_to_end(struct planner *planner, const struct pair *pair, struct srv6_error *err)
{
	struct entry contents = *pair->saved, *delete, *add;

	/*
	 * With this flag clear, the delete names the path's protocol, and so cannot remove another
	 * program's path.
	 */
	contents.is_further_path = false;
	delete = plan_op(planner, &contents, SRV6_DEL, pair->present, err);
	add = delete ? plan_op(planner, &contents, SRV6_APPEND, NULL, err) : NULL;
	if (!add)
		return -1;
	entry_unpack(pair->saved, &planner->wanted);
	delete->is_hidden = true;
	add->is_move = true;
	/*
	 * The order of IPv6 multipath siblings only affects how flows are spread over them, so it
	 * is not reported as a difference.
	 */
	add->is_hidden = entry_is_route(add) && srv6_route_takes_siblings(&planner->wanted.route);
	return 0;
}

/*
 * Restores the saved order by moving the first object that is out of order, and every object after
 * it, to the end. Objects that other programs have added since are skipped, as they have no saved
 * position.
 */
static int restore_order(struct planner *planner, const UT_array *pairs, struct srv6_error *err)
{
	bool is_moving = false;
	uint32_t rank = 0;

	if (utarray_len(pairs) < 2)
		return 0;
	srv6_for_each_item(struct pair, pair, pairs) {
		if (!pair->present || pair->saved->is_notified || pair->saved->is_optional ||
		    is_dead(planner, pair->present))
			continue;
		is_moving |= pair->present->rank < rank;
		rank = pair->present->rank;
		if (is_moving && move_to_end(planner, pair, err))
			return -1;
	}
	return 0;
}

/*
 * Plans the adds of the missing routes of one key. If `replaces` is set, the plan has left one
 * stray route under the key, and the first missing route overwrites it.
 */
static int put_back(struct planner *planner, const struct routes *routes, bool replaces,
		    struct srv6_error *err)
{
	const struct pair *pairs = srv6_items(&routes->pairs);
	const size_t count = utarray_len(&routes->pairs);
	size_t first_kept = 0;

	while (first_kept < count && !pairs[first_kept].present)
		first_kept++;
	/*
	 * Routes that belong before the first surviving route are prepended, which only IPv4 can
	 * do.
	 */
	if (first_kept == count || entry_key(pairs[0].saved).family != AF_INET)
		first_kept = 0;

	for (size_t i = first_kept; i > 0; i--)
		if (!plan_op(planner, pairs[i - 1].saved, SRV6_PREPEND, NULL, err))
			return -1;
	for (size_t i = first_kept; i < count; i++) {
		if (pairs[i].present)
			continue;
		if (!plan_op(planner, pairs[i].saved, replaces ? SRV6_REPLACE : SRV6_APPEND, NULL,
			     err))
			return -1;
		replaces = false;
	}
	return 0;
}

static int plan_key(struct planner *planner, struct routes *routes, struct srv6_error *err)
{
	size_t missing = 0, missing_alive = 0;
	bool replaces;

	if (pair_up(planner, routes, err))
		return -1;
	srv6_for_each_item(struct entry *, present, &routes->present)
		if (!(*present)->is_matched && is_stray(planner, routes, *present) &&
		    srv6_push(&routes->strays, *present, err))
			return -1;
	srv6_for_each_item(struct pair, pair, &routes->pairs) {
		missing += !pair->present;
		/*
		 * Do not count a missing IPv6 path whose device is down. The kernel refuses to add
		 * it, so waiting for it would keep the order from ever being restored.
		 */
		missing_alive += !pair->present && (entry_key(pair->saved).family == AF_INET ||
						    !is_dead(planner, pair->saved));
	}
	if (planner->goal->restores_order && !utarray_len(&routes->strays) && !missing_alive &&
	    restore_order(planner, &routes->pairs, err))
		return -1;

	/*
	 * If all present routes are strays, one of them is overwritten instead of deleted, so that
	 * the prefix always has a route.
	 */
	replaces = missing && utarray_len(&routes->strays) &&
		   utarray_len(&routes->strays) == utarray_len(&routes->present);
	srv6_for_each_item(struct entry *, stray, &routes->strays)
		if ((!replaces || stray != srv6_items(&routes->strays)) &&
		    plan_delete(planner, *stray, err))
			return -1;
	return missing ? put_back(planner, routes, replaces, err) : 0;
}

int plan_saved_routes(struct planner *planner, const struct entry *saved, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(saved);
	struct routes routes = {};
	const int ret =
		store_gather(planner->goal->objects, &key, &routes.saved, err)		   ?:
			store_gather(&planner->state->objects, &key, &routes.present, err) ?:
			plan_key(planner, &routes, err);

	srv6_array_free(&routes.saved);
	srv6_array_free(&routes.present);
	srv6_array_free(&routes.pairs);
	srv6_array_free(&routes.strays);
	return ret;
}

/*
 * The addresses of one device and family whose order matters, each paired with its saved version.
 */
struct addresses {
	struct srv6_keyed keyed;
	UT_array pairs;
	bool is_incomplete;
};

static int by_saved_rank(const void *first, const void *second)
{
	const struct pair *a = first, *b = second;

	return (a->saved->rank > b->saved->rank) - (a->saved->rank < b->saved->rank);
}

static int pair_address(struct planner *planner, struct srv6_keymap *lists, struct entry *saved,
			struct srv6_error *err)
{
	const struct srv6_key key = entry_key(saved);
	const struct pair pair = { saved, state_find(planner->state, &key) };
	struct addresses *list;

	entry_describe(saved, &planner->facts);
	if (!planner->facts.list.object)
		return 0;
	list = srv6_keymap_add(lists, &planner->facts.list, sizeof(*list), err);
	if (!list)
		return -1;
	list->is_incomplete |= pair.present && pair.present->is_predicted;
	return srv6_push(&list->pairs, pair, err);
}

int plan_address_order(struct planner *planner, struct srv6_error *err)
{
	struct srv6_keymap lists = {};
	int ret = 0;

	for_each_entry(saved, planner->goal->objects)
		if (!ret && saved->body->phase == SRV6_PHASE_ADDRESSES)
			ret = pair_address(planner, &lists, saved, err);
	srv6_for_each_keyed(struct addresses, list, &lists) {
		srv6_array_sort(&list->pairs, by_saved_rank);
		if (!ret && !list->is_incomplete)
			ret = restore_order(planner, &list->pairs, err);
		srv6_array_free(&list->pairs);
	}
	srv6_keymap_free(&lists);
	return ret;
}
