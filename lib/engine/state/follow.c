// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps a state up to date from the kernel's notifications. The NLM_F_* flags of a route
 * notification show where the route was inserted; the kernel sets them in fib_table_insert() and
 * fib6_add().
 */
#include "state/model.h"

/* The context for visiting each path of one notification about a new or changed object. */
struct arrival {
	struct state *state;
	uint32_t rank; /* the rank to give the new entries, or 0 to put them last */
	const struct sibling_filter *filter; /* NULL unless it is an IPv6 multipath route */
};

static int remove_same(const struct srv6_change *found, bool is_further, void *state,
		       struct srv6_error *err)
{
	struct entry *same = state_find_same(state, found);
	const struct srv6_key key = srv6_change_key(found);

	if (same)
		return model_remove(state, same, LOSS_NAMED, err);
	/*
	 * The kernel sends no notification for IPv4 routes that it deletes along with a nexthop. So
	 * remove those routes even if this state does not hold the nexthop itself.
	 */
	return key.object == &srv6_nexthop_object ? state_raise(state, &key, SRV6_GONE, err) : 0;
}

static int add_or_refresh(const struct srv6_change *found, bool is_further, void *arg,
			  struct srv6_error *err)
{
	const struct arrival *arrival = arg;
	const struct sibling_filter *filter = arrival->filter;
	struct entry *same = state_find_same(arrival->state, found), *new;
	uint32_t rank = arrival->rank ?: state_last_rank(arrival->state);

	if ((filter && filter->rejects(found, filter->arg)) || (same && is_further))
		return 0;
	if (same) {
		rank = same->rank;
		same->is_removed = true;
	}
	new = state_add_listed(arrival->state, found, rank, err);
	if (!new)
		return -1;
	new->is_notified = true;
	new->is_further_path = is_further;
	return 0;
}

/* Removes the routes that the new route has replaced, and chooses the new route's rank. */
static int make_room(struct arrival *arrival, const struct srv6_change *route,
		     struct srv6_error *err)
{
	const int flags = route->message->nlmsg_flags;
	UT_array replaced = {};
	int ret;

	if (route->route.family == AF_INET && !(flags & (NLM_F_APPEND | NLM_F_EXCL)))
		arrival->rank = state_first_rank(arrival->state);
	/*
	 * When a nexthop changes, the kernel reports a replace for each route that uses it. Such a
	 * route keeps its position, and replaces nothing.
	 */
	if (!(flags & NLM_F_REPLACE) ||
	    (route->route.nhid && state_find_same(arrival->state, route)))
		return 0;

	ret = siblings_find_replaced(arrival->state, route, &replaced, err);
	srv6_for_each_item(struct entry *, old, &replaced) {
		if (old == srv6_items(&replaced))
			arrival->rank = (*old)->rank;
		(*old)->is_removed = true;
	}
	srv6_array_free(&replaced);
	return ret;
}

int state_follow(struct state *state, const struct srv6_change *notification,
		 const struct sibling_filter *filter, struct srv6_error *err)
{
	struct arrival arrival = { state, .filter = has_siblings(notification) ? filter : NULL };

	if (srv6_notification_is_delete(notification))
		return siblings_visit(notification, remove_same, state, err);
	if (notification->object == &srv6_route_object && make_room(&arrival, notification, err))
		return -1;
	return siblings_visit(notification, add_or_refresh, &arrival, err);
}
