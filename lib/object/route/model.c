// SPDX-License-Identifier: GPL-2.0-only
/*
 * What can be said of a route without words or messages: its defaults, and the two comparisons.
 * A route "matches" a selector if it has all that the selector names. It "fulfils" a wanted route if
 * it forwards just as that would.
 */
#include <srv6/route.h>

const struct srv6_metric srv6_metrics[] = {
	{ "mtu", RTAX_MTU },	   { "advmss", RTAX_ADVMSS },	  { "hoplimit", RTAX_HOPLIMIT },
	{ "window", RTAX_WINDOW }, { "initcwnd", RTAX_INITCWND }, { "initrwnd", RTAX_INITRWND },
};
const size_t srv6_nmetrics = ARRAY_SIZE(srv6_metrics);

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
	if (route->family == AF_INET6 && !route->metric && route->proto != RTPROT_KERNEL)
		return SRV6_IPV6_METRIC;
	return route->metric;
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

unsigned int srv6_route_features(const struct srv6_route *route)
{
	unsigned int features = 0;

	for (unsigned int i = 0; i < route->npaths; i++)
		features |= srv6_seg6_features(&route->paths[i].seg6);
	return features;
}

/* Finds a path that fulfils the wanted one, and is not among the bits of `taken` yet. */
static bool take_path(const struct srv6_path *wanted, const struct srv6_route *route,
		      uint64_t *taken)
{
	for (unsigned int i = 0; i < route->npaths; i++) {
		const struct srv6_path *path = &route->paths[i];

		if ((*taken & (1ULL << i)) || !srv6_path_fulfils(wanted, path))
			continue;
		/* The kernel lists a single path with no weight. */
		if (route->npaths > 1 && wanted->weight != path->weight)
			continue;
		*taken |= 1ULL << i;
		return true;
	}
	return false;
}

/* In any order. */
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
	/* A route takes the type of a nexthop object that is a blackhole. */
	const bool same_type = wanted->type == route->type ||
			       (route->nhid && wanted->type == RTN_UNICAST &&
				route->type == RTN_BLACKHOLE);

	if (!same_type || wanted->scope != route->scope || wanted->pref != route->pref)
		return false;
	if ((wanted->has & SRV6_HAS_EXPIRES) != (route->has & SRV6_HAS_EXPIRES))
		return false;
	if (!srv6_addr_equal(&wanted->src, &route->src))
		return false;
	if (memcmp(wanted->metrics, route->metrics, sizeof(route->metrics)) != 0)
		return false;
	/* The paths of a nexthop object are not the route's. */
	if (wanted->nhid || route->nhid)
		return wanted->nhid == route->nhid;
	return streq(wanted->undescribed, route->undescribed) && paths_fulfil(wanted, route);
}

static bool dst_matches(const struct srv6_route *selector, const struct srv6_prefix *dst)
{
	struct srv6_prefix wanted = selector->dst;

	/* "default" has no family of its own. */
	wanted.addr.family = dst->addr.family;
	if (selector->match == SRV6_MATCH_ROOT)
		return srv6_prefix_contains(&wanted, dst);
	if (selector->match == SRV6_MATCH_COVERING)
		return srv6_prefix_contains(dst, &wanted);
	return wanted.len == dst->len && srv6_addr_equal(&wanted.addr, &dst->addr);
}

static bool has_path(const struct srv6_route *route, const struct srv6_path *selector)
{
	for (unsigned int i = 0; i < route->npaths; i++)
		if (srv6_path_matches(selector, &route->paths[i]))
			return true;
	return false;
}

bool srv6_route_matches(const struct srv6_route *selector, const struct srv6_route *route)
{
	const unsigned int has = selector->has;

	if ((selector->family && selector->family != route->family) ||
	    (selector->table && selector->table != route->table) ||
	    ((has & SRV6_HAS_DST) && !dst_matches(selector, &route->dst)) ||
	    ((has & SRV6_HAS_TYPE) && selector->type != route->type) ||
	    ((has & SRV6_HAS_PROTO) && selector->proto != route->proto) ||
	    ((has & SRV6_HAS_SCOPE) && selector->scope != route->scope) ||
	    ((has & SRV6_HAS_METRIC) && selector->metric != route->metric) ||
	    (selector->nhid && selector->nhid != route->nhid) ||
	    (selector->from.len &&
	     memcmp(&selector->from, &route->from, sizeof(route->from)) != 0) ||
	    (selector->src.family && !srv6_addr_equal(&selector->src, &route->src)))
		return false;
	for (unsigned int i = 0; i < selector->npaths; i++)
		if (!has_path(route, &selector->paths[i]))
			return false;
	return true;
}
