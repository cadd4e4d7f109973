/* SPDX-License-Identifier: GPL-2.0-only */
/* Pairs of veth devices, in place of the module's sinks or of a cable. */
#ifndef AGENT_VETH_H
#define AGENT_VETH_H

#include <srv6/netlink.h>

/* With both ends up. */
int veth_add(struct srv6_nl *nl, const char *name, const char *peer, struct srv6_error *err);
/*
 * Its receiving end works as a NIC's does: it queues, and one CPU empties the queue. This mounts a
 * /sys of its own for the calling thread, which must therefore be a throw-away one.
 */
int veth_add_queueing(struct srv6_nl *nl, const char *sender, const char *receiver, int cpu,
		      struct srv6_error *err);

#endif
