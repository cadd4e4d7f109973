// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which routes an export has. A daemon makes its routes again by itself, and a copy would outlive
 * its withdrawal. So only those are taken whose protocol says that a person or a script made them.
 */
#include <srv6/export.h>

#include "row.h"

/* The kernel lists the routes of one place together, so it is enough to remember the last. */
struct exporter {
	struct srv6_export *export;
	struct srv6_key last;
};

static int export_route(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_route *route = &found->route;
	const struct srv6_key key = srv6_change_key(found);
	struct exporter *exporter = arg;
	struct srv6_export *export = exporter->export;

	if (!srv6_export_covers(export, found) || (route->has & SRV6_HAS_EXPIRES))
		return 0;
	if (srv6_protocol_is_daemons(route->proto)) {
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

	return srv6_route_dump(&export->scope, export_route, &exporter, err);
}
