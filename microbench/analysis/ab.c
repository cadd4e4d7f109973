// SPDX-License-Identifier: GPL-2.0-only
/* Both sides must be guests that we boot, since every run needs a fresh boot of each. */
#include "analysis/ab.h"
#include "analysis/compare.h"
#include "measure/measure.h"

/* As many boots as leave time for a patch's build within a minute. */
#define TIMED_RUNS 16

int ab_check(struct machine_options *machine, struct suite_options *suite, struct srv6_error *err)
{
	machine->cpus_needed = 1;
	if (machine_options_check(machine, &count_machine, err))
		return -1;
	if (machine->attach || !machine->kind->is_guest)
		return srv6_bad_input(
			err,
			"this command boots its own guests, so it takes no --on host or --attach; use run and compare");
	if (!suite->runs && !machine_kind_is_exact(machine->kind))
		suite->runs = TIMED_RUNS;
	suite->is_compared = true;
	machine->request.boots = suite->runs;
	return 0;
}

int ab_prepare(const struct suite *suite, struct machine_options *before,
	       struct machine_options *after, struct srv6_error *err)
{
	if (measure_check(suite, after, err))
		return -1;
	/* The patched kernel is built first, since its build is the one likely to fail. */
	return machine_prepare(after, err) || machine_prepare(before, err) ? -1 : 0;
}

const struct comparison *ab_run(const struct suite *suite, struct machine_options *before,
				struct machine_options *after, double threshold,
				struct srv6_error *err)
{
	struct machine_options *const sides[] = { before, after };
	const struct result_set *sets[ARRAY_SIZE(sides)];

	if (ab_prepare(suite, before, after, err) ||
	    measure(suite, sides, ARRAY_SIZE(sides), sets, err))
		return NULL;
	return compare_results(sets[0], sets[1], threshold, true, err);
}
