// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decides how the probes of each flow are sent, and with which source addresses. Probes should take
 * the same path as the packets that this host forwards. If the host's own packets take that path
 * too, we let the kernel encapsulate the probes. Otherwise we build their headers ourselves, from
 * the route.
 */
#include <srv6/address.h>
#include <srv6/fib.h>

#include "prober.h"

static bool is_in_vrf(const struct srv6_prober *prober, unsigned int ifindex,
		      const struct srv6_device *vrf)
{
	return srv6_devices_vrf_of(&prober->lookups.devices, ifindex) == vrf;
}

struct srv6_addr kernel_source(struct srv6_prober *prober, const struct srv6_addr *dst,
			       unsigned int oif)
{
	struct srv6_error no_route;
	struct srv6_route answer;

	srv6_route_init(&answer, dst->family);
	answer.dst.addr = *dst;
	answer.paths->ifindex = oif;
	if (srv6_fib_lookup(prober->lookups.nl, &answer, srv6_route_keep, &answer, &no_route))
		return (struct srv6_addr){};
	return answer.src;
}

const struct srv6_seg6 *find_own_sid(struct srv6_prober *prober, const struct srv6_addr *address,
				     struct srv6_route *route)
{
	struct srv6_error no_route;

	if (!address->family || srv6_fib_match(prober->lookups.nl, address, 0, route, &no_route))
		return NULL;
	return route->paths->seg6.mode && route->paths->seg6.mode->local ? &route->paths->seg6 :
									   NULL;
}

/* How suitable an address is as the source of probes, from worst to best. */
enum rank {
	RANK_UNFIT,
	RANK_GLOBAL,
	RANK_SECOND_CHOICE,
	RANK_ON_NO_LINK,
	RANK_FIRST_CHOICE,
};

struct address_search {
	const struct srv6_prober *prober;
	const struct srv6_device *vrf;
	struct srv6_addr first_choice, second_choice;
	struct srv6_addr best;
	enum rank best_rank;
};

/*
 * Ranks one address, and remembers the best so far. An address on lo, a VRF or a dummy device is
 * preferred to a link's address, since it is more likely to be routed in the whole network.
 */
static int rank_address(unsigned int ifindex, const struct srv6_addr *addr, bool global, void *arg,
			struct srv6_error *err)
{
	struct address_search *search = arg;
	const struct srv6_device *device = srv6_devices_indexed(&search->prober->lookups.devices,
								ifindex);
	enum rank rank = global ? RANK_GLOBAL : RANK_UNFIT;

	if (!device || !is_in_vrf(search->prober, ifindex, search->vrf))
		return 0;
	if (srv6_addr_equal(addr, &search->first_choice))
		rank = RANK_FIRST_CHOICE;
	else if (global && (ifindex == SRV6_LOOPBACK_IFINDEX || device == search->vrf ||
			    device->kind == SRV6_DEVICE_DUMMY))
		rank = RANK_ON_NO_LINK;
	else if (srv6_addr_equal(addr, &search->second_choice))
		rank = RANK_SECOND_CHOICE;
	if (rank > search->best_rank) {
		search->best = *addr;
		search->best_rank = rank;
	}
	return 0;
}

static int find_address(struct address_search *search, int family, struct srv6_addr *address,
			struct srv6_error *err)
{
	if (srv6_address_list(search->prober->lookups.nl, family, rank_address, search, err))
		return -1;
	*address = search->best;
	if (address->family)
		return 0;
	return srv6_refused(err, 0, "%s%s has no %s address to send the probes from",
			    search->vrf ? "VRF " : "this host",
			    search->vrf ? search->vrf->name : "", srv6_family_name(family));
}

static int find_outer_source(struct srv6_prober *prober, const struct flow *flow,
			     struct srv6_addr *source, struct srv6_error *err)
{
	const struct srv6_addr first = srv6_addr_from(AF_INET6, flow->path->seg6.segments);
	const bool is_installed = flow->path != &prober->request->path;
	struct address_search search = { prober };

	*source = flow->way.source;
	if (source->family && (is_installed || flow->way.source_kind != SRV6_SOURCE_SEARCHED))
		return 0;
	search.second_choice = kernel_source(prober, &first, 0);
	if (find_address(&search, AF_INET6, source, err))
		return -1;
	if (flow->way.source_kind == SRV6_SOURCE_UNKNOWN)
		prober->guessed_source = *source;
	return 0;
}

/*
 * Chooses the probes' source address, unless the user gave one. With an installed route we prefer
 * the kernel's choice, as any ping does. But the kernel may choose an address outside the VRF,
 * which no reply could reach, so only addresses in the VRF are considered.
 *
 * If the user gave a segment list, the kernel's choice is meant for a different path. For an IPv6
 * target outside any VRF, we then prefer tunsrc or a loopback address.
 */
static int find_source(struct srv6_prober *prober, struct srv6_error *err)
{
	const struct srv6_oam_request *request = prober->request;
	const struct srv6_addr usual = kernel_source(prober, &request->target,
						     prober->vrf ? prober->vrf->facts.ifindex : 0);
	struct address_search search = { prober, prober->vrf, usual };

	prober->source = request->source;
	if (prober->source.family)
		return 0;
	if (request->path.seg6.mode && !prober->vrf && request->target.family == AF_INET6) {
		search.first_choice = srv6_addr_from(AF_INET6, &prober->lookups.tunsrc);
		search.second_choice = usual;
	}
	return find_address(&search, request->target.family, &prober->source, err);
}

/*
 * Returns true if we can build the path's headers ourselves. Only the kernel can sign an SRH
 * (`hmac`), or look up the first segment in a given table (`lookup`).
 */
static bool can_build(const struct srv6_path *path)
{
	return path->seg6.count && !srv6_seg6_has(&path->seg6, SRV6_HMAC) &&
	       !srv6_seg6_has(&path->seg6, SRV6_LOOKUP);
}

static bool can_build_all(const struct srv6_route *route)
{
	for (unsigned int i = 0; i < route->npaths; i++)
		if (!can_build(&route->paths[i]))
			return false;
	return true;
}

static int look_up_target(struct srv6_prober *prober, bool fibmatch, struct srv6_error *err)
{
	const struct srv6_oam_request *request = prober->request;
	struct srv6_route *route = &prober->route;

	srv6_route_init(route, request->target.family);
	route->dst.addr = request->target;
	route->paths->ifindex = prober->vrf ? prober->vrf->facts.ifindex : 0;
	route->fibmatch = fibmatch;
	if (request->source.family)
		route->from = (struct srv6_prefix){ request->source,
						    srv6_family_bits(route->family) };
	return srv6_fib_lookup(prober->lookups.nl, route, srv6_route_keep, route, err);
}

/*
 * Looks up the installed route to the target. If it is a multipath route and we cannot build the
 * headers for every path, only the path that the kernel chooses is kept.
 */
static int find_route(struct srv6_prober *prober, struct srv6_error *err)
{
	const struct srv6_oam_request *request = prober->request;
	struct srv6_route *route = &prober->route;
	const struct srv6_seg6 *seg6;
	char target[SRV6_ADDR_TEXT];

	srv6_route_init(route, request->target.family);
	if (request->path.seg6.mode)
		return 0;
	srv6_addr_format(&request->target, target);
	if (look_up_target(prober, true, err) ||
	    (route->multipath && !can_build_all(route) && look_up_target(prober, false, err))) {
		srv6_context(err, "%s", target);
		return srv6_hint(err, "%sgive 'segs' to probe without a route",
				 prober->vrf ? "" : "name a 'vrf', or ");
	}
	seg6 = srv6_route_seg6(route);
	if (seg6 && seg6->mode->local)
		return srv6_bad_input(
			err,
			"%s matches this host's own %s, and Linux answers no ping of a SID; 'srv6ctl route get' shows what the SID does",
			target, seg6->mode->name);
	if (seg6 && seg6->mode->l2)
		return srv6_bad_input(
			err,
			"the route to %s has mode %s, which carries none of this host's own packets; give its 'segs' to probe the underlay",
			target, seg6->mode->name);
	return 0;
}

static bool go_same_way(const struct srv6_forwarding *a, const struct srv6_forwarding *b)
{
	return a->fate == b->fate && a->ifindex == b->ifindex && srv6_addr_equal(&a->via, &b->via);
}

static int choose_launch(struct srv6_prober *prober, struct flow *flow, struct srv6_error *err)
{
	const struct srv6_device *vrf = prober->vrf;
	const bool must_build = prober->request->path.seg6.mode || prober->route.multipath;
	struct srv6_forwarding forwarded;

	flow->launch = must_build ? LAUNCH_BUILT : LAUNCH_BY_ROUTE;
	if (!flow->path->seg6.count)
		return 0;
	if (srv6_forwarding_find(&prober->lookups, flow->path, 0, &flow->way, err))
		return -1;
	if (!can_build(flow->path))
		return 0;
	if (vrf && srv6_devices_has_member(&prober->lookups.devices, vrf)) {
		if (srv6_forwarding_find(&prober->lookups, flow->path, vrf->facts.ifindex,
					 &forwarded, err))
			return -1;
		if (!go_same_way(&forwarded, &flow->way)) {
			flow->way = forwarded;
			flow->launch = LAUNCH_BUILT_IN_VRF;
		}
	}
	if (srv6_forwarding_uses_sid(&flow->way))
		flow->launch = LAUNCH_BY_LOOPBACK;
	return 0;
}

static int prepare_flow(struct srv6_prober *prober, struct flow *flow, struct srv6_error *err)
{
	const struct srv6_addr *target = &prober->request->target;
	struct srv6_addr outer_source = {};

	if (choose_launch(prober, flow, err))
		return -1;
	if (flow->launch == LAUNCH_BY_ROUTE) {
		headers_add_ip(&flow->launched, &prober->source, target);
		return 0;
	}
	if (flow->path->seg6.mode->wraps && find_outer_source(prober, flow, &outer_source, err))
		return -1;
	headers_build(&flow->launched, &flow->path->seg6, &outer_source, &prober->source, target);
	headers_set_flowlabel(&flow->launched, flow - prober->flows + 1);
	return 0;
}

/*
 * Lists the paths that the flows will take in turn, and returns their number. We assign the paths
 * ourselves, because the kernel would choose by the addresses, which are the same in all probes.
 */
static unsigned int list_paths(const struct srv6_prober *prober, const struct srv6_path **paths)
{
	const struct srv6_route *route = &prober->route;
	unsigned int count = 0;

	paths[0] = prober->request->path.seg6.mode ? &prober->request->path : route->paths;
	for (unsigned int i = 0; route->multipath && i < route->npaths; i++)
		if (!(route->paths[i].flags & RTNH_F_DEAD))
			paths[count++] = &route->paths[i];
	return count ?: 1;
}

static int find_vrf(struct srv6_prober *prober, struct srv6_error *err)
{
	const char *name = prober->request->vrf;
	struct srv6_device vrf;

	if (*name && srv6_device_get(prober->lookups.nl, &prober->lookups.devices, name,
				     SRV6_DEVICE_VRF, &vrf, err))
		return -1;
	prober->vrf = *name ? srv6_devices_named(&prober->lookups.devices, name) : NULL;
	return 0;
}

int flows_prepare(struct srv6_prober *prober, struct srv6_error *err)
{
	const struct srv6_path *paths[SRV6_MAX_PATHS];
	unsigned int npaths;

	if (srv6_lookups_load(&prober->lookups, err) || find_vrf(prober, err) ||
	    find_route(prober, err) || find_source(prober, err))
		return -1;
	npaths = list_paths(prober, paths);
	prober->nflows = prober->request->flows ?: npaths;
	prober->flows = calloc(prober->nflows, sizeof(*prober->flows));
	if (!prober->flows)
		return srv6_no_memory(err);
	for (unsigned int i = 0; i < prober->nflows; i++) {
		prober->flows[i].path = paths[i % npaths];
		if (prepare_flow(prober, &prober->flows[i], err))
			return -1;
	}
	return 0;
}

void flow_derive(struct srv6_prober *prober, unsigned int index)
{
	const struct headers *first = &prober->flows->seen;
	struct flow *flow = &prober->flows[index];
	struct srv6_packet packet;

	/*
	 * Leave a route with `lookup` to the kernel: if we built the probe ourselves, its first
	 * segment would not be looked up in that table.
	 */
	if (!index || flow->launch != LAUNCH_BY_ROUTE || !first->len ||
	    srv6_seg6_has(&flow->path->seg6, SRV6_LOOKUP))
		return;
	headers_read(first, &packet);
	if (!srv6_packet_is_tunnelled(&packet))
		return;
	flow->launch = LAUNCH_BUILT;
	flow->launched.len = packet.len;
	memcpy(flow->launched.bytes, packet.bytes, packet.len);
	headers_set_flowlabel(&flow->launched, headers_flowlabel(first) + index);
}
