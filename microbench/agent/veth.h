/* SPDX-License-Identifier: GPL-2.0-only */
/* A veth pair whose receiving end works as a NIC's does: it queues, and one CPU empties the queue. */
#ifndef AGENT_VETH_H
#define AGENT_VETH_H

#include <srv6/netlink.h>

/* Mounts a /sys of its own for the calling thread, which must therefore be a throw-away one. */
int veth_add_queueing(struct srv6_nl *nl, const char *sender, const char *receiver, int cpu,
		      struct srv6_error *err);

#endif
