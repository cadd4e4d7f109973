/* SPDX-License-Identifier: GPL-2.0-only */
/* Uses the kernel's pktgen to send traffic into a scenario's namespace through a veth pair. */
#ifndef AGENT_PKTGEN_H
#define AGENT_PKTGEN_H

#include "agent/netns.h"

/* Runs one trial, and fills in the same members of `result` as the module's load probe does. */
int pktgen_run(const struct netns *netns, const struct request *request,
	       struct probe_result *result, struct srv6_error *err);

#endif
