/* SPDX-License-Identifier: GPL-2.0-only */
/* Functions of ours on the kernel's tracepoints. While attached, they run for the whole machine. */
#ifndef KMOD_HOOKS_H
#define KMOD_HOOKS_H

#include <linux/types.h>

/* The tracepoint is found by its name, because not all of them are exported. */
struct hook {
	const char *name;
	void *function;
	struct tracepoint *tracepoint;
};

/* Attaches all or none. Fails with -EOPNOTSUPP if the kernel lacks a tracepoint. */
int hooks_attach(struct hook *hooks, size_t count);
/* Returns when none of the functions is running any more. */
void hooks_detach(const struct hook *hooks, size_t count);

#endif
