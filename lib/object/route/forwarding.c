// SPDX-License-Identifier: GPL-2.0-only
/*
 * Simulates a packet's way through this node's seg6 routes and SIDs; see <srv6/forwarding.h>. The
 * kernel does each route look-up, so routing rules and VRFs are taken into account. If the route
 * that is found has a seg6 mode or a seg6local behaviour, take_step() changes the simulated packet
 * as the kernel would, and the next look-up follows.
 */
#include <sys/param.h>

#include <srv6/fib.h>
#include <srv6/forwarding.h>
#include <srv6/usid.h>

struct walk {
	struct srv6_lookups *lookups;
	struct srv6_forwarding *result;
	unsigned int iifindex;

	/* The simulated packet: its destination and its segment list. */
	struct srv6_addr dst;
	/* In travel order; segments[next] is the one after `dst`. */
	struct in6_addr segments[SRV6_MAX_SEGMENTS];
	unsigned int next, count;
	bool has_more_segments; /* the packet may have further segments that are not known here */

	/* The parameters of the next route look-up, whose address is result->segment. */
	uint32_t table;
	unsigned int oifindex;
	bool follows_sid;
	struct srv6_route route; /* the route that the last look-up found */
};

static bool accepts_packets(const struct srv6_route *route)
{
	return route->type == RTN_UNICAST || route->type == RTN_LOCAL || route->type == RTN_ANYCAST;
}

/*
 * Keeps the first route that has no source prefix. That is the best match, since a dump lists
 * longer prefixes first, and then lower metrics first.
 */
static int keep_first(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct srv6_route *best = arg;

	return best->family || route->from.len ? 0 : srv6_route_keep(route, best, err);
}

/*
 * Finds the best route to `segment` in one table. A kernel look-up cannot be restricted to a table,
 * so this searches a dump of the table instead.
 */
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

/* Asks the kernel for the route. The query has the outer source, since a rule may match on it. */
static bool ask_kernel(const struct walk *walk, bool fibmatch, struct srv6_route *route)
{
	const struct srv6_forwarding *result = walk->result;
	struct srv6_error no_route;

	srv6_route_init(route, AF_INET6);
	route->dst.addr = result->segment;
	if (result->source.family)
		route->from = (struct srv6_prefix){ result->source, srv6_family_bits(AF_INET6) };
	route->paths->ifindex = walk->oifindex;
	route->iifindex = walk->oifindex ? 0 : walk->iifindex;
	route->fibmatch = fibmatch;
	return !srv6_fib_lookup(walk->lookups->nl, route, srv6_route_keep, route, &no_route);
}

static bool look_up(struct walk *walk)
{
	struct srv6_forwarding *result = walk->result;
	const bool is_found = walk->table ? find_in_table(walk->lookups->nl, &result->segment,
							  walk->table, &walk->route) :
					    ask_kernel(walk, true, &walk->route);

	if (!is_found || !accepts_packets(&walk->route))
		return false;
	result->match = walk->route.dst;
	result->table = walk->route.table;
	return true;
}

/*
 * Returns the smallest of the device's MTU, the route's MTU, and any path MTU that the kernel has
 * learnt from a Packet Too Big.
 */
static uint32_t find_mtu(struct walk *walk, const struct srv6_device *device)
{
	uint32_t mtu = device->facts.mtu;

	if (walk->route.metrics[RTAX_MTU])
		mtu = MIN(mtu, walk->route.metrics[RTAX_MTU]);
	if (!walk->table && ask_kernel(walk, false, &walk->route) && walk->route.metrics[RTAX_MTU])
		mtu = MIN(mtu, walk->route.metrics[RTAX_MTU]);
	return mtu;
}

/*
 * Records the device and gateway by which the packet leaves. For a multipath route, it takes the
 * first path that is up and whose next hop is not known to be unresponsive.
 */
static void find_exit(struct walk *walk)
{
	struct srv6_forwarding *result = walk->result;
	const struct srv6_route *route = &walk->route;
	const struct srv6_path *exit = NULL;
	const struct srv6_device *device;

	for (const struct srv6_path *path = route->paths; path < route->paths + route->npaths;
	     path++) {
		const struct srv6_addr *neighbour = path->via.family ? &path->via :
								       &result->segment;
		enum srv6_silence silence;

		if (path->flags & (RTNH_F_DEAD | RTNH_F_LINKDOWN))
			continue;
		silence = srv6_neighbour_silence(walk->lookups, neighbour, path->ifindex);
		if (silence != SRV6_NOT_SILENT)
			result->silent_neighbour = *neighbour;
		if (silence != SRV6_IS_SILENT && !exit)
			exit = path;
	}
	result->may_pass = exit && result->silent_neighbour.family;
	exit = exit ?: route->paths;
	result->fate = SRV6_SENT;
	result->via = exit->via;
	result->ifindex = exit->ifindex;
	result->lacks_carrier = srv6_route_lacks_carrier(route);
	device = srv6_devices_indexed(&walk->lookups->devices, exit->ifindex);
	if (device)
		result->mtu = find_mtu(walk, device);
}

static void add_segments(struct walk *walk, const struct srv6_seg6 *seg6)
{
	walk->result->overhead += srv6_seg6_overhead(seg6);
	walk->dst = srv6_addr_from(AF_INET6, seg6->segments);
	memcpy(walk->segments, seg6->segments, seg6->count * sizeof(*seg6->segments));
	walk->next = 1;
	walk->count = seg6->count;
	walk->has_more_segments = seg6->mode->inserts;
}

/*
 * Makes the next segment or uSID the packet's destination. If there is none, or it is unknown, this
 * sets the walk's outcome (result->fate) and returns false.
 */
static bool advance(struct walk *walk, const struct srv6_seg6 *seg6, struct srv6_step *step)
{
	step->shifts = step->is_usid &&
		       srv6_usid_shift(&walk->dst, srv6_seg6_number(seg6, SRV6_LBLEN),
				       srv6_seg6_number(seg6, SRV6_NFLEN));
	if (step->shifts)
		return true;
	if (walk->next < walk->count) {
		walk->dst = srv6_addr_from(AF_INET6, &walk->segments[walk->next++]);
		return true;
	}
	walk->dst = (struct srv6_addr){};
	walk->result->fate = walk->has_more_segments ? SRV6_UNFORESEEN : SRV6_MISPLACED;
	return false;
}

/*
 * Returns the SID's nh4 or nh6. The result is unset if there is none, or if it is :: or 0.0.0.0,
 * which means the packet's own destination.
 */
static struct srv6_addr next_hop_of(const struct srv6_seg6 *seg6)
{
	const enum srv6_param param = srv6_seg6_has(seg6, SRV6_NH4) ? SRV6_NH4 : SRV6_NH6;
	const struct srv6_addr *next_hop = &seg6->values[param].addr;

	if (!srv6_seg6_has(seg6, param) ||
	    srv6_addr_equal(next_hop, &(struct srv6_addr){ next_hop->family }))
		return (struct srv6_addr){};
	return *next_hop;
}

/*
 * Applies a seg6 mode or a seg6local behaviour to the packet, and describes that in `step`. Returns
 * true if another route look-up follows. Otherwise it sets the walk's outcome, result->fate.
 */
static bool take_step(struct walk *walk, const struct srv6_seg6 *seg6, struct srv6_step *step)
{
	const struct srv6_mode *mode = seg6->mode;
	struct srv6_forwarding *result = walk->result;

	step->mode = mode;
	step->is_usid = srv6_seg6_has(seg6, SRV6_LBLEN);
	step->next_hop = next_hop_of(seg6);
	step->table = srv6_seg6_number(seg6, SRV6_TABLE)	    ?:
			      srv6_seg6_number(seg6, SRV6_VRFTABLE) ?:
			      srv6_seg6_number(seg6, SRV6_LOOKUP);
	if (mode->decapsulates) {
		result->fate = walk->next < walk->count ? SRV6_MISPLACED : SRV6_DECAPSULATED;
		return false;
	}
	if (srv6_seg6_has(seg6, SRV6_PROGRAM)) {
		result->fate = SRV6_UNFORESEEN;
		return false;
	}
	/*
	 * End.X sends to a fixed next hop and End.B6 adds its own segments, so the walk can go on
	 * after them even if the packet's next segment is unknown.
	 */
	if (mode->local && !advance(walk, seg6, step) &&
	    (result->fate == SRV6_MISPLACED || !(seg6->count || step->next_hop.family)))
		return false;
	if (seg6->count)
		add_segments(walk, seg6);
	step->address = walk->dst;
	result->segment = step->next_hop.family ? step->next_hop : walk->dst;
	walk->table = step->table;
	walk->oifindex = srv6_seg6_number(seg6, SRV6_OIF);
	walk->follows_sid = mode->local;
	return true;
}

/* Continues the walk from walk->route, until the packet leaves, is delivered or is dropped. */
static void follow(struct walk *walk)
{
	struct srv6_forwarding *result = walk->result;
	const struct srv6_route *route = &walk->route;

	while (route->paths->seg6.mode) {
		struct srv6_step *step = &result->steps[result->nsteps];

		if (result->nsteps == SRV6_MAX_STEPS) {
			result->fate = SRV6_LOOP;
			return;
		}
		result->nsteps++;
		step->route = route->dst;
		if (!take_step(walk, &route->paths->seg6, step))
			return;
		if (!look_up(walk)) {
			result->fate = SRV6_NO_ROUTE;
			return;
		}
	}
	if (route->type != RTN_UNICAST)
		result->fate = walk->follows_sid ? SRV6_UNDELIVERABLE : SRV6_DELIVERED;
	else if (route->paths->encap_type)
		result->fate = SRV6_UNFORESEEN;
	else
		find_exit(walk);
}

static int start(struct walk *walk, struct srv6_lookups *lookups, unsigned int iifindex,
		 struct srv6_forwarding *forwarding, struct srv6_error *err)
{
	const struct srv6_device *vrf;

	if (srv6_lookups_load(lookups, err))
		return -1;
	*forwarding = (struct srv6_forwarding){ .fate = SRV6_NO_ROUTE };
	memset(walk, 0, offsetof(struct walk, route));
	walk->lookups = lookups;
	walk->result = forwarding;
	/*
	 * If a packet arrives on a member of a VRF, the kernel routes it with the VRF device as
	 * iif.
	 */
	vrf = srv6_devices_vrf_of(&lookups->devices, iifindex);
	walk->iifindex = vrf ? vrf->facts.ifindex : iifindex;
	return 0;
}

int srv6_forwarding_find(struct srv6_lookups *lookups, const struct srv6_path *path,
			 unsigned int iifindex, struct srv6_forwarding *forwarding,
			 struct srv6_error *err)
{
	const struct srv6_seg6 *seg6 = &path->seg6;
	struct walk walk;

	if (start(&walk, lookups, iifindex, forwarding, err))
		return -1;
	if (seg6->mode->wraps)
		srv6_forwarding_find_source(lookups, path, forwarding);
	add_segments(&walk, seg6);
	forwarding->segment = walk.dst;
	walk.table = srv6_seg6_number(seg6, SRV6_LOOKUP);
	walk.follows_sid = seg6->mode->local;
	if (look_up(&walk))
		follow(&walk);
	return 0;
}

int srv6_forwarding_from_sid(struct srv6_lookups *lookups, const struct srv6_route *sid,
			     const struct srv6_addr *dst, const struct srv6_addr *from,
			     unsigned int iifindex, struct srv6_forwarding *forwarding,
			     struct srv6_error *err)
{
	struct walk walk;

	if (start(&walk, lookups, iifindex, forwarding, err))
		return -1;
	forwarding->source = *from;
	forwarding->segment = walk.dst = *dst;
	walk.has_more_segments = true;
	srv6_route_copy(&walk.route, sid);
	follow(&walk);
	return 0;
}

bool srv6_forwarding_uses_sid(const struct srv6_forwarding *forwarding)
{
	for (unsigned int i = 0; i < forwarding->nsteps; i++)
		if (forwarding->steps[i].mode->local)
			return true;
	return false;
}

static void describe_exit(const struct srv6_lookups *lookups,
			  const struct srv6_forwarding *forwarding, const char *segment,
			  char text[SRV6_LOSS_TEXT])
{
	const struct srv6_device *device = srv6_devices_indexed(&lookups->devices,
								forwarding->ifindex);
	char neighbour[SRV6_ADDR_TEXT];

	if (forwarding->lacks_carrier)
		snprintf(text, SRV6_LOSS_TEXT, "%s is routed to %s, which has no carrier", segment,
			 device ? device->name : "a link");
	else if (forwarding->silent_neighbour.family && !forwarding->may_pass)
		snprintf(text, SRV6_LOSS_TEXT,
			 "the next hop towards %s, which is %s, does not answer on its link",
			 segment, srv6_addr_format(&forwarding->silent_neighbour, neighbour));
}

const char *srv6_misplacement(const struct srv6_mode *behaviour)
{
	return behaviour->decapsulates ? "must be the last segment" :
					 "cannot be the last segment, as it decapsulates nothing";
}

const char *srv6_forwarding_loss(const struct srv6_lookups *lookups,
				 const struct srv6_forwarding *forwarding,
				 char text[SRV6_LOSS_TEXT])
{
	const struct srv6_step *last =
		&forwarding->steps[forwarding->nsteps ? forwarding->nsteps - 1 : 0];
	char segment[SRV6_ADDR_TEXT], match[SRV6_ADDR_TEXT];

	*text = '\0';
	srv6_addr_format(&forwarding->segment, segment);
	if (forwarding->fate == SRV6_SENT)
		describe_exit(lookups, forwarding, segment, text);
	else if (forwarding->fate == SRV6_NO_ROUTE)
		snprintf(text, SRV6_LOSS_TEXT, "there is no route to %s", segment);
	else if (forwarding->fate == SRV6_LOOP)
		snprintf(text, SRV6_LOSS_TEXT, "%s matches the route %s again and again, in a loop",
			 segment, srv6_prefix_format(&forwarding->match, match));
	else if (forwarding->fate == SRV6_UNDELIVERABLE)
		snprintf(text, SRV6_LOSS_TEXT,
			 "%s is an address of this host, to which a SID cannot deliver", segment);
	else if (forwarding->fate == SRV6_MISPLACED)
		snprintf(text, SRV6_LOSS_TEXT, "segment %s is this host's %s, which %s", segment,
			 last->mode->name, srv6_misplacement(last->mode));
	return *text ? text : NULL;
}
