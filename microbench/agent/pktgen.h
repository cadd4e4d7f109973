/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's pktgen, feeding a scenario's namespace through a veth pair. */
#ifndef AGENT_PKTGEN_H
#define AGENT_PKTGEN_H

#include "agent/netns.h"

/* Runs one trial, and fills in what the module's load probe would. */
int pktgen_run(const struct netns *netns, const struct request *request,
	       struct probe_result *result, struct srv6_error *err);

#endif
