/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Trials of a clock, the same in the module and in the agent. Whoever includes this has defined
 * clock_read(), and clock_since() for the length of a window.
 */
#ifndef SRV6BENCH_CALIBRATION_H
#define SRV6BENCH_CALIBRATION_H

#include <srv6bench/abi.h>

/* So many lengths of window are tried, to find the clock's step. */
#define CALIBRATION_SWEEP 512
/* Some 2000 cycles, which a clock that steps by 26 resolves to about 1%. */
#define PACE_TURNS 600

/* Whether 1000 more instructions add exactly 1000, but for the odd interrupt. */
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
		/* The compiler may put a few of its own into either window. */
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

/* Times windows of many lengths. seen[N] is set if one came out N longer than the shortest. */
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

/* The sum of the gaps between neighbouring lengths, without those that are wider than `widest`. */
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
 * The step shows in the gaps between the lengths that windows come out at. Some clocks step by 24
 * and 25 in turn, so neither the least gap nor a common divisor would do. This is the least width
 * such that gaps no wider make up half of the whole span.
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
 * A fixed loop, which touches no memory. The sums do not wait for each other, so it needs all of the
 * core's units. A single chain would leave most of them idle, and would not notice another thread.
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
