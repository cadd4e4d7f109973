// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks that the current path's mode or behaviour runs at all, and that its parameters are right.
 * The kernel accepts each of these faulty routes without an error. The fix is usually to replace
 * the route, using a copy of the path in which one thing is changed.
 */
#include <srv6/fib.h>

#include "context.h"

/*
 * Finds a device to use in place of lo. Any device outside the VRFs will do, since the behaviour,
 * and not the route's device, decides where a packet goes.
 */
static const struct srv6_device *find_other_device(const struct doctor *doctor)
{
	srv6_for_each_device(device, &doctor->devices) {
		if (!device->facts.up || device->facts.ifindex == SRV6_LOOPBACK_IFINDEX)
			continue;
		if (!device->facts.master && device->kind != SRV6_DEVICE_VRF)
			return device;
	}
	return NULL;
}

static void check_loopback(struct doctor *doctor)
{
	const struct srv6_route *route = doctor->route;
	const struct srv6_device *other;
	struct srv6_finding *finding;
	struct srv6_path fixed;

	if (doctor->path->ifindex != SRV6_LOOPBACK_IFINDEX || route->family != AF_INET6)
		return;
	/* The kernel does not turn local routes, or routes with a nexthop object, into rejects. */
	if (route->type == RTN_LOCAL || route->nhid)
		return;
	finding = doctor_fault(
		doctor, CHECK_LOOPBACK, doctor->dst,
		"%s never runs: an IPv6 route on the loopback device lo only rejects packets; use another device",
		doctor->path->seg6.mode->name);

	other = find_other_device(doctor);
	if (!other) {
		doctor_fix(doctor, finding, "ip link add sr0 up type dummy");
		return;
	}
	fixed = *doctor->path;
	fixed.ifindex = other->facts.ifindex;
	doctor_fix_route(doctor, finding, &fixed);
}

static void check_vrf_table(struct doctor *doctor)
{
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	const uint32_t table = srv6_seg6_number(seg6, SRV6_TABLE);
	const struct srv6_device *vrf = srv6_devices_vrf(&doctor->devices, table);
	struct srv6_finding *finding;
	struct srv6_path fixed;

	if (!vrf || !(seg6->mode->one_of & SRV6_BIT(SRV6_VRFTABLE)))
		return;
	finding = doctor_note(
		doctor, CHECK_VRFTABLE, doctor->dst,
		"table %u belongs to VRF %s; with 'table', packets pass through but reach neither the VRF's own addresses nor its netfilter hooks; use 'vrftable', with net.vrf.strict_mode=1",
		vrf->table, vrf->name);
	fixed = *doctor->path;
	fixed.seg6.has &= ~SRV6_BIT(SRV6_TABLE);
	fixed.seg6.has |= SRV6_BIT(SRV6_VRFTABLE);
	fixed.seg6.values[SRV6_VRFTABLE].number = vrf->table;
	if (doctor_lacks_strict_mode())
		doctor_fix(doctor, finding, "sysctl -w net.vrf.strict_mode=1");
	doctor_fix_route(doctor, finding, &fixed);
}

/* A link-local next hop is ambiguous unless `oif` says which link it is on. */
static bool needs_oif(const struct srv6_seg6 *seg6)
{
	return srv6_seg6_has(seg6, SRV6_NH6) && !srv6_seg6_has(seg6, SRV6_OIF) &&
	       doctor_is_link_local(&seg6->values[SRV6_NH6].addr) &&
	       (seg6->mode->takes & SRV6_BIT(SRV6_OIF));
}

static void check_link_local(struct doctor *doctor)
{
	const struct srv6_path *path = doctor->path;
	char address[SRV6_ADDR_TEXT], words[SRV6_ADDR_TEXT + 8];
	struct srv6_finding *finding;
	struct srv6_support oif;
	struct srv6_error ignored;
	struct srv6_path fixed;
	const char *advice;
	bool is_known;

	if (!needs_oif(&path->seg6))
		return;
	is_known = doctor_try_feature("oif on End.X", &oif, &ignored) == 0;
	if (!is_known)
		advice = "'oif' needs Linux 6.17";
	else if (oif.supported)
		advice = "this kernel has 'oif'";
	else
		advice =
			"this kernel lacks 'oif' (Linux 6.17), so use the neighbour's global address";
	finding = doctor_fault(
		doctor, CHECK_LINK_LOCAL, doctor->dst,
		"without 'oif', next hop %s is looked for on the link that a packet came in by; %s",
		srv6_addr_format(&path->seg6.values[SRV6_NH6].addr, address), advice);

	if (is_known && !oif.supported) {
		snprintf(words, sizeof(words), "nh6 %s", address);
		doctor_fix_route(doctor, finding, path);
		doctor_fix_leave_blank(doctor, finding, words, "nh6 GLOBAL_ADDRESS");
		return;
	}
	fixed = *path;
	fixed.seg6.has |= SRV6_BIT(SRV6_OIF);
	fixed.seg6.values[SRV6_OIF].number = path->ifindex;
	doctor_fix_route(doctor, finding, &fixed);
}

/*
 * Returns true if the SID shifts its packets' destination to an address that has no route.
 *
 * If the SID's prefix is longer than lblen + nflen, the shift makes the prefix's last bits the next
 * uSID of every packet. So this function shifts the prefix itself, and looks up the result. A match
 * whose prefix length is at most lblen, such as a default route, does not count as a route to that
 * uSID.
 */
static bool shifts_into_nothing(struct doctor *doctor)
{
	const struct srv6_route *sid = doctor->route;
	struct srv6_forwarding way;
	struct srv6_error unknown;

	return !srv6_forwarding_from_sid(&doctor->lookups, sid, &sid->dst.addr,
					 &(struct srv6_addr){}, 0, &way, &unknown) &&
	       way.steps->shifts &&
	       (way.fate == SRV6_NO_ROUTE ||
		way.match.len <= srv6_seg6_number(&sid->paths->seg6, SRV6_LBLEN));
}

/*
 * With next-csid, the prefix should be a locator block of lblen bits plus a node ID of nflen bits.
 */
static void check_csid(struct doctor *doctor)
{
	const uint32_t lblen = srv6_seg6_number(&doctor->path->seg6, SRV6_LBLEN);
	const uint32_t nflen = srv6_seg6_number(&doctor->path->seg6, SRV6_NFLEN);
	const uint32_t prefix_len = doctor->route->dst.len;
	struct srv6_finding *finding;
	struct srv6_path fixed;

	if (!lblen || lblen + nflen == prefix_len)
		return;
	finding = doctor_report(
		doctor, shifts_into_nothing(doctor), CHECK_NEXT_CSID, doctor->dst,
		"lblen %u and nflen %u do not add up to the prefix length, %u, so addresses shift by the wrong width",
		lblen, nflen, prefix_len);
	/* nflen must be a whole number of bytes, and at least one. */
	if (prefix_len <= lblen || prefix_len % 8) {
		doctor_fix(doctor, finding, "make the route again, for a /%u", lblen + nflen);
		return;
	}
	fixed = *doctor->path;
	fixed.seg6.values[SRV6_NFLEN].number = prefix_len - lblen;
	doctor_fix_route(doctor, finding, &fixed);
}

static void record_decapsulation(struct doctor *doctor)
{
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	struct table_use *use;

	if (!seg6->mode->sends4 || !srv6_seg6_has(seg6, SRV6_VRFTABLE))
		return;
	use = doctor_table_use(doctor, seg6->values[SRV6_VRFTABLE].number);
	if (use)
		use->decapsulates_ipv4 = true;
}

void doctor_check_behaviour(struct doctor *doctor)
{
	check_loopback(doctor);
	if (!doctor->path->seg6.mode->local)
		return;
	doctor_check_arrival(doctor);
	check_vrf_table(doctor);
	check_link_local(doctor);
	check_csid(doctor);
	record_decapsulation(doctor);
}
