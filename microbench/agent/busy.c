// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#if defined(__x86_64__)
#include <cpuid.h>
#include <x86intrin.h>
#else
#define __rdtsc() 0
#endif

#include "agent/busy.h"
#include "base/progress.h"

/* Idle time is exact where the other columns are sampled, so work is what is left of the whole. */
static double idle_seconds(int cpu)
{
	FILE *file = fopen("/proc/stat", "re");
	char line[512], name[16];
	double ticks = 0;

	snprintf(name, sizeof(name), "cpu%d ", cpu);
	while (file && fgets(line, sizeof(line), file)) {
		char *at = line + strlen(name);

		for (int column = 0; !strncmp(line, name, strlen(name)) && column < 5; column++)
			ticks += (column >= 3) * strtod(at, &at);
	}
	if (file)
		fclose(file);
	return ticks / (double)sysconf(_SC_CLK_TCK);
}

void busy_begin(struct busy *since, int cpu)
{
	*since = (struct busy){ cpu, seconds_now(), idle_seconds(cpu), __rdtsc() };
}

double busy_end(const struct busy *since)
{
	struct busy now;

	busy_begin(&now, since->cpu);
	return (double)(now.clock - since->clock) *
	       fmax(1 - (now.idle - since->idle) / (now.seconds - since->seconds), 0);
}

uint32_t busy_clock_khz(void)
{
	const double start = seconds_now();
	const uint64_t first = __rdtsc();
	double seconds;

	usleep(100000);
	seconds = seconds_now() - start;
	return (uint32_t)((double)(__rdtsc() - first) / seconds / 1000);
}

bool busy_is_emulated(void)
{
#if defined(__x86_64__)
	unsigned int leaves, signature[3];

	__cpuid(0x40000000, leaves, signature[0], signature[1], signature[2]);
	return !memcmp(signature, "TCGTCGTCGTCG", sizeof(signature));
#else
	return false;
#endif
}
