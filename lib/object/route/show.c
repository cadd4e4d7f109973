// SPDX-License-Identifier: GPL-2.0-only
/*
 * The answers to `route show` and `route get`. After the kernel's answer, `route get`
 * explains what becomes of the packet: in indented lines of text, or under "match" and "way".
 */
#include <srv6/forwarding.h>

#include "row.h"

/* A value as JSON names it, and as text explains it. */
struct wording {
	const char *json, *text;
};

static void print_wording(struct emitter *out, const char *key, const struct wording *wording)
{
	if (out->json)
		emit_string(out, key, NULL, wording->json);
	else if (wording->text)
		emit_string(out, NULL, "", wording->text);
}

static void new_line(struct emitter *out)
{
	emit_end_line(out);
	emit_string(out, NULL, "", " ");
}

static void print_source(struct emitter *out, const struct srv6_forwarding *forwarding)
{
	static const struct wording sources[] = {
		[SRV6_SOURCE_ROUTE] = { "route", "(the route's tunsrc)" },
		[SRV6_SOURCE_TUNSRC] = { "tunsrc", "(tunsrc)" },
		[SRV6_SOURCE_SEARCHED] = { "searched",
					   "(searched for every packet, as tunsrc is unset)" },
		[SRV6_SOURCE_NONE] = { "none",
				       "missing: tunsrc is unset and there is no global address" },
		[SRV6_SOURCE_UNKNOWN] = { "unknown",
					  "unknown: reading tunsrc needs root privilege" },
	};

	new_line(out);
	emit_string(out, NULL, "", "outer source");
	srv6_print_addr(out, "outer_source", "", &forwarding->source);
	print_wording(out, "source_from", &sources[forwarding->source_kind]);
}

static void print_forwarding(struct srv6_printer *printer, const struct srv6_path *path,
			     const struct srv6_forwarding *forwarding)
{
	static const struct wording fates[] = {
		[SRV6_SENT] = { "sent" },
		[SRV6_DELIVERED] = { "local", "is an address of this host" },
		[SRV6_NO_ROUTE] = { "unreachable", "is unreachable, so packets are dropped" },
		[SRV6_LOOP] = { "loop", "leads into a loop of encapsulations" },
	};
	struct emitter *out = &printer->out;

	emit_open(out, "", '{');
	if (path->seg6.mode->wraps)
		print_source(out, forwarding);
	new_line(out);
	srv6_print_addr(out, "first_segment", "first segment", &forwarding->segment);
	print_wording(out, "fate", &fates[forwarding->fate]);
	if (forwarding->fate == SRV6_SENT) {
		srv6_print_addr(out, "gateway", "via", &forwarding->via);
		srv6_print_dev(printer, "dev", forwarding->ifindex);
	}
	new_line(out);
	emit_number(out, "overhead", "overhead", forwarding->overhead);
	if (forwarding->mtu) {
		emit_number(out, "mtu", "bytes, mtu", forwarding->mtu);
		emit_number(out, "largest_inner", "bytes, largest inner packet",
			    srv6_forwarding_room(forwarding));
	}
	emit_string(out, NULL, "", "bytes");
	emit_close(out, '}');
}

static int explain(struct srv6_lookups *lookups, const struct srv6_route *query,
		   struct srv6_printer *printer, struct srv6_error *err)
{
	struct emitter *out = &printer->out;
	struct srv6_route match;
	struct srv6_forwarding forwarding;

	srv6_route_copy(&match, query);
	match.fibmatch = true;
	/* An answer need not come from a route, as for a broadcast. */
	if (srv6_fib_lookup(lookups->nl, &match, srv6_route_keep, &match, err))
		return 0;
	new_line(out);
	emit_string(out, NULL, "", "matches");
	emit_open(out, "match", '{');
	srv6_print_route(printer, &match);
	emit_close(out, '}');

	emit_open(out, "way", '[');
	for (unsigned int i = 0; i < match.npaths; i++) {
		const struct srv6_path *path = &match.paths[i];

		if (!srv6_seg6_has(&path->seg6, SRV6_SEGS))
			continue;
		if (srv6_forwarding_find(lookups, path, query->iifindex, &forwarding, err))
			return -1;
		print_forwarding(printer, path, &forwarding);
	}
	emit_close(out, ']');
	return 0;
}

int srv6_route_show(const struct srv6_scope *scope, const struct srv6_change *query,
		    struct srv6_printer *printer, struct srv6_error *err)
{
	struct srv6_lookups lookups = { scope->nl };
	struct srv6_route answer;
	int ret;

	if (query->verb == SRV6_LIST) {
		/* Whoever asks for an encapsulation wants to see it. */
		if (query->route.paths[0].encap_type)
			printer->shows_nexthops = true;
		return srv6_route_select(scope->nl, &query->route, srv6_print_found, printer, err);
	}
	if (srv6_fib_lookup(scope->nl, &query->route, srv6_route_keep, &answer, err))
		return -1;
	srv6_print_item_begin(printer, NULL);
	srv6_print_route(printer, &answer);
	ret = query->route.fibmatch ? 0 : explain(&lookups, &query->route, printer, err);
	srv6_lookups_free(&lookups);
	if (ret)
		return -1;
	srv6_print_item_end(printer);
	return 0;
}
