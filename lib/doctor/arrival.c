// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks that packets can reach the current SID. We cannot know on which link they will arrive, so
 * we ask the kernel about each link. It is enough if packets from one link reach the SID.
 */
#include <srv6/fib.h>
#include <srv6/names.h>

#include "context.h"

/*
 * The assumed length of a locator. A SID with a longer prefix is one of many SIDs in its locator,
 * whereas a shorter prefix may be a whole locator.
 */
#define LOCATOR_BITS 64
/*
 * The priority for a rule that we suggest. With no priority given, the kernel would put our rule
 * before the rule that sends VRF traffic to its VRF's table (1000). Customers in a VRF could then
 * reach the SID.
 */
#define AFTER_VRF_RULE "1001"

static void report_link_local(struct doctor *doctor)
{
	struct srv6_finding *finding = doctor_fault(
		doctor, CHECK_LINK_LOCAL_SID, doctor->dst,
		"a link-local address cannot be a SID, since no router forwards to it; take one from this node's locator");

	doctor_fix_by_deleting(doctor, finding);
}

/*
 * Returns true if the SID's packets still pass when an ordinary address of this host hides the SID.
 * With seg6_enabled on, the kernel processes an SRH for such an address as a plain End would.
 */
static bool works_as_address(const struct doctor *doctor)
{
	const struct srv6_mode *mode = doctor->path->seg6.mode;

	return !mode->needs && !mode->decapsulates && doctor_accepts_srh(doctor);
}

static void report_is_address(struct doctor *doctor, const struct srv6_route *match,
			      const char *address)
{
	const bool is_anycast = match->type == RTN_ANYCAST;
	const char *dev = doctor_device_name(doctor, match->paths->ifindex);
	/* The anycast address can be removed only with the link's address, which traffic needs. */
	const bool must_stay = is_anycast || doctor_address_is_used(doctor, &match->dst.addr,
								    match->paths->ifindex);
	char quoted[SHELL_WORD];
	struct srv6_finding *finding = doctor_fault(
		doctor, CHECK_SID_IS_ADDRESS, address,
		"%s never runs for %s, which is also %s of this host, on %s; the local table wins; %s",
		doctor->path->seg6.mode->name, address,
		is_anycast ? "the subnet's anycast address" : "an address", dev,
		must_stay ?
			"other traffic needs the address, so give the SID a prefix that is on no link, and use that in the segment lists" :
			"no route or socket here uses the address, but once it is removed, other hosts can no longer ping it or connect to it");

	if (must_stay)
		doctor_fix_by_moving(doctor, finding);
	else
		doctor_fix(doctor, finding, "ip -6 address flush dev %s to %s/128",
			   doctor_shell_word(dev, quoted), address);
}

/*
 * `match` is the route that the kernel finds for the SID's first address. If that route belongs to
 * an address of this host, reports the clash and returns true.
 */
static bool check_is_address(struct doctor *doctor, const struct srv6_route *match)
{
	const char *name = doctor->path->seg6.mode->name;
	char address[SRV6_ADDR_TEXT];

	if (match->proto != RTPROT_KERNEL ||
	    (match->type != RTN_LOCAL && match->type != RTN_ANYCAST))
		return false;
	srv6_addr_format(&match->dst.addr, address);
	if (works_as_address(doctor))
		doctor_note(
			doctor, CHECK_SID_IS_ADDRESS, address,
			"%s is also an address of this host, so %s does not run for it; packets with an SRH still pass on the links that have seg6_enabled",
			address, name);
	else if (srv6_seg6_has(&doctor->path->seg6, SRV6_LBLEN) &&
		 doctor->route->dst.len < srv6_family_bits(AF_INET6))
		doctor_note(
			doctor, CHECK_SID_IS_ADDRESS, address,
			"%s is also an address of this host, so %s runs only if another uSID follows in the same container",
			address, name);
	else
		report_is_address(doctor, match, address);
	return true;
}

/*
 * Returns true if the look-up's result, `match`, is the SID's route. A route with a longer prefix
 * is accepted too, since it hides only some of the SID's addresses.
 */
static bool leads_to_sid(const struct srv6_route *sid, const struct srv6_route *match)
{
	return srv6_route_has_same_key(sid, match) || match->dst.len > sid->dst.len;
}

static bool is_reached_by(struct doctor *doctor, unsigned int ingress, struct srv6_route *match)
{
	const struct srv6_addr address = doctor_typical_address(&doctor->route->dst);
	struct srv6_error no_route;

	if (!srv6_fib_match(doctor->nl, &address, ingress, match, &no_route))
		return leads_to_sid(doctor->route, match);
	match->table = RT_TABLE_UNSPEC;
	return false;
}

static bool has_vrf(const struct doctor *doctor)
{
	srv6_for_each_device(device, &doctor->devices)
		if (device->kind == SRV6_DEVICE_VRF)
			return true;
	return false;
}

static void report_unreached(struct doctor *doctor)
{
	const struct srv6_route *route = doctor->route;
	const struct table_use *use = doctor_table_use(doctor, route->table);
	char subject[SRV6_DECIMAL_TEXT], number[SRV6_NUMBER_TEXT], quoted[SHELL_WORD];
	const char *table = srv6_name_format(SRV6_NAMES_TABLE, route->table, number);
	struct srv6_finding *finding;

	if (!use || use->has_side_entrance)
		return;
	srv6_decimal(subject, route->table);
	finding = doctor_fault(
		doctor, CHECK_SID_UNREACHABLE, subject,
		"%s never runs: it is in table %s, and no routing rule sends its packets to that table",
		doctor->path->seg6.mode->name, table);
	doctor_fix(doctor, finding, "ip -6 rule add to %s lookup %s%s", doctor->dst,
		   doctor_shell_word(table, quoted),
		   has_vrf(doctor) ? " priority " AFTER_VRF_RULE : "");
}

/*
 * Reports that a route with a lower metric hides the SID. If that route is another SID or has a
 * gateway, this may be intended, so it is only a note. A connected or discarding route is a fault.
 */
static void report_shadowed(struct doctor *doctor)
{
	const struct prefix_group *group = &doctor->group;
	struct srv6_finding *finding = doctor_report(
		doctor, group->primary_leads_nowhere, CHECK_SID_SHADOWED, doctor->dst,
		"%s does not run, since the route %s dev %s has metric %u, which comes before its %u%s",
		doctor->path->seg6.mode->name, doctor->dst,
		doctor_device_name(doctor, group->primary_ifindex), group->primary_metric,
		doctor->route->metric,
		group->primary_leads_nowhere ? "; packets for the SID are dropped" : "");

	if (group->primary_leads_nowhere && group->primary_metric > 1)
		doctor_fix_metric(doctor, finding, group->primary_metric - 1);
}

static void check_is_reached(struct doctor *doctor)
{
	struct srv6_route match;

	srv6_for_each_device(device, &doctor->devices)
		if (doctor_is_ingress(device) &&
		    is_reached_by(doctor, device->facts.ifindex, &match))
			return;
	report_unreached(doctor);
}

/*
 * Warns if the unused addresses of the SID's locator are routed out of this host. The rest of the
 * network routes the whole locator to this host, so such packets would come back, in a loop.
 */
static void check_locator(struct doctor *doctor, unsigned int ingress)
{
	const struct srv6_prefix *sid = &doctor->route->dst;
	struct srv6_prefix locator = { sid->addr, LOCATOR_BITS };
	char subject[SRV6_ADDR_TEXT], prefix[SRV6_ADDR_TEXT];
	struct srv6_addr other = sid->addr;
	struct srv6_finding *finding;
	struct srv6_error no_route;
	struct srv6_route match;

	if (sid->len <= LOCATOR_BITS || srv6_seg6_has(&doctor->path->seg6, SRV6_LBLEN))
		return;
	other.bytes[LOCATOR_BITS / 8] ^= 0xa5;
	if (srv6_fib_match(doctor->nl, &other, ingress, &match, &no_route))
		return;
	if (match.type != RTN_UNICAST || !match.paths->via.family || match.dst.len > LOCATOR_BITS)
		return;
	srv6_prefix_mask(&locator);
	finding = doctor_note(
		doctor, CHECK_LOCATOR, srv6_prefix_format(&locator, subject),
		"the addresses beside this SID follow the route %s out of this host, so a packet for an unknown SID of its locator loops until its hop limit ends",
		srv6_prefix_format(&match.dst, prefix));
	if (match.table == RT_TABLE_MAIN)
		doctor_fix(doctor, finding, "srv6ctl route add blackhole LOCATOR metric 4096");
	else
		doctor_fix(doctor, finding,
			   "srv6ctl route add blackhole LOCATOR metric 4096 table %u", match.table);
}

void doctor_check_arrival(struct doctor *doctor)
{
	const struct srv6_device *vrf = srv6_devices_vrf(&doctor->devices, doctor->route->table);
	const unsigned int ingress = vrf ? vrf->facts.ifindex : 0;
	struct srv6_route match;
	struct srv6_error no_route;
	bool is_address;

	if (doctor_is_link_local(&doctor->route->dst.addr)) {
		report_link_local(doctor);
		return;
	}
	/* A source-specific route cannot be looked up without a packet's source address. */
	if (doctor->route->from.len)
		return;
	is_address = !srv6_fib_match(doctor->nl, &doctor->route->dst.addr, ingress, &match,
				     &no_route) &&
		     check_is_address(doctor, &match);
	/*
	 * An address of this host hides only one address of the SID's prefix, but the connected
	 * route that comes with the address can hide the whole prefix.
	 */
	if (doctor->group.usable &&
	    !(is_address && doctor->route->dst.len == srv6_family_bits(AF_INET6)))
		report_shadowed(doctor);
	if (is_address || doctor->group.usable)
		return;
	/* A SID on lo is not reported here, since check_loopback() reports it. */
	if (!is_reached_by(doctor, ingress, &match) &&
	    doctor->path->ifindex != SRV6_LOOPBACK_IFINDEX)
		check_is_reached(doctor);
	check_locator(doctor, ingress);
}
