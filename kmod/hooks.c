// SPDX-License-Identifier: GPL-2.0-only
#include <linux/string.h>
#include <linux/tracepoint.h>

#include "hooks.h"

#ifdef CONFIG_TRACEPOINTS
static void take_if_named(struct tracepoint *tracepoint, void *arg)
{
	struct hook *hook = arg;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

static int attach(struct hook *hook)
{
	if (!hook->tracepoint)
		for_each_kernel_tracepoint(take_if_named, hook);
	if (!hook->tracepoint)
		return -EOPNOTSUPP;
	return tracepoint_probe_register(hook->tracepoint, hook->function, NULL);
}

int hooks_attach(struct hook *hooks, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const int err = attach(&hooks[i]);

		if (err) {
			hooks_detach(hooks, i);
			return err;
		}
	}
	return 0;
}

void hooks_detach(const struct hook *hooks, size_t count)
{
	for (size_t i = 0; i < count; i++)
		tracepoint_probe_unregister(hooks[i].tracepoint, hooks[i].function, NULL);
	tracepoint_synchronize_unregister();
}
#else
int hooks_attach(struct hook *hooks, size_t count)
{
	return -EOPNOTSUPP;
}

void hooks_detach(const struct hook *hooks, size_t count)
{
}
#endif
