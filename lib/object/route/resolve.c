// SPDX-License-Identifier: GPL-2.0-only
/*
 * Resolves the names of devices, tables and VRFs in a parsed route to numbers, and does the checks
 * that need those numbers.
 */
#include <srv6/route.h>

int srv6_route_resolve(struct srv6_nl *nl, const struct srv6_devices *devices, enum srv6_verb verb,
		       struct srv6_route *route, struct srv6_error *err)
{
	struct srv6_device vrf;

	for (struct srv6_path *path = route->paths; path < route->paths + route->npaths; path++) {
		if (srv6_path_resolve(nl, devices, path, err))
			return -1;
		/*
		 * The kernel turns an IPv6 route on lo into a reject route, but still lists its
		 * encap.
		 */
		if (srv6_verb_makes(verb) && path->encap_type &&
		    path->ifindex == SRV6_LOOPBACK_IFINDEX && route->family == AF_INET6 &&
		    route->type != RTN_LOCAL)
			return srv6_bad_input(
				err,
				"an IPv6 route on the loopback device never runs its encap; use any other device");
	}
	if (route->iif[0] && srv6_device_index(devices, route->iif, &route->iifindex, err))
		return -1;
	if (route->has & SRV6_HAS_TABLE)
		return srv6_table_resolve(nl, devices, route->vrf, &route->table, err);
	if (!route->vrf[0])
		return 0;
	if (srv6_device_get(nl, devices, route->vrf, SRV6_DEVICE_VRF, &vrf, err))
		return -1;
	route->table = vrf.table;
	/* To look an address up in a VRF, the query must have the VRF device as its oif. */
	if (verb == SRV6_GET && !route->paths[0].ifindex)
		route->paths[0].ifindex = vrf.facts.ifindex;
	return 0;
}
