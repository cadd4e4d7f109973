// SPDX-License-Identifier: GPL-2.0-only
/*
 * A route, as the words of `route add` or as iproute2's JSON. The words must read back as the same
 * route, so a value is left out only where the parser would choose it anyway.
 */
#include <srv6/print.h>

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

static bool is_locked(const struct srv6_route *route, const struct srv6_metric *metric)
{
	return route->metrics[RTAX_LOCK] & SRV6_BIT(metric->id);
}

static bool is_set(const struct srv6_route *route, const struct srv6_metric *metric)
{
	return route->metrics[metric->id] || is_locked(route, metric);
}

static bool has_metrics(const struct srv6_route *route)
{
	for (size_t i = 0; i < srv6_nmetrics; i++)
		if (is_set(route, &srv6_metrics[i]))
			return true;
	return false;
}

/* Words say `lock` beside the value instead. */
static void print_locked_as_json(struct emitter *out, const struct srv6_route *route)
{
	emit_open(out, "locked", '[');
	for (size_t i = 0; i < srv6_nmetrics; i++)
		if (is_locked(route, &srv6_metrics[i]))
			emit_string(out, "", NULL, srv6_metrics[i].name);
	emit_close(out, ']');
}

static void print_metrics(struct emitter *out, const struct srv6_route *route)
{
	emit_open(out, "metrics", '[');
	emit_open(out, "", '{');
	for (size_t i = 0; i < srv6_nmetrics; i++) {
		const struct srv6_metric *metric = &srv6_metrics[i];

		if (!is_set(route, metric))
			continue;
		emit_string(out, NULL, "", metric->name);
		emit_number(out, metric->name, is_locked(route, metric) ? "lock" : "",
			    route->metrics[metric->id]);
	}
	if (route->metrics[RTAX_LOCK])
		print_locked_as_json(out, route);
	emit_close(out, '}');
	emit_close(out, ']');
}

static void print_destination(struct emitter *out, const struct srv6_route *route)
{
	char text[SRV6_ADDR_TEXT];

	if (route->type != RTN_UNICAST)
		srv6_print_name(out, "type", "", SRV6_NAMES_TYPE, route->type);
	/* In words, "default" would not say which family it is. */
	if (out->json && !route->dst.len)
		emit_string(out, "dst", "", "default");
	else
		emit_string(out, "dst", "", srv6_prefix_format(&route->dst, text));
	emit_string(out, "family", NULL, route->family == AF_INET ? "inet" : "inet6");
	if (route->from.len)
		emit_string(out, "from", "from", srv6_prefix_format(&route->from, text));
}

static void print_attributes(struct srv6_printer *printer, const struct srv6_route *route)
{
	struct emitter *out = &printer->out;

	if (route->iifindex)
		srv6_print_dev(printer, "iif", route->iifindex);
	if (route->table != RT_TABLE_MAIN || srv6_route_usual_table(route) != RT_TABLE_MAIN)
		srv6_print_name(out, "table", "table", SRV6_NAMES_TABLE, route->table);
	/* The answer to a look-up has no protocol. */
	if (route->proto != RTPROT_BOOT && route->proto != RTPROT_UNSPEC && !printer->configuration)
		srv6_print_name(out, "protocol", "proto", SRV6_NAMES_PROTO, route->proto);
	if (route->scope != RT_SCOPE_UNIVERSE ||
	    (route->proto && route->scope != srv6_route_usual_scope(route)))
		srv6_print_name(out, "scope", "scope", SRV6_NAMES_SCOPE, route->scope);
	srv6_print_addr(out, "prefsrc", "src", &route->src);
	if (route->has & SRV6_HAS_METRIC)
		emit_number(out, "metric", "metric", route->metric);
	if (route->has & SRV6_HAS_EXPIRES)
		emit_number(out, "expires", "expires", route->expires);
	if (has_metrics(route))
		print_metrics(out, route);
	if (route->has & SRV6_HAS_PREF)
		srv6_print_name(out, "pref", route->pref ? "pref" : NULL, SRV6_NAMES_PREF,
				route->pref);
	if (route->undescribed[0]) {
		emit_string(out, "undescribed", "undescribed", route->undescribed);
		printer->incomplete++;
	}
}

void srv6_print_route(struct srv6_printer *printer, const struct srv6_route *route)
{
	/* The paths of a nexthop object are its own; `route add` takes only the id. */
	const bool paths = !route->nhid || (printer->out.json && !printer->configuration);

	print_destination(&printer->out, route);
	if (route->nhid)
		emit_number(&printer->out, "nhid", "nhid", route->nhid);
	if (paths && !route->multipath)
		srv6_print_path(printer, route->family, route->paths, false);
	print_attributes(printer, route);
	if (paths && route->multipath)
		print_multipath(printer, route);
}
