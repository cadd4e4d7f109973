/* SPDX-License-Identifier: GPL-2.0-only */
/* The agent's own clock, for what is measured with no module. On x86 it is the module's. */
#ifndef AGENT_CLOCK_H
#define AGENT_CLOCK_H

#include <sys/param.h>
#include <time.h>

#include <srv6bench/abi.h>

#include "protocol/messages.h"

static inline uint64_t clock_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static inline uint64_t clock_read(void)
{
#ifdef __x86_64__
	uint32_t low, high;

	asm volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
	return (uint64_t)high << 32 | low;
#else
	return clock_nanoseconds();
#endif
}

static inline uint32_t clock_since(uint64_t start)
{
	const uint64_t elapsed = clock_read() - start;

	return MIN(elapsed, SRV6BENCH_SAMPLE_MAX);
}

/* So many of the kernel's nanoseconds, on this clock. */
double clock_from_nanoseconds(double nanoseconds);
/* The time of the fixed loop; 0 in an emulator. */
uint32_t clock_pace(void);
/* Sets the unit, the rate and the step, as the module would. */
void clock_describe(struct probe_result *result);

#endif
