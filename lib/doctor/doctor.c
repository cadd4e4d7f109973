// SPDX-License-Identifier: GPL-2.0-only
/*
 * The doctor's main sequence. It surveys all routes and rules, watches the traffic if --live was
 * given, checks the routes of every table, and finally runs the host-wide checks. Routes are
 * checked one by one as the dump delivers them, and are not stored.
 */
#include <srv6/fib.h>

#include "context.h"

const char *doctor_device_name(const struct doctor *doctor, unsigned int ifindex)
{
	const struct srv6_device *device = srv6_devices_indexed(&doctor->devices, ifindex);

	return device ? device->name : "DEV";
}

bool doctor_is_ingress(const struct srv6_device *device)
{
	return device->facts.up && device->kind != SRV6_DEVICE_DUMMY &&
	       device->kind != SRV6_DEVICE_VRF && device->facts.ifindex != SRV6_LOOPBACK_IFINDEX;
}

bool doctor_is_link_local(const struct srv6_addr *addr)
{
	struct in6_addr ipv6;

	memcpy(&ipv6, addr->bytes, sizeof(ipv6));
	return addr->family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(&ipv6);
}

struct srv6_addr doctor_typical_address(const struct srv6_prefix *prefix)
{
	struct srv6_addr address = prefix->addr;

	for (size_t i = (prefix->len + 7) / 8; i < srv6_family_bytes(address.family); i++)
		address.bytes[i] = 0x25;
	return address;
}

/*
 * The look-up names the VRF as its output device, because an IPv4 look-up with an input device
 * would need a source address too.
 */
bool doctor_find_route(struct doctor *doctor, const struct srv6_addr *dst,
		       const struct srv6_device *vrf, struct srv6_route *match)
{
	struct srv6_error no_route;

	srv6_route_init(match, dst->family);
	match->dst.addr = *dst;
	match->paths->ifindex = vrf ? vrf->facts.ifindex : 0;
	match->fibmatch = true;
	return !srv6_fib_lookup(doctor->nl, match, srv6_route_keep, match, &no_route);
}

void doctor_select(struct doctor *doctor, const struct srv6_route *route,
		   const struct srv6_path *path)
{
	doctor->route = route;
	doctor->path = path;
	srv6_prefix_format(&route->dst, doctor->dst);
}

static void free_table_uses(struct table_use *use)
{
	while (use) {
		struct table_use *next = use->next;

		free(use);
		use = next;
	}
}

static int examine_path(struct doctor *doctor, struct srv6_error *err)
{
	const bool adds_segments = doctor->path->seg6.count > 0;

	doctor_check_forwarding(doctor);
	doctor_check_behaviour(doctor);
	doctor_check_departure(doctor);
	if (!adds_segments)
		return 0;
	return doctor_check_encapsulation(doctor, err);
}

static int examine_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct doctor *doctor = arg;

	doctor_enter_route(doctor, route);
	for (const struct srv6_path *path = route->paths; path < route->paths + route->npaths;
	     path++) {
		if (!path->seg6.mode || (path->flags & RTNH_F_DEAD))
			continue;
		doctor_select(doctor, route, path);
		doctor->is_standby = doctor->group.usable && !path->seg6.mode->local;
		if (examine_path(doctor, err))
			return -1;
	}
	doctor->is_standby = false;
	doctor_leave_route(doctor, route);
	doctor->route = NULL;
	return 0;
}

static int examine(struct doctor *doctor, struct srv6_nl *nl, struct srv6_error *err)
{
	if (srv6_devices_load(nl, &doctor->devices, err))
		return -1;
	doctor->examination->devices = doctor->devices.count;
	doctor_read_forwarding(doctor);
	if (doctor_survey(doctor, err))
		return -1;
	if (doctor->examination->live_seconds && doctor_watch(doctor, err))
		return -1;
	if (srv6_fib_list_all(nl, AF_UNSPEC, examine_route, doctor, err))
		return -1;
	doctor_end_prefix(doctor);
	if (doctor_check_host(doctor, err))
		return -1;
	if (!doctor->examination->live_seconds)
		doctor_check_counters(doctor);
	if (doctor->out_of_memory)
		return srv6_no_memory(err);
	return 0;
}

int srv6_doctor_examine(struct srv6_nl *nl, struct srv6_examination *examination,
			struct srv6_error *err)
{
	struct doctor doctor = { examination };
	int ret;

	doctor.nl = srv6_nl_open(NETLINK_ROUTE, err);
	if (!doctor.nl)
		return -1;
	doctor.lookups.nl = doctor.nl;
	ret = examine(&doctor, nl, err);
	examination->findings = doctor_take_findings(&doctor);
	if (ret) {
		srv6_findings_free(examination->findings);
		examination->findings = NULL;
	}
	free_table_uses(doctor.tables);
	srv6_keymap_free(&doctor.advertised);
	srv6_keymap_free(&doctor.sids);
	srv6_keymap_free(&doctor.keys);
	srv6_keymap_free(&doctor.ways);
	srv6_lookups_free(&doctor.lookups);
	srv6_devices_free(&doctor.devices);
	srv6_nl_close(doctor.nl);
	return ret;
}
