// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds the clock's unit, rate and resolution, once, when the module is loaded. They are found by
 * experiment, because under QEMU the same register can count cycles, instructions or the emulator's
 * ticks, and a result with the wrong unit would look just as plausible.
 */
#include <linux/delay.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/printk.h>

#include <srv6bench/stats.h>

#include "clock.h"
#include "compat.h"
#include "emulator.h"

#include <srv6bench/calibration.h>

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
static enum clock_unit find_unit(void)
{
	if (!emulator_is_present())
		return UNIT_CYCLES;
	return calibration_counts_instructions() ? UNIT_INSTRUCTIONS : UNIT_TICKS;
}
#else
static enum clock_unit find_unit(void)
{
	/*
	 * On other architectures get_cycles() reads a timer that is far slower than the CPU. User
	 * Mode Linux on x86 reads the TSC.
	 */
	return IS_ENABLED(CONFIG_UML_X86) ? UNIT_CYCLES : UNIT_TICKS;
}
#endif

/* One moment in time, as read from clock_read() and from the kernel's raw monotonic clock. */
struct moment {
	u64 reading, nanoseconds;
};

/*
 * Reads both clocks at nearly the same moment. An interrupt may come between the readings, so this
 * keeps the quickest of several attempts.
 */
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
	/* On x86 a unit other than cycles means an emulator, whose clock has no meaningful rate. */
	if (!IS_ENABLED(CONFIG_X86) || unit == UNIT_CYCLES)
		khz = find_khz();
	step = unit == UNIT_INSTRUCTIONS ? 1 : calibration_find_step();
	return 0;
}
