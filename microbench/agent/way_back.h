/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Adds a return route for ICMP errors. Linux sends an ICMP error about an encapsulated packet to
 * the outer source address, which is tunsrc, and not to the original sender. A scenario's router
 * has no default route, so the error would be dropped unseen.
 */
#ifndef AGENT_WAY_BACK_H
#define AGENT_WAY_BACK_H

#include "agent/netns.h"

/* If tunsrc is set and the namespace has no route to that address, this adds one through IN_DEV. */
int way_back_add(const struct netns *netns, struct srv6_error *err);

#endif
