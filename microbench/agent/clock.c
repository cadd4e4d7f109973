// SPDX-License-Identifier: GPL-2.0-only
/*
 * Calibrates the agent's clock on first use. Its unit must be found by experiment, because the same
 * register can count cycles, instructions or an emulator's ticks.
 */
#include <math.h>

#include "agent/busy.h"
#include "agent/clock.h"
#include "base/unit.h"

#include <srv6bench/calibration.h>
#include <srv6bench/stats.h>

#define RATE_MICROSECONDS 50000
#define MOMENT_TRIES 8
#define PACE_READINGS 3

struct clock_facts {
	const struct unit *unit;
	bool is_emulated;
	double per_nanosecond;
	uint32_t step;
};

/* One moment in time, as read from clock_read() and from CLOCK_MONOTONIC. */
struct moment {
	uint64_t reading, nanoseconds;
};

/*
 * Reads both clocks at nearly the same moment. An interrupt may come between the readings, so this
 * keeps the quickest of several attempts.
 */
static struct moment read_both_clocks(void)
{
	struct moment moment = {};
	uint32_t quickest = UINT32_MAX;

	for (int i = 0; i < MOMENT_TRIES; i++) {
		const uint64_t before = clock_read(), nanoseconds = clock_nanoseconds();
		const uint32_t took = clock_since(before);

		if (took < quickest)
			moment = (struct moment){ before + took / 2, nanoseconds };
		quickest = MIN(quickest, took);
	}
	return moment;
}

static double find_rate(void)
{
	const struct moment start = read_both_clocks();
	struct moment end;

	usleep(RATE_MICROSECONDS);
	end = read_both_clocks();
	return (double)(end.reading - start.reading) /
	       (double)(end.nanoseconds - start.nanoseconds);
}

static const struct unit *find_unit(void)
{
#ifdef __x86_64__
	if (!busy_is_emulated())
		return &unit_cycles;
	if (calibration_counts_instructions())
		return &unit_instructions;
#endif
	return &unit_ticks;
}

static const struct clock_facts *facts(void)
{
	static struct clock_facts found;

	if (!found.unit) {
		found.unit = find_unit();
		found.is_emulated = busy_is_emulated();
		found.per_nanosecond = find_rate();
		found.step = found.unit->is_exact ? 1 : calibration_find_step();
	}
	return &found;
}

double clock_from_nanoseconds(double nanoseconds)
{
	return nanoseconds * facts()->per_nanosecond;
}

__attribute__((noinline)) uint32_t clock_pace(void)
{
	uint32_t readings[PACE_READINGS];

	if (facts()->is_emulated)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(readings); i++)
		readings[i] = calibration_pace();
	return stats_median(readings, ARRAY_SIZE(readings));
}

void clock_describe(struct probe_result *result)
{
	snprintf(result->unit, sizeof(result->unit), "%s", facts()->unit->name);
	result->step = facts()->step;
	if (!facts()->is_emulated)
		result->khz = llround(facts()->per_nanosecond * 1e6);
}
