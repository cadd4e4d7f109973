// SPDX-License-Identifier: GPL-2.0-only
/* From /proc/meminfo. A namespace is freed in the background, so the figure takes time to settle. */
#include <srv6/util.h>

#include "agent/memory.h"

#define PAUSE_MICROSECONDS 100000
#define MAX_PAUSES 100
#define QUIET_PAUSES 2 /* in a row, in which nothing was freed */

static int64_t memory_used(void)
{
	FILE *file = fopen("/proc/meminfo", "re");
	char line[128];
	int64_t total = 0;

	if (!file)
		return 0;
	while (fgets(line, sizeof(line), file)) {
		char *value = line;
		const char *name = strsep(&value, ":");

		if (value && (streq(name, "SUnreclaim") || streq(name, "VmallocUsed") ||
			      streq(name, "Percpu")))
			total += 1024 * strtoll(value, NULL, 10);
	}
	fclose(file);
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
