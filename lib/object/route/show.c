// SPDX-License-Identifier: GPL-2.0-only
/*
 * Implements `route show` and `route get`. After the kernel's answer, `route get` explains what
 * happens to the packet on this node: as indented lines of text, or in JSON under the keys "match"
 * and "way".
 */
#include <srv6/forwarding.h>
#include <srv6/snmp.h>
#include <srv6/usid.h>

#include "row.h"

struct explanation {
	const struct srv6_route *query;
	struct srv6_printer *printer;
	struct srv6_lookups lookups;
	UT_array formats; /* this host's uSID formats, as an array of struct srv6_usid_format */
};

/* The two spellings of one value: a keyword for JSON, and a phrase for text. */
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

static void print_table(struct srv6_printer *printer, const char *keyword, uint32_t table)
{
	if (table)
		srv6_print_name(printer, "table", keyword, SRV6_NAMES_TABLE, table);
}

static const char *action_of(const struct srv6_step *step, bool is_misplaced)
{
	if (is_misplaced)
		return step->mode->decapsulates ?
			       "drops the packet, since it must be the last segment" :
			       "drops the packet, since no segment follows";
	if (step->mode->decapsulates)
		return "decapsulates the packet";
	if (step->mode->wraps || step->mode->inserts)
		return "adds segments, starting with";
	if (step->shifts)
		return "shifts the address to";
	return step->address.family ? "goes on to" :
				      "goes on to the next segment in the packet's SRH";
}

static void print_steps(struct explanation *explanation, const struct srv6_forwarding *forwarding)
{
	struct emitter *out = &explanation->printer->out;
	char text[SRV6_ADDR_TEXT];

	emit_open(out, "steps", '[');
	for (unsigned int i = 0; i < forwarding->nsteps; i++) {
		const struct srv6_step *step = &forwarding->steps[i];
		const bool is_last = i + 1 == forwarding->nsteps;

		new_line(out);
		emit_open(out, "", '{');
		emit_string(out, "route", step->mode->local ? "SID" : "route",
			    srv6_prefix_format(&step->route, text));
		emit_string(out, step->mode->local ? "action" : "mode", "", step->mode->name);
		if (step->is_usid)
			emit_string(out, NULL, "", step->next_hop.family ? "(uA)" : "(uN)");
		emit_string(out, NULL, "",
			    action_of(step, is_last && forwarding->fate == SRV6_MISPLACED));
		emit_bool(out, "shifts", step->shifts, NULL);
		srv6_print_addr(out, "address", "", &step->address);
		print_table(explanation->printer, "and uses table", step->table);
		srv6_print_addr(out, "next_hop", "and sends it to", &step->next_hop);
		emit_close(out, '}');
	}
	emit_close(out, ']');
}

static void print_fate(struct srv6_printer *printer, const struct srv6_forwarding *forwarding)
{
	static const struct wording fates[] = {
		[SRV6_SENT] = { "sent" },
		[SRV6_DELIVERED] = { "local", "is an address of this host" },
		[SRV6_NO_ROUTE] = { "unreachable", "is unreachable, so packets are dropped" },
		[SRV6_LOOP] = { "loop", "leads into a loop of encapsulations" },
		[SRV6_UNDELIVERABLE] = { "dropped",
					 "is an address of this host, so packets are dropped" },
		[SRV6_MISPLACED] = { "dropped" },
		[SRV6_DECAPSULATED] = { "decapsulated" },
		[SRV6_UNFORESEEN] = { "unknown" },
	};
	const bool ends_in_lookup = forwarding->fate == SRV6_SENT || fates[forwarding->fate].text;
	struct emitter *out = &printer->out;
	char match[SRV6_ADDR_TEXT];

	if (forwarding->nsteps && ends_in_lookup) {
		new_line(out);
		srv6_print_addr(out, "last_address", "then", &forwarding->segment);
	}
	print_wording(out, "fate", &fates[forwarding->fate]);
	if (forwarding->fate != SRV6_SENT)
		return;
	emit_string(out, "route", forwarding->nsteps ? "matches" : NULL,
		    srv6_prefix_format(&forwarding->match, match));
	print_table(printer, forwarding->nsteps ? "in table" : NULL, forwarding->table);
	srv6_print_addr(out, "gateway", "via", &forwarding->via);
	srv6_print_dev(printer, "dev", forwarding->ifindex);
}

static void print_remark(struct emitter *out, const char *key, const char *remark)
{
	if (!remark)
		return;
	new_line(out);
	emit_word(out, key, NULL, remark);
	emit_string(out, NULL, "", remark);
}

/*
 * Prints the overhead, the MTU and the largest inner packet. The kernel does not learn a path MTU
 * from a Packet Too Big about an encapsulated packet, but it counts the message. So a non-zero
 * count is printed as a warning that the path may carry less.
 */
static void print_sizes(struct emitter *out, const struct srv6_forwarding *forwarding)
{
	const uint64_t too_big = srv6_snmp_counter("Icmp6InPktTooBigs");

	new_line(out);
	emit_number(out, "overhead", "overhead", forwarding->overhead);
	if (!forwarding->mtu) {
		emit_string(out, NULL, "", "bytes");
		return;
	}
	emit_number(out, "mtu", "bytes, mtu", forwarding->mtu);
	emit_number(out, "largest_inner", "bytes, largest inner packet",
		    srv6_forwarding_room(forwarding));
	emit_string(out, NULL, "",
		    too_big ? "bytes on the first link only:" : "bytes on the first link");
	if (!too_big)
		return;
	emit_number(out, "packet_too_big", "this host has received", too_big);
	emit_string(out, NULL, "",
		    "Packet Too Big, so the path may carry less; 'srv6ctl trace' measures it");
}

static void print_containers(struct explanation *explanation, const struct in6_addr *segments,
			     unsigned int count)
{
	struct emitter *out = &explanation->printer->out;

	emit_open(out, "containers", '[');
	for (unsigned int i = 0; i < count; i++) {
		const struct srv6_addr segment = srv6_addr_from(AF_INET6, &segments[i]);
		const struct srv6_usid_format *format = srv6_usid_format_of(&explanation->formats,
									    &segment);
		char block[SRV6_ADDR_TEXT], usid[SRV6_USID_TEXT];

		if (!srv6_usid_at(&explanation->formats, &segment, 0, usid))
			continue;
		new_line(out);
		emit_open(out, "", '{');
		srv6_print_addr(out, "address", "container", &segment);
		emit_string(out, "block", "block", srv6_prefix_format(&format->block, block));
		srv6_usid_print(out, &explanation->formats, &segment);
		emit_close(out, '}');
	}
	emit_close(out, ']');
}

static void print_way(struct explanation *explanation, const struct srv6_forwarding *forwarding)
{
	struct emitter *out = &explanation->printer->out;
	char loss[SRV6_LOSS_TEXT];

	print_steps(explanation, forwarding);
	print_fate(explanation->printer, forwarding);
	if (forwarding->fate == SRV6_SENT)
		print_remark(out, "loss",
			     srv6_forwarding_loss(&explanation->lookups, forwarding, loss));
	if (!explanation->query->iifindex && srv6_forwarding_uses_sid(forwarding))
		print_remark(
			out, "remark",
			"this holds for forwarded packets; Linux runs no SID for the host's own");
	if (forwarding->overhead)
		print_sizes(out, forwarding);
	emit_close(out, '}');
}

static int explain_encapsulation(struct explanation *explanation, const struct srv6_path *path,
				 struct srv6_error *err)
{
	const struct srv6_addr first = srv6_addr_from(AF_INET6, path->seg6.segments);
	struct emitter *out = &explanation->printer->out;
	struct srv6_forwarding forwarding;

	if (srv6_forwarding_find(&explanation->lookups, path, explanation->query->iifindex,
				 &forwarding, err))
		return -1;
	emit_open(out, "", '{');
	if (path->seg6.mode->wraps)
		print_source(out, &forwarding);
	print_containers(explanation, path->seg6.segments, path->seg6.count);
	new_line(out);
	srv6_print_addr(out, "first_segment", "first segment", &first);
	print_way(explanation, &forwarding);
	return 0;
}

static int explain_sid(struct explanation *explanation, const struct srv6_route *sid,
		       struct srv6_error *err)
{
	const struct srv6_route *query = explanation->query;
	const struct srv6_addr from = query->from.len ? query->from.addr : (struct srv6_addr){};
	struct srv6_forwarding forwarding;
	struct in6_addr dst;

	if (srv6_forwarding_from_sid(&explanation->lookups, sid, &query->dst.addr, &from,
				     query->iifindex, &forwarding, err))
		return -1;
	memcpy(&dst, query->dst.addr.bytes, sizeof(dst));
	emit_open(&explanation->printer->out, "", '{');
	print_containers(explanation, &dst, 1);
	print_way(explanation, &forwarding);
	return 0;
}

static int explain(struct explanation *explanation, struct srv6_error *err)
{
	struct srv6_nl *nl = explanation->lookups.nl;
	struct emitter *out = &explanation->printer->out;
	struct srv6_route match;

	srv6_route_copy(&match, explanation->query);
	match.fibmatch = true;
	/* If no route matches, as for a broadcast address, there is nothing to explain. */
	if (srv6_fib_lookup(nl, &match, srv6_route_keep, &match, err))
		return 0;
	new_line(out);
	emit_string(out, NULL, "", "matches");
	emit_open(out, "match", '{');
	srv6_print_route(explanation->printer, &match);
	emit_close(out, '}');

	if (srv6_route_seg6(&match) && srv6_usid_formats_load(nl, &explanation->formats, err))
		return -1;
	emit_open(out, "way", '[');
	for (const struct srv6_path *path = match.paths; path < match.paths + match.npaths;
	     path++) {
		int ret = 0;

		if (path->seg6.count)
			ret = explain_encapsulation(explanation, path, err);
		else if (path->seg6.mode && path == match.paths)
			ret = explain_sid(explanation, &match, err);
		if (ret)
			return -1;
	}
	emit_close(out, ']');
	return 0;
}

int srv6_route_show(const struct srv6_scope *scope, const struct srv6_change *query,
		    struct srv6_printer *printer, struct srv6_error *err)
{
	struct explanation explanation = { &query->route, printer, { scope->nl } };
	struct srv6_route answer;
	int ret;

	if (query->verb == SRV6_LIST) {
		/*
		 * A route with `nhid` has its encap in the nexthop object. So when the user selects
		 * routes by encap, print the paths of their nexthop objects too.
		 */
		if (query->route.paths[0].encap_type)
			printer->shows_nexthops = true;
		return srv6_route_select(scope->nl, &query->route, srv6_print_found, printer, err);
	}
	if (srv6_fib_lookup(scope->nl, &query->route, srv6_route_keep, &answer, err))
		return -1;
	srv6_print_item_begin(printer, NULL);
	srv6_print_route(printer, &answer);
	ret = query->route.fibmatch ? 0 : explain(&explanation, err);
	srv6_lookups_free(&explanation.lookups);
	srv6_array_free(&explanation.formats);
	if (ret)
		return -1;
	srv6_print_item_end(printer);
	return 0;
}
