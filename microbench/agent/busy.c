// SPDX-License-Identifier: GPL-2.0-only
/*
 * Computes a CPU's busy time as the elapsed time minus the idle time. /proc/stat has busy times
 * too, but those are only sampled, whereas its idle time is exact.
 */
#include <srv6/lines.h>

#include <math.h>
#if defined(__x86_64__)
#include <cpuid.h>
#include <x86intrin.h>
#else
#define __rdtsc() 0
#endif

#include "agent/busy.h"
#include "base/progress.h"

#define HYPERVISOR_LEAF 0x40000000 /* the cpuid leaf that has the hypervisor's signature */

/*
 * Returns the idle plus iowait ticks from a CPU's line in /proc/stat. After the CPU's name, that
 * line has the ticks for user, nice, system, idle and iowait.
 */
static double idle_ticks(char *numbers)
{
	double user_to_iowait[5];

	for (size_t column = 0; column < ARRAY_SIZE(user_to_iowait); column++)
		user_to_iowait[column] = strtod(numbers, &numbers);
	return user_to_iowait[3] + user_to_iowait[4];
}

struct idle {
	char name[16];
	double ticks;
};

static int read_idle(char *line, void *arg, struct srv6_error *err)
{
	struct idle *idle = arg;

	if (starts_with(line, idle->name))
		idle->ticks = idle_ticks(line + strlen(idle->name));
	return 0;
}

static double idle_seconds(int cpu)
{
	struct srv6_error ignored;
	struct idle idle = {};

	snprintf(idle.name, sizeof(idle.name), "cpu%d ", cpu);
	srv6_file_visit_lines("/proc/stat", read_idle, &idle, &ignored);
	return idle.ticks / (double)sysconf(_SC_CLK_TCK);
}

void busy_begin(struct busy *since, int cpu)
{
	*since = (struct busy){ cpu, srv6_seconds(), idle_seconds(cpu), __rdtsc() };
}

double busy_end(const struct busy *since)
{
	struct busy now;
	double idle_share;

	busy_begin(&now, since->cpu);
	idle_share = (now.idle - since->idle) / (now.seconds - since->seconds);
	return (double)(now.clock - since->clock) * fmax(1 - idle_share, 0);
}

uint32_t busy_clock_khz(void)
{
	const double start = srv6_seconds();
	const uint64_t first = __rdtsc();
	double seconds;

	usleep(100000);
	seconds = srv6_seconds() - start;
	return (uint32_t)((double)(__rdtsc() - first) / seconds / 1000);
}

bool busy_is_emulated(void)
{
#if defined(__x86_64__)
	unsigned int leaves, signature[3];

	__cpuid(HYPERVISOR_LEAF, leaves, signature[0], signature[1], signature[2]);
	return !memcmp(signature, "TCGTCGTCGTCG", sizeof(signature));
#else
	return false;
#endif
}
