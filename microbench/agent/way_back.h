/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Linux sends an ICMP error about an encapsulated packet to the outer source, which is tunsrc, and not
 * to the packet's sender. A scenario's router has no default route, so that answer would vanish.
 */
#ifndef AGENT_WAY_BACK_H
#define AGENT_WAY_BACK_H

#include "agent/netns.h"

/* If tunsrc is set and has no route, gives it one by IN_DEV. */
int way_back_add(const struct netns *netns, struct srv6_error *err);

#endif
