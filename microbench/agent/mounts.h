/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The mount namespace in which a scenario's commands run. It has a /run/netns of its own. So what one
 * command makes with `ip netns add` is there for the next, cannot clash with another scenario's, and
 * goes when the scenario does.
 */
#ifndef AGENT_MOUNTS_H
#define AGENT_MOUNTS_H

#include <srv6/error.h>

struct mounts {
	int fd;
	int root; /* the directory, since entering a namespace leaves a chroot */
};

#define MOUNTS_NONE ((struct mounts){ -1, -1 })

/* Does nothing if it is open already. */
int mounts_open(struct mounts *mounts, struct srv6_error *err);
/* For a process with one thread. Returns -1 and sets errno. */
int mounts_enter(const struct mounts *mounts);
void mounts_close(struct mounts *mounts);

#endif
