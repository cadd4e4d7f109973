/* SPDX-License-Identifier: GPL-2.0-only */
/* Helpers that node-model.c and router-model.c share: random choices, shell commands and checks. */
#ifndef TESTS_TOOLS_MODEL_H
#define TESTS_TOOLS_MODEL_H

#include <srv6/util.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/mount.h>
#include <sys/wait.h>

/*
 * A shell command that prints the links, addresses, rules, neighbours and sysctls, without the
 * details that a configuration line cannot set.
 */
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

/* Runs a shell command, and returns its exit status. */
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

/*
 * Ends the test with the message `what` unless the condition holds. It then also prints the files
 * `lines` (the input) and `said` (srv6ctl's messages), and a diff of `before` and `after`.
 */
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

/* Mounts a private /run, where srv6ctl keeps its ownership record and its undo files. */
static inline void use_own_run_directory(void)
{
	require(!unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) &&
			!mount("run", "/run", "tmpfs", 0, NULL),
		"/run cannot be mounted");
}

/*
 * Tests for VRF support by creating a VRF. It does not delete the VRF, so call it only in a
 * namespace that will be discarded.
 */
static inline bool kernel_has_vrfs(void)
{
	return !shell("ip link add probe type vrf table 9 2>/dev/null");
}

#endif
