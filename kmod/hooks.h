/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Attaches the module's functions to kernel tracepoints. While attached, a function is called for
 * events on the whole machine.
 */
#ifndef KMOD_HOOKS_H
#define KMOD_HOOKS_H

#include <linux/types.h>

/*
 * A function and its tracepoint. The tracepoint is looked up by name, because not all tracepoints
 * are exported to modules.
 */
struct hook {
	const char *name;
	void *function;
	struct tracepoint *tracepoint;
};

/*
 * Attaches all of the hooks, or none on failure. Returns -EOPNOTSUPP if the kernel lacks one of the
 * tracepoints.
 */
int hooks_attach(struct hook *hooks, size_t count);
/* Detaches the hooks, and waits until none of their functions is still running. */
void hooks_detach(const struct hook *hooks, size_t count);

#endif
