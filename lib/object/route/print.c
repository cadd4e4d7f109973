// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints a route, as the words of `route add` or in iproute2's JSON format. The words must parse
 * back to the same route, so a value is omitted only if it is the parser's default.
 */
#include "metrics.h"

static void print_multipath(struct srv6_printer *printer, const struct srv6_route *route)
{
	struct emitter *out = &printer->out;

	emit_open(out, "nexthops", '[');
	for (unsigned int i = 0; i < route->npaths; i++) {
		emit_open(out, "", '{');
		emit_string(out, NULL, "", "nexthop");
		srv6_print_path(printer, route->family, &route->paths[i], true);
		emit_close(out, '}');
	}
	emit_close(out, ']');
}

static void print_dst(struct emitter *out, const struct srv6_route *route)
{
	char text[SRV6_ADDR_TEXT];

	/* In text, print 0.0.0.0/0 or ::/0, since "default" would not show the family. */
	if (!route->dst.len && (out->json || !route->family)) {
		emit_string(out, "dst", "", "default");
	} else {
		struct srv6_prefix dst = route->dst;

		dst.addr.family = route->family;
		emit_string(out, "dst", "", srv6_prefix_format(&dst, text));
	}
}

static void print_destination(struct srv6_printer *printer, const struct srv6_route *route)
{
	struct emitter *out = &printer->out;
	char text[SRV6_ADDR_TEXT];

	if (route->type != RTN_UNICAST)
		emit_word(out, "type", "", srv6_name_format(SRV6_NAMES_TYPE, route->type, text));
	print_dst(out, route);
	emit_string(out, "family", NULL, route->family == AF_INET ? "inet" : "inet6");
	if (route->from.len)
		emit_string(out, "from", "from", srv6_prefix_format(&route->from, text));
	if (route->tos)
		srv6_print_name(printer, "tos", "tos", SRV6_NAMES_TOS, route->tos);
}

static void print_attributes(struct srv6_printer *printer, const struct srv6_route *route,
			     bool with_proto)
{
	struct emitter *out = &printer->out;

	if (route->iifindex)
		srv6_print_dev(printer, "iif", route->iifindex);
	if (route->table != RT_TABLE_MAIN || srv6_route_usual_table(route) != RT_TABLE_MAIN)
		srv6_print_name(printer, "table", "table", SRV6_NAMES_TABLE, route->table);
	if (with_proto && !printer->configuration)
		srv6_print_name(printer, "protocol", "proto", SRV6_NAMES_PROTO, route->proto);
	if (route->scope != RT_SCOPE_UNIVERSE ||
	    (route->proto && route->scope != srv6_route_usual_scope(route)))
		srv6_print_name(printer, "scope", "scope", SRV6_NAMES_SCOPE, route->scope);
	srv6_print_addr(out, "prefsrc", "src", &route->src);
	if (route->mark)
		emit_number(out, "mark", "mark", route->mark);
	if (route->has & SRV6_HAS_METRIC)
		emit_number(out, "metric", "metric", route->metric);
	if (route->has & SRV6_HAS_EXPIRES)
		emit_number(out, "expires", "expires", route->expires);
	metrics_print(out, route);
	if (route->has & SRV6_HAS_PREF)
		srv6_print_name(printer, "pref", route->pref ? "pref" : NULL, SRV6_NAMES_PREF,
				route->pref);
	if (route->is_cached)
		emit_bool(out, "cache", true, "cache");
	if (route->undescribed[0]) {
		emit_string(out, "undescribed", "undescribed", route->undescribed);
		printer->incomplete++;
	}
}

/*
 * Prints the paths of the route's nexthop object. They are printed as a comment, since `route add`
 * takes either `nhid` or paths, but not both.
 */
static void print_paths_of_nexthop(struct srv6_printer *printer, const struct srv6_route *route)
{
	if (!route->paths[0].ifindex)
		return;
	emit_string(&printer->out, NULL, "", "#");
	if (route->multipath)
		print_multipath(printer, route);
	else
		srv6_print_path(printer, route->family, route->paths, false);
}

static void print_route(struct srv6_printer *printer, const struct srv6_route *route,
			bool with_proto)
{
	/*
	 * The paths of a route with `nhid` belong to the nexthop object. Only a JSON listing prints
	 * them as part of the route. Text has them at most as a comment.
	 */
	const bool paths = !route->nhid || (printer->out.json && !printer->configuration);

	print_destination(printer, route);
	if (route->nhid)
		emit_number(&printer->out, "nhid", "nhid", route->nhid);
	if (paths && !route->multipath)
		srv6_print_path(printer, route->family, route->paths, false);
	print_attributes(printer, route, with_proto);
	if (paths && route->multipath)
		print_multipath(printer, route);
	if (!paths && printer->shows_nexthops)
		print_paths_of_nexthop(printer, route);
}

void srv6_print_route(struct srv6_printer *printer, const struct srv6_route *route)
{
	/* Omit the protocol if it is the default (boot), or unset, as in the reply to a look-up. */
	print_route(printer, route, route->proto != RTPROT_BOOT && route->proto != RTPROT_UNSPEC);
}

void srv6_print_route_to_delete(struct srv6_printer *printer, const struct srv6_route *route)
{
	print_route(printer, route, route->has & SRV6_HAS_PROTO);
}

static void print_match(struct emitter *out, const char *key, enum srv6_match match)
{
	if (match != SRV6_MATCH_EXACT)
		emit_string(out, key, "", match == SRV6_MATCH_ROOT ? "root" : "match");
}

static void print_prefix(struct emitter *out, const char *key, const char *keyword,
			 const struct srv6_prefix *prefix)
{
	char text[SRV6_ADDR_TEXT];

	emit_string(out, key, keyword,
		    prefix->addr.family ? srv6_prefix_format(prefix, text) : "default");
}

static void print_selected_numbers(struct srv6_printer *printer, const struct srv6_route *selector)
{
	struct emitter *out = &printer->out;
	const unsigned int has = selector->has;

	if (selector->table)
		srv6_print_name(printer, "table", "table", SRV6_NAMES_TABLE, selector->table);
	else
		emit_string(out, "table", "table", "all");
	if (has & SRV6_HAS_TYPE)
		srv6_print_name(printer, "type", "type", SRV6_NAMES_TYPE, selector->type);
	if (has & SRV6_HAS_PROTO)
		srv6_print_name(printer, "protocol", "proto", SRV6_NAMES_PROTO, selector->proto);
	if (has & SRV6_HAS_SCOPE)
		srv6_print_name(printer, "scope", "scope", SRV6_NAMES_SCOPE, selector->scope);
	if (has & SRV6_HAS_TOS)
		srv6_print_name(printer, "tos", "tos", SRV6_NAMES_TOS, selector->tos);
	if (has & SRV6_HAS_METRIC)
		emit_number(out, "metric", "metric", selector->metric);
	if (selector->nhid)
		emit_number(out, "nhid", "nhid", selector->nhid);
}

void srv6_print_route_selector(struct srv6_printer *printer, const struct srv6_route *selector)
{
	struct emitter *out = &printer->out;

	if (selector->family)
		emit_string(out, "family", NULL, selector->family == AF_INET ? "inet" : "inet6");
	if (selector->is_cached)
		emit_bool(out, "cache", true, "cache");
	if (selector->has & SRV6_HAS_DST) {
		print_match(out, "dst_match", selector->match);
		print_dst(out, selector);
	}
	if (selector->has & SRV6_HAS_FROM) {
		emit_string(out, NULL, "", "from");
		print_match(out, "from_match", selector->from_match);
		print_prefix(out, "from", "", &selector->from);
	}
	print_selected_numbers(printer, selector);
	srv6_print_addr(out, "prefsrc", "src", &selector->src);
	if (selector->src_within.addr.family)
		print_prefix(out, "prefsrc", "src", &selector->src_within);
	if (selector->via_within.addr.family)
		print_prefix(out, "gateway", "via", &selector->via_within);
	if (selector->paths[0].encap_type)
		emit_string(out, NULL, "encap", srv6_encap_name(selector->paths[0].encap_type));
	srv6_print_path(printer, selector->family, selector->paths, false);
}
