// SPDX-License-Identifier: GPL-2.0-only
/*
 * Operations on struct srv6_route that need neither the parser nor netlink: its defaults, and
 * comparisons. A route "matches" a selector if it has every field that the selector gives. A route
 * "fulfils" a wanted route if it forwards packets exactly as the wanted route would.
 */
#include <srv6/route.h>

struct srv6_path *srv6_route_add_path(struct srv6_route *route)
{
	struct srv6_path *path;

	if (route->npaths == SRV6_MAX_PATHS)
		return NULL;
	path = &route->paths[route->npaths++];
	srv6_path_init(path);
	return path;
}

void srv6_route_init(struct srv6_route *route, int family)
{
	memset(route, 0, offsetof(struct srv6_route, paths));
	route->family = family;
	route->type = RTN_UNICAST;
	route->table = RT_TABLE_MAIN;
	route->proto = RTPROT_BOOT;
	srv6_route_add_path(route);
}

const struct srv6_seg6 *srv6_route_seg6(const struct srv6_route *route)
{
	for (unsigned int i = 0; i < route->npaths; i++)
		if (route->paths[i].seg6.mode)
			return &route->paths[i].seg6;
	return NULL;
}

void srv6_route_copy(struct srv6_route *copy, const struct srv6_route *route)
{
	memcpy(copy, route,
	       offsetof(struct srv6_route, paths) + route->npaths * sizeof(route->paths[0]));
}

uint32_t srv6_route_metric(const struct srv6_route *route)
{
	/* IPv6 turns metric 0 into 1024, except in the routes that the kernel itself creates. */
	const bool is_kernels = route->proto == RTPROT_KERNEL && (route->has & SRV6_HAS_METRIC);

	if (route->family == AF_INET6 && !route->metric && !is_kernels)
		return SRV6_IPV6_METRIC;
	return route->metric;
}

bool srv6_route_lacks_carrier(const struct srv6_route *route)
{
	for (unsigned int i = 0; i < route->npaths; i++)
		if (!(route->paths[i].flags & RTNH_F_LINKDOWN))
			return false;
	return true;
}

bool srv6_route_has_same_key(const struct srv6_route *a, const struct srv6_route *b)
{
	return a->table == b->table && a->metric == b->metric && a->tos == b->tos &&
	       !memcmp(&a->dst, &b->dst, sizeof(a->dst)) &&
	       !memcmp(&a->from, &b->from, sizeof(a->from));
}

bool srv6_route_takes_siblings(const struct srv6_route *route)
{
	return route->family == AF_INET6 && !route->nhid && route->proto != RTPROT_RA &&
	       route->paths[0].via.family;
}

uint32_t srv6_route_usual_table(const struct srv6_route *route)
{
	const uint32_t type = route->type;

	if (type == RTN_LOCAL || type == RTN_BROADCAST || type == RTN_ANYCAST)
		return RT_TABLE_LOCAL;
	return RT_TABLE_MAIN;
}

uint32_t srv6_route_usual_scope(const struct srv6_route *route)
{
	const uint32_t type = route->type;

	if (route->family != AF_INET)
		return RT_SCOPE_UNIVERSE;
	if (type == RTN_LOCAL)
		return RT_SCOPE_HOST;
	if (type == RTN_BROADCAST || type == RTN_ANYCAST || type == RTN_MULTICAST)
		return RT_SCOPE_LINK;
	if (type == RTN_UNICAST && !route->nhid && !route->multipath && !route->paths[0].via.family)
		return RT_SCOPE_LINK;
	return RT_SCOPE_UNIVERSE;
}

/*
 * Finds a path of `route` that fulfils `wanted` and whose bit in `taken` is clear, and sets that
 * bit. Returns false if there is no such path.
 */
static bool take_path(const struct srv6_path *wanted, const struct srv6_route *route,
		      uint64_t *taken)
{
	for (unsigned int i = 0; i < route->npaths; i++) {
		const struct srv6_path *path = &route->paths[i];

		if ((*taken & (1ULL << i)) || !srv6_path_fulfils(wanted, path))
			continue;
		/* The kernel reports no weight for a route with a single path. */
		if (route->npaths > 1 && wanted->weight != path->weight)
			continue;
		*taken |= 1ULL << i;
		return true;
	}
	return false;
}

/* Returns true if each wanted path is fulfilled by a different path of `route`, in any order. */
static bool paths_fulfil(const struct srv6_route *wanted, const struct srv6_route *route)
{
	uint64_t taken = 0;

	if (wanted->npaths != route->npaths)
		return false;
	for (unsigned int i = 0; i < wanted->npaths; i++)
		if (!take_path(&wanted->paths[i], route, &taken))
			return false;
	return true;
}

bool srv6_route_fulfils(const struct srv6_route *wanted, const struct srv6_route *route)
{
	/*
	 * A unicast route that uses a blackhole nexthop object is reported with the type blackhole.
	 */
	const bool same_type = wanted->type == route->type ||
			       (route->nhid && wanted->type == RTN_UNICAST &&
				route->type == RTN_BLACKHOLE);

	if (!same_type || wanted->scope != route->scope || wanted->pref != route->pref)
		return false;
	if ((wanted->has & SRV6_HAS_EXPIRES) != (route->has & SRV6_HAS_EXPIRES))
		return false;
	if (!srv6_addr_equal(&wanted->src, &route->src))
		return false;
	if (memcmp(wanted->metrics, route->metrics, sizeof(route->metrics)) != 0 ||
	    !streq(wanted->congestion, route->congestion))
		return false;
	/* With a nexthop object, compare only its id, since the paths belong to the nexthop. */
	if (wanted->nhid || route->nhid)
		return wanted->nhid == route->nhid;
	return streq(wanted->undescribed, route->undescribed) && paths_fulfil(wanted, route);
}

bool srv6_route_is_same(const struct srv6_route *a, const struct srv6_route *b)
{
	const struct srv6_path *first = a->paths, *second = b->paths;

	/*
	 * Test both directions, since either route may be the one that is reported with the type
	 * blackhole because of its nexthop object.
	 */
	if (a->family == AF_INET)
		return a->proto == b->proto &&
		       (srv6_route_fulfils(a, b) || srv6_route_fulfils(b, a));
	if (a->nhid || b->nhid)
		return a->nhid == b->nhid;
	return first->ifindex == second->ifindex && srv6_addr_equal(&first->via, &second->via) &&
	       first->encap_type == second->encap_type &&
	       srv6_seg6_equal(&first->seg6, &second->seg6);
}

bool srv6_route_has_path_of(const struct srv6_route *wanted, const struct srv6_route *route)
{
	for (unsigned int i = 0; i < wanted->npaths; i++)
		if (srv6_path_fulfils(&wanted->paths[i], route->paths))
			return true;
	return false;
}

static bool prefix_matches(struct srv6_prefix wanted, enum srv6_match match,
			   const struct srv6_prefix *prefix)
{
	/* Use the route's family, since "default" and an absent source prefix have no family. */
	wanted.addr.family = prefix->addr.family;
	if (match == SRV6_MATCH_ROOT)
		return srv6_prefix_contains(&wanted, prefix);
	if (match == SRV6_MATCH_COVERING)
		return srv6_prefix_contains(prefix, &wanted);
	return wanted.len == prefix->len && srv6_addr_equal(&wanted.addr, &prefix->addr);
}

/* Returns true if the address is within the prefix, or if the prefix is unset. */
static bool is_within(const struct srv6_prefix *prefix, const struct srv6_addr *addr)
{
	const struct srv6_prefix host = { *addr, srv6_family_bits(addr->family) };

	return !prefix->addr.family || srv6_prefix_contains(prefix, &host);
}

static bool has_path(const struct srv6_route *route, const struct srv6_route *selector,
		     const struct srv6_path *wanted)
{
	for (unsigned int i = 0; i < route->npaths; i++)
		if (srv6_path_matches(wanted, &route->paths[i]) &&
		    is_within(&selector->via_within, &route->paths[i].via))
			return true;
	return false;
}

static bool numbers_match(const struct srv6_route *selector, const struct srv6_route *route)
{
	const unsigned int has = selector->has;

	return (!selector->family || selector->family == route->family) &&
	       (!selector->table || selector->table == route->table) &&
	       (!(has & SRV6_HAS_TYPE) || selector->type == route->type) &&
	       (!(has & SRV6_HAS_PROTO) || selector->proto == route->proto) &&
	       (!(has & SRV6_HAS_SCOPE) || selector->scope == route->scope) &&
	       (!(has & SRV6_HAS_METRIC) || selector->metric == route->metric) &&
	       (!(has & SRV6_HAS_TOS) || selector->tos == route->tos) &&
	       (!selector->nhid || selector->nhid == route->nhid);
}

bool srv6_route_matches(const struct srv6_route *selector, const struct srv6_route *route)
{
	if (selector->is_cached != route->is_cached || !numbers_match(selector, route))
		return false;
	if ((selector->has & SRV6_HAS_DST) &&
	    !prefix_matches(selector->dst, selector->match, &route->dst))
		return false;
	if ((selector->has & SRV6_HAS_FROM) &&
	    !prefix_matches(selector->from, selector->from_match, &route->from))
		return false;
	if (selector->src.family && !srv6_addr_equal(&selector->src, &route->src))
		return false;
	if (!is_within(&selector->src_within, &route->src))
		return false;
	for (unsigned int i = 0; i < selector->npaths; i++)
		if (!has_path(route, selector, &selector->paths[i]))
			return false;
	return true;
}
