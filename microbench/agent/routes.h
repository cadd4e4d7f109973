/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a scenario's routes back from the kernel. */
#ifndef AGENT_ROUTES_H
#define AGENT_ROUTES_H

#include "agent/netns.h"

/* Copies the namespace's facts to *facts, and counts the routes in the scenario's table. */
int routes_count(const struct netns *netns, struct netns_facts *facts, struct srv6_error *err);
/*
 * Like routes_count(), but also returns all routes of the scenario's address family, in the reply
 * format of REQUEST_LIST_ROUTES. The caller frees the buffer.
 */
void *routes_list(const struct netns *netns, struct netns_facts *facts, size_t *len,
		  struct srv6_error *err);

#endif
