// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <srv6/fib.h>
#include <srv6/tunsrc.h>
#include <srv6/way.h>

/* XMIT_RECURSION_LIMIT, at which the kernel gives up. */
#define MAX_ENCAPSULATIONS 8

struct census {
	unsigned int ifindex;
	size_t on_device, anywhere;
	struct srv6_addr best;
};

static int count_address(unsigned int ifindex, const struct srv6_addr *addr, bool global, void *arg,
			 struct srv6_error *err)
{
	struct census *census = arg;

	if (!global)
		return 0;
	if (ifindex == census->ifindex || !census->on_device)
		census->best = *addr;
	census->on_device += ifindex == census->ifindex;
	census->anywhere++;
	return 0;
}

/*
 * The kernel prefers the addresses of the seg6 route's own device. Among several it follows RFC 6724,
 * and tells its choice only for the device that the segment is routed to.
 */
static int search_source(struct srv6_nl *nl, const struct srv6_path *path, struct srv6_way *way,
			 struct srv6_error *err)
{
	const struct srv6_addr segment = srv6_addr_from(AF_INET6, path->seg6.segments);
	struct census census = { path->ifindex };
	struct srv6_route answer;

	if (srv6_address_list(nl, AF_INET6, count_address, &census, err))
		return -1;
	way->source_kind = census.anywhere ? SRV6_SOURCE_SEARCHED : SRV6_SOURCE_NONE;
	if (census.on_device == 1 || census.anywhere == 1) {
		way->source = census.best;
	} else if (census.anywhere && !srv6_fib_match(nl, &segment, 0, &answer, err) &&
		   !answer.src.family) {
		srv6_route_init(&answer, AF_INET6);
		answer.dst.addr = segment;
		if (!srv6_fib_lookup(nl, &answer, srv6_route_keep, &answer, err) &&
		    answer.paths->ifindex == path->ifindex)
			way->source = answer.src;
	}
	return 0;
}

static int find_source(struct srv6_nl *nl, const struct srv6_path *path, struct srv6_way *way,
		       struct srv6_error *err)
{
	struct in6_addr tunsrc;

	if (!path->seg6.mode->wraps)
		return 0;
	if (srv6_seg6_has(&path->seg6, SRV6_TUNSRC)) {
		way->source_kind = SRV6_SOURCE_ROUTE;
		way->source = path->seg6.values[SRV6_TUNSRC].addr;
		return 0;
	}
	way->source_kind = SRV6_SOURCE_UNKNOWN;
	if (srv6_tunsrc_get(&tunsrc, err))
		return err->errnum == EPERM ? 0 : -1;
	if (IN6_IS_ADDR_UNSPECIFIED(&tunsrc))
		return search_source(nl, path, way, err);
	way->source_kind = SRV6_SOURCE_TUNSRC;
	way->source = srv6_addr_from(AF_INET6, &tunsrc);
	return 0;
}

static int find_exit(struct srv6_nl *nl, const struct srv6_route *route, struct srv6_way *way,
		     struct srv6_error *err)
{
	struct srv6_link_facts facts;
	char name[IFNAMSIZ];

	way->via = route->paths->via;
	way->ifindex = route->paths->ifindex;
	way->fate = route->type == RTN_LOCAL && !route->paths->encap_type ? SRV6_DELIVERED :
									    SRV6_SENT;
	/* A SID of this host decides the rest. */
	if (way->fate != SRV6_SENT || route->paths->encap_type ||
	    !if_indextoname(way->ifindex, name))
		return 0;
	if (srv6_link_describe(nl, name, &facts, err))
		return -1;
	way->mtu = route->metrics[RTAX_MTU] && route->metrics[RTAX_MTU] < facts.mtu ?
			   route->metrics[RTAX_MTU] :
			   facts.mtu;
	return 0;
}

int srv6_way_find(struct srv6_nl *nl, const struct srv6_path *path, unsigned int iifindex,
		  struct srv6_way *way, struct srv6_error *err)
{
	const struct srv6_seg6 *seg6 = &path->seg6;
	struct srv6_route route;

	*way = (struct srv6_way){ .fate = SRV6_LOOP };
	if (find_source(nl, path, way, err))
		return -1;
	for (int depth = 0; depth < MAX_ENCAPSULATIONS; depth++) {
		way->overhead += srv6_seg6_overhead(seg6);
		way->segment = srv6_addr_from(AF_INET6, seg6->segments);
		if (srv6_fib_match(nl, &way->segment, iifindex, &route, err) ||
		    (route.type != RTN_UNICAST && route.type != RTN_LOCAL &&
		     route.type != RTN_ANYCAST)) {
			way->fate = SRV6_NO_ROUTE;
			return 0;
		}
		way->match = route.dst;
		way->table = route.table;
		seg6 = &route.paths->seg6;
		if (!seg6->mode || seg6->mode->local)
			return find_exit(nl, &route, way, err);
	}
	return 0;
}
