// SPDX-License-Identifier: GPL-2.0-only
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

#define SWEEP 512

static const char *unit;
static u32 step, khz;

const char *clock_unit(void)
{
	return unit;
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
	cpuid(0x40000000, &leaves, &signature[0], &signature[1], &signature[2]);
	return !memcmp(signature, "TCGTCGTCGTCG", sizeof(signature));
}

/* Whether 1000 more instructions add exactly 1000, but for the odd interrupt. */
static bool counts_instructions(void)
{
	unsigned int exact = 0;

	for (int i = 0; i < 16; i++) {
		u64 first = clock_read(), second, third;

		asm volatile(".rept 10; nop; .endr");
		second = clock_read();
		asm volatile(".rept 1010; nop; .endr");
		third = clock_read();
		/* The compiler may put a few of its own into either window. */
		exact += abs((s64)((third - second) - (second - first) - 1000)) <= 8;
	}
	return exact >= 14;
}

static const char *find_unit(void)
{
	if (!is_emulated())
		return "cycles";
	return counts_instructions() ? "instructions" : "ticks";
}
#else
static const char *find_unit(void)
{
	/* Elsewhere get_cycles() reads a timer, far slower than the CPU. */
	return IS_ENABLED(CONFIG_UML_X86) ? "cycles" : "ticks";
}
#endif

/*
 * Times windows of every length, and looks at the gaps between the values that come out. Some
 * clocks step by 24 and 25 in turn, so neither the least gap nor a common divisor would do:
 * this is the gap that covers half of the span.
 */
static u32 find_step(void)
{
	DECLARE_BITMAP(seen, SWEEP) = {};
	u32 shortest = U32_MAX, span, bit;

	for (u32 i = 0; i < 64 * SWEEP; i++) {
		const u64 start = clock_read();
		u32 window;

		for (u32 spin = i % SWEEP; spin; spin--)
			barrier();
		window = clock_since(start);
		if (i < 8 * SWEEP)
			shortest = min(shortest, window);
		else if (window - shortest < SWEEP)
			__set_bit(window - shortest, seen);
	}
	__set_bit(0, seen);
	span = find_last_bit(seen, SWEEP);
	for (u32 gap = 1; gap < SWEEP; gap++) {
		u32 covered = 0, previous = 0;

		for_each_set_bit(bit, seen, SWEEP) {
			covered += bit - previous <= gap ? bit - previous : 0;
			previous = bit;
		}
		if (2 * covered >= span)
			return gap;
	}
	return SWEEP;
}

/* The clock at a time of day, from the tightest of several tries. */
static u64 read_at(u64 *nanoseconds)
{
	u64 best = U64_MAX, reading = 0;

	for (int i = 0; i < 8; i++) {
		const u64 before = ktime_get_raw_ns(), now = clock_read(),
			  after = ktime_get_raw_ns();

		if (after - before < best) {
			best = after - before;
			*nanoseconds = before + best / 2;
			reading = now;
		}
	}
	return reading;
}

static u32 find_khz(void)
{
	u64 start = 0, end = 0, first, last;

	first = read_at(&start);
	msleep(20);
	last = read_at(&end);
	return div64_u64((last - first) * USEC_PER_SEC, end - start ?: 1);
}

int clock_init(void)
{
	if (!clock_read()) {
		pr_err(SRV6BENCH_NAME ": get_cycles() does not count on this machine\n");
		return -ENODEV;
	}
	unit = find_unit();
	if (!IS_ENABLED(CONFIG_X86) || !strcmp(unit, "cycles"))
		khz = find_khz();
	step = strcmp(unit, "instructions") ? find_step() : 1;
	return 0;
}
