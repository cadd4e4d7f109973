/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A scenario's own network namespace, with all of the scenario installed. It has no name, so it
 * goes when its descriptors are closed and cannot be left behind.
 */
#ifndef AGENT_NETNS_H
#define AGENT_NETNS_H

#include <srv6/netlink.h>

#include "agent/changers.h"
#include "agent/mounts.h"
#include "agent/runner.h"

struct netns {
	int fd;
	int module_files; /* a descriptor of its /proc/net/srv6bench */
	struct mounts mounts; /* of its commands, once one has run */
	struct srv6_nl *nl;
	int family;
	const struct runner_kind *runner; /* NULL if the module or a command does the work */
	void *runner_state;
	struct changers *changers; /* NULL if no other CPU changes its routes */
	struct netns_facts facts; /* but for the routes, which are counted on request */
};

/* The module must be loaded, if it is needed. The calling thread ends up in the namespace that it was in. */
struct netns *netns_build(const struct scenario *scenario, struct srv6_error *err);
typedef int netns_work(const struct netns *netns, const void *arg, struct srv6_error *err);
/* Does the work from within, as whatever opens sockets of its own or sets a sysctl must. */
int netns_call(const struct netns *netns, netns_work *work, const void *arg,
	       struct srv6_error *err);
/* For a scenario that needs no module, once that has been loaded to trace it. */
int netns_open_module(struct netns *netns, struct srv6_error *err);
/* Takes NULL too. */
void netns_free(struct netns *netns);

#endif
