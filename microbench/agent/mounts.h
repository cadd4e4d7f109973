/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The mount namespace in which a scenario's commands run. It has a private /run/netns. So a
 * namespace that one command creates with `ip netns add` is visible to the next command, cannot
 * clash with another scenario's, and disappears with the scenario.
 */
#ifndef AGENT_MOUNTS_H
#define AGENT_MOUNTS_H

#include <srv6/error.h>

struct mounts {
	int fd;
	int root; /* the root directory, saved because setns() undoes a chroot */
};

#define MOUNTS_NONE ((struct mounts){ -1, -1 })

/* Creates the mount namespace, unless it already exists. */
int mounts_open(struct mounts *mounts, struct srv6_error *err);
/*
 * Enters the mount namespace. The process must have only one thread. On failure it returns -1 and
 * sets errno.
 */
int mounts_enter(const struct mounts *mounts);
void mounts_close(struct mounts *mounts);

#endif
