/* SPDX-License-Identifier: GPL-2.0-only */
/* Creates veth pairs, which stand in for the module's sink devices or for a cable. */
#ifndef AGENT_VETH_H
#define AGENT_VETH_H

#include <srv6/netlink.h>

/* Creates a veth pair, and brings both ends up. */
int veth_add(struct srv6_nl *nl, const char *name, const char *peer, struct srv6_error *err);
/*
 * Creates a veth pair whose receiving end works like a NIC: it queues packets, and a thread on
 * `cpu` empties the queue. This gives the calling thread a private mount of /sys, so call it only
 * from a temporary thread.
 */
int veth_add_queueing(struct srv6_nl *nl, const char *sender, const char *receiver, int cpu,
		      struct srv6_error *err);

#endif
