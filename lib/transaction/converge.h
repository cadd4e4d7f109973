/* SPDX-License-Identifier: GPL-2.0-only */
/* The way from what the kernel has to what a configuration wants. */
#ifndef LIB_PLAN_CONVERGE_H
#define LIB_PLAN_CONVERGE_H

#include <srv6/names.h>

#include "plan.h"

/*
 * A wanted step starts as a pending add. It becomes a replace if something stands in its place,
 * and done if that is what it wants.
 */
struct convergence {
	struct srv6_plan *plan; /* its devices are those wanted, and other tools' */
	struct steps wanted;
	struct steps wanted_devices;
	struct srv6_devices before;
	/* What must be deleted: pending if that can wait, and `again` if it is to be made again. */
	struct steps old_devices, old_nexthops, old_routes;
	struct steps legs; /* deletes that only succeed if a route's extra next hop is ours */
};

int wanted_read(struct convergence *c, FILE *file, struct srv6_error *err);

int compare_devices(struct convergence *c, struct srv6_error *err);
int compare_settings(struct convergence *c, struct srv6_error *err);
int compare_nexthops(struct convergence *c, struct srv6_error *err);
int compare_routes(struct convergence *c, struct srv6_error *err);

/* Its step among the old devices, or NULL if it stays. */
const struct step *old_device(const struct convergence *c, unsigned int ifindex);
/* Complains, unless forced, that applying would harm what another tool made. */
SRV6_PRINTF(3, 4) void conflict(struct convergence *c, uint32_t line, const char *format, ...);

#endif
