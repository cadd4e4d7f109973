// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel lists the paths of an IPv6 multipath route as one route, but stores each path as a
 * separate route, a "sibling" of the others. This file converts between the two views. It follows
 * the rules of the kernel's fib6_add_rt2node().
 */
#include <netlink/msg.h>

#include "state/model.h"

bool has_siblings(const struct srv6_change *change)
{
	return change->object == &srv6_route_object && change->route.multipath &&
	       srv6_route_takes_siblings(&change->route);
}

static bool is_that_hop(const struct rtnexthop *hop, unsigned int index, const void *wanted)
{
	return index == *(const unsigned int *)wanted;
}

/*
 * Visits the path at `index` as a separate route. This is not inlined, so that visiting a
 * single-path route does not pay for the large stack frame.
 */
static __attribute__((noinline)) int visit_sibling(const struct srv6_change *whole,
						   unsigned int index, sibling_visitor *visit,
						   void *arg, struct srv6_error *err)
{
	struct nl_msg *message = srv6_route_narrow(whole->message, is_that_hop, &index, err);
	struct srv6_change sibling;
	int ret;

	if (!message)
		return -1;
	srv6_found_init(&sibling, whole->object, nlmsg_hdr(message));
	ret = srv6_route_decode(sibling.message, &sibling.route, err);
	sibling.route.dst = whole->route.dst;
	if (!ret)
		ret = visit(&sibling, index > 0, arg, err);
	nlmsg_free(message);
	return ret;
}

int siblings_visit(const struct srv6_change *change, sibling_visitor *visit, void *arg,
		   struct srv6_error *err)
{
	unsigned int count;

	if (!has_siblings(change))
		return visit(change, false, arg, err);
	count = srv6_route_count_hops(change->message);
	for (unsigned int index = 0; index < count; index++)
		if (visit_sibling(change, index, visit, arg, err))
			return -1;
	return 0;
}

static __attribute__((noinline)) bool takes_siblings(const struct entry *entry)
{
	struct srv6_change route;

	if (!entry_is_route(entry) || entry_prefix(entry).addr.family != AF_INET6)
		return false;
	entry_unpack(entry, &route);
	return srv6_route_takes_siblings(&route.route);
}

int siblings_gather(struct state *state, const struct entry *entry, UT_array *siblings,
		    struct srv6_error *err)
{
	const struct srv6_key key = entry_key(entry);
	UT_array all = {};
	int ret;

	srv6_array_clear(siblings);
	if (!takes_siblings(entry))
		return srv6_push(siblings, entry, err);
	ret = store_gather(&state->objects, &key, &all, err);
	srv6_for_each_item(struct entry *, other, &all)
		if (!ret && (*other == entry || takes_siblings(*other)))
			ret = srv6_push(siblings, *other, err);
	srv6_array_free(&all);
	return ret;
}

/*
 * A replace overwrites the first route that is like the new one in being able, or unable, to join a
 * multipath route. If there is none, it overwrites the first route of the key. All siblings of that
 * route are overwritten with it.
 */
int siblings_find_replaced(struct state *state, const struct srv6_change *route, UT_array *replaced,
			   struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(route);
	const bool sort = srv6_route_takes_siblings(&route->route);
	const struct entry *victim = NULL;

	if (store_gather(&state->objects, &key, replaced, err))
		return -1;
	srv6_for_each_item(struct entry *, other, replaced) {
		victim = victim ?: *other;
		if (takes_siblings(*other) == sort) {
			victim = *other;
			break;
		}
	}
	return victim ? siblings_gather(state, victim, replaced, err) : 0;
}

static __attribute__((noinline)) void join_path(struct srv6_route *whole, const struct entry *entry)
{
	struct srv6_change sibling;

	entry_unpack(entry, &sibling);
	whole->multipath = true;
	if (whole->npaths < SRV6_MAX_PATHS)
		whole->paths[whole->npaths++] = sibling.route.paths[0];
	if (*sibling.route.undescribed)
		memcpy(whole->undescribed, sibling.route.undescribed, sizeof(whole->undescribed));
}

int state_unpack_whole(struct state *state, const struct entry *entry, struct srv6_change *whole,
		       struct srv6_error *err)
{
	UT_array siblings = {};
	struct entry **all;

	entry_unpack(entry, whole);
	if (!entry_is_route(entry) || !srv6_route_takes_siblings(&whole->route))
		return 0;
	if (siblings_gather(state, entry, &siblings, err)) {
		srv6_array_free(&siblings);
		return -1;
	}
	all = srv6_items(&siblings);
	for (size_t i = 0; i < utarray_len(&siblings); i++) {
		if (i)
			join_path(&whole->route, all[i]);
		else if (all[i] != entry)
			entry_unpack(all[i], whole);
	}
	srv6_array_free(&siblings);
	return 0;
}
