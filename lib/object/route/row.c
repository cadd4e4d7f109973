// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `route` object: its commands, its help text and the callbacks of struct srv6_object.
 *
 * A route's key is its table, prefix, source prefix, tos and metric. Several routes can have the
 * same key. Packets then use the first of them, and a replace changes the first. apply marks its
 * routes with the protocol SRV6_OWNER.
 */
#include <errno.h>
#include <linux/lwtunnel.h>
#include <srv6/export.h>
#include <srv6/netns.h>

#include "row.h"

/*
 * Two expiry times count as equal if they differ by at most this many seconds. They are rounded to
 * whole seconds, and time also passes during a long dump.
 */
#define EXPIRY_SLACK 3

static int parse(struct srv6_words *words, const struct srv6_scope *scope,
		 struct srv6_change *change, struct srv6_error *err)
{
	const enum srv6_verb verb = change->verb;
	struct srv6_route *route = &change->route;
	char text[SRV6_ADDR_TEXT];

	if (srv6_route_parse(words, verb, scope->family, route, err))
		return -1;
	if (srv6_route_resolve(scope->nl, scope->devices, verb, route, err))
		return -1;
	if (route->masked && scope->note && (srv6_verb_makes(verb) || verb == SRV6_DEL))
		scope->note("host bits ignored: the route is for %s",
			    srv6_prefix_format(&route->dst, text));
	return 0;
}

static void print(struct srv6_printer *printer, const struct srv6_change *change)
{
	if (change->verb == SRV6_FLUSH)
		srv6_print_route_selector(printer, &change->route);
	else if (change->verb == SRV6_DEL)
		srv6_print_route_to_delete(printer, &change->route);
	else
		srv6_print_route(printer, &change->route);
}

/*
 * Returns true for the local route that the kernel creates for an address, so that messages can
 * call it an address. Link-local addresses are excluded, since no user has configured them.
 */
static bool stands_for_address(const struct srv6_route *route)
{
	const bool link_local = route->family == AF_INET6 && route->dst.addr.bytes[0] == 0xfe;

	return route->proto == RTPROT_KERNEL && route->type == RTN_LOCAL && !link_local;
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	char prefix[SRV6_ADDR_TEXT];

	snprintf(text, SRV6_LABEL_TEXT, "%s %s",
		 stands_for_address(&change->route) ? "address" : "route",
		 srv6_prefix_format(&change->route.dst, prefix));
}

/*
 * Completes the key of a route that has no metric. The key of a delete then matches any metric, and
 * any other IPv6 key gets the default metric, 1024.
 */
static void complete_metric(struct srv6_key *key, bool deletes, bool has_metric)
{
	if (deletes && !key->metric)
		key->aspect = SRV6_ANY_METRIC;
	else if (key->family == AF_INET6 && !has_metric)
		key->metric = SRV6_IPV6_METRIC;
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct srv6_route *route = &change->route;
	const bool is_kernels_zero = route->message && (route->has & SRV6_HAS_METRIC);

	key->number = route->table;
	key->metric = route->metric;
	key->family = route->family;
	key->len = route->dst.len;
	key->source_len = route->from.len;
	key->tos = route->tos;
	memcpy(key->bytes, route->dst.addr.bytes, sizeof(key->bytes));
	memcpy(key->source, route->from.addr.bytes, sizeof(key->source));
	complete_metric(key, change->verb == SRV6_DEL, route->metric || is_kernels_zero);
}

void srv6_route_message_key(const struct nlmsghdr *message, struct srv6_key *key)
{
	const struct rtmsg *header = NLMSG_DATA(message);
	int left = RTM_PAYLOAD(message);
	bool has_metric = false;

	key->family = header->rtm_family;
	key->len = header->rtm_dst_len;
	key->source_len = header->rtm_src_len;
	key->tos = header->rtm_tos;
	for (const struct rtattr *attr = RTM_RTA(header); RTA_OK(attr, left);
	     attr = RTA_NEXT(attr, left)) {
		if (attr->rta_type == RTA_TABLE) {
			memcpy(&key->number, RTA_DATA(attr), sizeof(key->number));
		} else if (attr->rta_type == RTA_DST) {
			memcpy(key->bytes, RTA_DATA(attr), srv6_family_bytes(key->family));
		} else if (attr->rta_type == RTA_SRC) {
			memcpy(key->source, RTA_DATA(attr), srv6_family_bytes(key->family));
		} else if (attr->rta_type == RTA_PRIORITY) {
			memcpy(&key->metric, RTA_DATA(attr), sizeof(key->metric));
			has_metric = true;
		}
	}
	complete_metric(key, message->nlmsg_type == RTM_DELROUTE, has_metric);
}

/*
 * Matches a selector without its paths. The kernel's ip6_route_del() deletes a route that uses a
 * nexthop object regardless of the gateway and the device in the request.
 */
static __attribute__((noinline)) bool matches_without_paths(const struct srv6_route *selector,
							    const struct srv6_route *route)
{
	struct srv6_route rest = *selector;

	rest.npaths = 0;
	return srv6_route_matches(&rest, route);
}

/*
 * Returns true if the paths of an IPv4 delete match the route, as in the kernel's fib_nh_match().
 * That function compares paths by position, and matches no path of a route with a nexthop object.
 */
static bool ipv4_delete_has_paths_of(const struct srv6_route *selector,
				     const struct srv6_route *route)
{
	const struct srv6_path *first = selector->paths;

	if (selector->nhid || (!selector->multipath && !first->ifindex && !first->via.family))
		return true;
	if (route->nhid || (selector->multipath && selector->npaths < route->npaths))
		return false;
	for (unsigned int i = 0; i < selector->npaths && i < route->npaths; i++)
		if (!srv6_path_matches(&selector->paths[i], &route->paths[i]))
			return false;
	return true;
}

static bool matches(const struct srv6_change *selector, const struct srv6_change *found)
{
	const struct srv6_route *route = &found->route;

	if (selector->verb != SRV6_DEL || srv6_delete_is_blind(&selector->route))
		return srv6_route_matches(&selector->route, route);
	if (route->family == AF_INET)
		return srv6_route_matches(&selector->route, route) &&
		       ipv4_delete_has_paths_of(&selector->route, route);
	if (route->nhid)
		return matches_without_paths(&selector->route, route);
	return srv6_route_matches(&selector->route, route);
}

static int send_exactly(struct srv6_nl *nl, const struct srv6_route *route, enum srv6_verb verb,
			struct srv6_error *err)
{
	const bool makes_ipv6 = route->family == AF_INET6 && verb != SRV6_DEL;

	if (makes_ipv6 && !route->metric)
		return srv6_refused(err, 0, "only the kernel can give an IPv6 route the metric 0");
	if (!srv6_fib_replay(nl, route, verb, err))
		return 0;
	if (!makes_ipv6 || err->errnum != EEXIST || srv6_route_takes_siblings(route))
		return -1;
	/*
	 * The route exists but was not in the dump: IPv6 does not list a route that lies between
	 * two siblings of a multipath route. Deleting and adding it moves it, and makes it visible.
	 */
	return srv6_fib_replay(nl, route, SRV6_DEL, err) ?: srv6_fib_replay(nl, route, verb, err);
}

static int send_route(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	if (change->verb == SRV6_FLUSH)
		return srv6_fib_flush(nl, &change->route, err);
	if (change->is_exact && change->route.message)
		return send_exactly(nl, &change->route, change->verb, err);
	return srv6_fib_change(nl, change->verb, &change->route, err);
}

static int install(struct srv6_nl *nl, struct srv6_change *change, struct srv6_change *kept,
		   struct srv6_error *err)
{
	if (srv6_fib_install(nl, change->verb, &change->route, &kept->route, err))
		return -1;
	srv6_found_init(kept, change->object, NULL);
	if (!kept->route.family)
		kept->object = NULL;
	return 0;
}

static struct nl_msg *encode(const struct srv6_change *change, struct srv6_error *err)
{
	return srv6_route_encode(&change->route, change->verb, err);
}

/*
 * A delete request has wildcard values for the fields that its command did not give. This marks
 * those fields as not given in the decoded route.
 */
static void forget_wildcards(struct srv6_route *route)
{
	/* An encap with no parameters matches any encap of that type, so it is fully understood. */
	if (srv6_path_is_srv6(route->paths) && !route->paths->seg6.mode)
		*route->undescribed = '\0';
	if (route->type == RTN_UNSPEC) {
		route->has &= ~SRV6_HAS_TYPE;
		route->type = RTN_UNICAST;
	}
	if (route->proto == RTPROT_UNSPEC)
		route->has &= ~SRV6_HAS_PROTO;
	if (route->scope == RT_SCOPE_NOWHERE) {
		route->has &= ~SRV6_HAS_SCOPE;
		route->scope = RT_SCOPE_UNIVERSE;
	}
}

static int decode(const struct nlmsghdr *message, struct srv6_change *change,
		  struct srv6_error *err)
{
	if (srv6_route_decode(message, &change->route, err))
		return -1;
	if (message->nlmsg_type == RTM_DELROUTE)
		forget_wildcards(&change->route);
	return 0;
}

static const struct srv6_seg6 *get_seg6(const struct srv6_change *change, unsigned int index)
{
	const struct srv6_route *route = &change->route;

	for (unsigned int i = 0; i < route->npaths; i++)
		if (route->paths[i].seg6.mode && index-- == 0)
			return &route->paths[i].seg6;
	return NULL;
}

static bool narrow(struct srv6_change *change, srv6_dependency_test *is_usable, void *arg)
{
	struct srv6_route *route = &change->route;
	const unsigned int count = route->npaths;

	route->npaths = 0;
	for (unsigned int i = 0; i < count; i++) {
		const struct srv6_key device = { &srv6_device_object, route->paths[i].ifindex };

		if (!device.number || is_usable(&device, arg))
			memmove(&route->paths[route->npaths++], &route->paths[i],
				sizeof(route->paths[i]));
	}
	if (!route->npaths)
		route->npaths = count;
	return route->npaths < count;
}

static int own(struct srv6_change *wanted, const struct srv6_scope *scope, struct srv6_error *err)
{
	struct srv6_route *route = &wanted->route;

	if (srv6_own_protocol(&route->proto, route->has & SRV6_HAS_PROTO, err))
		return -1;
	if (route->has & SRV6_HAS_EXPIRES)
		return srv6_bad_input(err,
				      "a route that expires cannot be a part of a configuration");
	route->metric = srv6_route_metric(route);
	return 0;
}

static enum srv6_likeness compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const struct srv6_route *a = &wanted->route, *b = &found->route;

	if (!srv6_route_fulfils(a, b))
		return SRV6_CHANGEABLE;
	if (a->proto != b->proto || labs((long)a->expires - (long)b->expires) > EXPIRY_SLACK)
		return SRV6_EQUIVALENT;
	return SRV6_IDENTICAL;
}

static const struct srv6_command commands[] = {
	{ "add", SRV6_ADD },
	{ "change", SRV6_CHANGE },
	{ "chg", SRV6_CHANGE },
	{ "replace", SRV6_REPLACE },
	{ "prepend", SRV6_PREPEND },
	{ "append", SRV6_APPEND },
	{ "delete", SRV6_DEL },
	SRV6_SHOW_COMMANDS,
	{ "get", SRV6_GET },
	{ "flush", SRV6_FLUSH },
	{},
};

const struct srv6_object srv6_route_object = {
	.name = "route",
	.commands = commands,
	.left_out = (const char *const[]){ "save", "restore", "showdump", NULL },
	.summary = "IPv6 and IPv4 routes: plain, seg6 or seg6local",
	.help = "Usage: srv6ctl route add|replace|change|append|prepend|del ROUTE\n"
		"       srv6ctl route show [SELECTOR]\n"
		"       srv6ctl route flush SELECTOR | cache\n"
		"       srv6ctl route get ADDRESS [from ADDRESS] [iif DEV] [oif DEV] [vrf NAME] [fibmatch]\n"
		"                         [mark N] [tos N] [uid N] [ipproto NAME] [sport N] [dport N]\n"
		"\n"
		"ROUTE     [TYPE] PREFIX [from PREFIX] [table ID | vrf NAME] [metric N] [proto ID]\n"
		"          [src ADDRESS] [mtu [lock] N] {PATH | nexthop PATH [weight N]... | nhid ID}\n"
		"PATH      [ENCAP | segs SID,...] [via ADDRESS] [dev DEV] [onlink]\n"
		"TYPE      unicast | blackhole | unreachable | prohibit | throw | local | ...\n"
		"SELECTOR  [[root|match] PREFIX] [table ID|all] [vrf NAME] [dev DEV] [via ADDRESS]\n"
		"          [proto ID] [type TYPE] [metric N] [encap seg6|seg6local]\n"
		"\n"
		"List segments in the order in which a packet visits them. srv6ctl-route(8) has the\n"
		"less common keywords.\n"
		"\n"
		"Examples:\n"
		"  srv6ctl route add fd00:b::/64 encap seg6 mode encap segs f1::,f2:: dev eth1\n"
		"  srv6ctl route add f1::/64 encap seg6local action End.DT6 table main count dev eth1\n"
		"  srv6ctl route replace 10.2.0.0/16 segs f3:: dev eth1\n"
		"  srv6ctl -s --json route show encap seg6local\n"
		"  srv6ctl route get fd00:b::1\n"
		"  srv6ctl --dry-run route flush encap seg6",
	.lists_modes = true,
	.has_ipv4 = true,
	.has_ipv6 = true,
	.has_counters = true,
	.keywords = srv6_route_keywords,
	.parse = parse,
	.print = print,
	.label = label,
	.show = srv6_route_show,

	/*
	 * Routes are stored as netlink messages. Only the selector of a flush is stored as a
	 * struct, and a selector has just one path.
	 */
	.model_size = offsetof(struct srv6_route, paths[1]),
	.key = get_key,
	.shares_keys = true,
	.compare = compare,
	.describe = srv6_route_describe,
	.matches = matches,
	.traits = srv6_route_traits,

	.dump = srv6_route_dump,
	.send = send_route,
	.encode = encode,
	.decode = decode,
	.notification = RTM_NEWROUTE,

	.seg6 = get_seg6,
	.install = install,

	.narrow = narrow,

	.section = "routes",
	.fields = srv6_route_fields,
	.export = srv6_route_export,
	.own = own,

};
