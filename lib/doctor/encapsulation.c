// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks a path that adds segments to packets: the outer source address, how the packets then leave
 * this host, the HMAC key and the MTU. For a route in a VRF, two kinds of packet must be checked.
 * The kernel looks up the first segment in the VRF's table for forwarded packets, but in the main
 * table for this host's own packets.
 */
#include <errno.h>
#include <srv6/fib.h>
#include <srv6/hmac.h>

#include "context.h"

/* The kernel computes an HMAC in a buffer of 256 bytes, which has room for this many segments. */
#define MAX_SIGNED_SEGMENTS 14

/*
 * These two structs cache the kernel's answers about an HMAC key, and about how a packet is
 * forwarded (its "way"). Most routes share their key and their first segment with many others.
 */
struct known_key {
	struct srv6_keyed keyed;
	bool is_asked, is_missing, is_unreadable;
};

struct known_way {
	struct srv6_keyed keyed;
	bool is_asked;
	struct srv6_forwarding local, forwarded;
};

static int look_for_key(struct doctor *doctor, struct srv6_error *err)
{
	const struct srv6_key id = { .number = srv6_seg6_number(&doctor->path->seg6, SRV6_HMAC) };
	struct known_key *known = srv6_keymap_add(&doctor->keys, &id, sizeof(*known), err);
	struct srv6_hmac key = {};
	struct srv6_error why;

	if (!known)
		return -1;
	if (id.number && !known->is_asked) {
		known->is_unreadable = srv6_hmac_get(id.number, &key, &why) && why.errnum == EPERM;
		known->is_missing = !known->is_unreadable && !key.len;
		known->is_asked = true;
	}
	doctor->outcome.key_unreadable = known->is_unreadable;
	doctor->outcome.key_missing = known->is_missing;
	return 0;
}

/*
 * Finds out what happens to forwarded packets. If this host cannot forward any, way->forwarded is a
 * copy of way->local. Routing rules may treat the ingress links differently, so we try each link
 * until we find one whose packets have a route and do not loop.
 */
static int find_forwarded_way(struct doctor *doctor, const struct srv6_device *vrf,
			      struct known_way *way, struct srv6_error *err)
{
	way->forwarded = way->local;
	if (!doctor->forwards6 || (vrf && !srv6_devices_has_member(&doctor->devices, vrf)))
		return 0;
	if (vrf)
		return srv6_forwarding_find(&doctor->lookups, doctor->path, vrf->facts.ifindex,
					    &way->forwarded, err);
	srv6_for_each_device(device, &doctor->devices) {
		if (!doctor_is_ingress(device) || device->facts.master)
			continue;
		if (srv6_forwarding_find(&doctor->lookups, doctor->path, device->facts.ifindex,
					 &way->forwarded, err))
			return -1;
		if (way->forwarded.fate != SRV6_NO_ROUTE && way->forwarded.fate != SRV6_LOOP)
			break;
	}
	return 0;
}

/* Returns the cache key, which covers everything that decides how the packet is forwarded. */
static struct srv6_key key_of_way(const struct doctor *doctor)
{
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	struct srv6_key key = { .number = doctor->route->table, .metric = doctor->path->ifindex };
	const struct srv6_addr first = srv6_addr_from(AF_INET6, seg6->segments);
	/* The later segments matter only if the first segment is a SID of this host. */
	const size_t segments = doctor_may_be_sid(doctor, &first) ?
					seg6->count * sizeof(*seg6->segments) :
					0;
	struct way_inputs {
		uint32_t overhead, mode, table;
		struct in6_addr tunsrc, segments[SRV6_MAX_SEGMENTS];
	} rest;

	rest.overhead = srv6_seg6_overhead(seg6);
	rest.mode = seg6->mode - srv6_modes;
	rest.table = srv6_seg6_number(seg6, SRV6_LOOKUP);
	rest.tunsrc = in6addr_any;
	if (srv6_seg6_has(seg6, SRV6_TUNSRC))
		memcpy(&rest.tunsrc, seg6->values[SRV6_TUNSRC].addr.bytes, sizeof(rest.tunsrc));
	memcpy(rest.segments, seg6->segments, segments);
	srv6_key_digest(&key, &rest, offsetof(struct way_inputs, segments) + segments);
	memcpy(key.source, seg6->segments, sizeof(key.source));
	return key;
}

static int find_way(struct doctor *doctor, const struct srv6_device *vrf, struct srv6_error *err)
{
	const struct srv6_key key = key_of_way(doctor);
	struct known_way *way = srv6_keymap_add(&doctor->ways, &key, sizeof(*way), err);

	if (!way)
		return -1;
	if (!way->is_asked &&
	    (srv6_forwarding_find(&doctor->lookups, doctor->path, 0, &way->local, err) ||
	     find_forwarded_way(doctor, vrf, way, err)))
		return -1;
	way->is_asked = true;
	doctor->outcome.local = way->local;
	doctor->outcome.forwarded = way->forwarded;
	return 0;
}

static bool is_forwarded_as_source(const struct srv6_addr *source)
{
	struct in6_addr address;

	memcpy(&address, source->bytes, sizeof(address));
	return !IN6_IS_ADDR_LINKLOCAL(&address) && !IN6_IS_ADDR_LOOPBACK(&address) &&
	       !IN6_IS_ADDR_MULTICAST(&address);
}

static void report_bad_source(struct doctor *doctor, const char *address)
{
	struct srv6_finding *finding = doctor_fault(
		doctor, CHECK_TUNSRC, address,
		"packets are dropped: their outer source is %s, and no router forwards from such an address",
		address);

	if (doctor->outcome.local.source_kind == SRV6_SOURCE_TUNSRC)
		doctor_fix(doctor, finding, "srv6ctl tunsrc set GLOBAL_ADDRESS");
}

static void check_source(struct doctor *doctor)
{
	const struct srv6_forwarding *local = &doctor->outcome.local;
	char address[SRV6_ADDR_TEXT] = "ADDRESS";
	struct srv6_finding *finding = NULL;

	if (local->source.family)
		srv6_addr_format(&local->source, address);
	if (local->source.family && !is_forwarded_as_source(&local->source))
		report_bad_source(doctor, address);
	else if (local->source_kind == SRV6_SOURCE_UNKNOWN)
		doctor_note(doctor, CHECK_TUNSRC, "",
			    "tunsrc is unknown; reading it needs root privilege");
	else if (local->source_kind == SRV6_SOURCE_NONE)
		finding = doctor_fault(
			doctor, CHECK_TUNSRC, "",
			"tunsrc is unset and this host has no global address, so packets are dropped");
	else if (local->source_kind == SRV6_SOURCE_SEARCHED)
		finding = doctor_note(
			doctor, CHECK_TUNSRC, "searched",
			"tunsrc is unset, so a source address is searched for every packet; it is now %s",
			local->source.family ? address : "one of several");
	doctor_fix(doctor, finding, "srv6ctl tunsrc set %s", address);
}

/* Suggests seg6_flowlabel=1 for IPv4 routes, whose packets have no flow label to be copied. */
static void check_flow_label(struct doctor *doctor)
{
	const bool leaves_host = doctor->outcome.forwarded.mtu != 0;
	struct srv6_finding *finding;

	if (doctor->route->family != AF_INET || !leaves_host || doctor->makes_flow_labels)
		return;
	finding = doctor_note(
		doctor, CHECK_FLOWLABEL, "",
		"all IPv4 flows of a tunnel get flow label 0, so routers on the way send them by one ECMP path; net.ipv6.seg6_flowlabel=1 gives each flow its own label");
	doctor_fix(doctor, finding, "sysctl -w net.ipv6.seg6_flowlabel=1");
}

static void check_hmac(struct doctor *doctor)
{
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	/* Inline mode adds the destination to the SRH, and a reduced SRH omits one segment. */
	const unsigned int in_srh = seg6->count + seg6->mode->inserts - seg6->mode->reduced;
	struct srv6_finding *finding;
	char id[SRV6_DECIMAL_TEXT];

	if (!srv6_seg6_has(seg6, SRV6_HMAC))
		return;
	srv6_decimal(id, seg6->values[SRV6_HMAC].number);
	if (doctor->outcome.key_unreadable)
		doctor_note(doctor, CHECK_HMAC_KEY, id,
			    "HMAC key %s is unknown; reading it needs root privilege", id);
	if (doctor->outcome.key_missing) {
		finding = doctor_fault(doctor, CHECK_HMAC_KEY, id,
				       "packets are dropped: there is no HMAC key %s", id);
		doctor_fix(doctor, finding, "srv6ctl hmac set %s sha256 file SECRET_FILE", id);
	}
	if (in_srh > MAX_SIGNED_SEGMENTS)
		doctor_note(
			doctor, CHECK_HMAC_LENGTH, "",
			"Linux 6.12 and older cannot sign an SRH of more than %u segments, and drop the packet",
			MAX_SIGNED_SEGMENTS);
}

/*
 * Appends the commands that raise the device's MTU. A VLAN's MTU cannot exceed that of its parent,
 * so the parent's MTU is raised first.
 */
/* NOLINTNEXTLINE(misc-no-recursion): VLANs are stacked only a few deep. */
static void raise_mtu(struct doctor *doctor, struct srv6_finding *finding, unsigned int ifindex,
		      uint32_t mtu)
{
	const struct srv6_device *device = srv6_devices_indexed(&doctor->devices, ifindex);
	char quoted[SHELL_WORD];

	if (!device || device->facts.mtu >= mtu)
		return;
	if (device->kind == SRV6_DEVICE_VLAN)
		raise_mtu(doctor, finding, device->facts.parent, mtu);
	doctor_fix(doctor, finding, "%s%sip link set dev %s mtu %u", finding->fix ?: "",
		   finding->fix ? " && " : "", doctor_shell_word(device->name, quoted), mtu);
}

static void fix_mtu(struct doctor *doctor, struct srv6_finding *finding,
		    const struct srv6_forwarding *out)
{
	const struct srv6_device *device = srv6_devices_indexed(&doctor->devices, out->ifindex);
	char match[SRV6_ADDR_TEXT];

	if (!finding || !device)
		return;
	if (out->mtu < device->facts.mtu)
		doctor_fix(
			doctor, finding,
			"give the route %s an mtu of %u, if its path can carry packets of that size",
			srv6_prefix_format(&out->match, match), ETH_DATA_LEN + out->overhead);
	else
		raise_mtu(doctor, finding, out->ifindex, ETH_DATA_LEN + out->overhead);
}

static void check_mtu(struct doctor *doctor)
{
	const struct srv6_forwarding *out = &doctor->outcome.forwarded;
	const uint32_t room = srv6_forwarding_room(out);
	const uint32_t route_mtu = doctor->route->metrics[RTAX_MTU];
	const char *dev = doctor_device_name(doctor, out->ifindex);
	char subject[SUBJECT_TEXT];
	struct srv6_finding *finding;
	const char *remark = "";

	if (!out->mtu || room >= ETH_DATA_LEN)
		return;
	/* All is well if the route has an MTU of its own that leaves room for the headers. */
	if (route_mtu && route_mtu <= room)
		return;
	if (doctor->path->seg6.mode->wraps)
		remark =
			"; the ICMP error about a larger packet goes to the outer source, not to its sender";
	snprintf(subject, sizeof(subject), "%u %u", out->ifindex, out->overhead);
	finding = doctor_note(
		doctor, CHECK_MTU, subject,
		"the overhead is %u bytes and the MTU on %s is %u, so the largest inner packet is %u%s; raise the MTU at the other end of the link first",
		out->overhead, dev, out->mtu, room, remark);
	fix_mtu(doctor, finding, out);
}

/*
 * Records where the device of a VRF's IPv4 seg6 route is, for the rp_filter check. Such a route is
 * the return path for the packets that are decapsulated into the VRF.
 */
static void record_return_route(struct doctor *doctor, const struct srv6_device *vrf)
{
	const struct srv6_device *dev;
	struct table_use *use;

	if (!vrf || doctor->route->family != AF_INET)
		return;
	dev = srv6_devices_indexed(&doctor->devices, doctor->path->ifindex);
	use = doctor_table_use(doctor, vrf->table);
	if (!dev || !use)
		return;
	if (dev == vrf || dev->facts.master == vrf->facts.ifindex)
		use->returns_inside = true;
	else
		use->returns_outside = true;
}

int doctor_check_encapsulation(struct doctor *doctor, struct srv6_error *err)
{
	const struct srv6_device *vrf = srv6_devices_vrf(&doctor->devices, doctor->route->table);
	const struct srv6_mode *mode = doctor->path->seg6.mode;

	if (look_for_key(doctor, err) || find_way(doctor, vrf, err))
		return -1;
	if (!mode->local)
		doctor->encapsulates = true;
	record_return_route(doctor, vrf);
	check_source(doctor);
	doctor_check_segments(doctor, vrf);
	check_flow_label(doctor);
	check_hmac(doctor);
	check_mtu(doctor);
	if (mode->l2)
		doctor_note(
			doctor, CHECK_L2ENCAP, "",
			"%s carries only packets that this host routes for others: none of its own, and no ARP",
			mode->name);
	if (vrf || doctor->route->family != AF_INET || !doctor->cross_connects_ipv4)
		return 0;
	return doctor_check_cross_connect(doctor, doctor->outcome.forwarded.ifindex, err);
}
