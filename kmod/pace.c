// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times the fixed loop that pace.h describes. The loop touches no memory, so it does not evict the
 * measured code's data from the caches.
 */
#include <linux/kernel.h>

#include "clock.h"
#include "pace.h"

#include <srv6bench/calibration.h>

#define LEAST_STRIDE 32

static noinline u32 time_loop(void)
{
	return calibration_pace();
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
