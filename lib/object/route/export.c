// SPDX-License-Identifier: GPL-2.0-only
/*
 * Chooses the routes that an export contains. A routing daemon adds its routes again by itself, and
 * an exported copy would remain after the daemon withdrew the route. So a route is exported only if
 * its protocol shows that a person or a script added it.
 *
 * NetworkManager adds its addresses with `noprefixroute`, and then adds their connected routes
 * itself, with the protocol `kernel`. The exported addresses would not recreate those routes, so
 * `export node` includes them too.
 */
#include <srv6/export.h>

#include "row.h"

/*
 * `last` is the key of the last route exported. That is enough to detect a duplicate, since the
 * kernel lists the routes with the same key next to each other.
 */
struct exporter {
	struct srv6_export *export;
	struct srv6_key last;
	/* The subnets and connected routes that the exported addresses will create. */
	struct srv6_keymap provided;
};

static int note_address(const struct srv6_change *address, void *provided, struct srv6_error *err)
{
	struct srv6_facts facts;

	srv6_change_describe(address, &facts);
	srv6_for_each_provided(resource, &facts)
		if (!facts.is_transient && srv6_keymap_put(provided, resource, err))
			return -1;
	return 0;
}

static bool only_poses_as_kernels(const struct exporter *exporter, const struct srv6_change *found)
{
	struct srv6_facts facts;

	if (found->route.proto != RTPROT_KERNEL || !exporter->provided.first)
		return false;
	srv6_change_describe(found, &facts);
	srv6_for_each_dependency(dependency, &facts) {
		const struct srv6_key *key = &dependency->key;
		const struct srv6_key subnet = srv6_prefix_resource(SRV6_SUBNET, key->number,
								    found->route.dst);

		if (key->aspect == SRV6_CONNECTED_ROUTE)
			return !facts.is_automatic && !srv6_keymap_find(&exporter->provided, key) &&
			       srv6_keymap_find(&exporter->provided, &subnet);
	}
	return !facts.is_automatic;
}

static int export_route(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_route *route = &found->route;
	const struct srv6_key key = srv6_change_key(found);
	struct exporter *exporter = arg;
	struct srv6_export *export = exporter->export;

	if ((route->has & SRV6_HAS_EXPIRES) ||
	    !(srv6_export_covers(export, found) || only_poses_as_kernels(exporter, found)))
		return 0;
	if (route->proto != RTPROT_KERNEL && srv6_protocol_is_daemons(route->proto)) {
		/*
		 * Mention only a daemon's SRv6 routes. It may have a million plain routes, which
		 * nobody expects in an export.
		 */
		if (srv6_route_seg6(route))
			srv6_export_pass_over(export, found, SRV6_DAEMON_MAKES_IT);
	} else if (*route->undescribed) {
		srv6_export_leave_out(export, found, "words cannot describe it");
	} else if (!memcmp(&key, &exporter->last, sizeof(key))) {
		srv6_export_leave_out(export, found, "an earlier one has its prefix and metric");
	} else {
		exporter->last = key;
		srv6_export_print(export, found);
	}
	return 0;
}

int srv6_route_export(struct srv6_export *export, struct srv6_error *err)
{
	struct exporter exporter = { export };
	int ret = 0;

	if (export->node && !export->own)
		ret = srv6_address_object.dump(&export->scope, note_address, &exporter.provided,
					       err);
	ret = ret ?: srv6_route_dump(&export->scope, export_route, &exporter, err);
	srv6_keymap_free(&exporter.provided);
	return ret;
}
