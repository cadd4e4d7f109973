// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks the place to which the current behaviour sends its packets: a table, a VRF, a next hop or
 * a device. Only End.DT4, End.DT6 and End.DT46 can deliver a packet to this host, so a next hop
 * must not be an address of this host.
 */
#include <srv6/fib.h>
#include <srv6/names.h>
#include <srv6/sid.h>

#include "context.h"

static void check_table(struct doctor *doctor, enum srv6_param param)
{
	const uint32_t table = srv6_seg6_number(&doctor->path->seg6, param);
	const struct table_use *use = table ? doctor_table_use(doctor, table) : NULL;
	char number[SRV6_NUMBER_TEXT], quoted[SHELL_WORD];
	struct srv6_finding *finding;
	const char *name;

	/* If the table belongs to a VRF, check_vrf_has_routes() is the check for it. */
	if (!use || use->has_routes6 || srv6_devices_vrf(&doctor->devices, table))
		return;
	name = srv6_name_format(SRV6_NAMES_TABLE, table, number);
	finding = doctor_fault(
		doctor, CHECK_TABLE, name,
		"packets are dropped: %s looks them up in table %s, which has no IPv6 route",
		doctor->path->seg6.mode->name, name);
	doctor_fix(doctor, finding, "srv6ctl route add PREFIX via NEXT_HOP table %s",
		   doctor_shell_word(name, quoted));
}

static void check_vrf_has_routes(struct doctor *doctor, const struct srv6_device *vrf)
{
	const struct table_use *use = doctor_table_use(doctor, vrf->table);

	if (use && !use->has_routes4 && !use->has_routes6)
		doctor_note(doctor, CHECK_TABLE, vrf->name,
			    "%s hands packets to VRF %s, whose table has no route yet",
			    doctor->path->seg6.mode->name, vrf->name);
}

/*
 * Looks for evidence that the VRF was deleted and created again after the SID, which makes the SID
 * drop every packet (see <srv6/sid.h>). Returns the evidence as words for the message, or NULL.
 */
static const char *proof_of_lost_vrf(const struct doctor *doctor, const struct srv6_device *vrf)
{
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	struct srv6_link_facts now;
	struct srv6_error unknown;

	if (!srv6_sid_may_be_older(doctor->route, vrf))
		return NULL;
	/*
	 * Send no test packet to a SID with counters. The SID would count the packet, and other
	 * checks report those counters.
	 */
	if (!srv6_seg6_has(seg6, SRV6_COUNT))
		return doctor_probe_is_lost(doctor->route, vrf) ? "a test packet did not reach" :
								  NULL;
	if (!seg6->errors)
		return NULL;
	if (srv6_sid_is_known_older(doctor->route, vrf))
		return "this SID has counted errors, and apply made it before";
	/*
	 * The SID cannot have passed on more packets than its VRF has received, unless the VRF is
	 * newer. Read the VRF's counter afresh, so that packets which are arriving now cannot make
	 * the SID's count look higher.
	 */
	if (!srv6_link_describe(doctor->nl, vrf->name, &now, &unknown) &&
	    seg6->packets > now.rx_packets)
		return "this SID has counted errors, and more good packets than have reached";
	return NULL;
}

static void check_vrf_is_reached(struct doctor *doctor, const struct srv6_device *vrf)
{
	const char *proof = proof_of_lost_vrf(doctor, vrf);
	struct srv6_finding *finding;

	if (!proof) {
		check_vrf_has_routes(doctor, vrf);
		return;
	}
	finding = doctor_fault(
		doctor, CHECK_VRF, doctor->dst,
		"packets are dropped: %s VRF %s; if that VRF was deleted and created again after this SID, the SID still refers to the old VRF",
		proof, vrf->name);
	doctor_fix_route(doctor, finding, doctor->path);
}

static void check_vrf(struct doctor *doctor)
{
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	const uint32_t table = srv6_seg6_number(seg6, SRV6_VRFTABLE);
	const struct srv6_device *vrf = srv6_devices_vrf(&doctor->devices, table);
	struct srv6_finding *finding;
	char quoted[SHELL_WORD];

	if (!table)
		return;
	if (!vrf) {
		finding = doctor_fault(doctor, CHECK_VRF, doctor->dst,
				       "packets are dropped: the VRF of table %u is gone", table);
		doctor_fix(doctor, finding, "srv6ctl vrf add NAME table %u", table);
	} else if (!vrf->facts.up) {
		finding = doctor_fault(doctor, CHECK_VRF, vrf->name,
				       "packets are dropped: VRF %s is down", vrf->name);
		doctor_fix(doctor, finding, "srv6ctl vrf set %s up",
			   doctor_shell_word(vrf->name, quoted));
	} else {
		check_vrf_is_reached(doctor, vrf);
	}
}

static bool find_next_hop(struct doctor *doctor, const struct srv6_addr *next_hop,
			  struct srv6_route *match)
{
	const struct srv6_device *vrf = srv6_devices_vrf(&doctor->devices, doctor->route->table);
	struct srv6_error no_route;

	if (doctor_find_route(doctor, next_hop, vrf, match))
		return true;
	if (vrf || next_hop->family == AF_INET)
		return false;
	srv6_for_each_device(device, &doctor->devices)
		if (doctor_is_ingress(device) &&
		    !srv6_fib_match(doctor->nl, next_hop, device->facts.ifindex, match, &no_route))
			return true;
	return false;
}

/* Returns what is wrong with the next hop, as words for the message, or NULL if nothing is. */
static const char *judge_next_hop(struct doctor *doctor, const struct srv6_addr *next_hop)
{
	struct srv6_route match;

	if (!find_next_hop(doctor, next_hop, &match))
		return "has no route";
	if (match.type == RTN_LOCAL || match.type == RTN_ANYCAST)
		return "is an address of this host";
	if (match.type != RTN_UNICAST)
		return "has no route";
	if (srv6_route_lacks_carrier(&match))
		return "is on a link that has no carrier";
	if (match.multipath || match.paths->encap_type)
		return NULL;
	if (!match.paths->via.family &&
	    srv6_neighbour_is_silent(&doctor->lookups, next_hop, match.paths->ifindex))
		return "does not answer on its link";
	if (match.paths->via.family &&
	    srv6_neighbour_is_silent(&doctor->lookups, &match.paths->via, match.paths->ifindex))
		return "is behind a gateway that does not answer";
	return NULL;
}

static void check_next_hop(struct doctor *doctor, enum srv6_param param)
{
	static const uint8_t unspecified[sizeof(struct in6_addr)];
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	const struct srv6_addr *next_hop = &seg6->values[param].addr;
	char address[SRV6_ADDR_TEXT];
	const char *fault;

	/*
	 * If the next hop is absent or all zeros, the kernel looks up the packet's own destination.
	 * A link-local next hop needs no route.
	 */
	if (!srv6_seg6_has(seg6, param) || doctor_is_link_local(next_hop) ||
	    !memcmp(next_hop->bytes, unspecified, sizeof(unspecified)))
		return;
	fault = judge_next_hop(doctor, next_hop);
	if (fault)
		doctor_fault(doctor, CHECK_NEXT_HOP, srv6_addr_format(next_hop, address),
			     "packets are dropped: %s's next hop %s %s", seg6->mode->name,
			     srv6_addr_format(next_hop, address), fault);
}

static void check_oif(struct doctor *doctor)
{
	static const uint8_t no_mac[ETH_ALEN];
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	const uint32_t ifindex = srv6_seg6_number(seg6, SRV6_OIF);
	const struct srv6_device *oif = srv6_devices_indexed(&doctor->devices, ifindex);
	const bool sends_frames = !seg6->mode->sends6;
	struct srv6_finding *finding;
	char quoted[SHELL_WORD];

	if (!ifindex)
		return;
	if (!oif) {
		doctor_fault(
			doctor, CHECK_OIF, doctor->dst,
			"packets are dropped: %s's oif is gone; create the device again, and then replace the route",
			seg6->mode->name);
	} else if (!oif->facts.up) {
		finding = doctor_fault(doctor, CHECK_OIF, oif->name,
				       "packets are dropped: %s's oif %s is down", seg6->mode->name,
				       oif->name);
		doctor_fix(doctor, finding, "ip link set dev %s up",
			   doctor_shell_word(oif->name, quoted));
	} else if (!oif->facts.carrier) {
		doctor_fault(doctor, CHECK_OIF, oif->name,
			     "packets are dropped: %s's oif %s has no carrier", seg6->mode->name,
			     oif->name);
	} else if (sends_frames && !memcmp(oif->facts.mac, no_mac, ETH_ALEN)) {
		doctor_fault(doctor, CHECK_OIF, oif->name,
			     "packets are dropped: %s's oif %s is not an Ethernet device",
			     seg6->mode->name, oif->name);
	}
}

void doctor_check_departure(struct doctor *doctor)
{
	check_table(doctor, SRV6_LOOKUP);
	if (!doctor->path->seg6.mode->local)
		return;
	check_table(doctor, SRV6_TABLE);
	check_vrf(doctor);
	check_next_hop(doctor, SRV6_NH4);
	check_next_hop(doctor, SRV6_NH6);
	check_oif(doctor);
	doctor_check_sid_errors(doctor);
}
