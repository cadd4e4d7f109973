/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Experiments that find out what a clock counts, how fine its resolution is, and how fast the CPU
 * is running. The module and the agent share this code. A "window" is the interval between two
 * readings of the clock.
 *
 * The including file must first define clock_read(), and clock_since(), which returns the time that
 * has passed since a reading.
 */
#ifndef SRV6BENCH_CALIBRATION_H
#define SRV6BENCH_CALIBRATION_H

#include <srv6bench/abi.h>

/*
 * The number of different window lengths that are timed to find the clock's step (its resolution).
 */
#define CALIBRATION_SWEEP 512
/*
 * The number of loop iterations in calibration_pace(). The loop then takes about 2000 cycles. That
 * is long enough to be timed to about 1%, even by a clock with a resolution of 26 cycles.
 */
#define PACE_TURNS 600

/*
 * Returns true if the clock counts instructions, that is, if 1000 extra NOPs add 1000 to a window.
 * Two of the 16 attempts may fail, since an interrupt can fall into a window.
 */
static inline bool calibration_counts_instructions(void)
{
	unsigned int exact = 0;

	for (int i = 0; i < 16; i++) {
		const uint64_t first = clock_read();
		uint64_t second, third;
		int64_t added;

		asm volatile(".rept 10; nop; .endr");
		second = clock_read();
		asm volatile(".rept 1010; nop; .endr");
		third = clock_read();
		added = (int64_t)((third - second) - (second - first));
		/* The compiler may add a few instructions of its own to either window. */
		if (added >= 1000 - 8 && added <= 1000 + 8)
			exact++;
	}
	return exact >= 14;
}

static inline uint32_t calibration_spin(uint32_t spins)
{
	const uint64_t start = clock_read();

	for (; spins; spins--)
		asm volatile("" : : : "memory");
	return clock_since(start);
}

/*
 * Times loops of many different lengths. Sets seen[N] if some window was N clock units longer than
 * the shortest window.
 */
static inline void calibration_mark_lengths(bool seen[CALIBRATION_SWEEP])
{
	uint32_t shortest = SRV6BENCH_SAMPLE_MAX;

	for (uint32_t i = 0; i < 8 * CALIBRATION_SWEEP; i++) {
		const uint32_t window = calibration_spin(i % CALIBRATION_SWEEP);

		if (window < shortest)
			shortest = window;
	}
	for (uint32_t i = 0; i < 56 * CALIBRATION_SWEEP; i++) {
		const uint32_t excess = calibration_spin(i % CALIBRATION_SWEEP) - shortest;

		if (excess < CALIBRATION_SWEEP)
			seen[excess] = true;
	}
}

/*
 * Returns the sum of the gaps between neighbouring lengths in `seen`, leaving out any gap that is
 * wider than `widest`.
 */
static inline uint32_t calibration_sum_gaps(const bool seen[CALIBRATION_SWEEP], uint32_t widest)
{
	uint32_t sum = 0, previous = 0;

	for (uint32_t length = 1; length < CALIBRATION_SWEEP; length++) {
		if (!seen[length])
			continue;
		if (length - previous <= widest)
			sum += length - previous;
		previous = length;
	}
	return sum;
}

/*
 * Returns the clock's step (its resolution). A coarse clock cannot measure every length, so the
 * step shows as gaps between the measured lengths. Some clocks advance by 24 and 25 units
 * alternately, so neither the smallest gap nor a common divisor would be right. The result is
 * therefore the median gap, with each gap weighted by its width.
 */
static inline uint32_t calibration_find_step(void)
{
	bool seen[CALIBRATION_SWEEP] = {};
	uint32_t span;

	calibration_mark_lengths(seen);
	span = calibration_sum_gaps(seen, CALIBRATION_SWEEP);
	for (uint32_t gap = 1; gap < CALIBRATION_SWEEP; gap++)
		if (2 * calibration_sum_gaps(seen, gap) >= span)
			return gap;
	return CALIBRATION_SWEEP;
}

#define PACE_ADD(sum, term)          \
	do {                         \
		(sum) += (term);     \
		asm("" : "+r"(sum)); \
	} while (0)

/*
 * Times a fixed loop that touches no memory, to show how fast the core is running. The six sums are
 * independent, so the loop keeps all of the core's execution units busy. A single dependency chain
 * would leave most units idle, and would not slow down when the core's other hardware thread is
 * busy.
 */
static inline uint32_t calibration_pace(void)
{
	unsigned long a = 0, b = 0, c = 0, d = 0, e = 0, f = 0;
	const uint64_t start = clock_read();

	for (unsigned long turn = PACE_TURNS; turn; turn--) {
		PACE_ADD(a, turn);
		PACE_ADD(b, turn);
		PACE_ADD(c, turn);
		PACE_ADD(d, turn);
		PACE_ADD(e, turn);
		PACE_ADD(f, turn);
		PACE_ADD(a, turn);
		PACE_ADD(b, turn);
		PACE_ADD(c, turn);
		PACE_ADD(d, turn);
		PACE_ADD(e, turn);
		PACE_ADD(f, turn);
	}
	asm volatile("" : : "r"(a), "r"(b), "r"(c), "r"(d), "r"(e), "r"(f));
	return clock_since(start);
}

#endif
