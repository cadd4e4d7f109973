// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generates routes and nexthop objects. Each table has its own random path to each remote network.
 * So if the kernel looks up the wrong address or table, or uses a stale cache, the packet leaves by
 * a different path, and the check notices.
 */
#include <linux/nexthop.h>

#include "differential/generate/encap.h"

/* The chance of damage to each attribute, in percent, in a request that is meant to be damaged. */
#define RISK 3
#define MANY_ROUTES 150

static int family_of(const struct route *route)
{
	return route->destination.addr.family;
}

static void choose_path(struct generator *gen, const struct route *route, struct path *path)
{
	const int family = family_of(route);

	path->device = route->table == VRF_TABLE && chance(gen, 80) ? DEVICE_P4 : choose_link(gen);
	if (family == AF_INET && chance(gen, 8))
		path->device = DEVICE_P6;
	path->gateway = address_on_link(family, path->device, PICK(gen, 2, 3));
	path->weight = PICK(gen, 0, 0, 2);
}

/*
 * Chooses a route's type, metrics and paths: everything but its prefixes, its table and its
 * encapsulations.
 */
static void choose_way(struct generator *gen, struct route *route)
{
	route->type = RTN_UNICAST;
	route->mtu = chance(gen, 8) ? PICK(gen, 1280, 1300, 1400) : 0;
	route->hop_limit = chance(gen, 8) ? 2 + below(gen, 99) : 0;
	route->npaths = gen->has_multipath && chance(gen, 18) ? 2 + below(gen, MAX_PATHS - 1) : 1;
	route->nexthop = 0;
	if (!route->source.len && chance(gen, 15)) {
		gen->last_nexthop += MAX_PATHS + 1;
		route->nexthop = gen->last_nexthop;
	}
	for (size_t i = 0; i < route->npaths; i++)
		choose_path(gen, route, &route->paths[i]);
	if (route->npaths > 1 || !chance(gen, 25))
		return;
	route->paths[0].gateway = (struct srv6_addr){};
	if (chance(gen, 20))
		route->paths[0].device = PICK(gen, DEVICE_LO, DEVICE_VRF, DEVICE_VRF);
}

static void say_path(struct netlink_request *request, const struct path *path)
{
	if (path->gateway.family)
		SAY(request, " via %s", ADDRESS_TEXT(&path->gateway));
	SAY(request, " dev %s", device_name(path->device));
}

/*
 * Creates or replaces the nexthop object `id` for one path. In a group, path N has the id
 * route->nexthop + 1 + N.
 */
static void add_nexthop(struct generator *gen, const struct route *route, uint32_t id,
			const struct path *path, unsigned int risk)
{
	const struct nhmsg head = { family_of(route), .nh_protocol = RTPROT_STATIC };
	struct netlink_request request;

	request_begin(&request, gen, RTM_NEWNEXTHOP, REPLACE, &head, sizeof(head));
	SAY(&request, "nexthop replace id %u", id);
	PUT_U32(&request, NHA_ID, id);
	request.risk = risk;
	encap_put(&request, &path->encap, NHA_ENCAP_TYPE, NHA_ENCAP);
	say_path(&request, path);
	PUT_U32(&request, NHA_OIF, path->device);
	if (path->gateway.family)
		PUT_ADDRESS(&request, NHA_GATEWAY, &path->gateway);
	request_end(&request);
}

static void add_nexthops(struct generator *gen, const struct route *route, unsigned int risk)
{
	struct nexthop_grp group[MAX_PATHS] = {};
	struct netlink_request request;

	if (route->npaths == 1) {
		add_nexthop(gen, route, route->nexthop, route->paths, risk);
		return;
	}
	request_begin(&request, gen, RTM_NEWNEXTHOP, REPLACE, &(struct nhmsg){},
		      sizeof(struct nhmsg));
	SAY(&request, "nexthop replace id %u group ", route->nexthop);
	for (size_t i = 0; i < route->npaths; i++) {
		group[i].id = route->nexthop + 1 + i;
		group[i].weight = route->paths[i].weight;
		add_nexthop(gen, route, group[i].id, &route->paths[i], risk);
		SAY(&request, "%s%u,%u", i ? "/" : "", group[i].id, group[i].weight + 1);
	}
	PUT_U32(&request, NHA_ID, route->nexthop);
	PUT(&request, NHA_GROUP, group, route->npaths * sizeof(*group));
	request_end(&request);
}

static void put_path(struct netlink_request *request, const struct path *path)
{
	encap_put(request, &path->encap, RTA_ENCAP_TYPE, RTA_ENCAP);
	say_path(request, path);
	if (path->gateway.family)
		PUT_ADDRESS(request, RTA_GATEWAY, &path->gateway);
}

static void put_hop(struct netlink_request *request, const struct path *path)
{
	struct rtnexthop *hop = mnl_nlmsg_put_extra_header(&request->header, sizeof(*hop));

	SAY(request, " nexthop");
	put_path(request, path);
	SAY(request, " weight %u", path->weight + 1);
	hop->rtnh_hops = path->weight;
	hop->rtnh_ifindex = (int)path->device;
	hop->rtnh_len = request->bytes + request->header.nlmsg_len - (uint8_t *)hop;
}

static void put_paths(struct netlink_request *request, const struct route *route)
{
	struct nlattr *nest = NEST(request, RTA_MULTIPATH);

	for (size_t i = 0; i < route->npaths; i++)
		put_hop(request, &route->paths[i]);
	request_end_nest(request, "RTA_MULTIPATH", nest);
}

static void put_metrics(struct netlink_request *request, const struct route *route)
{
	struct nlattr *nest;

	if (!route->mtu && !route->hop_limit)
		return;
	nest = NEST(request, RTA_METRICS);
	if (route->mtu) {
		SAY(request, " mtu %u", route->mtu);
		PUT_U32(request, RTAX_MTU, route->mtu);
	}
	if (route->hop_limit) {
		SAY(request, " hoplimit %u", route->hop_limit);
		PUT_U32(request, RTAX_HOPLIMIT, route->hop_limit);
	}
	mnl_attr_nest_end(&request->header, nest);
}

enum verb {
	VERB_REPLACE,
	VERB_REPOINT, /* like VERB_REPLACE, but the route's nexthop objects already exist */
	VERB_APPEND,
	VERB_DELETE,
	VERB_DELETE_ANY, /* delete by prefix and table alone, whatever the paths are */
};

static void send_route(struct generator *gen, const struct route *route, enum verb verb,
		       unsigned int risk)
{
	static const char *const verbs[] = { "replace", "replace", "append", "del", "del" };
	static const int flags[] = { REPLACE, REPLACE, NLM_F_CREATE | NLM_F_APPEND, 0, 0 };
	static const char *const types[RTN_MAX] = { [RTN_LOCAL] = "local ",
						    [RTN_BLACKHOLE] = "blackhole ",
						    [RTN_UNREACHABLE] = "unreachable ",
						    [RTN_PROHIBIT] = "prohibit " };
	const bool has_paths = verb != VERB_DELETE_ANY && route->npaths;
	const struct rtmsg head = {
		family_of(route),
		route->destination.len,
		route->source.len,
		.rtm_table = route->table,
		.rtm_protocol = RTPROT_STATIC,
		.rtm_scope = route->type == RTN_LOCAL ? RT_SCOPE_HOST : RT_SCOPE_UNIVERSE,
		.rtm_type = verb == VERB_DELETE_ANY ? RTN_UNSPEC : route->type
	};
	/*
	 * Set NLM_F_ECHO for a route with an encapsulation, so that we receive the route's
	 * notification. The kernel allocates that message from the encapsulation's estimate of its
	 * own size, so this tests the estimate.
	 */
	const int echo = route->paths[0].encap.mode && !gen->wanted->has_only_packets &&
					 !gen->batch ?
				 NLM_F_ECHO :
				 0;
	struct netlink_request request;

	if (has_paths && route->nexthop && verb == VERB_REPLACE)
		add_nexthops(gen, route, risk);
	request_begin(&request, gen, verb < VERB_DELETE ? RTM_NEWROUTE : RTM_DELROUTE,
		      flags[verb] | echo, &head, sizeof(head));
	SAY(&request, "route %s %s%s", verbs[verb], types[head.rtm_type] ?: "",
	    PREFIX_TEXT(&route->destination));
	PUT_ADDRESS(&request, RTA_DST, &route->destination.addr);
	if (route->source.len) {
		SAY(&request, " from %s", PREFIX_TEXT(&route->source));
		PUT_ADDRESS(&request, RTA_SRC, &route->source.addr);
	}
	if (route->table != RT_TABLE_MAIN)
		SAY(&request, " table %u", route->table);
	if (has_paths)
		put_metrics(&request, route);
	request.risk = risk;
	if (has_paths && route->nexthop) {
		SAY(&request, " nhid %u", route->nexthop);
		PUT_U32(&request, RTA_NH_ID, route->nexthop);
	} else if (has_paths && route->npaths > 1) {
		put_paths(&request, route);
	} else if (has_paths) {
		put_path(&request, route->paths);
		PUT_U32(&request, RTA_OIF, route->paths[0].device);
	}
	request_end(&request);
}

/*
 * Adds, or occasionally deletes, a route without encapsulation to the remote network `number`. If
 * `number` is NREMOTES, the route is the default route.
 */
static void add_plain_route(struct generator *gen, int family, uint8_t table, unsigned int number,
			    bool has_source)
{
	struct route route = { .destination.addr.family = family, .table = table };

	if (number < NREMOTES)
		route.destination = network_of(address_remote(family, number, 0));
	if (has_source)
		route.source = network_of(address_source(family, below(gen, NSOURCES), 0));
	choose_way(gen, &route);
	if (chance(gen, 5)) {
		route.type = PICK(gen, RTN_BLACKHOLE, RTN_UNREACHABLE, RTN_PROHIBIT);
		route.npaths = 0;
	}
	send_route(gen, &route, chance(gen, 4) ? VERB_DELETE_ANY : VERB_REPLACE, 0);
}

static void add_source_route(struct generator *gen)
{
	const uint8_t table = PICK(gen, RT_TABLE_MAIN, RT_TABLE_MAIN, OTHER_TABLE);

	add_plain_route(gen, AF_INET6, table, below(gen, NREMOTES), true);
}

void change_plain_route(struct generator *gen)
{
	const int family = choose_family(gen);
	const uint8_t table = PICK(gen, RT_TABLE_MAIN, RT_TABLE_MAIN, VRF_TABLE, OTHER_TABLE);

	if (chance(gen, 15))
		add_source_route(gen);
	else
		add_plain_route(gen, family, table, below(gen, NREMOTES + 1), false);
}

static bool is_sid(const struct route *route)
{
	return route->destination.addr.bytes[0] == address_sid(0).bytes[0];
}

static void choose_seg6_way(struct generator *gen, struct route *route)
{
	choose_way(gen, route);
	for (size_t i = 0; i < route->npaths; i++) {
		struct encap *encap = &route->paths[i].encap;

		encap_choose(gen, is_sid(route), family_of(route), encap);
		/* Occasionally make the first segment match the route itself. */
		if (encap->mode && family_of(route) == AF_INET6 && encap->srh.count &&
		    chance(gen, 6))
			encap->srh.segments[encap->srh.count - 1] = route->destination.addr;
	}
	if (route->npaths == 1 && !route->nexthop && chance(gen, 5)) {
		route->type = RTN_LOCAL;
		route->paths[0].gateway = (struct srv6_addr){};
	}
}

static void add_seg6_route(struct generator *gen, struct route *route, struct srv6_addr address)
{
	route->destination = network_of(address);
	route->table = RT_TABLE_MAIN;
	choose_seg6_way(gen, route);
	send_route(gen, route, VERB_REPLACE, 0);
	if (!chance(gen, 35))
		return;
	route->table = PICK(gen, VRF_TABLE, VRF_TABLE, OTHER_TABLE);
	send_route(gen, route, VERB_REPLACE, 0);
	route->table = RT_TABLE_MAIN;
}

void add_first_routes(struct generator *gen)
{
	static const uint8_t tables[] = { RT_TABLE_MAIN, VRF_TABLE, SECOND_VRF_TABLE, OTHER_TABLE };

	for (int is_ipv4 = 0; is_ipv4 < 2; is_ipv4++) {
		const int family = is_ipv4 ? AF_INET : AF_INET6;

		for (size_t table = 0; table < ARRAY_SIZE(tables); table++)
			for (unsigned int number = 0; number <= NREMOTES; number++)
				if (!table || number == NREMOTES || chance(gen, 50))
					add_plain_route(gen, family, tables[table], number, false);
		for (unsigned int i = 0; i < NPOLICIES; i++)
			add_seg6_route(gen, &gen->policies[is_ipv4][i],
				       address_steered(family, i, 0));
	}
	for (unsigned int i = 0; i < NSIDS; i++)
		add_seg6_route(gen, &gen->sids[i], address_sid(i));
	while (chance(gen, 45))
		add_source_route(gen);
}

static struct route *choose_seg6_route(struct generator *gen)
{
	const bool is_ipv4 = choose_family(gen) == AF_INET;

	if (chance(gen, 62))
		return &gen->sids[below(gen, NSIDS)];
	return &gen->policies[is_ipv4][below(gen, NPOLICIES)];
}

void change_seg6_route(struct generator *gen)
{
	struct route *route = choose_seg6_route(gen);
	struct encap *encap = &route->paths[0].encap;

	/*
	 * Point an IPv4 route at this route's nexthop object. That object may be IPv6, so IPv4
	 * packets can reach an encapsulation that was not meant for them.
	 */
	if (route->nexthop && chance(gen, 35)) {
		struct route ipv4 = *route;

		ipv4.destination = network_of(address_steered(AF_INET, below(gen, NPOLICIES), 0));
		send_route(gen, &ipv4, VERB_REPOINT, 0);
		return;
	}
	if (route->nexthop && encap->mode && chance(gen, 60)) {
		encap_vary(gen, encap);
		add_nexthops(gen, route, 0);
		return;
	}
	if (chance(gen, 30))
		send_route(gen, route, VERB_DELETE_ANY, 0);
	add_seg6_route(gen, route, route->destination.addr);
}

/*
 * Adds a route, and then appends or deletes routes that differ from it only slightly. This tests
 * the kernel's comparison of encapsulations, which it uses to find a duplicate, the route to
 * delete, or a next hop to share.
 */
void add_similar_route(struct generator *gen)
{
	struct route route = { .destination = choose_seg6_route(gen)->destination,
			       .table = MISSING_TABLE + 1 };

	choose_seg6_way(gen, &route);
	route.nexthop = 0;
	route.npaths = 1;
	send_route(gen, &route, VERB_REPLACE, 0);
	for (int i = 0; i < 3 && route.paths[0].encap.mode; i++) {
		if (chance(gen, 80))
			encap_vary(gen, &route.paths[0].encap);
		send_route(gen, &route, chance(gen, 85) ? VERB_APPEND : VERB_DELETE, 0);
	}
}

/*
 * Sends a route request that may have a damaged attribute. If it replaces a route in the main
 * table, later packets test whatever the kernel made of it.
 */
void add_damaged_route(struct generator *gen)
{
	struct route *old = choose_seg6_route(gen), route = *old;

	choose_seg6_way(gen, &route);
	/* Occasionally choose an encapsulation that may not suit the route's family. */
	if (chance(gen, 8))
		encap_choose(gen, chance(gen, 50), AF_INET6, &route.paths[0].encap);
	if (chance(gen, 70))
		route.table = MISSING_TABLE + 2;
	send_route(gen, &route, VERB_REPLACE, RISK);
	if (route.table == old->table && chance(gen, 50))
		*old = route;
}

/*
 * Adds many SIDs in one step. A dump of them needs several buffers, and so has to stop and resume
 * at many different points within a route.
 */
void add_many_routes(struct generator *gen)
{
	struct route route = { network_of(address_sid(0)), .table = MISSING_TABLE + 2 };
	struct batch batch = {};

	gen->batch = &batch;
	for (unsigned int i = 0; i < MANY_ROUTES; i++) {
		route.destination.addr.bytes[4] = 1 + i;
		choose_seg6_way(gen, &route);
		route.nexthop = 0;
		send_route(gen, &route, VERB_REPLACE, 0);
	}
	gen->batch = NULL;
	add_step(gen, &(struct packed_step){ STEP_ROUTE_NETLINK, .len = batch.len }, batch.bytes,
		 "route replace, for some %d other SIDs in table %u", MANY_ROUTES, route.table);
}

/*
 * Adds a route with very many encapsulating paths. The kernel sizes the route's notification from
 * each encapsulation's estimate of its own size, and warns if the message does not fit. If the
 * estimate is only a few bytes too low, it takes many paths to overflow the message. The route may
 * be too large for a dump, so call this after the last dump.
 */
void add_wide_route(struct generator *gen)
{
	const struct srv6_prefix prefix = network_of(address_sid(NSIDS + below(gen, 64)));
	const struct rtmsg head = { AF_INET6, prefix.len, .rtm_table = MISSING_TABLE + 2,
				    .rtm_type = RTN_UNICAST };
	const uint32_t paths = 16 + below(gen, 100);
	struct path path = { DEVICE_P1 };
	struct netlink_request request;
	char text[STEP_TEXT];
	struct nlattr *nest;

	encap_choose(gen, chance(gen, 90), AF_INET6, &path.encap);
	if (path.encap.srh.count > 3)
		return;
	request_begin(&request, gen, RTM_NEWROUTE, REPLACE, &head, sizeof(head));
	SAY(&request, "route replace %s table %u, with %u paths like", PREFIX_TEXT(&prefix),
	    head.rtm_table, paths);
	PUT_ADDRESS(&request, RTA_DST, &prefix.addr);
	nest = NEST(&request, RTA_MULTIPATH);
	for (uint32_t i = 0; i < paths; i++) {
		path.gateway = address_on_link(AF_INET6, DEVICE_P1, 2 + i);
		put_hop(&request, &path);
		if (!i)
			memcpy(text, request.text, sizeof(text));
		memcpy(request.text, text, sizeof(text));
	}
	request_end_nest(&request, "RTA_MULTIPATH", nest);
	request_end(&request);
}

static void add_if_on(struct generator *gen, const struct route *route, enum device device)
{
	for (size_t i = 0; i < route->npaths; i++)
		if (route->paths[i].device == device) {
			send_route(gen, route, VERB_REPLACE, 0);
			return;
		}
}

void add_routes_on(struct generator *gen, enum device device)
{
	for (size_t i = 0; i < NSIDS; i++)
		add_if_on(gen, &gen->sids[i], device);
	for (size_t i = 0; i < 2UL * NPOLICIES; i++)
		add_if_on(gen, &gen->policies[i % 2][i / 2], device);
	add_plain_route(gen, AF_INET6, RT_TABLE_MAIN, NREMOTES, false);
	add_plain_route(gen, AF_INET, RT_TABLE_MAIN, NREMOTES, false);
}
