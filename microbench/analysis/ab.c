// SPDX-License-Identifier: GPL-2.0-only
/* Two kernels, measured in turns. */
#include "analysis/compare.h"
#include "result/result.h"

/* Enough boots to tell a change of 3% from noise; `make calibrate` shows it. */
#define TIMED_RUNS 10

int duel_check(struct machine_options *machine, struct plan_options *plan, struct srv6_error *err)
{
	machine->cpus_needed = 1;
	if (machine_options_check(machine, "count", err))
		return -1;
	if (!machine->kind || !machine->kind->guest)
		return srv6_bad_input(
			err,
			"this command boots its own guests, so it takes no --on host or --attach; use run and compare");
	if (!machine_kind_counts(machine->kind))
		plan->runs = plan->runs ?: TIMED_RUNS;
	return 0;
}

json_t *duel(const struct plan *plan, struct machine_options *before, struct machine_options *after,
	     double threshold, struct srv6_error *err)
{
	json_t *results[2], *comparison;

	/* The second first: it has the patch, which is what is likely to fail. */
	if (measure_check(plan, after, err) || machine_prepare(after, err) ||
	    machine_prepare(before, err) ||
	    result_measure(plan, (struct machine_options *[]){ before, after }, 2, results, err))
		return NULL;
	comparison = compare_results(results[0], results[1], threshold, true, err);
	json_decref(results[0]);
	json_decref(results[1]);
	return comparison;
}
