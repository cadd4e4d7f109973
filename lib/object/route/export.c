// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which routes an export has. A daemon makes its routes again by itself, and a copy would outlive
 * its withdrawal. So only those are taken whose protocol says that a person or a script made them.
 *
 * NetworkManager gives its addresses `noprefixroute`, and adds their connected routes itself, with the
 * kernel's protocol. No address line would bring those back, so a node's export has them too.
 */
#include <srv6/export.h>

#include "row.h"

/* The kernel lists the routes of one key together, so it is enough to remember the last. */
struct exporter {
	struct srv6_export *export;
	struct srv6_key last;
	/* The subnets and connected routes of the exported addresses. */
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
		/* Its plain routes may be a million, and nobody would look for them here. */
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
