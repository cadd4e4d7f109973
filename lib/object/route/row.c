// SPDX-License-Identifier: GPL-2.0-only
/*
 * Routes in the table of objects.
 *
 * A route's key is its table and prefix. Several routes can share one: its metric and source prefix
 * give a route its place among them. Even a place can hold several, of which packets take the
 * first, and so does a replace. apply marks its routes with the protocol SRV6_OWNER.
 */
#include <linux/lwtunnel.h>
#include <srv6/export.h>

#include "row.h"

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
		emit_string(&printer->out, NULL, "", "...");
	else
		srv6_print_route(printer, &change->route);
}

/* The kernel makes a local route for each address. A link-local one was given by nobody. */
static bool stands_for_address(const struct srv6_route *route)
{
	const bool link_local = route->family == AF_INET6 && route->dst.addr.bytes[0] == 0xfe;

	return route->proto == RTPROT_KERNEL && route->type == RTN_LOCAL && !link_local;
}

static void label_as(const char *what, const struct srv6_route *route, char text[SRV6_LABEL_TEXT])
{
	char prefix[SRV6_ADDR_TEXT];

	snprintf(text, SRV6_LABEL_TEXT, "%s %s", what, srv6_prefix_format(&route->dst, prefix));
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	label_as(stands_for_address(&change->route) ? "address" : "route", &change->route, text);
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct srv6_route *route = &change->route;

	key->number = route->table;
	key->family = route->family;
	key->len = route->dst.len;
	memcpy(key->bytes, route->dst.addr.bytes, sizeof(key->bytes));
}

/* The message is one that was encoded here, or has been decoded once, so it is well formed. */
static void message_key(const struct nlmsghdr *message, struct srv6_key *key)
{
	const struct rtmsg *header = NLMSG_DATA(message);
	int left = RTM_PAYLOAD(message);

	key->family = header->rtm_family;
	key->len = header->rtm_dst_len;
	for (const struct rtattr *attr = RTM_RTA(header); RTA_OK(attr, left);
	     attr = RTA_NEXT(attr, left)) {
		if (attr->rta_type == RTA_TABLE)
			memcpy(&key->number, RTA_DATA(attr), sizeof(key->number));
		else if (attr->rta_type == RTA_DST)
			memcpy(key->bytes, RTA_DATA(attr), srv6_family_bytes(key->family));
	}
}

static bool same_place(const struct srv6_change *a, const struct srv6_change *b)
{
	return a->route.metric == b->route.metric &&
	       !memcmp(&a->route.from, &b->route.from, sizeof(a->route.from));
}

static bool matches(const struct srv6_change *selector, const struct srv6_change *found)
{
	return srv6_route_matches(&selector->route, &found->route);
}

static int send_route(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	if (change->verb == SRV6_FLUSH)
		return srv6_fib_flush(nl, &change->route, err);
	return srv6_fib_change(nl, change->verb, &change->route, err);
}

/* A route shows the type of a blackhole nexthop, and is not found by it. */
static void to_delete(struct srv6_change *change)
{
	if (change->route.nhid)
		change->route.has &= ~SRV6_HAS_TYPE;
}

static struct nl_msg *encode(const struct srv6_change *change, struct srv6_error *err)
{
	return srv6_route_encode(&change->route, change->verb, err);
}

/* A request to delete has wildcards for what its words left out. */
static void forget_wildcards(struct srv6_route *route)
{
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

static const struct srv6_seg6 *get_seg6(const struct srv6_change *change)
{
	return srv6_route_seg6(&change->route);
}

static unsigned int features(const struct srv6_change *change)
{
	return srv6_route_features(&change->route);
}

static int install(struct srv6_nl *nl, struct srv6_change *change, unsigned int *kept,
		   struct srv6_error *err)
{
	return srv6_fib_install(nl, change->verb, &change->route, kept, err);
}

static void list_bases(const struct srv6_change *change, struct srv6_bases *bases)
{
	const struct srv6_route *route = &change->route;

	if (route->nhid) {
		srv6_bases_add(bases, &srv6_nexthop_object, route->nhid, SRV6_TIE_NEEDS);
		return;
	}
	for (unsigned int i = 0; i < route->npaths; i++)
		srv6_bases_add(bases, &srv6_device_object, route->paths[i].ifindex, SRV6_TIE_NEEDS);
}

static bool needs_address(const struct srv6_change *change)
{
	return change->route.src.family != AF_UNSPEC;
}

/* Not the kernel's own, nor a daemon's plain routes: those will be made again without us. */
static bool is_configuration(const struct srv6_export *export, const struct srv6_route *route)
{
	if (route->has & SRV6_HAS_EXPIRES)
		return false;
	if (route->proto == SRV6_OWNER)
		return true;
	if (export->own)
		return false;
	return route->proto == RTPROT_BOOT || route->proto == RTPROT_STATIC ||
	       srv6_route_seg6(route);
}

/* The kernel lists the routes of one place together, so it is enough to remember the last. */
struct exporter {
	struct srv6_export *export;
	struct place {
		uint32_t table, metric;
		struct srv6_prefix dst, from;
	} last;
};

static int export_route(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_route *route = &found->route;
	const struct place place = { route->table, route->metric, route->dst, route->from };
	struct exporter *exporter = arg;
	char text[SRV6_LABEL_TEXT];
	const char *why = NULL;

	if (!is_configuration(exporter->export, route))
		return 0;
	if (*route->undescribed)
		why = "words cannot describe it";
	else if (!memcmp(&place, &exporter->last, sizeof(place)))
		why = "an earlier one has its prefix and metric";
	if (why) {
		srv6_export_leave_out(exporter->export, srv6_change_label(found, text), why);
		return 0;
	}
	exporter->last = place;
	srv6_export_print(exporter->export, found);
	return 0;
}

static int export_routes(struct srv6_export *export, struct srv6_error *err)
{
	struct exporter exporter = { export };

	return srv6_route_dump(&export->scope, export_route, &exporter, err);
}

static bool fulfils(const struct srv6_change *wanted, const struct srv6_change *found)
{
	return srv6_route_fulfils(&wanted->route, &found->route);
}

static enum srv6_phase phase(const struct srv6_change *wanted)
{
	const struct srv6_route *route = &wanted->route;

	if (route->nhid || srv6_route_seg6(route))
		return SRV6_PHASE_ENCAP_ROUTES;
	if (route->multipath || route->paths[0].via.family)
		return SRV6_PHASE_GATEWAY_ROUTES;
	return SRV6_PHASE_LINK_ROUTES;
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

static enum srv6_maker maker(const struct srv6_change *found)
{
	if (found->route.proto == SRV6_OWNER)
		return SRV6_MADE_BY_APPLY;
	if (found->route.proto == RTPROT_KERNEL)
		return SRV6_MADE_BY_KERNEL;
	return SRV6_MADE_BY_OTHER;
}

static bool has_gateway(const struct srv6_route *route, const struct srv6_addr *via)
{
	for (unsigned int i = 0; i < route->npaths; i++)
		if (srv6_addr_equal(&route->paths[i].via, via))
			return true;
	return false;
}

/*
 * IPv6 lists a multipath route with its first path's protocol, and replaces all paths together.
 * Only a delete that names our protocol can tell whether a further path is ours.
 */
static int probe_paths(const struct srv6_change *found, const struct srv6_change *wanted,
		       srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	const struct srv6_route *route = &found->route;
	struct srv6_change probe;

	if (route->family != AF_INET6 || route->nhid)
		return 0;
	for (unsigned int i = 1; i < route->npaths; i++) {
		if (has_gateway(&wanted->route, &route->paths[i].via))
			continue;
		probe.object = found->object;
		probe.verb = SRV6_DEL;
		srv6_route_copy(&probe.route, route);
		probe.route.paths[0] = route->paths[i];
		probe.route.npaths = 1;
		probe.route.multipath = false;
		if (visit(&probe, arg, err))
			return -1;
	}
	return 0;
}

static const char *would_go(const struct srv6_change *found)
{
	if (found->route.proto == RTPROT_KERNEL && !stands_for_address(&found->route))
		return NULL;
	return "would go with its device or nexthop";
}

/* The kernel lists a BPF program by its id, and takes one only by a descriptor. */
static bool is_irrecoverable(const struct srv6_change *found, bool orphaned,
			     char text[SRV6_LABEL_TEXT])
{
	const struct srv6_route *route = &found->route;

	if (route->nhid)
		return false;
	for (unsigned int i = 0; i < route->npaths; i++) {
		const struct srv6_path *path = &route->paths[i];

		if (path->encap_type == LWTUNNEL_ENCAP_BPF ||
		    srv6_seg6_has(&path->seg6, SRV6_PROGRAM)) {
			label_as("the BPF route", route, text);
			return true;
		}
	}
	return false;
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
	.summary = "IPv6 and IPv4 routes: plain, seg6 or seg6local",
	.help = "Usage: srv6ctl route add|replace|change|append|prepend|del ROUTE\n"
		"       srv6ctl route show [SELECTOR]\n"
		"       srv6ctl route flush SELECTOR\n"
		"       srv6ctl route get ADDRESS [from ADDRESS] [iif DEV] [oif DEV] [vrf NAME] [fibmatch]\n"
		"\n"
		"ROUTE     [TYPE] PREFIX [from PREFIX] [table ID | vrf NAME] [metric N] [proto ID]\n"
		"          [src ADDRESS] [mtu [lock] N] {PATH | nexthop PATH [weight N]... | nhid ID}\n"
		"PATH      [ENCAP | segs SID,...] [via ADDRESS] [dev DEV] [onlink]\n"
		"TYPE      unicast | blackhole | unreachable | prohibit | throw | local | ...\n"
		"SELECTOR  [[root|match] PREFIX] [table ID|all] [vrf NAME] [dev DEV] [via ADDRESS]\n"
		"          [proto ID] [type TYPE] [metric N] [encap seg6|seg6local]\n"
		"\n"
		"Segments are in travel order. srv6ctl(8) has the rarer words.\n"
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
	.parse = parse,
	.print = print,
	.label = label,
	.show = srv6_route_show,
	.preview = srv6_route_preview,

	/* Only the selector of a flush is kept as a model, and that has one path. */
	.model_size = offsetof(struct srv6_route, paths[1]),
	.key = get_key,
	.same_place = same_place,
	.matches = matches,

	.dump = srv6_route_dump,
	.send = send_route,
	.to_delete = to_delete,
	.encode = encode,
	.decode = decode,
	.message_key = message_key,
	.bulk = true,

	.seg6 = get_seg6,
	.features = features,
	.install = install,

	.bases = list_bases,
	.needs_address = needs_address,

	.section = "routes",
	.fields = srv6_route_fields,
	.export = export_routes,
	.fulfils = fulfils,
	.phase = phase,
	.own = own,
	.maker = maker,
	.probe = probe_paths,
	.probe_failure = "another tool has added a next hop to this route; --force overwrites it",
	.would_go = would_go,

	.is_irrecoverable = is_irrecoverable,
};
