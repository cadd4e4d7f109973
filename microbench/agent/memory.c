// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the kernel's memory use from /proc/meminfo. The kernel frees a namespace in the background,
 * so the figure takes time to settle.
 */
#include <srv6/lines.h>
#include <srv6/util.h>

#include "agent/memory.h"

#define PAUSE_MICROSECONDS 100000
#define MAX_PAUSES 100
#define QUIET_PAUSES 2 /* the figure has settled after this many pauses in a row with no fall */

static int add_used(char *line, void *total, struct srv6_error *err)
{
	const char *name = strsep(&line, ":");

	if (line &&
	    (streq(name, "SUnreclaim") || streq(name, "VmallocUsed") || streq(name, "Percpu")))
		*(int64_t *)total += 1024 * strtoll(line, NULL, 10);
	return 0;
}

static int64_t memory_used(void)
{
	struct srv6_error ignored;
	int64_t total = 0;

	srv6_file_visit_lines("/proc/meminfo", add_used, &total, &ignored);
	return total;
}

int64_t memory_used_at_rest(void)
{
	int64_t used = memory_used();

	for (int pauses = 0, quiet = 0; quiet < QUIET_PAUSES && pauses < MAX_PAUSES; pauses++) {
		const int64_t before = used;

		usleep(PAUSE_MICROSECONDS);
		used = memory_used();
		quiet = used < before ? 0 : quiet + 1;
	}
	return used;
}
