// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `describe` callback of routes. It tells the planner what a route depends on, what makes the
 * kernel delete it, and in which phase to create it; see <srv6/facts.h>.
 */
#include <linux/lwtunnel.h>

#include <srv6/export.h>
#include <srv6/fib.h>

#include "row.h"

static enum srv6_phase phase_of(const struct srv6_route *route)
{
	if (route->nhid || srv6_route_seg6(route))
		return SRV6_PHASE_ENCAP_ROUTES;
	if (route->multipath || route->paths[0].via.family)
		return SRV6_PHASE_GATEWAY_ROUTES;
	return SRV6_PHASE_LINK_ROUTES;
}

/*
 * Returns true for a route via a router that was learnt from a router advertisement. The kernel's
 * rt6_purge_dflt_routers() deletes such routes when forwarding is turned on.
 */
static bool is_advertised(const struct srv6_route *route)
{
	return route->family == AF_INET6 && route->proto == RTPROT_RA && route->paths[0].via.family;
}

static bool is_link_local(const struct srv6_route *route)
{
	const uint8_t *bytes = route->dst.addr.bytes;

	return route->family == AF_INET6 && bytes[0] == 0xfe && (bytes[1] & 0xc0) == 0x80;
}

static void describe_paths(const struct srv6_route *route, struct srv6_facts *facts)
{
	const unsigned int removed_by = SRV6_DOWN | srv6_family_off(route->family) |
					(is_advertised(route) ? SRV6_FORWARDING_ON : 0);
	const enum srv6_requirement requirement = route->type == RTN_UNICAST ?
							  SRV6_REQUIRES_UP :
							  SRV6_REQUIRES_PRESENCE;

	for (const struct srv6_path *path = route->paths; path < route->paths + route->npaths;
	     path++) {
		srv6_facts_depend_on_device(facts, path->ifindex, requirement, removed_by);
		srv6_facts_depend_on_path(facts, path);
		facts->is_incomplete |= route->type == RTN_UNICAST && !path->ifindex;
		facts->is_dead |= path->flags & RTNH_F_DEAD;
		/*
		 * A route with a BPF program cannot be restored: the kernel reports the program's
		 * id, but a request must give a file descriptor.
		 */
		facts->is_irrecoverable |= path->encap_type == LWTUNNEL_ENCAP_BPF ||
					   srv6_seg6_has(&path->seg6, SRV6_PROGRAM);
	}
}

/* Adds the dependencies of a route that has one device and no gateway. */
static void describe_on_link(const struct srv6_route *route, struct srv6_facts *facts)
{
	const unsigned int ifindex = route->paths[0].ifindex;
	struct srv6_dependency address = {
		srv6_prefix_resource(SRV6_CONNECTED_ROUTE, ifindex, route->dst),
		.removed_by = SRV6_GONE,
	};
	/*
	 * When an IPv6 address in this prefix is deleted, the kernel may delete this route in place
	 * of the address's own prefix route; see address/prefix_route.c.
	 */
	const struct srv6_dependency subnet = {
		srv6_prefix_resource(SRV6_SUBNET, ifindex, route->dst),
		.endangered_by = SRV6_SUBNET_CHANGED,
	};

	address.key.metric = route->metric;
	if (route->proto == RTPROT_KERNEL)
		srv6_facts_depend(facts, address);
	if (route->family == AF_INET6)
		srv6_facts_depend(facts, subnet);
}

/*
 * When a route's `src` address is deleted, the kernel deletes an IPv4 route. It keeps an IPv6
 * route, and only clears its `src`.
 */
static void describe_source(const struct srv6_route *route, struct srv6_facts *facts)
{
	struct srv6_dependency source = { srv6_source_resource(&route->src),
					  SRV6_REQUIRES_PRESENCE };

	if (route->family == AF_INET)
		source.removed_by = SRV6_GONE;
	else
		source.changed_by = SRV6_GONE;
	srv6_facts_depend(facts, source);
}

static void describe_loss(const struct srv6_route *route, struct srv6_facts *facts)
{
	if (route->proto == RTPROT_KERNEL)
		return;
	facts->loss_with_dependency = "would go with its device or nexthop";
	facts->loss_by_change = "would go with a change to its device or its source address";
	if (is_advertised(route))
		facts->loss_with_dependency = facts->loss_by_change =
			"is from a router advertisement, and would go with its device or with forwarding";
}

void srv6_route_describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct srv6_route *route = &change->route;
	const struct srv6_dependency nexthop = { { &srv6_nexthop_object, route->nhid },
						 SRV6_REQUIRES_PRESENCE,
						 .removed_by = SRV6_GONE };
	const struct srv6_dependency vrf = { srv6_resource(SRV6_VRF_OF_TABLE, route->table,
							   AF_UNSPEC) };

	facts->maker = srv6_protocol_maker(route->proto);
	facts->phase = phase_of(route);
	/*
	 * `role` groups the routes that could replace this one: those with the same prefix and any
	 * metric. If the route names a VRF that does not exist, its table is 0, and a placeholder
	 * is used as the table.
	 */
	facts->role = srv6_key_any_metric(srv6_change_key(change));
	facts->role.number = route->table ?: SRV6_ABSENT_IFINDEX;
	facts->is_notable = srv6_route_seg6(route) && !srv6_protocol_is_daemons(route->proto);
	facts->needs_ipv6 = route->family == AF_INET6;
	facts->is_automatic = route->proto == RTPROT_KERNEL &&
			      (route->type != RTN_UNICAST || is_link_local(route));
	describe_loss(route, facts);

	if (change->verb == SRV6_FLUSH) {
		facts->unsaid_family = route->has & SRV6_HAS_DST ? AF_UNSPEC : route->family;
		facts->is_search = !route->is_cached;
		return;
	}
	facts->is_search = change->verb == SRV6_DEL && !change->is_exact &&
			   srv6_delete_is_blind(route);

	srv6_facts_provide(facts, srv6_resource(SRV6_ROUTES_OF_TABLE, route->table, route->family));
	if (route->nhid)
		srv6_facts_depend(facts, nexthop);
	else
		describe_paths(route, facts);
	if (route->type == RTN_UNICAST && !route->nhid && !route->multipath &&
	    !route->paths[0].via.family)
		describe_on_link(route, facts);
	if (route->src.family)
		describe_source(route, facts);
	srv6_facts_depend(facts, vrf);
}
