/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading a scenario's routes back from the kernel. */
#ifndef AGENT_ROUTES_H
#define AGENT_ROUTES_H

#include "agent/netns.h"

/* Gives the namespace's facts, with the routes of the scenario's table counted. */
int routes_count(const struct netns *netns, struct netns_facts *facts, struct srv6_error *err);
/* The same, and returns a new buffer with all routes of the family, as REQUEST_LIST_ROUTES has them. */
void *routes_list(const struct netns *netns, struct netns_facts *facts, size_t *len,
		  struct srv6_error *err);

#endif
