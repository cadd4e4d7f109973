/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The private network namespace of a scenario, with the whole scenario installed in it. The
 * namespace has no name, so it disappears when its descriptors are closed and can never be left
 * behind.
 */
#ifndef AGENT_NETNS_H
#define AGENT_NETNS_H

#include <srv6/netlink.h>

#include "agent/changers.h"
#include "agent/mounts.h"
#include "agent/runner.h"

struct netns {
	int fd;
	int module_files; /* a descriptor of the namespace's /proc/net/srv6bench, or -1 */
	/* The mount namespace for the scenario's commands, created on first use. */
	struct mounts mounts;
	struct srv6_nl *nl;
	int family;
	/* NULL if the module or a command does the measured work. */
	const struct runner_kind *runner;
	void *runner_state;
	struct changers *changers; /* NULL unless other CPUs change the scenario's routes */
	/* Everything except facts.routes, which routes_count() finds on request. */
	struct netns_facts facts;
};

/*
 * Creates a namespace and installs the scenario in it. If the scenario needs the module, that must
 * already be loaded. The calling thread returns to its original namespace.
 */
struct netns *netns_build(const struct scenario *scenario, struct srv6_error *err);
typedef int netns_work(const struct netns *netns, const void *arg, struct srv6_error *err);
/*
 * Calls `work` with the thread inside the namespace. Code that opens its own sockets or sets a
 * sysctl must run this way.
 */
int netns_call(const struct netns *netns, netns_work *work, const void *arg,
	       struct srv6_error *err);
/*
 * Opens netns->module_files. A scenario that runs without the module needs this only when the
 * module is loaded later, in order to trace that scenario.
 */
int netns_open_module(struct netns *netns, struct srv6_error *err);
/* Frees the namespace and everything in it. `netns` may be NULL. */
void netns_free(struct netns *netns);

#endif
