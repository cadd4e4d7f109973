/* SPDX-License-Identifier: GPL-2.0-only */
/* Installs a user's configuration lines in a scenario's namespace, as `srv6ctl batch` would. */
#ifndef AGENT_BATCH_H
#define AGENT_BATCH_H

#include "agent/netns.h"

struct batch {
	const char *directory; /* the directory that paths in the lines are relative to */
	const char *name; /* the name of the file that the lines came from, for error messages */
	const char *text;
};

int batch_run(const struct netns *netns, const struct batch *batch, struct srv6_error *err);

#endif
