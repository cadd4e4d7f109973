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

struct host_address {
	unsigned int ifindex;
	struct srv6_addr addr;
};

static int note_address(unsigned int ifindex, const struct srv6_addr *addr, bool global,
			void *addresses, struct srv6_error *err)
{
	const struct host_address address = { ifindex, *addr };

	return global ? srv6_push(addresses, address, err) : 0;
}

static int load(struct srv6_lookups *lookups, struct srv6_error *err)
{
	if (lookups->is_loaded)
		return 0;
	lookups->is_loaded = true;
	lookups->knows_tunsrc = !srv6_tunsrc_get(&lookups->tunsrc, err);
	if (!lookups->knows_tunsrc && err->errnum != EPERM)
		return -1;
	return srv6_devices_load(lookups->nl, &lookups->devices, err) ?:
		       srv6_address_list(lookups->nl, AF_INET6, note_address, &lookups->addresses,
					 err);
}

void srv6_lookups_free(struct srv6_lookups *lookups)
{
	srv6_devices_free(&lookups->devices);
	srv6_array_free(&lookups->addresses);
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
static void search_source(const struct srv6_lookups *lookups, const struct srv6_path *path,
			  struct srv6_forwarding *forwarding)
{
	const size_t anywhere = utarray_len(&lookups->addresses);
	struct srv6_addr best = {};
	size_t on_device = 0;

	srv6_for_each_item(struct host_address, address, &lookups->addresses) {
		if (address->ifindex == path->ifindex || !on_device)
			best = address->addr;
		on_device += address->ifindex == path->ifindex;
	}
	forwarding->source_kind = anywhere ? SRV6_SOURCE_SEARCHED : SRV6_SOURCE_NONE;
	if (on_device == 1 || anywhere == 1)
		forwarding->source = best;
	else if (anywhere)
		forwarding->source = ask_for_source(lookups->nl, path);
}

static void find_source(const struct srv6_lookups *lookups, const struct srv6_path *path,
			struct srv6_forwarding *forwarding)
{
	if (srv6_seg6_has(&path->seg6, SRV6_TUNSRC)) {
		forwarding->source_kind = SRV6_SOURCE_ROUTE;
		forwarding->source = path->seg6.values[SRV6_TUNSRC].addr;
	} else if (!lookups->knows_tunsrc) {
		forwarding->source_kind = SRV6_SOURCE_UNKNOWN;
	} else if (IN6_IS_ADDR_UNSPECIFIED(&lookups->tunsrc)) {
		search_source(lookups, path, forwarding);
	} else {
		forwarding->source_kind = SRV6_SOURCE_TUNSRC;
		forwarding->source = srv6_addr_from(AF_INET6, &lookups->tunsrc);
	}
}

static void find_exit(const struct srv6_lookups *lookups, const struct srv6_route *route,
		      struct srv6_forwarding *forwarding)
{
	const uint32_t route_mtu = route->metrics[RTAX_MTU];
	const struct srv6_path *path = &route->paths[0];
	const struct srv6_device *device = srv6_devices_indexed(&lookups->devices, path->ifindex);

	forwarding->via = path->via;
	forwarding->ifindex = path->ifindex;
	forwarding->fate = SRV6_SENT;
	/* A SID of this host decides the rest. */
	if (path->encap_type)
		return;
	if (route->type == RTN_LOCAL) {
		forwarding->fate = SRV6_DELIVERED;
		return;
	}
	forwarding->lacks_carrier = srv6_route_lacks_carrier(route);
	if (device)
		forwarding->mtu = route_mtu && route_mtu < device->facts.mtu ? route_mtu :
									       device->facts.mtu;
}

static bool accepts_packets(const struct srv6_route *route)
{
	return route->type == RTN_UNICAST || route->type == RTN_LOCAL || route->type == RTN_ANYCAST;
}

/* By the time that it is routed, a packet from a link of a VRF has come in by the VRF itself. */
static unsigned int routed_ingress(const struct srv6_devices *devices, unsigned int iifindex)
{
	const struct srv6_device *link = srv6_devices_indexed(devices, iifindex);
	const struct srv6_device *master =
		link ? srv6_devices_indexed(devices, link->facts.master) : NULL;

	return master && master->kind == SRV6_DEVICE_VRF ? master->facts.ifindex : iifindex;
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

int srv6_forwarding_find(struct srv6_lookups *lookups, const struct srv6_path *path,
			 unsigned int iifindex, struct srv6_forwarding *forwarding,
			 struct srv6_error *err)
{
	struct srv6_nl *nl = lookups->nl;
	const struct srv6_seg6 *seg6 = &path->seg6;
	struct srv6_route route;

	*forwarding = (struct srv6_forwarding){ .fate = SRV6_LOOP };
	if (load(lookups, err))
		return -1;
	iifindex = routed_ingress(&lookups->devices, iifindex);
	if (seg6->mode->wraps)
		find_source(lookups, path, forwarding);
	for (int depth = 0; depth < MAX_ENCAPSULATIONS; depth++) {
		const uint32_t table = srv6_seg6_number(seg6, SRV6_LOOKUP);
		bool is_routed;

		forwarding->overhead += srv6_seg6_overhead(seg6);
		forwarding->segment = srv6_addr_from(AF_INET6, seg6->segments);
		if (table)
			is_routed = find_in_table(nl, &forwarding->segment, table, &route);
		else
			is_routed = find_segment(nl, forwarding, iifindex, &route);
		if (!is_routed || !accepts_packets(&route)) {
			forwarding->fate = SRV6_NO_ROUTE;
			return 0;
		}
		forwarding->match = route.dst;
		forwarding->table = route.table;
		seg6 = &route.paths->seg6;
		if (!seg6->mode || seg6->mode->local) {
			find_exit(lookups, &route, forwarding);
			return 0;
		}
	}
	return 0;
}
