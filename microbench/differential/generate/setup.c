// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generates the set-up steps that every sequence starts with. Shrinking never removes these steps.
 */
#include <stdarg.h>

#include "differential/generate/generator.h"

void add_sysctl(struct generator *gen, const char *format, ...)
{
	char setting[128];
	va_list args;
	int len;

	va_start(args, format);
	len = vsnprintf(setting, sizeof(setting), format, args);
	va_end(args);
	add_step(gen, &(struct packed_step){ STEP_SYSCTL, .len = len }, setting, "sysctl %s",
		 setting);
}

void add_setup(struct generator *gen)
{
	/* These enable forwarding, and turn off everything that depends on time or on chance. */
	static const char *const sysctls[] = {
		"net/ipv4/conf/all/forwarding=1",
		"net/ipv4/conf/all/send_redirects=0",
		"net/ipv4/conf/default/send_redirects=0",
		"net/ipv4/icmp_ratemask=0",
		"net/ipv4/tcp_timestamps=0",
		"net/ipv6/auto_flowlabels=0",
		"net/ipv6/conf/all/forwarding=1",
		/*
		 * Give the devices no link-local addresses, since the kernel sends no IPv6
		 * redirects from a device that lacks one.
		 */
		"net/ipv6/conf/default/addr_gen_mode=1",
		"net/ipv6/icmp/ratelimit=0",
		"net/ipv6/icmp/ratemask=255",
	};

	gen->is_setup = true;
	for (size_t i = 0; i < ARRAY_SIZE(sysctls); i++)
		add_sysctl(gen, "%s", sysctls[i]);
	if (gen->wanted->has_hash_seed)
		add_sysctl(gen, "net/ipv4/fib_multipath_hash_seed=1");
	add_links(gen);
	add_listeners(gen);
	gen->is_setup = false;
}
