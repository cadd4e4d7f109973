// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds the clock's unit, rate and resolution, once, when the module is loaded. It tries the clock
 * and takes nobody's word, since under QEMU the same register can count cycles, instructions or an
 * emulator's ticks, and a figure in the wrong unit looks just as plausible.
 */
#include <linux/bitmap.h>
#include <linux/delay.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/printk.h>
#include <linux/string.h>

#include <srv6bench/stats.h>

#include "clock.h"
#include "compat.h"

/* So many lengths of window are tried, to find the clock's step. */
#define SWEEP 512

enum clock_unit {
	UNIT_CYCLES,
	UNIT_INSTRUCTIONS,
	UNIT_TICKS,
};

static enum clock_unit unit;
static u32 step, khz;

const char *clock_unit(void)
{
	static const char *const names[] = {
		[UNIT_CYCLES] = "cycles",
		[UNIT_INSTRUCTIONS] = "instructions",
		[UNIT_TICKS] = "ticks",
	};

	return names[unit];
}

bool clock_counts_instructions(void)
{
	return unit == UNIT_INSTRUCTIONS;
}

u32 clock_step(void)
{
	return step;
}

u32 clock_khz(void)
{
	return khz;
}

u32 clock_overhead(void)
{
	u32 windows[63];

	for (size_t i = 0; i < ARRAY_SIZE(windows); i++)
		windows[i] = clock_since(clock_read());
	return stats_median(windows, ARRAY_SIZE(windows));
}

#ifdef CONFIG_X86
static bool is_emulated(void)
{
	u32 leaves, signature[3];

	if (!boot_cpu_has(X86_FEATURE_HYPERVISOR))
		return false;
	/* The hypervisor's signature. TCG is QEMU's emulator. */
	cpuid(0x40000000, &leaves, &signature[0], &signature[1], &signature[2]);
	return !memcmp(signature, "TCGTCGTCGTCG", sizeof(signature));
}

/* Whether 1000 more instructions add exactly 1000, but for the odd interrupt. */
static bool counts_instructions(void)
{
	unsigned int exact = 0;

	for (int i = 0; i < 16; i++) {
		const u64 first = clock_read();
		u64 second, third;
		s64 added;

		asm volatile(".rept 10; nop; .endr");
		second = clock_read();
		asm volatile(".rept 1010; nop; .endr");
		third = clock_read();
		added = (third - second) - (second - first);
		/* The compiler may put a few of its own into either window. */
		if (abs(added - 1000) <= 8)
			exact++;
	}
	return exact >= 14;
}

static enum clock_unit find_unit(void)
{
	if (!is_emulated())
		return UNIT_CYCLES;
	return counts_instructions() ? UNIT_INSTRUCTIONS : UNIT_TICKS;
}
#else
static enum clock_unit find_unit(void)
{
	/* Elsewhere get_cycles() reads a timer, far slower than the CPU. */
	return IS_ENABLED(CONFIG_UML_X86) ? UNIT_CYCLES : UNIT_TICKS;
}
#endif

static u32 time_spinning(u32 spins)
{
	const u64 start = clock_read();

	for (; spins; spins--)
		barrier();
	return clock_since(start);
}

/* Times windows of many lengths. Bit N is set if one came out N longer than the shortest. */
static void mark_lengths(unsigned long *seen)
{
	u32 shortest = U32_MAX;

	for (u32 i = 0; i < 8 * SWEEP; i++) {
		const u32 window = time_spinning(i % SWEEP);

		shortest = min(shortest, window);
	}
	__set_bit(0, seen);
	for (u32 i = 0; i < 56 * SWEEP; i++) {
		const u32 excess = time_spinning(i % SWEEP) - shortest;

		if (excess < SWEEP)
			__set_bit(excess, seen);
	}
}

/* The sum of the gaps between neighbouring bits, without those that are wider than `widest`. */
static u32 sum_gaps(const unsigned long *seen, u32 widest)
{
	u32 sum = 0, previous = 0, bit;

	for_each_set_bit(bit, seen, SWEEP) {
		if (bit - previous <= widest)
			sum += bit - previous;
		previous = bit;
	}
	return sum;
}

/*
 * The step shows in the gaps between the lengths that windows come out at. Some clocks step by 24
 * and 25 in turn, so neither the least gap nor a common divisor would do. This is the least width
 * such that gaps no wider make up half of the whole span.
 */
static u32 find_step(void)
{
	DECLARE_BITMAP(seen, SWEEP) = {};
	u32 span;

	mark_lengths(seen);
	span = find_last_bit(seen, SWEEP);
	for (u32 gap = 1; gap < SWEEP; gap++)
		if (2 * sum_gaps(seen, gap) >= span)
			return gap;
	return SWEEP;
}

/* One moment, on our clock and on the kernel's. */
struct moment {
	u64 reading, nanoseconds;
};

/* An interrupt may come between the two clocks, so this is the quickest of several tries. */
static struct moment read_both_clocks(void)
{
	struct moment moment = {};
	u64 quickest = U64_MAX;

	for (int i = 0; i < 8; i++) {
		const u64 before = ktime_get_raw_ns();
		const u64 reading = clock_read();
		const u64 took = ktime_get_raw_ns() - before;

		if (took < quickest) {
			quickest = took;
			moment.reading = reading;
			moment.nanoseconds = before + took / 2;
		}
	}
	return moment;
}

static u32 find_khz(void)
{
	struct moment start, end;
	u64 nanoseconds;

	start = read_both_clocks();
	msleep(20);
	end = read_both_clocks();
	nanoseconds = end.nanoseconds - start.nanoseconds;
	return div64_u64((end.reading - start.reading) * NSEC_PER_MSEC, nanoseconds ?: 1);
}

int clock_init(void)
{
	if (!clock_read()) {
		pr_err(SRV6BENCH_NAME ": get_cycles() does not count on this machine\n");
		return -ENODEV;
	}
	unit = find_unit();
	/* On x86 any other unit means an emulator, whose clock has no true rate. */
	if (!IS_ENABLED(CONFIG_X86) || unit == UNIT_CYCLES)
		khz = find_khz();
	step = unit == UNIT_INSTRUCTIONS ? 1 : find_step();
	return 0;
}
