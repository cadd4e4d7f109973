// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks the host's sysctls, devices and kernel. For many sysctls the kernel uses the value of the
 * device on which a packet arrives, and we cannot know which device that will be. So such a sysctl
 * counts as on if it is on for any device.
 */
#include <sys/param.h>

#include <srv6/address.h>
#include <srv6/fib.h>
#include <srv6/file.h>
#include <srv6/netns.h>
#include <srv6/object.h>
#include <srv6/snmp.h>

#include "context.h"

#define RP_FILTER_STRICT 1

int doctor_read_number(const char *path)
{
	char line[32];

	return srv6_read_line(path, line, sizeof(line)) ? (int)strtol(line, NULL, 10) : -1;
}

bool doctor_lacks_strict_mode(void)
{
	return doctor_read_number("/proc/sys/net/vrf/strict_mode") == 0;
}

static bool is_on_somewhere(const struct doctor *doctor, const char *family, const char *name)
{
	srv6_for_each_device(device, &doctor->devices)
		if (device->facts.ifindex != SRV6_LOOPBACK_IFINDEX &&
		    srv6_conf_get(family, device->name, name) > 0)
			return true;
	return false;
}

void doctor_read_forwarding(struct doctor *doctor)
{
	doctor->forwards4 = is_on_somewhere(doctor, "ipv4", "forwarding");
	/* If the sysctl cannot be read (-1), assume that forwarding is on. */
	doctor->forwards6 = srv6_conf_get("ipv6", "all", "forwarding") != 0 ||
			    is_on_somewhere(doctor, "ipv6", "force_forwarding");
	doctor->unforwarded4 = srv6_snmp_counter("IpInAddrErrors");
	doctor->unforwarded6 = srv6_snmp_counter("Ip6InAddrErrors");
	doctor->makes_flow_labels = doctor_read_number("/proc/sys/net/ipv6/seg6_flowlabel") > 0;
	doctor->ingress_links = 0;
	srv6_for_each_device(device, &doctor->devices)
		doctor->ingress_links += doctor_is_ingress(device);
}

/*
 * Turning forwarding on deletes the routes learnt from router advertisements, except on links whose
 * accept_ra is 2. So the fix first sets accept_ra to 2 on the links that have such routes.
 */
static void fix_ipv6_forwarding(struct doctor *doctor, struct srv6_finding *finding)
{
	srv6_for_each_keyed(struct srv6_keyed, link, &doctor->advertised) {
		const char *dev = doctor_device_name(doctor, link->key.number);

		if (finding && srv6_conf_get("ipv6", dev, "accept_ra") == 1)
			doctor_fix_sysctl(doctor, finding, "ipv6", dev, "accept_ra", 2);
	}
	doctor_fix_sysctl(doctor, finding, "ipv6", "all", "forwarding", 1);
}

/*
 * Reports that forwarding is off. A host that is not a router may still encapsulate its own
 * packets, and decapsulate packets for itself. For such routes this is a fault only if the kernel
 * has refused to forward some packets, as counted in `refused`. Returns NULL if no fix is needed.
 */
static struct srv6_finding *report_forwarding_off(struct doctor *doctor, const char *sysctl,
						  uint64_t refused)
{
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	const bool uses_table = srv6_seg6_has(seg6, SRV6_TABLE) ||
				srv6_seg6_has(seg6, SRV6_VRFTABLE);

	if (refused || (seg6->mode->local && !(seg6->mode->decapsulates && uses_table)))
		return doctor_fault(doctor, CHECK_FORWARDING, sysctl,
				    "transit packets are dropped: %s is off", sysctl);
	doctor_note(doctor, CHECK_FORWARDING, sysctl, "%s is off, so %s", sysctl,
		    seg6->mode->local ? "only packets for this host's own addresses are delivered" :
					"only this host's own packets get segments");
	return NULL;
}

void doctor_check_forwarding(struct doctor *doctor)
{
	const struct srv6_mode *mode = doctor->path->seg6.mode;
	const bool needs_ipv4 = mode->sends4 || doctor->route->family == AF_INET;

	if (mode->sends6 && !doctor->forwards6)
		fix_ipv6_forwarding(doctor,
				    report_forwarding_off(doctor, "net.ipv6.conf.all.forwarding",
							  doctor->unforwarded6));
	if (needs_ipv4 && !doctor->forwards4)
		doctor_fix(doctor,
			   report_forwarding_off(doctor, "net.ipv4.ip_forward",
						 doctor->unforwarded4),
			   "sysctl -w net.ipv4.ip_forward=1");
}

static bool is_core_link(const struct doctor *doctor, const struct srv6_device *device)
{
	return doctor_is_ingress(device) &&
	       !srv6_devices_vrf_of(&doctor->devices, device->facts.ifindex);
}

/*
 * Adds seg6_enabled=1 for the devices to the fix. Links in a VRF usually face customers, and must
 * not start to accept segments. So they are left out, unless every link is in a VRF.
 */
static void enable_seg6_on_devices(struct doctor *doctor, struct srv6_finding *finding)
{
	bool has_core_link = false;

	srv6_for_each_device(device, &doctor->devices)
		has_core_link |= is_core_link(doctor, device);
	srv6_for_each_device(device, &doctor->devices)
		if (device->facts.up && device->facts.ifindex != SRV6_LOOPBACK_IFINDEX &&
		    !(has_core_link &&
		      srv6_devices_vrf_of(&doctor->devices, device->facts.ifindex)))
			doctor_fix_sysctl(doctor, finding, "ipv6", device->name, "seg6_enabled", 1);
}

bool doctor_accepts_srh(const struct doctor *doctor)
{
	return srv6_conf_get("ipv6", "all", "seg6_enabled") > 0 &&
	       is_on_somewhere(doctor, "ipv6", "seg6_enabled");
}

#define NAMES_TEXT 256

/*
 * Returns the number of ingress links on which seg6_enabled is off, and writes as many of their
 * names as fit.
 */
static size_t list_disabled_links(const struct doctor *doctor, char names[NAMES_TEXT])
{
	size_t count = 0;

	*names = '\0';
	srv6_for_each_device(device, &doctor->devices) {
		if (!doctor_is_ingress(device) ||
		    srv6_conf_get("ipv6", device->name, "seg6_enabled") > 0)
			continue;
		srv6_append_item(names, NAMES_TEXT, device->name);
		count++;
	}
	return count;
}

/* The kernel accepts an SRH only if seg6_enabled is on for both `all` and the ingress device. */
void doctor_check_seg6_enabled(struct doctor *doctor, const struct srv6_addr *segment)
{
	char links[NAMES_TEXT];
	const size_t disabled = list_disabled_links(doctor, links);
	const bool on_all = srv6_conf_get("ipv6", "all", "seg6_enabled") > 0;
	const bool on_a_device = segment && doctor->ingress_links ?
					 disabled < doctor->ingress_links :
					 is_on_somewhere(doctor, "ipv6", "seg6_enabled");
	char address[SRV6_ADDR_TEXT] = "a plain address";
	struct srv6_finding *finding;
	const char *off_on;

	doctor->has_checked_seg6_enabled = true;
	if (segment)
		srv6_addr_format(segment, address);
	/*
	 * It may be intended that some links have it off, such as links to customers, so this is
	 * only a note.
	 */
	if (on_all && on_a_device && segment && disabled)
		doctor_note(
			doctor, CHECK_SEG6_ENABLED, "some",
			"packets with %s as a segment are dropped if they come in by %s, where seg6_enabled is off",
			address, links);
	if (on_all && on_a_device)
		return;
	/*
	 * If no segment is known and seg6_enabled is off everywhere, assume that nobody needs it.
	 * If it is on in only one of the two places, somebody probably meant to enable it.
	 */
	if (!segment && !on_all && !on_a_device)
		return;
	if (on_all)
		off_on = "every device";
	else if (on_a_device)
		off_on = "'all'";
	else
		off_on = "'all' and every device";
	finding = doctor_report(
		doctor, segment, CHECK_SEG6_ENABLED, segment ? "" : "half",
		"packets with %s of this host as a segment are dropped unless both net.ipv6.conf.all.seg6_enabled and their ingress device's seg6_enabled are on; it is off on %s%s%s (seg6local routes need neither)",
		address, off_on,
		on_a_device || !disabled ? "" : " that receives: ", on_a_device ? "" : links);

	doctor_fix_sysctl(doctor, finding, "ipv6", "all", "seg6_enabled", 1);
	if (!on_a_device)
		enable_seg6_on_devices(doctor, finding);
}

static void check_named_segment(struct doctor *doctor, const struct srv6_addr *segment)
{
	char address[SRV6_ADDR_TEXT];
	struct srv6_finding *finding;
	struct srv6_error no_route;
	struct srv6_route match;
	const bool is_routed = srv6_fib_match(doctor->nl, segment, 0, &match, &no_route) == 0;
	const bool is_sid = is_routed && match.paths->seg6.mode && match.paths->seg6.mode->local;

	if (is_sid)
		return;
	if (is_routed && match.type == RTN_LOCAL) {
		doctor_check_seg6_enabled(doctor, segment);
		return;
	}
	srv6_addr_format(segment, address);
	finding = doctor_fault(doctor, CHECK_SEGMENT, address,
			       "%s is neither a SID nor an address of this host", address);
	doctor_fix(doctor, finding, "srv6ctl route add %s encap seg6local action End dev DEV",
		   address);
}

struct address_search {
	unsigned int ifindex;
	bool found;
};

static int spot_address(unsigned int ifindex, const struct srv6_addr *addr, bool global, void *arg,
			struct srv6_error *err)
{
	struct address_search *search = arg;

	if (ifindex == search->ifindex)
		search->found = true;
	return 0;
}

static bool decapsulates_ipv4(struct doctor *doctor, const struct srv6_device *device)
{
	const struct table_use *use = device->kind == SRV6_DEVICE_VRF ?
					      doctor_table_use(doctor, device->table) :
					      NULL;

	return use && use->decapsulates_ipv4;
}

/*
 * Turns rp_filter off for the VRF. The kernel uses the greater of the values for `all` and for the
 * device, so `all` must be turned off too. The other devices first get the old value of `all`, so
 * that they still drop packets with a forged source.
 */
static void fix_rp_filter(struct doctor *doctor, struct srv6_finding *finding,
			  const struct srv6_device *vrf, int on_all)
{
	if (srv6_conf_get("ipv4", "default", "rp_filter") < on_all)
		doctor_fix_sysctl(doctor, finding, "ipv4", "default", "rp_filter", on_all);
	srv6_for_each_device(device, &doctor->devices)
		if (!decapsulates_ipv4(doctor, device) &&
		    srv6_conf_get("ipv4", device->name, "rp_filter") < on_all)
			doctor_fix_sysctl(doctor, finding, "ipv4", device->name, "rp_filter",
					  on_all);
	doctor_fix_sysctl(doctor, finding, "ipv4", "all", "rp_filter", 0);
	doctor_fix_sysctl(doctor, finding, "ipv4", vrf->name, "rp_filter", 0);
}

/*
 * Checks whether rp_filter drops the IPv4 packets that are decapsulated into the VRF. To the
 * kernel, such a packet arrives on the VRF device. If the route back to its source uses a device
 * outside the VRF, strict rp_filter drops the packet. Loose rp_filter drops it too, if the VRF
 * device has no IPv4 address.
 */
static int check_rp_filter(struct doctor *doctor, const struct srv6_device *vrf,
			   struct srv6_error *err)
{
	const struct table_use *use = doctor_table_use(doctor, vrf->table);
	const int on_all = srv6_conf_get("ipv4", "all", "rp_filter");
	const int on_vrf = srv6_conf_get("ipv4", vrf->name, "rp_filter");
	const int rp_filter = MAX(on_all, on_vrf);
	struct address_search address = { vrf->facts.ifindex };
	struct srv6_finding *finding;

	if (!use || !use->decapsulates_ipv4 || rp_filter <= 0)
		return 0;
	if (use->returns_inside && !use->returns_outside)
		return 0;
	if (srv6_address_list(doctor->nl, AF_INET, spot_address, &address, err))
		return -1;
	if (rp_filter != RP_FILTER_STRICT && address.found)
		return 0;
	finding = doctor_fault(
		doctor, CHECK_RP_FILTER, vrf->name,
		"IPv4 packets that End.DT4 or End.DT46 hands to VRF %s are dropped: rp_filter is %d on 'all' and %d on %s%s",
		vrf->name, on_all, on_vrf, vrf->name,
		rp_filter == RP_FILTER_STRICT ? "" : ", which has no IPv4 address");
	fix_rp_filter(doctor, finding, vrf, on_all);
	return 0;
}

/*
 * After End.DX4, rp_filter checks the inner source address against the link on which the outer
 * packet arrived. So the route back to that source must have that link as its device.
 */
int doctor_check_cross_connect(struct doctor *doctor, unsigned int ingress, struct srv6_error *err)
{
	const char *dev = doctor_device_name(doctor, ingress);
	struct address_search address = { ingress };
	struct srv6_finding *finding;
	struct srv6_path fixed;
	int rp_filter;

	if (!doctor->outcome.forwarded.mtu || doctor->path->ifindex == ingress)
		return 0;
	rp_filter = MAX(srv6_conf_get("ipv4", "all", "rp_filter"),
			srv6_conf_get("ipv4", dev, "rp_filter"));
	if (rp_filter <= 0)
		return 0;
	if (srv6_address_list(doctor->nl, AF_INET, spot_address, &address, err))
		return -1;
	if (rp_filter != RP_FILTER_STRICT && address.found)
		return 0;
	finding = doctor_fault(
		doctor, CHECK_RP_FILTER, dev,
		"IPv4 packets from this prefix are dropped after End.DX4 decapsulates them: they come in by %s, where rp_filter is %d, but this route back to their source has another device",
		dev, rp_filter);
	fixed = *doctor->path;
	fixed.ifindex = ingress;
	doctor_fix_route(doctor, finding, &fixed);
	return 0;
}

static void check_vrf_settings(struct doctor *doctor, const struct srv6_device *vrf)
{
	char sysctl[SRV6_SYSCTL_TEXT];
	struct srv6_finding *finding;

	if (doctor->has_seg6_routes && doctor_lacks_strict_mode()) {
		finding = doctor_note(
			doctor, CHECK_STRICT_MODE, "",
			"End.DT4 and End.DT46 cannot be installed, even by a routing daemon: net.vrf.strict_mode is off");
		doctor_fix(doctor, finding, "sysctl -w net.vrf.strict_mode=1");
	}
	if (srv6_conf_get("ipv6", vrf->name, "disable_ipv6") <= 0)
		return;
	finding = doctor_note(doctor, CHECK_IPV6_OFF, vrf->name,
			      "no SID can have VRF %s as its device, since %s is 1", vrf->name,
			      srv6_conf_name("ipv6", vrf->name, "disable_ipv6", sysctl));
	doctor_fix_sysctl(doctor, finding, "ipv6", vrf->name, "disable_ipv6", 0);
}

static int spot_key(const struct srv6_change *found, void *has_key, struct srv6_error *err)
{
	*(bool *)has_key = true;
	return 0;
}

/*
 * Reports a link that requires an HMAC although the host has no key. The kernel reads only the
 * ingress device's seg6_require_hmac, and ignores the value for `all`.
 */
static void check_required_hmac(struct doctor *doctor, const struct srv6_device *link)
{
	const struct srv6_scope scope = { doctor->nl };
	struct srv6_finding *finding;
	struct srv6_error unreadable;
	bool is_fault = doctor->needs_srh || doctor_accepts_srh(doctor);
	bool has_key = false;

	if (!doctor_is_ingress(link) || srv6_conf_get("ipv6", link->name, "seg6_require_hmac") <= 0)
		return;
	/*
	 * With no SIDs and seg6_enabled off, no SRH is expected on this link, so the user may have
	 * set seg6_require_hmac in order to block them all.
	 */
	if (!doctor->has_sids && srv6_conf_get("ipv6", link->name, "seg6_enabled") <= 0)
		return;
	if (srv6_hmac_object.dump(&scope, spot_key, &has_key, &unreadable) || has_key)
		return;
	/* It is only a note if packets can arrive on another link that requires no HMAC. */
	srv6_for_each_device(device, &doctor->devices)
		if (is_core_link(doctor, device) &&
		    srv6_conf_get("ipv6", device->name, "seg6_require_hmac") <= 0)
			is_fault = false;
	finding = doctor_report(
		doctor, is_fault, CHECK_REQUIRE_HMAC, link->name,
		"every packet with an SRH that comes in by %s is dropped: its seg6_require_hmac is 1, and there is no key at all",
		link->name);
	doctor_fix(doctor, finding, "srv6ctl hmac set KEYID sha256 file SECRET_FILE");
}

static void check_vlan_header(struct doctor *doctor, const struct srv6_device *vlan)
{
	struct srv6_finding *finding;
	char quoted[SHELL_WORD];

	if (vlan->reorder_hdr || !doctor->encapsulates)
		return;
	finding = doctor_note(
		doctor, CHECK_VLAN_HEADER, vlan->name,
		"VLAN %s has reorder_hdr off; when its packets meet a seg6 route, unfixed kernels write outside the buffer; 'srv6bench check vlan-mac-header --on host' tests this kernel",
		vlan->name);
	doctor_fix(doctor, finding, "srv6ctl vlan set %s reorder_hdr on",
		   doctor_shell_word(vlan->name, quoted));
}

static void check_kernel(struct doctor *doctor)
{
	struct srv6_finding *finding;
	struct srv6_support encap;
	struct srv6_error why;

	if (doctor_try_feature("encap", &encap, &why)) {
		doctor_note(doctor, CHECK_KERNEL, "",
			    "whether this kernel has seg6 routes is unknown: %.500s", why.text);
		return;
	}
	if (encap.supported)
		return;
	finding = doctor_fault(doctor, CHECK_KERNEL, "", "this kernel refuses seg6 routes: %s",
			       encap.reason);
	doctor_fix(doctor, finding, "boot a kernel built with CONFIG_IPV6_SEG6_LWTUNNEL=y");
}

int doctor_check_host(struct doctor *doctor, struct srv6_error *err)
{
	const struct srv6_addr *segment = &doctor->examination->segment;

	if (!doctor->has_seg6_routes)
		check_kernel(doctor);
	if (segment->family)
		check_named_segment(doctor, segment);
	if (!doctor->has_checked_seg6_enabled)
		doctor_check_seg6_enabled(doctor, NULL);
	doctor_check_nat(doctor);
	srv6_for_each_device(device, &doctor->devices) {
		check_required_hmac(doctor, device);
		if (device->kind == SRV6_DEVICE_VLAN)
			check_vlan_header(doctor, device);
		if (device->kind != SRV6_DEVICE_VRF)
			continue;
		check_vrf_settings(doctor, device);
		if (check_rp_filter(doctor, device, err))
			return -1;
	}
	return 0;
}
