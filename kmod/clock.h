/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The clock. A window is the time from clock_read() to clock_since(), and a sample is its length.
 * What the clock counts depends on the machine, and clock_init() finds that out.
 */
#ifndef KMOD_CLOCK_H
#define KMOD_CLOCK_H

#include <linux/compiler.h>
#include <linux/timex.h>
#include <linux/types.h>
#include <asm/barrier.h>

#include <srv6bench/abi.h>

/* Nothing may move across a reading, in the compiler or in the CPU. */
static __always_inline u64 clock_read(void)
{
	u64 now;

#ifdef CONFIG_UML_X86
	u32 low, high;

	/* UML's get_cycles() is always 0. */
	asm volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
	now = (u64)high << 32 | low;
#elif defined(CONFIG_ARM64)
	isb();
	now = get_cycles();
	isb();
#else
	rmb();
	now = get_cycles();
	rmb();
#endif
	return now;
}

/* The length of a window, capped at what a sample can hold. */
static __always_inline u32 clock_since(u64 start)
{
	const u64 elapsed = clock_read() - start;

	return elapsed < SRV6BENCH_SAMPLE_MAX ? elapsed : SRV6BENCH_SAMPLE_MAX;
}

int clock_init(void);
/* "cycles", "instructions" or "ticks" */
const char *clock_unit(void);
bool clock_counts_instructions(void);
/* The smallest difference that it resolves. */
u32 clock_step(void);
/* Its rate; 0 in an emulator, where it measures no real time. */
u32 clock_khz(void);
/* The median of an empty window, on this CPU, now. */
u32 clock_overhead(void);

#endif
