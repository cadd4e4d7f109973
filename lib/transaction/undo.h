/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel removes routes with their nexthop or device, and replaces siblings together, so steps
 * cannot simply be reversed. All that a plan could disturb is recorded first, and brought back.
 */
#ifndef LIB_PLAN_UNDO_H
#define LIB_PLAN_UNDO_H

#include "plan.h"

struct snapshot {
	struct srv6_devices devices;
	struct steps
		attachments; /* their addresses and permanent neighbours, as the kernel lists them */
	struct steps settings; /* tunsrc and keys */
	struct steps nexthops;
	struct steps routes; /* all those of a prefix, in the kernel's order */
	bool has_routes; /* false if the plan only adds them */
	struct steps made; /* the devices and nexthops that the plan has made since */
};

int snapshot_take(struct snapshot *snapshot, struct srv6_plan *plan, struct srv6_error *err);
void snapshot_free(struct snapshot *snapshot);

/* Fails unless it has read back the earlier state. */
int plan_undo(struct srv6_plan *plan, struct snapshot *snapshot, struct srv6_error *err);

/* One pass of it. */
struct mending {
	struct srv6_plan *plan;
	struct snapshot *snapshot;
	size_t differences;
	struct srv6_error *why; /* the last refusal */
};

int mend_routes(struct mending *mending, struct srv6_error *err);
int take_back_routes(struct srv6_plan *plan, struct srv6_error *err);

#endif
