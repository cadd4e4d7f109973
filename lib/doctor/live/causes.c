// SPDX-License-Identifier: GPL-2.0-only
/*
 * Explains why one packet was dropped. The table causes[], near the end, maps the kernel's drop
 * reason, or the function that dropped the packet, to an explanation. A drop that matches no row is
 * still reported, with the kernel's reason and function. A drop can be a fault only if
 * is_srv6_traffic() says that the packet was SRv6 traffic.
 */
#include <srv6/fib.h>
#include <srv6/oam.h>
#include <stdarg.h>

#include "live/live.h"

/* We assume that a traceroute uses no inner hop limit greater than this. */
#define TRACEROUTE_HOPS 32

struct context {
	struct doctor *doctor;
	const struct drop *drop;
	const struct srv6_layer *outer; /* the outermost IP header; zeroed if it is unreadable */
	char dst[SRV6_ADDR_TEXT];
	const struct srv6_device *vrf; /* the VRF that the packet is in, or NULL */
	struct srv6_route match; /* the route to its destination; family is 0 if there is none */
	struct explanation *explanation;
};

SRV6_PRINTF(4, 5)
static void say(const struct context *context, enum check check, const char *advice,
		const char *format, ...)
{
	struct explanation *explanation = context->explanation;
	va_list args;

	explanation->check = check;
	explanation->advice = advice;
	va_start(args, format);
	vsnprintf(explanation->message, sizeof(explanation->message), format, args);
	va_end(args);
}

/* Returns true if the name starts with one of the prefixes, which are separated by spaces. */
static bool is_among(const char *name, const char *prefixes)
{
	while (prefixes && *prefixes) {
		const size_t len = strcspn(prefixes, " ");

		if (!strncmp(name, prefixes, len))
			return true;
		prefixes += len + (prefixes[len] == ' ');
	}
	return false;
}

static bool was_called_by(const struct drop *drop, const char *prefixes)
{
	for (const char *const *caller = drop->callers; *caller; caller++)
		if (is_among(*caller, prefixes))
			return true;
	return false;
}

static bool is_tunnelled(const struct context *context)
{
	return srv6_packet_is_tunnelled(&context->drop->packet);
}

static const char *device_name(const struct context *context)
{
	return context->drop->device ? context->drop->device->name : "a device";
}

/*
 * Appends the packet's original destination to the message. A uN SID has shifted the destination
 * before the drop, and we can reverse that shift if this node has only one uN.
 */
static void add_address_before_shift(const struct context *context)
{
	const struct doctor *doctor = context->doctor;
	const size_t end = doctor->node_usid.len / 8, usid = doctor->node_usid_bits / 8;
	struct srv6_addr before = doctor->node_usid.addr;
	char text[SRV6_ADDR_TEXT];

	if (doctor->node_usids != 1 || context->outer->segments_left || end <= usid ||
	    memcmp(before.bytes, context->outer->dst.bytes, end - usid) != 0)
		return;
	memcpy(before.bytes + end, context->outer->dst.bytes + end - usid,
	       sizeof(before.bytes) - end);
	srv6_append(context->explanation->message, sizeof(context->explanation->message),
		    "; %s for %s",
		    context->outer->srh || doctor->has_adjacency_usid ? "they may have come" :
									"they came",
		    srv6_addr_format(&before, text));
}

static void explain_no_route(const struct context *context)
{
	const bool follows_sid = was_called_by(context->drop, "seg6_local_input");
	const char *vrf = context->vrf ? " in VRF " : "",
		   *name = context->vrf ? context->vrf->name : "";

	if (follows_sid && context->match.family) {
		say(context, CHECK_DROP_NO_ROUTE,
		    "Check that the SID's nh6 has a route, or that its table has one for these packets.",
		    "a SID passes packets for %s to a next hop or a table that has no route, although this node has a route for that address",
		    context->dst);
		return;
	}
	if (!is_tunnelled(context) && follows_sid)
		say(context, CHECK_DROP_NO_ROUTE,
		    "Add that route, or check that the headend uses the SID of the right VRF or table.",
		    "a SID decapsulates packets for %s, and there is no route for them%s%s",
		    context->dst, vrf, name);
	else if (!is_tunnelled(context))
		say(context, CHECK_DROP_NO_ROUTE,
		    "If that destination is at another site, add a route with its segments. Without one, replies cannot return.",
		    "there is no route for packets to %s%s%s", context->dst, vrf, name);
	else if (follows_sid)
		say(context, CHECK_DROP_NO_ROUTE,
		    "If that segment is another node's, add a route to it. If this node should decapsulate, the headend's last SID is wrong or is missing here: compare it with 'srv6ctl route show encap seg6local'.",
		    "a SID of this node passes packets on to segment %s, for which there is no route and no SID",
		    context->dst);
	else
		say(context, CHECK_DROP_NO_ROUTE,
		    "If that segment is this node's, its SID is missing: add it. Otherwise add a route to its locator.",
		    "there is no route and no SID for segment %s%s%s", context->dst, vrf, name);
	if (is_tunnelled(context) && follows_sid)
		add_address_before_shift(context);
}

static void explain_discard(const struct context *context)
{
	if (context->match.family && context->match.type == RTN_LOCAL)
		say(context, CHECK_DROP_SID,
		    "End the segment list with End.DT6, or take this node's SID out of it.",
		    "a SID passes packets on to %s, which is an address of this host, and Linux drops such packets",
		    context->dst);
	else
		say(context, CHECK_DROP_NO_ROUTE,
		    "If that address is meant as a SID of this node, the SID is missing or the headend has it wrong.",
		    "packets for %s match a blackhole route, or a SID looks them up in a table that does not exist",
		    context->dst);
}

static void explain_firewall(const struct context *context)
{
	static const struct {
		const char *callers, *hook;
	} hooks[] = {
		{ "ip6_forward ip_forward", "forward" },
		{ "ip6_input ip_local_deliver", "input" },
		{ "ip6_output ip_output ip_mc_output seg6_input_nf seg6_output_nf", "postrouting" },
		{ "__ip6_local_out __ip_local_out ip6_local_out ip_local_out ip6_xmit raw vrf_ip6_out vrf_ip_out",
		  "output" },
		{ "ipv6_rcv ip_rcv ip6_sublist_rcv ip_sublist_rcv vrf_l3_rcv vrf_ip6_rcv vrf_ip_rcv input_action_",
		  "prerouting" },
	};
	const char *hook = NULL;

	for (const char *const *caller = context->drop->callers; *caller && !hook; caller++)
		for (size_t i = 0; i < ARRAY_SIZE(hooks) && !hook; i++)
			if (is_among(*caller, hooks[i].callers))
				hook = hooks[i].hook;
	say(context, CHECK_DROP_FIREWALL,
	    "Find the rule in 'nft list ruleset', or with iptables-save and ip6tables-save.",
	    "the firewall drops packets for %s%s%s%s", context->dst, hook ? " in its " : "",
	    hook ?: "", hook ? " hook" : "");
}

static void explain_too_big(const struct context *context)
{
	const struct srv6_device *device = context->drop->device;
	char limit[64] = "the MTU of their route";

	if (device && device->facts.mtu < context->outer->size)
		snprintf(limit, sizeof(limit), "the MTU of %s, which is %u", device->name,
			 device->facts.mtu);
	/*
	 * This is a fault only for an encapsulated packet, whose ICMP error goes to the tunnel's
	 * source. For a plain packet the error reaches the real sender, which is normal path MTU
	 * discovery.
	 */
	context->explanation->is_fault = context->drop->packet.nlayers > 1;
	if (context->explanation->is_fault)
		say(context, CHECK_DROP_MTU,
		    "Raise the MTU at both ends of the link, or lower it at the sites.",
		    "encapsulated packets of %u bytes are too big for %s; only the tunnel's source is told, so their senders do not learn it",
		    context->outer->size, limit);
	else
		say(context, CHECK_DROP_MTU, NULL,
		    "packets of %u bytes are too big for %s, and their senders are told so",
		    context->outer->size, limit);
}

static void explain_unknown(const struct context *context)
{
	say(context, CHECK_DROP_OTHER,
	    "Look the reason up in the kernel's include/net/dropreason-core.h, or read that function.",
	    "the kernel drops packets for %s", context->dst);
}

static void explain_header(const struct context *context)
{
	const struct srv6_packet *packet = &context->drop->packet;

	if (!packet->nlayers || context->outer->hop_limit > 1) {
		explain_unknown(context);
		return;
	}
	context->explanation->is_fault = packet->nlayers > 1 &&
					 srv6_packet_inner(packet)->hop_limit > TRACEROUTE_HOPS;
	say(context, CHECK_DROP_HOP_LIMIT,
	    "One router of the loop has a wrong route, or lacks that SID and sends the packets back. Follow the address from here with 'srv6ctl route get'.",
	    "the hop limit of packets for %s runs out here, as in a routing loop%s", context->dst,
	    context->explanation->is_fault ? "" : " or a traceroute");
}

static void explain_not_forwarded(const struct context *context)
{
	const bool is_ipv4 = context->outer->dst.family == AF_INET;
	char source[SRV6_ADDR_TEXT];

	if (is_ipv4 || !context->doctor->forwards6)
		say(context, CHECK_DROP_FORWARDING,
		    "Turn forwarding on, if this host is meant to be a router.",
		    "packets for %s are not forwarded, since %s is off", context->dst,
		    is_ipv4 ? "net.ipv4.ip_forward, or forwarding on their device," :
			      "net.ipv6.conf.all.forwarding");
	else
		say(context, CHECK_DROP_FORWARDING,
		    "Give the headend a global outer source, with 'srv6ctl tunsrc set'.",
		    "packets from %s are not forwarded, since that source is not routable",
		    context->outer->src.family ? srv6_addr_format(&context->outer->src, source) :
						 "their sender");
}

static void explain_reverse_path(const struct context *context)
{
	say(context, CHECK_DROP_FORWARDING,
	    "Check that there is a route back to the source, or turn rp_filter off for that device.",
	    "IPv4 packets for %s fail the check of their source, as by rp_filter on %s",
	    context->dst, device_name(context));
}

static void explain_neighbour(const struct context *context)
{
	const struct srv6_addr *via = &context->match.paths->via;
	const bool has_gateway = context->match.family && !context->match.multipath && via->family;
	char gateway[SRV6_ADDR_TEXT];

	say(context, CHECK_DROP_NEIGHBOUR,
	    "Check the next hop's address, the link, and that no firewall drops neighbour discovery or ARP.",
	    "the next hop %s%stowards %s does not answer on %s",
	    has_gateway ? srv6_addr_format(via, gateway) : "", has_gateway ? " " : "", context->dst,
	    device_name(context));
}

static void explain_link(const struct context *context)
{
	const struct srv6_device *device = context->drop->device;

	if (device && !device->facts.carrier)
		say(context, CHECK_DROP_LINK,
		    "Repair the link, or let a backup route take over with ignore_routes_with_linkdown.",
		    "packets for %s are sent to %s, which has no carrier", context->dst,
		    device->name);
	else
		say(context, CHECK_DROP_LINK, "Compare the MTUs at the two ends of the link.",
		    "%s does not pass packets of %u bytes for %s, as when its other end has a smaller MTU or is down",
		    device_name(context), context->outer->size, context->dst);
}

static void explain_queue(const struct context *context)
{
	if (context->drop->device && !context->drop->device->facts.carrier)
		explain_link(context);
	else
		say(context, CHECK_DROP_LINK,
		    "Look at 'tc -s qdisc show' and 'tc -s filter show' for that device, and at its load.",
		    "a queue, a qdisc or a tc filter of %s drops packets for %s",
		    device_name(context), context->dst);
}

static void explain_other_host(const struct context *context)
{
	context->explanation->is_fault = false;
	say(context, CHECK_DROP_LINK,
	    "If they are meant for this host, the sender has a wrong MAC address for it.",
	    "packets for %s come in on %s with another host's MAC address", context->dst,
	    device_name(context));
}

/* Returns true if the behaviour can decapsulate an inner packet of this protocol. */
static bool takes_payload(const struct srv6_mode *mode, uint8_t protocol)
{
	if (protocol == SRV6_PROTO_ETHERNET)
		return !mode->sends4 && !mode->sends6;
	return (protocol == IPPROTO_IPIP && mode->sends4) ||
	       (protocol == IPPROTO_IPV6 && mode->sends6);
}

static const char *payload_name(uint8_t protocol)
{
	if (protocol == IPPROTO_IPIP || protocol == IPPROTO_IPV6)
		return protocol == IPPROTO_IPIP ? "IPv4" : "IPv6";
	return protocol == SRV6_PROTO_ETHERNET ? "Ethernet" : "no inner packet";
}

/* Explains a packet that a SID dropped before changing it, so that its headers are as received. */
static void explain_refusal_by_sid(const struct context *context, const struct srv6_seg6 *sid)
{
	const struct srv6_mode *mode = sid->mode;
	const struct srv6_layer *outer = context->outer;
	const bool is_misplaced = mode->decapsulates ? outer->segments_left > 0 :
						       !outer->segments_left;

	if (!is_tunnelled(context)) {
		context->explanation->is_fault = false;
		say(context, CHECK_DROP_SID, NULL,
		    "plain packets, such as pings, are sent to the SID %s, and %s does not answer them",
		    context->dst, mode->name);
	} else if (srv6_seg6_has(sid, SRV6_PROGRAM)) {
		say(context, CHECK_DROP_SID, NULL, "the SID %s, an %s, drops packets", context->dst,
		    mode->name);
	} else if (is_misplaced && !outer->srh && !srv6_seg6_has(sid, SRV6_LBLEN)) {
		say(context, CHECK_DROP_SID,
		    "If that address is a uSID container, give the SID 'flavors next-csid'. Otherwise end the segment list with a SID that decapsulates.",
		    "packets for %s have no SRH, so the %s that they match finds no next segment",
		    context->dst, mode->name);
	} else if (is_misplaced) {
		say(context, CHECK_DROP_SID,
		    "Correct the segment list on the headend, or the behaviour of this SID.",
		    "the SID %s is an %s, which %s, but its packets have %u segment%s left",
		    context->dst, mode->name, srv6_misplacement(mode), outer->segments_left,
		    outer->segments_left == 1 ? "" : "s");
	} else if (mode->decapsulates && !takes_payload(mode, outer->protocol)) {
		say(context, CHECK_DROP_SID,
		    "Give the SID a behaviour that takes these packets, such as End.DT46, or send them to another SID.",
		    "the SID %s is an %s, but its packets carry %s", context->dst, mode->name,
		    payload_name(outer->protocol));
	} else {
		say(context, CHECK_DROP_SID,
		    "Compare the HMAC keys and seg6_require_hmac with the headend's, and capture a packet to check its SRH.",
		    "the SID %s, an %s, refuses the SRH of its packets: it is malformed, or its HMAC is missing or wrong",
		    context->dst, mode->name);
	}
}

static void explain_sid(const struct context *context)
{
	const struct srv6_seg6 *sid = context->match.family ? srv6_route_seg6(&context->match) :
							      NULL;
	const char *function = context->drop->function;

	if (sid && sid->mode->local)
		explain_refusal_by_sid(context, sid);
	else if (is_among(function, "end_dt_vrf"))
		say(context, CHECK_DROP_SID,
		    "Make the SID again, with 'srv6ctl route replace' or 'srv6ctl apply'.",
		    "a SID decapsulates packets for %s, but its VRF is down, is gone, or was made again after the SID",
		    context->dst);
	else if (context->outer->dst.family == AF_INET)
		say(context, CHECK_DROP_SID,
		    "Check rp_filter, the route back to the source, and the SID's next hop.",
		    "a SID decapsulates IPv4 packets for %s, which then fail the check of their source or have no next hop",
		    context->dst);
	else
		say(context, CHECK_DROP_SID,
		    "Check the SID's device or next hop, and that device's MTU.",
		    "a SID decapsulates packets, and cannot pass them on");
}

static void explain_headend(const struct context *context)
{
	say(context, CHECK_DROP_NO_ROUTE,
	    "'srv6ctl route get' with the inner destination shows how this node forwards the packet.",
	    "a seg6 route cannot send packets for %s: its first segment has no route or leads into a loop, or its HMAC key is missing",
	    context->dst);
}

static void explain_plain_address(const struct context *context)
{
	if (!is_tunnelled(context))
		explain_unknown(context);
	else if (context->outer->srh &&
		 is_among(context->drop->function, "ipv6_srh_rcv ipv6_rthdr_rcv"))
		say(context, CHECK_DROP_SID,
		    "Use a SID as that segment, or turn on seg6_enabled for 'all' and for that device.",
		    "packets with an SRH come for the plain address %s, but seg6_enabled is off on %s, or their HMAC is wrong",
		    context->dst, device_name(context));
	else
		say(context, CHECK_DROP_SID,
		    "End the segment list with a SID that decapsulates, and that is not also an address of this host.",
		    "encapsulated packets come for %s, which is a plain address of this host and decapsulates nothing",
		    context->dst);
}

/*
 * The first row that matches either the drop reason or the dropping function is used. The functions
 * are needed because kernels before 5.17 give no reasons.
 */
static const struct cause {
	const char *reasons, *functions; /* prefixes of names, separated by spaces */
	void (*explain)(const struct context *context); /* NULL if such drops are not reported */
} causes[] = {
	{ "NETFILTER_DROP", "nf_hook_slow", explain_firewall },
	/* Not reported: the packet had reached its destination, or was only a copy. */
	{ "TCP_ UDP_ SOCKET_ NO_SOCKET QUEUE_PURGE DUP_FRAG IPV6_NDISC_",
	  "tcp_ udp __udp icmp raw ping_ packet_ tpacket_ ndisc_rcv skb_queue_purge inet_sock_destruct sk_stream_ br_" },
	{ "IP_RPFILTER", NULL, explain_reverse_path },
	{ NULL, "input_action_ end_ seg6_local_", explain_sid },
	{ NULL, "seg6_input seg6_output lwtunnel_", explain_headend },
	{ "IP_NOPROTO", "ipv6_srh_rcv ipv6_rthdr_rcv ip6_protocol_deliver tunnel6_rcv tunnel46_rcv",
	  explain_plain_address },
	{ "IP_INADDRERRORS", NULL, explain_not_forwarded },
	{ "IP_INNOROUTES IP_OUTNOROUTES", "ip6_pkt_ ip_error", explain_no_route },
	{ NULL, "dst_discard", explain_discard },
	{ "PKT_TOO_BIG", "ip6_fragment ip_fragment", explain_too_big },
	{ "IP_INHDR", NULL, explain_header },
	{ "NEIGH_", "ndisc_error_report arp_error_report neigh_ __neigh_", explain_neighbour },
	{ "QDISC_ TC_ FQ_ CAKE_ CPU_BACKLOG FULL_RING",
	  "__dev_queue_xmit __dev_xmit_skb sch_ qdisc_", explain_queue },
	{ "DEV_READY", "veth_ __dev_forward_skb", explain_link },
	{ "OTHERHOST", NULL, explain_other_host },
};

static const struct cause *find_cause(const struct drop *drop)
{
	static const struct cause unknown = { .explain = explain_unknown };

	for (const struct cause *cause = causes; cause < causes + ARRAY_SIZE(causes); cause++)
		if (is_among(drop->reason, cause->reasons) ||
		    is_among(drop->function, cause->functions))
			return cause;
	return &unknown;
}

/*
 * Returns true if the packet is an SRv6 packet, was decapsulated by a SID, would be encapsulated by
 * a seg6 route, or is being forwarded in a VRF that uses SRv6.
 */
static bool is_srv6_traffic(const struct context *context)
{
	const struct table_use *use =
		context->vrf ? doctor_table_use(context->doctor, context->vrf->table) : NULL;

	if (is_tunnelled(context) || was_called_by(context->drop, "seg6_"))
		return true;
	if (context->match.family && srv6_route_seg6(&context->match))
		return true;
	return use && use->carries_srv6 && context->match.type != RTN_LOCAL;
}

/*
 * Returns false for multicast, broadcast and link-local packets, which routers drop all the time.
 */
static bool is_routable(const struct srv6_layer *layer)
{
	if (layer->dst.family == AF_INET)
		return !IN_MULTICAST(srv6_get32(layer->dst.bytes)) &&
		       srv6_get32(layer->dst.bytes) != INADDR_BROADCAST;
	return layer->dst.bytes[0] != 0xff && !doctor_is_link_local(&layer->dst);
}

bool explain_drop(struct doctor *doctor, const struct drop *drop, struct explanation *explanation)
{
	const struct cause *cause = find_cause(drop);
	const bool is_ip = drop->packet.nlayers > 0;
	struct context context = { doctor, drop, drop->packet.layers, "an unknown address",
				   .explanation = explanation };

	if (!cause->explain ||
	    (is_ip && (!is_routable(context.outer) || srv6_packet_is_doomed_probe(&drop->packet))))
		return false;
	if (!is_ip && !was_called_by(drop, "seg6_"))
		return false;
	if (is_ip)
		srv6_addr_format(&context.outer->dst, context.dst);
	if (drop->device)
		context.vrf = srv6_devices_vrf_of(&doctor->devices, drop->device->facts.ifindex);
	if (!is_ip || !doctor_find_route(doctor, &context.outer->dst, context.vrf, &context.match))
		srv6_route_init(&context.match, AF_UNSPEC);
	if (context.match.type == RTN_BROADCAST)
		return false;
	explanation->is_fault = true;
	cause->explain(&context);
	if (!is_srv6_traffic(&context)) {
		explanation->is_fault = false;
		explanation->check = CHECK_NOT_SRV6;
		srv6_append(explanation->message, sizeof(explanation->message),
			    "; these packets do not seem to be SRv6 traffic");
	}
	return true;
}
