// SPDX-License-Identifier: GPL-2.0-only
/* The fixed loop. It touches no memory, so that it takes nothing out of the caches. */
#include <linux/kernel.h>

#include "clock.h"
#include "pace.h"

/* Some 2000 cycles, which a clock that steps by 26 resolves to about 1%. */
#define TURNS 600
#define LEAST_STRIDE 32

#define ADD(sum, term)                   \
	do {                             \
		(sum) += (term);         \
		OPTIMIZER_HIDE_VAR(sum); \
	} while (0)

/*
 * The sums do not wait for each other, so the loop needs all of the core's units. A single chain
 * would leave most of them idle, and would not notice another thread.
 */
static noinline u32 time_loop(void)
{
	unsigned long a = 0, b = 0, c = 0, d = 0, e = 0, f = 0;
	const u64 start = clock_read();

	for (unsigned long turn = TURNS; turn; turn--) {
		ADD(a, turn);
		ADD(b, turn);
		ADD(c, turn);
		ADD(d, turn);
		ADD(e, turn);
		ADD(f, turn);
		ADD(a, turn);
		ADD(b, turn);
		ADD(c, turn);
		ADD(d, turn);
		ADD(e, turn);
		ADD(f, turn);
	}
	asm volatile("" : : "r"(a), "r"(b), "r"(c), "r"(d), "r"(e), "r"(f));
	return clock_since(start);
}

void pace_begin(struct pace *pace, u32 samples)
{
	*pace = (struct pace){};
	if (clock_khz())
		pace->stride = max_t(u32, DIV_ROUND_UP(samples, PACE_READINGS), LEAST_STRIDE);
}

void pace_note(struct pace *pace, u32 index)
{
	if (pace->stride && index % pace->stride == 0)
		pace->readings[pace->count++] = time_loop();
}

void pace_end(struct run *run, const struct pace *pace)
{
	if (pace->count)
		run_detail(run, " pace=%u", stats_median(pace->readings, pace->count));
}
