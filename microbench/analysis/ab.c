// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs an A/B comparison, and decides when it has had enough boots. Both sides must be guests that
 * srv6bench boots itself, since every run needs a fresh boot of each kernel.
 */
#include "analysis/ab.h"
#include "analysis/compare.h"
#include "measure/measure.h"

/*
 * The default maximum number of boots for each side. It is chosen so that building a patch and
 * measuring it take less than a minute together.
 */
#define TIMED_RUNS 16
#define LEAST_TIMED_RUNS 6
/*
 * A change is certain if it is at least this many times the half-width of its confidence interval.
 */
#define SURE_RATIO 10
/*
 * The verdict "no difference" is certain if the whole confidence interval is within this many
 * percent of 0, and also within the user's threshold.
 */
#define NARROW_PERCENT 1

/*
 * Returns true if a change needs no more boots. This is tested after every boot, which gives chance
 * many opportunities to move the interval away from 0. So it is not enough that the interval
 * excludes 0. We stop only if the interval is narrow and includes 0, or if the change is far larger
 * than chance could explain.
 */
static bool is_sure(const struct change *change, double threshold)
{
	const struct interval *interval = &change->interval;

	if (change->verdict == VERDICT_SAME)
		return fmax(-interval->low, interval->high) <= fmin(threshold, NARROW_PERCENT);
	return change->verdict != VERDICT_NONE &&
	       fabs(change->percent) >= SURE_RATIO * (interval->high - interval->low) / 2;
}

static void find_settled(const struct result_set *const sets[MAX_SIDES], double threshold,
			 struct texts *settled)
{
	struct srv6_error ignored;
	const struct comparison *comparison = compare_results(sets[0], sets[1], threshold, true,
							      &ignored);

	if (!comparison)
		return;
	list_for_each(result, &sets[0]->results) {
		bool are_sure = true;

		list_for_each(change, &comparison->changes)
			if (change_is_of(change, result->scenario))
				are_sure &= is_sure(change, threshold);
		if (are_sure)
			*list_append(settled) = result->scenario;
	}
}

int ab_check(struct machine_options *machine, struct suite_options *suite, struct srv6_error *err)
{
	machine->cpus_needed = 1;
	if (machine_options_check(machine, &count_machine, err))
		return -1;
	if (machine->attach || !machine->kind->is_guest)
		return srv6_bad_input(
			err,
			"this command boots its own guests, so it takes no --on host or --attach; use run and compare");
	if (!suite->runs && !machine_kind_is_exact(machine->kind)) {
		suite->runs = TIMED_RUNS;
		suite->may_stop_early = true;
	}
	suite->is_compared = true;
	return 0;
}

int ab_prepare(const struct suite *suite, struct machine_options *before,
	       struct machine_options *after, struct srv6_error *err)
{
	if (measure_check(suite, before, err) || measure_check(suite_of_side(suite, 1), after, err))
		return -1;
	/* The patched kernel is built first, since its build is more likely to fail. */
	return machine_prepare(after, err) || machine_prepare(before, err) ? -1 : 0;
}

const struct comparison *ab_run(const struct suite *suite, struct machine_options *before,
				struct machine_options *after, double threshold,
				struct srv6_error *err)
{
	struct machine_options *const sides[] = { before, after };
	const struct stop_rule rule = { LEAST_TIMED_RUNS, find_settled, threshold };
	const struct result_set *sets[ARRAY_SIZE(sides)];

	if (ab_prepare(suite, before, after, err) ||
	    measure(suite, sides, ARRAY_SIZE(sides), suite->options.may_stop_early ? &rule : NULL,
		    sets, err))
		return NULL;
	return compare_results(sets[0], sets[1], threshold, true, err);
}
