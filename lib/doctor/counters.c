// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reports the drops that the kernel has counted, in SNMP counters and in SIDs that have `count`. A
 * counter shows neither when the drops happened nor which packets were dropped, so the finding is
 * nearly always a note and not a fault.
 */
#include <srv6/facts.h>
#include <srv6/fib.h>
#include <srv6/snmp.h>

#include "context.h"

#define WATCH_ADVICE "'srv6ctl doctor --live 10' shows whether this goes on, and for which packets."
#define TRACE_ADVICE "'srv6ctl trace ADDRESS' on this host finds the router that sends them."

static const struct counter {
	const char *name, *meaning;
	/* The counter stays 0 on most healthy routers, so it is reported even without --live. */
	bool is_rare;
	const char *advice; /* what the user should do; NULL means to run doctor --live */
	/*
	 * Another counter, or NULL. Without --live, this row is reported only if that counter is
	 * not 0 either.
	 */
	const char *witness;
} counters[DOCTOR_COUNTERS] = {
	/*
	 * Ip6InNoRoutes also counts multicast packets that arrive while a link comes up. Only
	 * unicast packets cause an ICMP error, so Icmp6OutDestUnreachs tells the two apart.
	 */
	{ "Ip6InNoRoutes",
	  "IPv6 packets came in for which there was no route, as for an unknown SID or uSID", true,
	  .witness = "Icmp6OutDestUnreachs" },
	{ "Ip6InTooBigErrors", "IPv6 packets were too big for the MTU of their outgoing link",
	  true },
	{ "Icmp6InPktTooBigs",
	  "ICMPv6 Packet Too Big messages came in; if they were for tunsrc, the tunnel's path MTU is too small, and its senders do not learn that",
	  true, TRACE_ADVICE },
	{ "TcpExtIPReversePathFilter", "IPv4 packets were dropped by rp_filter", true },
	{ "IpExtInNoRoutes", "IPv4 packets came in for which there was no route" },
	{ "Ip6OutNoRoutes",
	  "this host had no route for IPv6 packets of its own, such as a reply, or an ICMP error for a tunnel's source" },
	{ "IpOutNoRoutes", "this host had no route for IPv4 packets of its own, such as a reply" },
	{ "Ip6InAddrErrors",
	  "IPv6 packets were not forwarded, since forwarding is off or their source is not routable" },
	{ "IpInAddrErrors", "IPv4 packets were not forwarded, most often since forwarding is off" },
	{ "Ip6InHdrErrors",
	  "IPv6 packets had a bad header or no hop limit left, as in a loop or a traceroute" },
	{ "Ip6InUnknownProtos",
	  "IPv6 packets for an address of this host carried a protocol that it does not take" },
	{ "Ip6OutDiscards", "this host discarded IPv6 packets as it sent them" },
	{ "Icmp6InDestUnreachs",
	  "ICMPv6 Destination Unreachable messages came in, so a router, perhaps this one, drops packets from this host",
	  .advice = TRACE_ADVICE },
	{ "Icmp6InTimeExcds",
	  "ICMPv6 Time Exceeded messages came in, as for a loop or a traceroute",
	  .advice = TRACE_ADVICE },
};

struct known_sid {
	struct srv6_keyed keyed;
	uint64_t packets, errors;
};

static void advise(struct srv6_finding *finding, const char *advice)
{
	if (finding)
		finding->advice = advice;
}

/*
 * Reports a SID whose error counter is not 0. Linux counts even a ping of a SID as an error, and
 * operators do ping transit SIDs. So this is a fault only if the SID decapsulates and has never
 * passed a packet on. The check is skipped if --live has seen the dropped packets themselves.
 */
void doctor_check_sid_errors(struct doctor *doctor)
{
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	const bool is_fault = seg6->mode->decapsulates && !seg6->packets;
	const bool is_watched = doctor->examination->live_seconds &&
				!*doctor->examination->why_blind;
	struct srv6_finding *finding;

	if (!srv6_seg6_has(seg6, SRV6_COUNT) || !seg6->errors || is_watched)
		return;
	finding = doctor_report(
		doctor, is_fault, CHECK_SID_ERRORS, doctor->dst,
		"%s has counted %ju error%s and %ju good packet%s; an error is a packet that %s, a packet that this node cannot pass on, or a mere ping or traceroute",
		seg6->mode->name, (uintmax_t)seg6->errors, seg6->errors == 1 ? "" : "s",
		(uintmax_t)seg6->packets, seg6->packets == 1 ? "" : "s",
		seg6->mode->decapsulates ?
			"has segments left or carries another family than the SID takes" :
			"has no next segment or a bad SRH");
	advise(finding, WATCH_ADVICE);
}

void doctor_check_counters(struct doctor *doctor)
{
	for (const struct counter *row = counters; row < counters + DOCTOR_COUNTERS; row++) {
		const uint64_t value = row->is_rare && doctor->has_seg6_routes ?
					       srv6_snmp_counter(row->name) :
					       0;

		if (value && (!row->witness || srv6_snmp_counter(row->witness)))
			advise(doctor_note(doctor, CHECK_COUNTERS, row->name, "%s is %ju: %s",
					   row->name, (uintmax_t)value, row->meaning),
			       row->advice ?: WATCH_ADVICE);
	}
}

static struct srv6_key key_of_sid(const struct srv6_route *route)
{
	struct srv6_key key = srv6_prefix_resource(SRV6_SUBNET, route->table, route->dst);

	key.metric = route->metric;
	return key;
}

static int remember_sid(const struct srv6_route *route, void *sids, struct srv6_error *err)
{
	const struct srv6_seg6 *seg6 = &route->paths->seg6;
	struct known_sid *known;
	struct srv6_key key;

	if (!srv6_seg6_has(seg6, SRV6_COUNT))
		return 0;
	key = key_of_sid(route);
	known = srv6_keymap_add(sids, &key, sizeof(*known), err);
	if (!known)
		return -1;
	known->packets = seg6->packets;
	known->errors = seg6->errors;
	return 0;
}

int doctor_read_counters(struct doctor *doctor, struct counter_baseline *baseline,
			 struct srv6_error *err)
{
	for (size_t i = 0; i < DOCTOR_COUNTERS; i++)
		baseline->snmp[i] = srv6_snmp_counter(counters[i].name);
	return srv6_fib_list_all(doctor->nl, AF_INET6, remember_sid, &baseline->sids, err);
}

struct comparison {
	struct doctor *doctor;
	const struct counter_baseline *baseline;
};

static int compare_sid(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	const struct comparison *comparison = arg;
	const struct srv6_seg6 *seg6 = &route->paths->seg6;
	const struct srv6_key key = key_of_sid(route);
	const struct known_sid *known = srv6_keymap_find(&comparison->baseline->sids, &key);
	struct doctor *doctor = comparison->doctor;
	struct known_sid before = {};

	if (!srv6_seg6_has(seg6, SRV6_COUNT))
		return 0;
	/* The counters of a SID that was created or replaced during the watch started from 0. */
	if (known && known->packets <= seg6->packets && known->errors <= seg6->errors)
		before = *known;
	if (seg6->packets == before.packets && seg6->errors == before.errors)
		return 0;
	doctor_select(doctor, route, route->paths);
	doctor_note(doctor, CHECK_SID_COUNTERS, doctor->dst,
		    "%s's good packets rose by %ju, and its errors by %ju", seg6->mode->name,
		    (uintmax_t)(seg6->packets - before.packets),
		    (uintmax_t)(seg6->errors - before.errors));
	doctor->route = NULL;
	return 0;
}

int doctor_report_risen_counters(struct doctor *doctor, const struct counter_baseline *baseline,
				 struct srv6_error *err)
{
	struct comparison comparison = { doctor, baseline };

	for (size_t i = 0; i < DOCTOR_COUNTERS; i++) {
		const struct counter *row = &counters[i];
		const uint64_t value = srv6_snmp_counter(row->name);

		if (value > baseline->snmp[i])
			advise(doctor_note(doctor, CHECK_COUNTERS, row->name, "%s rose by %ju: %s",
					   row->name, (uintmax_t)(value - baseline->snmp[i]),
					   row->meaning),
			       row->advice);
	}
	return srv6_fib_list_all(doctor->nl, AF_INET6, compare_sid, &comparison, err);
}
