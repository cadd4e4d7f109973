// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks primary and backup routes, which share a prefix. The kernel uses the route with the lowest
 * metric that is not dead, and the others are backups. A route is dead while its device has no
 * carrier, but only if the device has the sysctl ignore_routes_with_linkdown. Without that sysctl,
 * the kernel keeps using the route after the carrier is lost.
 */
#include <srv6/fib.h>
#include <srv6/netns.h>

#include "context.h"

#define LINKDOWN_SYSCTL "ignore_routes_with_linkdown"

static struct srv6_key key_of_prefix(const struct srv6_route *route)
{
	struct srv6_key key = { .number = route->table,
				.family = route->family,
				.len = route->dst.len,
				.source_len = route->from.len,
				.tos = route->tos };

	memcpy(key.bytes, route->dst.addr.bytes, sizeof(key.bytes));
	memcpy(key.source, route->from.addr.bytes, sizeof(key.source));
	return key;
}

static bool is_dead(const struct srv6_route *route)
{
	for (unsigned int i = 0; i < route->npaths; i++)
		if (!(route->paths[i].flags & RTNH_F_DEAD))
			return false;
	return true;
}

/*
 * Returns true if packets are lost because this route is dead. A dead End.X or End.DX does not
 * count: it is useless without its link anyway, and the network stops using it. A dead seg6 route
 * counts only if its packets match no other route, such as one with a shorter prefix.
 */
static bool loses_packets(struct doctor *doctor, const struct srv6_route *dead)
{
	const struct srv6_device *vrf = srv6_devices_vrf(&doctor->devices, dead->table);
	const struct srv6_seg6 *seg6 = srv6_route_seg6(dead);
	const struct srv6_addr address = doctor_typical_address(&dead->dst);
	struct srv6_route match;

	if (seg6->mode->local)
		return !(seg6->has &
			 (SRV6_BIT(SRV6_NH4) | SRV6_BIT(SRV6_NH6) | SRV6_BIT(SRV6_OIF)));
	if (!vrf && dead->table != RT_TABLE_MAIN)
		return false;
	return !doctor_find_route(doctor, &address, vrf, &match);
}

void doctor_end_prefix(struct doctor *doctor)
{
	const struct prefix_group *group = &doctor->group;
	const struct srv6_route *dead = &group->dead_route;
	const char *dev;

	if (!group->has_dead_route)
		return;
	doctor_select(doctor, dead, dead->paths);
	dev = doctor_device_name(doctor, dead->paths->ifindex);
	if ((!group->usable || group->primary_leads_nowhere) && loses_packets(doctor, dead))
		doctor_fault(
			doctor, CHECK_DEAD_ROUTE, dev,
			"packets are dropped: the kernel skips this route, since %s has no carrier, and there is no backup route",
			dev);
	else
		doctor_note(doctor, CHECK_DEAD_ROUTE, dev,
			    "the kernel skips the route with metric %u, since %s has no carrier",
			    dead->metric, dev);
	doctor->route = NULL;
}

void doctor_enter_route(struct doctor *doctor, const struct srv6_route *route)
{
	const struct srv6_key key = key_of_prefix(route);

	if (srv6_key_equal(&key, &doctor->group.key))
		return;
	doctor_end_prefix(doctor);
	memset(&doctor->group, 0, offsetof(struct prefix_group, dead_route));
	doctor->group.key = key;
}

/*
 * Returns true if the device has ignore_routes_with_linkdown. For IPv4, the value of `all` counts
 * too. For IPv6 it does not, since writing to `all` sets the value of each device.
 */
static bool ignores_linkdown(const char *family, const char *dev)
{
	return srv6_conf_get(family, dev, LINKDOWN_SYSCTL) != 0 ||
	       (streq(family, "ipv4") && srv6_conf_get(family, "all", LINKDOWN_SYSCTL) > 0);
}

static void check_takeover(struct doctor *doctor)
{
	const struct prefix_group *group = &doctor->group;
	const char *family = doctor->route->family == AF_INET ? "ipv4" : "ipv6";
	const char *dev = doctor_device_name(doctor, group->primary_ifindex);
	char sysctl[SRV6_SYSCTL_TEXT];
	struct srv6_finding *finding;

	srv6_conf_name(family, dev, LINKDOWN_SYSCTL, sysctl);
	if (group->primary_exit && group->primary_exit != group->primary_ifindex) {
		doctor_note(
			doctor, CHECK_BACKUP, dev,
			"the backup route takes over only if %s fails, which is the dev of the first route, but that route's packets leave by %s",
			dev, doctor_device_name(doctor, group->primary_exit));
		return;
	}
	if (ignores_linkdown(family, dev))
		return;
	if (group->primary_lacks_carrier)
		finding = doctor_report(
			doctor, group->primary_loses_packets || !group->primary_has_segments,
			CHECK_BACKUP, sysctl,
			"%s has no carrier, but the backup route with metric %u does not take over, since %s is 0",
			dev, doctor->route->metric, sysctl);
	else
		finding = doctor_note(
			doctor, CHECK_BACKUP, sysctl,
			"the backup route with metric %u cannot take over when %s loses its carrier, since %s is 0",
			doctor->route->metric, dev, sysctl);
	doctor_fix_sysctl(doctor, finding, family, dev, LINKDOWN_SYSCTL, 1);
}

void doctor_leave_route(struct doctor *doctor, const struct srv6_route *route)
{
	const struct srv6_seg6 *seg6 = srv6_route_seg6(route);
	const bool has_segments = seg6 && !seg6->mode->local;
	struct prefix_group *group = &doctor->group;

	if (is_dead(route)) {
		if (seg6 && !group->has_dead_route)
			srv6_route_keep(route, &group->dead_route, NULL);
		group->has_dead_route |= seg6 != NULL;
	} else if (!group->usable++) {
		group->primary_ifindex = route->paths->ifindex;
		group->primary_metric = route->metric;
		group->primary_has_segments = has_segments;
		/*
		 * A route with a nexthop object needs no check that its backup takes over, since
		 * the kernel deletes the nexthop and the route when the carrier is lost.
		 */
		group->primary_is_single = !route->multipath && !route->nhid &&
					   route->type == RTN_UNICAST;
		group->primary_lacks_carrier = srv6_route_lacks_carrier(route);
		group->primary_leads_nowhere = !seg6 && (route->type != RTN_UNICAST ||
							 route->proto == RTPROT_KERNEL);
	} else if (group->usable == 2 && group->primary_is_single && route->type == RTN_UNICAST &&
		   (has_segments || group->primary_has_segments) &&
		   route->paths->ifindex != group->primary_ifindex) {
		doctor_select(doctor, route, route->paths);
		check_takeover(doctor);
	}
}
