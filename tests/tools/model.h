/* SPDX-License-Identifier: GPL-2.0-only */
/* What the model tests share: random choices, and a shell. */
#ifndef TESTS_TOOLS_MODEL_H
#define TESTS_TOOLS_MODEL_H

#include <srv6/util.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/mount.h>
#include <sys/wait.h>

/* What a line can say of links, addresses, rules, neighbours and sysctls, as the kernel shows it. */
#define NODE_STATE                                                                                     \
	"ip -o link | sed -E 's/\\\\.*//; s/^[0-9]+: //; s/ (qdisc|state|group|qlen) [^ ]+//g;"        \
	"s/NO-CARRIER,|,LOWER_UP|,M-DOWN//g' | sort;"                                                  \
	"ip -o address show scope global | sed -E 's/\\\\.*//; s/^[0-9]+: //; s/ tentative//' | sort;" \
	"ip -4 rule; ip -6 rule; ip neigh show nud permanent | sort; ip neigh show proxy | sort;"      \
	"(cd /proc/sys/net && grep . ipv[46]/conf/*/forwarding ipv6/conf/*/seg6_enabled"               \
	" ipv6/conf/*/disable_ipv6 ipv4/conf/*/accept_redirects ipv4/conf/*/promote_secondaries);"

static unsigned int seed;

static inline unsigned int pick(unsigned int choices)
{
	return (unsigned int)random() % choices;
}

/* Returns its exit status. */
static inline SRV6_PRINTF(1, 2) int shell(const char *format, ...)
{
	char command[4096];
	va_list args;

	va_start(args, format);
	vsnprintf(command, sizeof(command), format, args);
	va_end(args);
	fflush(NULL);
	return WEXITSTATUS(system(command)); /* NOLINT(cert-env33-c): the commands are our own */
}

/* On a failure it shows the files `lines` and `said`, and how `before` and `after` differ. */
static inline void require(bool holds, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "seed %u: %s\n", seed, what);
	shell("grep -v ' 2001:' lines >&2; head -20 said >&2; diff before after | head -20 >&2");
	exit(1);
}

static inline FILE *create(const char *path)
{
	FILE *file = fopen(path, "we");

	require(file, "a file cannot be made");
	return file;
}

/* srv6ctl keeps its record and its undo files there. */
static inline void use_own_run_directory(void)
{
	require(!unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) &&
			!mount("run", "/run", "tmpfs", 0, NULL),
		"/run cannot be mounted");
}

/* Call it in a namespace that is then left. */
static inline bool kernel_has_vrfs(void)
{
	return !shell("ip link add probe type vrf table 9 2>/dev/null");
}

#endif
