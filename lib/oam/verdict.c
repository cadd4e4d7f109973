// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turns the answers to the probes into a verdict, which tells the user where the path is broken and
 * what to do next. If the answers fit several causes, the verdict names them all.
 */
#include <errno.h>
#include <srv6/netns.h>
#include <stdarg.h>

#include "prober.h"

/*
 * ICMP errors about other packets are ignored once they are this old, since the fault may have been
 * repaired.
 */
#define BYSTANDER_SECONDS 2

/* Formats an address into a buffer that lasts until the end of the enclosing block. */
#define TEXT(addr) srv6_addr_format(addr, (char[SRV6_ADDR_TEXT]){})

SRV6_PRINTF(2, 3) static void say(struct srv6_verdict *verdict, const char *format, ...)
{
	char line[sizeof(verdict->text)];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	srv6_append(verdict->text, sizeof(verdict->text), "%s%s", *verdict->text ? "\n" : "", line);
}

static void begin(struct srv6_verdict *verdict, enum srv6_direction broken,
		  const struct srv6_addr *node)
{
	*verdict = (struct srv6_verdict){ broken, node ? *node : (struct srv6_addr){} };
}

static void advise_doctor(struct srv6_verdict *verdict, const char *otherwise)
{
	if (verdict->node.family)
		say(verdict,
		    "Run 'srv6ctl doctor --live 10' on the node that has %s, while packets flow%s.",
		    TEXT(&verdict->node), otherwise);
	else
		say(verdict, "Run 'srv6ctl doctor --live 10' on this host, while packets flow%s.",
		    otherwise);
}

static void explain_no_route(const struct srv6_answer *error, const struct srv6_addr *received,
			     struct srv6_verdict *verdict)
{
	if (!error->segment.family) {
		say(verdict,
		    "%s has no route to the destination, in the VRF or table that the probes reach.",
		    TEXT(&error->from));
		return;
	}
	say(verdict, "%s has no route and no SID for segment %s.", TEXT(&error->from),
	    TEXT(&error->segment));
	if (!received || !received->family || srv6_addr_equal(received, &error->segment))
		return;
	say(verdict,
	    "It received the probes for %s, and one of its SIDs passed them on to that segment.",
	    TEXT(received));
	if (!error->segments_left)
		say(verdict,
		    "If it should have decapsulated them, the SID %s is wrong, or is missing on that node.",
		    TEXT(received));
}

void verdict_of_error(const struct srv6_answer *error, const struct srv6_addr *received,
		      struct srv6_verdict *verdict)
{
	const char *from = TEXT(&error->from);
	char where[SRV6_ADDR_TEXT + 16] = "the destination";

	if (error->segment.family)
		snprintf(where, sizeof(where), "segment %s", TEXT(&error->segment));
	begin(verdict, SRV6_BROKEN_FORWARD, &error->from);
	say(verdict, "%s",
	    error->kind == SRV6_ANSWER_TOO_BIG ? "The probes are too big for the forward path." :
						 "The forward path is broken.");
	if (error->kind == SRV6_ANSWER_NO_ROUTE)
		explain_no_route(error, received, verdict);
	else if (error->kind == SRV6_ANSWER_EXPIRED)
		say(verdict,
		    "The probes circle in a routing loop on their way to %s, until their hop limit runs out at %s.",
		    where, from);
	else if (error->kind == SRV6_ANSWER_TOO_BIG)
		say(verdict,
		    "The probes have %u bytes at %s, and the MTU of its link towards %s is %u.",
		    error->quoted_size, from, where, error->mtu);
	else if (error->kind == SRV6_ANSWER_NO_NEIGHBOUR)
		say(verdict, "%s cannot reach %s: its next hop does not answer%s.", from, where,
		    error->from.family == AF_INET ? ", or its route is of the type unreachable" :
						    "");
	else if (error->kind == SRV6_ANSWER_PROHIBITED)
		say(verdict,
		    "A firewall or a prohibit route on %s rejects the probes on their way to %s.",
		    from, where);
	else if (error->kind == SRV6_ANSWER_NOT_UNDERSTOOD)
		say(verdict,
		    "%s cannot process the probes. It may have %s as a plain address, and not as a SID.",
		    from, where);
	else
		say(verdict,
		    "%s refuses the probes on their way to %s, with ICMP type %u and code %u.",
		    from, where, error->type, error->code);
	advise_doctor(verdict, "");
}

static void explain_no_departure(struct srv6_prober *prober, const struct srv6_probe *probe,
				 struct srv6_verdict *verdict)
{
	const struct flow *flow = &prober->flows[probe->flow];
	struct srv6_forwarding way = flow->way;
	char text[SRV6_LOSS_TEXT];
	const char *loss = NULL;

	/*
	 * The probe has made the kernel try to resolve the next hop, so our cached neighbour states
	 * are out of date.
	 */
	srv6_keymap_free(&prober->lookups.neighbours);
	if (way.via.family && srv6_neighbour_is_silent(&prober->lookups, &way.via, way.ifindex))
		way.silent_neighbour = way.via;
	if (flow->path->seg6.count)
		loss = srv6_forwarding_loss(&prober->lookups, &way, text);
	if (probe->errnum == EMSGSIZE)
		loss = "they are larger than its MTU allows; 'srv6ctl trace' gives the largest size";
	else if (probe->errnum == EPERM)
		loss = "a firewall drops them";
	else if (!loss && probe->answer.kind)
		loss = srv6_answer_words[probe->answer.kind].text;
	else if (!loss && probe->errnum)
		loss = strerror(probe->errnum);
	begin(verdict, SRV6_BROKEN_FORWARD, NULL);
	say(verdict, "The forward path is broken.");
	say(verdict, "The probes do not leave this host%s%s.", loss ? ": " : "", loss ?: "");
	if (flow->launch == LAUNCH_BUILT_IN_VRF)
		say(verdict,
		    "As for forwarded packets, their first segment is looked up in the VRF. The host's own packets use the main table.");
	if (probe->errnum != EMSGSIZE)
		advise_doctor(verdict, "");
}

/*
 * Returns a recent ICMP error about another packet of the same tunnel, or NULL. A router limits the
 * rate of its errors to each source address. If it is dropping the tunnel's other traffic, the
 * errors about that traffic may use up the limit, so that our probes get none. But those errors
 * show the same fault.
 */
static const struct srv6_answer *find_bystander(const struct srv6_prober *prober,
						const struct flow *flow)
{
	struct srv6_packet packet;

	headers_read(&flow->seen, &packet);
	for (unsigned int i = 0; i < MIN(prober->nbystanders, MAX_BYSTANDERS); i++) {
		const struct srv6_answer *error = &prober->bystanders[i];
		const bool fits = error->kind > SRV6_ANSWER_TOO_BIG &&
				  srv6_seconds() - error->seconds < BYSTANDER_SECONDS;

		if (fits && srv6_addr_equal(&error->quoted_source, &packet.layers->src) &&
		    headers_lead_to(&flow->seen, &error->segment))
			return error;
	}
	return NULL;
}

bool verdict_of_probe(struct srv6_prober *prober, const struct srv6_probe *probe,
		      const struct srv6_addr *received, struct srv6_verdict *verdict)
{
	const struct srv6_answer *bystander = find_bystander(prober, &prober->flows[probe->flow]);
	const struct srv6_addr *sid = &probe->arrival.return_sid;
	struct srv6_route route;

	if (probe->arrival.kind) {
		begin(verdict, SRV6_BROKEN_RETURN, NULL);
		say(verdict, "The forward path works, and the return path is broken on this host.");
		say(verdict,
		    "The replies come back%s%s, but this host does not deliver them to %s.",
		    sid->family ? " for segment " : "", sid->family ? TEXT(sid) : "",
		    TEXT(&prober->source));
		if (sid->family && !find_own_sid(prober, sid, &route))
			say(verdict, "This host has no SID %s.", TEXT(sid));
		advise_doctor(verdict, "");
	} else if (probe->errnum || !prober->flows[probe->flow].seen.len) {
		explain_no_departure(prober, probe, verdict);
	} else if (probe->answer.kind) {
		verdict_of_error(&probe->answer, received, verdict);
	} else if (bystander) {
		verdict_of_error(bystander, received, verdict);
		say(verdict,
		    "That node reported this for other packets of the same tunnel, which use up its rate limit for ICMP errors.");
	}
	return verdict->broken != SRV6_NOT_BROKEN;
}

void verdict_of_loop(const struct srv6_prober *prober, unsigned int first, struct srv6_trace *trace)
{
	const struct srv6_answer *last = srv6_hop_answer(&trace->hops[trace->nhops - 1]);
	const char *address = TEXT(last->segment.family ? &last->segment :
							  &prober->request->target);
	struct srv6_verdict *verdict = &trace->verdict;

	begin(verdict, SRV6_BROKEN_FORWARD, &last->from);
	say(verdict, "The forward path is broken.");
	say(verdict,
	    "The probes circle in a routing loop on their way to %s: hop %u, %s, is hop %u again.",
	    address, trace->nhops, TEXT(&last->from), first + 1);
	say(verdict,
	    "One router of the loop has a wrong route, or lacks that SID and sends the probes back by a default route.");
	say(verdict, "Run 'srv6ctl route get %s' on each router of the loop.", address);
}

/*
 * Explains a trace that stops beyond the tunnel. An answer about the inner packet has come back, so
 * the tunnels work in both directions.
 */
static void explain_silent_target(const struct srv6_prober *prober, const struct srv6_answer *last,
				  struct srv6_trace *trace)
{
	struct srv6_verdict *verdict = &trace->verdict;

	begin(verdict, SRV6_BROKEN_EITHER, &last->from);
	say(verdict,
	    "The probes stop after hop %u, %s. The path works in both directions as far as that node.",
	    trace->nhops - 1, TEXT(&last->from));
	say(verdict,
	    "Its firewall may drop the probes or the replies. Or the destination does not answer, or has no route back to %s.",
	    TEXT(&prober->source));
	advise_doctor(verdict, "");
}

static void explain_silent_sid(const struct srv6_prober *prober, const struct cross_checks *checks,
			       const char *segment, struct srv6_verdict *verdict)
{
	const bool decapsulates = checks->decapsulated.kind != SRV6_ANSWER_NONE;
	const char *source = TEXT(&prober->source);

	begin(verdict, SRV6_BROKEN_EITHER,
	      decapsulates ? &checks->decapsulated.from : &checks->missed_sid.from);
	if (decapsulates && prober->source.family == AF_INET6) {
		verdict->broken = SRV6_BROKEN_RETURN;
		say(verdict, "The forward path works as far as %s, which decapsulates the probes.",
		    TEXT(&verdict->node));
		say(verdict,
		    "The return path is broken: that node's answers reach our outer source, but none comes back to %s.",
		    source);
	} else if (decapsulates) {
		say(verdict,
		    "The forward path works as far as %s, whose SID decapsulates an IPv6 probe, but no IPv4 answer comes back.",
		    TEXT(&verdict->node));
		say(verdict,
		    "Either the return path from that node to %s is broken, or the node drops IPv4, as End.DT6 does.",
		    source);
	} else {
		say(verdict,
		    "The probes for segment %s seem to stop at %s, which answers as the next hop for an unused SID of the same locator.",
		    segment, TEXT(&verdict->node));
		say(verdict,
		    "Either its SID or a firewall drops the probes, or the return path from that node to %s is broken.",
		    source);
	}
	advise_doctor(verdict, "");
	say(verdict, "If that finds nothing, run 'srv6ctl trace %s' there, in the same VPN.",
	    source);
}

static void explain_one_flow(const struct srv6_addr *node, struct srv6_trace *trace)
{
	struct srv6_verdict *verdict = &trace->verdict;

	begin(verdict, SRV6_BROKEN_FORWARD, node);
	say(verdict,
	    "One of several equal-cost paths is broken: probes with other flow labels get through the tunnel.");
	say(verdict, "This flow stops after %s. 'flows 8' shows the paths that work.",
	    node ? TEXT(node) : "this host");
	advise_doctor(verdict, ", and then on each of its next hops");
}

static void explain_unknown_source(const struct srv6_answer *answer, struct srv6_trace *trace)
{
	begin(&trace->verdict, SRV6_BROKEN_RETURN, &answer->from);
	say(&trace->verdict, "The return path is broken at hop %u, %s.", trace->nhops,
	    TEXT(&answer->from));
	say(&trace->verdict,
	    "That node answers probes from the address of our link, but has no way back to our outer source %s.",
	    TEXT(&trace->outer_source));
	advise_doctor(&trace->verdict, "");
}

static void explain_silent_underlay(const struct srv6_seg6 *seg6, const struct srv6_addr *node,
				    const char *segment, struct srv6_trace *trace)
{
	struct srv6_verdict *verdict = &trace->verdict;

	begin(verdict, SRV6_BROKEN_EITHER, node);
	if (trace->nhops > 1) {
		say(verdict, "The probes stop after hop %u, %s, on their way to %s.",
		    trace->nhops - 1, TEXT(node), segment);
		say(verdict,
		    "Either that node drops them as it forwards them, as a firewall does, or the next node drops them or cannot answer.");
	} else {
		say(verdict,
		    "The probes leave this host on their way to %s, but the first hop does not answer.",
		    segment);
		say(verdict,
		    "Either that node drops them, because of a firewall or a wrong SID, or it does not forward at all, or it cannot answer.");
	}
	if (seg6->mode && seg6->mode->inserts)
		say(verdict,
		    "A Linux destination takes a packet with an SRH only if it has seg6_enabled on.");
	if (node)
		advise_doctor(verdict, trace->nhops > 1 ? ", and then on the next node" : "");
	else
		say(verdict,
		    "Run 'srv6ctl doctor --live 10' on the next node, while packets flow.");
}

void verdict_of_silence(const struct srv6_prober *prober, unsigned int flow_index,
			const struct cross_checks *checks, struct srv6_trace *trace)
{
	const struct flow *flow = &prober->flows[flow_index];
	const struct srv6_answer *last = trace->nhops > 1 ?
						 srv6_hop_answer(&trace->hops[trace->nhops - 2]) :
						 NULL;
	const struct srv6_addr *active = last ? &last->segment : &trace->first_segment;
	const char *segment = TEXT(active->family ? active : &prober->request->target);
	/*
	 * An answer to the probe for an unused SID identifies the next hop only if it comes from a
	 * node that is not in the trace already.
	 */
	const bool next_answers = checks->missed_sid.kind &&
				  !trace_hop_of(trace, &checks->missed_sid.from);

	if (last && !last->segment.family)
		explain_silent_target(prober, last, trace);
	else if (checks->other_flow.kind)
		explain_one_flow(last ? &last->from : NULL, trace);
	else if (checks->decapsulated.kind || next_answers)
		explain_silent_sid(prober, checks, segment, &trace->verdict);
	else if (checks->other_source.kind > SRV6_ANSWER_EXPIRED)
		verdict_of_error(&checks->other_source, active, &trace->verdict);
	else if (checks->other_source.kind)
		explain_unknown_source(&checks->other_source, trace);
	else
		explain_silent_underlay(&flow->path->seg6,
					last		     ? &last->from :
					flow->way.via.family ? &flow->way.via :
							       NULL,
					segment, trace);
	if (flow->path == &prober->request->path && flow->path->seg6.mode->wraps &&
	    !checks->decapsulated.kind && next_answers)
		say(&trace->verdict,
		    "The last segment must decapsulate. To probe along transit SIDs only, use 'mode inline'.");
}

void remark_on_success(const struct srv6_prober *prober, const struct srv6_probe *probe,
		       struct srv6_trace *trace)
{
	const bool has_customers = prober->vrf &&
				   srv6_devices_has_member(&prober->lookups.devices, prober->vrf);
	const bool is_ipv4_off = prober->source.family == AF_INET && prober->vrf &&
				 !srv6_conf_get("ipv4", prober->vrf->name, "forwarding");
	const bool is_encapsulated = trace->first_segment.family &&
				     prober->flows[probe->flow].path->seg6.mode &&
				     prober->flows[probe->flow].path->seg6.mode->wraps;

	if (has_customers && (is_ipv4_off || !srv6_conf_get("ipv6", "all", "forwarding")))
		trace->remark =
			"Forwarding is off on this host, so only its own packets take this path. Run 'srv6ctl doctor' here.";
	else if (is_encapsulated && probe->arrival.kind && !probe->arrival.return_sid.family)
		trace->remark =
			"The replies came back without SRv6, so no return tunnel was tested. For that, give a 'src' on the customer's side.";
}

void verdict_of_random_loss(struct srv6_verdict *verdict)
{
	begin(verdict, SRV6_BROKEN_EITHER, NULL);
	say(verdict,
	    "The destination answers only some of the probes, as on a congested link or while routes change.");
	say(verdict,
	    "Run 'srv6ctl doctor --live 10' on each node of the path, while packets flow.");
}

void verdict_of_mtu(const struct srv6_prober *prober, bool is_size_lost, struct srv6_trace *trace)
{
	const struct srv6_path_mtu *mtu = &trace->mtu;
	const uint32_t route_mtu = prober->route.metrics[RTAX_MTU];
	/*
	 * A black hole is an MTU under 1500 bytes, the size that most hosts send, which the senders
	 * do not learn of. Either there is no ICMP error, or the error goes to the tunnel's source.
	 */
	const bool is_black_hole = mtu->size && mtu->size < ETH_DATA_LEN &&
				   (mtu->is_silent || (mtu->is_in_tunnel && mtu->node.family)) &&
				   !(route_mtu && route_mtu <= mtu->size);
	struct srv6_verdict *verdict = &trace->verdict;

	if (!is_size_lost && !is_black_hole)
		return;
	begin(verdict,
	      mtu->is_silent && !mtu->is_in_tunnel ? SRV6_BROKEN_EITHER : SRV6_BROKEN_FORWARD,
	      &mtu->node);
	say(verdict,
	    "Small packets pass, but the path MTU is too small for packets of more than %u bytes.",
	    mtu->size);
	if (verdict->broken == SRV6_BROKEN_EITHER)
		say(verdict,
		    "Larger probes get as far as %s. The limit is on a link after that, or on the return path of their replies.",
		    mtu->node.family ? TEXT(&mtu->node) : "this host's link");
	else if (mtu->is_silent)
		say(verdict,
		    "They vanish with no ICMP error, as when the two ends of a link have different MTUs. Compare both ends of the link after %s.",
		    mtu->node.family ? TEXT(&mtu->node) : "this host");
	else if (mtu->is_in_tunnel && mtu->node.family)
		say(verdict,
		    "%s tells only the tunnel's source, so senders do not learn it. Raise the MTU at both ends of that node's outgoing link.",
		    TEXT(&mtu->node));
}
