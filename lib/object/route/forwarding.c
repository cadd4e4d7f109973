// SPDX-License-Identifier: GPL-2.0-only
/*
 * Foretells what becomes of an encapsulated packet: which outer source it gets, and where its first
 * segment leads. That route may encapsulate again, so it is followed as far as the kernel would.
 * The kernel is asked wherever it can answer.
 */
#include <errno.h>
#include <srv6/address.h>
#include <srv6/fib.h>
#include <srv6/tunsrc.h>
#include <srv6/forwarding.h>

/* XMIT_RECURSION_LIMIT, at which the kernel gives up. */
#define MAX_ENCAPSULATIONS 8

/* The host's global addresses, as candidates for the source on one device. */
struct candidates {
	unsigned int ifindex;
	size_t on_device, anywhere;
	struct srv6_addr best;
};

static int count_address(unsigned int ifindex, const struct srv6_addr *addr, bool global, void *arg,
			 struct srv6_error *err)
{
	struct candidates *candidates = arg;

	if (!global)
		return 0;
	if (ifindex == candidates->ifindex || !candidates->on_device)
		candidates->best = *addr;
	if (ifindex == candidates->ifindex)
		candidates->on_device++;
	candidates->anywhere++;
	return 0;
}

/*
 * The kernel's choice among several addresses, or none if it cannot be known. A look-up tells it
 * only for the device that the segment is routed to, and only if that route prefers no source.
 */
static struct srv6_addr ask_for_source(struct srv6_nl *nl, const struct srv6_path *path)
{
	const struct srv6_addr segment = srv6_addr_from(AF_INET6, path->seg6.segments);
	const struct srv6_addr unknown = {};
	struct srv6_error ignored;
	struct srv6_route answer;

	if (srv6_fib_match(nl, &segment, 0, &answer, &ignored))
		return unknown;
	if (answer.src.family)
		return unknown;
	srv6_route_init(&answer, AF_INET6);
	answer.dst.addr = segment;
	if (srv6_fib_lookup(nl, &answer, srv6_route_keep, &answer, &ignored))
		return unknown;
	return answer.paths[0].ifindex == path->ifindex ? answer.src : unknown;
}

/* The kernel prefers the addresses of the seg6 route's own device, and then follows RFC 6724. */
static int search_source(struct srv6_nl *nl, const struct srv6_path *path,
			 struct srv6_forwarding *forwarding, struct srv6_error *err)
{
	struct candidates candidates = { path->ifindex };

	if (srv6_address_list(nl, AF_INET6, count_address, &candidates, err))
		return -1;
	forwarding->source_kind = candidates.anywhere ? SRV6_SOURCE_SEARCHED : SRV6_SOURCE_NONE;
	if (candidates.on_device == 1 || candidates.anywhere == 1)
		forwarding->source = candidates.best;
	else if (candidates.anywhere)
		forwarding->source = ask_for_source(nl, path);
	return 0;
}

static int find_source(struct srv6_nl *nl, const struct srv6_path *path,
		       struct srv6_forwarding *forwarding, struct srv6_error *err)
{
	struct in6_addr tunsrc;

	if (!path->seg6.mode->wraps)
		return 0;
	if (srv6_seg6_has(&path->seg6, SRV6_TUNSRC)) {
		forwarding->source_kind = SRV6_SOURCE_ROUTE;
		forwarding->source = path->seg6.values[SRV6_TUNSRC].addr;
		return 0;
	}
	forwarding->source_kind = SRV6_SOURCE_UNKNOWN;
	if (srv6_tunsrc_get(&tunsrc, err))
		return err->errnum == EPERM ? 0 : -1;
	if (IN6_IS_ADDR_UNSPECIFIED(&tunsrc))
		return search_source(nl, path, forwarding, err);
	forwarding->source_kind = SRV6_SOURCE_TUNSRC;
	forwarding->source = srv6_addr_from(AF_INET6, &tunsrc);
	return 0;
}

static int find_exit(struct srv6_nl *nl, const struct srv6_route *route,
		     struct srv6_forwarding *forwarding, struct srv6_error *err)
{
	const uint32_t route_mtu = route->metrics[RTAX_MTU];
	const struct srv6_path *path = &route->paths[0];
	struct srv6_link_facts facts;
	char name[IFNAMSIZ];

	forwarding->via = path->via;
	forwarding->ifindex = path->ifindex;
	forwarding->fate = SRV6_SENT;
	/* A SID of this host decides the rest. */
	if (path->encap_type)
		return 0;
	if (route->type == RTN_LOCAL) {
		forwarding->fate = SRV6_DELIVERED;
		return 0;
	}
	forwarding->lacks_carrier = srv6_route_lacks_carrier(route);
	if (!if_indextoname(forwarding->ifindex, name))
		return 0;
	if (srv6_link_describe(nl, name, &facts, err))
		return -1;
	forwarding->mtu = facts.mtu;
	if (route_mtu && route_mtu < facts.mtu)
		forwarding->mtu = route_mtu;
	return 0;
}

static bool accepts_packets(const struct srv6_route *route)
{
	return route->type == RTN_UNICAST || route->type == RTN_LOCAL || route->type == RTN_ANYCAST;
}

/* By the time that it is routed, a packet from a link of a VRF has come in by the VRF itself. */
static unsigned int routed_ingress(struct srv6_nl *nl, unsigned int iifindex)
{
	struct srv6_link_facts link;
	struct srv6_device master;
	struct srv6_error no_vrf;
	char name[IFNAMSIZ];

	if (!iifindex || !if_indextoname(iifindex, name) ||
	    srv6_link_describe(nl, name, &link, &no_vrf))
		return iifindex;
	if (!link.master || !if_indextoname(link.master, name) ||
	    srv6_device_get(nl, NULL, name, SRV6_DEVICE_VRF, &master, &no_vrf))
		return iifindex;
	return link.master;
}

/* A listing has the longer prefix first, and then the lower metric. */
static int keep_first(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct srv6_route *best = arg;

	return best->family || route->from.len ? 0 : srv6_route_keep(route, best, err);
}

/* No look-up can name a table. */
static bool find_in_table(struct srv6_nl *nl, const struct srv6_addr *segment, uint32_t table,
			  struct srv6_route *route)
{
	struct srv6_route selector;
	struct srv6_error no_route;

	srv6_route_init(&selector, AF_INET6);
	selector.has = SRV6_HAS_DST;
	selector.dst = (struct srv6_prefix){ *segment, srv6_family_bits(AF_INET6) };
	selector.match = SRV6_MATCH_COVERING;
	selector.table = table;
	srv6_route_init(route, AF_UNSPEC);
	return !srv6_fib_list(nl, &selector, keep_first, route, &no_route) && route->family;
}

/* With the outer source, for which there may be a rule. */
static bool find_segment(struct srv6_nl *nl, const struct srv6_forwarding *forwarding,
			 unsigned int iifindex, struct srv6_route *route)
{
	struct srv6_error no_route;

	srv6_route_init(route, AF_INET6);
	route->dst.addr = forwarding->segment;
	if (forwarding->source.family)
		route->from = (struct srv6_prefix){ forwarding->source,
						    srv6_family_bits(AF_INET6) };
	route->iifindex = iifindex;
	route->fibmatch = true;
	return !srv6_fib_lookup(nl, route, srv6_route_keep, route, &no_route);
}

int srv6_forwarding_find(struct srv6_nl *nl, const struct srv6_path *path, unsigned int iifindex,
			 struct srv6_forwarding *forwarding, struct srv6_error *err)
{
	const unsigned int ingress = routed_ingress(nl, iifindex);
	const struct srv6_seg6 *seg6 = &path->seg6;
	struct srv6_route route;

	*forwarding = (struct srv6_forwarding){ .fate = SRV6_LOOP };
	if (find_source(nl, path, forwarding, err))
		return -1;
	for (int depth = 0; depth < MAX_ENCAPSULATIONS; depth++) {
		const uint32_t table = srv6_seg6_number(seg6, SRV6_LOOKUP);
		bool is_routed;

		forwarding->overhead += srv6_seg6_overhead(seg6);
		forwarding->segment = srv6_addr_from(AF_INET6, seg6->segments);
		if (table)
			is_routed = find_in_table(nl, &forwarding->segment, table, &route);
		else
			is_routed = find_segment(nl, forwarding, ingress, &route);
		if (!is_routed || !accepts_packets(&route)) {
			forwarding->fate = SRV6_NO_ROUTE;
			return 0;
		}
		forwarding->match = route.dst;
		forwarding->table = route.table;
		seg6 = &route.paths->seg6;
		if (!seg6->mode || seg6->mode->local)
			return find_exit(nl, &route, forwarding, err);
	}
	return 0;
}
