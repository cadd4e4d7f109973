/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The agent's clock, for measurements that are made without the kernel module. On x86-64 it reads
 * the TSC, as the module does; elsewhere it reads CLOCK_MONOTONIC.
 */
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

double clock_from_nanoseconds(double nanoseconds);
/*
 * Returns the time that the fixed loop of calibration_pace() takes, which shows how fast the core
 * is running. Returns 0 in an emulator.
 */
uint32_t clock_pace(void);
/*
 * Stores the clock's unit, rate and resolution in `result`, as the module does for its own clock.
 */
void clock_describe(struct probe_result *result);

#endif
