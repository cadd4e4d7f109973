// SPDX-License-Identifier: GPL-2.0-only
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

static void print_metrics(struct emitter *out, const struct srv6_route *route)
{
	const uint32_t locks = route->metrics[RTAX_LOCK];
	bool open = false;

	for (const struct srv6_metric *metric = srv6_metrics; metric < srv6_metrics + srv6_nmetrics;
	     metric++) {
		const bool locked = locks & SRV6_BIT(metric->id);

		if (!route->metrics[metric->id] && !locked)
			continue;
		if (!open) {
			emit_open(out, "metrics", '[');
			emit_open(out, "", '{');
			open = true;
		}
		emit_string(out, NULL, "", metric->name);
		emit_number(out, metric->name, locked ? "lock" : "", route->metrics[metric->id]);
	}
	if (!open)
		return;
	if (locks) {
		emit_open(out, "locked", '[');
		for (size_t i = 0; i < srv6_nmetrics; i++)
			if (locks & SRV6_BIT(srv6_metrics[i].id))
				emit_string(out, "", NULL, srv6_metrics[i].name);
		emit_close(out, ']');
	}
	emit_close(out, '}');
	emit_close(out, ']');
}

static void print_destination(struct emitter *out, const struct srv6_route *route)
{
	char text[SRV6_ADDR_TEXT];

	if (route->type != RTN_UNICAST)
		srv6_print_name(out, "type", "", SRV6_NAMES_TYPE, route->type);
	/* In words, "default" would not say which family it is. */
	emit_string(out, "dst", "",
		    out->json && !route->dst.len ? "default" :
						   srv6_prefix_format(&route->dst, text));
	emit_string(out, "family", NULL, route->family == AF_INET ? "inet" : "inet6");
	if (route->from.len)
		emit_string(out, "from", "from", srv6_prefix_format(&route->from, text));
}

static void print_attributes(struct srv6_printer *printer, const struct srv6_route *route)
{
	struct emitter *out = &printer->out;

	if (route->iifindex)
		srv6_print_dev(printer, "iif", route->iifindex);
	/* Words that name no table put a local route in the local one. */
	if (route->table != RT_TABLE_MAIN || route->type == RTN_LOCAL ||
	    route->type == RTN_BROADCAST || route->type == RTN_ANYCAST)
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
