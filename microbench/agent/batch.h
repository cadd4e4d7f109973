/* SPDX-License-Identifier: GPL-2.0-only */
/* A user's own lines of configuration, installed in a scenario's namespace as `srv6ctl batch` would. */
#ifndef AGENT_BATCH_H
#define AGENT_BATCH_H

#include "agent/netns.h"

struct batch {
	const char *directory; /* that the paths in its lines are relative to */
	const char *name; /* of its file, for errors */
	const char *text;
};

int batch_run(const struct netns *netns, const struct batch *batch, struct srv6_error *err);

#endif
