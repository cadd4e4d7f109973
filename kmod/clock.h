/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The clock that times operations. A "window" is the timed interval from clock_read() to
 * clock_since(), and a "sample" is the length of one window. What the clock counts depends on the
 * machine, and clock_init() finds that out.
 */
#ifndef KMOD_CLOCK_H
#define KMOD_CLOCK_H

#include <linux/compiler.h>
#include <linux/timex.h>
#include <linux/types.h>
#include <asm/barrier.h>

#include <srv6bench/abi.h>

/*
 * Reads the clock, with barriers so that neither the compiler nor the CPU moves code across the
 * reading.
 */
static __always_inline u64 clock_read(void)
{
	u64 now;

#ifdef CONFIG_UML_X86
	u32 low, high;

	/* In User Mode Linux get_cycles() always returns 0, so read the TSC directly. */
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

/*
 * Returns the time since the reading `start`, capped at the largest value that a sample can hold.
 */
static __always_inline u32 clock_since(u64 start)
{
	const u64 elapsed = clock_read() - start;

	return elapsed < SRV6BENCH_SAMPLE_MAX ? elapsed : SRV6BENCH_SAMPLE_MAX;
}

int clock_init(void);
/* Returns "cycles", "instructions" or "ticks". */
const char *clock_unit(void);
bool clock_counts_instructions(void);
/* Returns the clock's resolution: the smallest difference that it can measure. */
u32 clock_step(void);
/*
 * Returns the clock's rate in kHz, or 0 in an emulator, where the clock does not measure real time.
 */
u32 clock_khz(void);
/* Measures empty windows on the current CPU, and returns their median length. */
u32 clock_overhead(void);

#endif
