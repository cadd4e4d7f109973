// SPDX-License-Identifier: GPL-2.0-only
/*
 * Boots the machines and performs the runs. Each run has its own boot, since figures from one boot
 * share a memory layout, and so vary less than they would between boots. Where possible, the
 * kernel's code is also linked in a new order for each run.
 */
#include <inttypes.h>
#include <sys/param.h>
#include <sys/random.h>

#include "base/progress.h"
#include "lab/layout.h"
#include "measure/environment.h"
#include "measure/measure.h"
#include "measure/turns.h"

/*
 * The default limit on the rounds in a run when two sides are compared. Their difference varies far
 * more between boots than within one, so the time is better spent on more boots.
 */
#define PAIRED_ROUNDS 40

static bool needs_second_cpu(const struct job *job)
{
	return job->spec.values[KEY_FREE_CPU] == FREE_CPU_OTHER;
}

/* `kind` is NULL with --attach. */
static int check_job(const struct job *job, const struct machine_kind *kind, struct srv6_error *err)
{
	const bool has_real_caches = kind && kind->real_time;

	if (needs_second_cpu(job) && kind && machine_kind_has_one_cpu(kind))
		return srv6_bad_input(
			err,
			"free_cpu=other needs two CPUs, and this guest runs on one; use --on host or kvm");
	if (spec_cpus(&job->spec) > 1 && kind && !kind->real_time)
		return srv6_bad_input(
			err,
			"contention between CPUs shows only in real time, and those of --on %s are emulated; use --on kvm or host, or --on uml with a kernel whose UML has SMP, such as 7.3. 'srv6bench explain --shared' works here",
			kind->name);
	if (job->spec.values[KEY_CACHE] == CACHE_COLD && !has_real_caches)
		return srv6_bad_input(
			err, "cache=cold needs a real CPU's caches: use --on uml, kvm or host");
	return 0;
}

/*
 * Fails unless the job has the same units as the first job. All results of a command are printed
 * under one caption, which names one unit.
 */
static int check_unit(const struct job *job, const struct job *first, struct srv6_error *err)
{
	const struct measure_kind *kind = measure_kind_of(job->spec.catalogue);

	if (kind->result.units != measure_kind_of(first->spec.catalogue)->result.units)
		return srv6_bad_input(
			err,
			"its unit is not that of %s, so it needs a command of its own; measure the two separately",
			first->spec.name);
	return 0;
}

int measure_check(const struct suite *suite, struct machine_options *options,
		  struct srv6_error *err)
{
	if (options->attach && suite->options.runs > 1)
		return srv6_bad_input(
			err, "--runs boots a guest for each run, so it cannot go with --attach");
	for (size_t i = 0; i < suite->count; i++) {
		const struct job *job = &suite->jobs[i];

		if (job_check_shell(job, options->kind, err))
			return -1;
		if (check_job(job, options->kind, err) || check_unit(job, &suite->jobs[0], err))
			return srv6_context(err, "%s", job->spec.name);
	}
	machine_options_allow_cpus(options, suite_cpus(suite));
	return 0;
}

static unsigned int cpus_needed(const struct suite *suite)
{
	for (size_t i = 0; i < suite->count; i++)
		if (needs_second_cpu(&suite->jobs[i]))
			return MAX(suite_cpus(suite), 2);
	return suite_cpus(suite);
}

/*
 * Sets the side's numbers of samples and rounds. On a machine that counts instructions exactly,
 * scenarios need not take turns, so there is one round. Each scenario is then the only one
 * installed while it is timed. That keeps its count the same on every boot. Another scenario's
 * neighbour entry could otherwise precede its own in a hash chain, depending on a seed that is
 * chosen at boot.
 */
static void plan_rounds(struct side *side)
{
	uint32_t round_samples = 1;

	side->samples = side->suite->options.samples ?: DEFAULT_SAMPLES;
	side->rounds = 1;
	if (machine_kind_is_exact(side->machine->kind))
		return;
	for (size_t i = 0; i < side->count; i++)
		round_samples = MAX(round_samples, side->series[i].kind->round_samples);
	if (side->other && !side->suite->options.samples)
		side->samples = MIN(side->samples, PAIRED_ROUNDS * round_samples);
	side->rounds = MIN(howmany(side->samples, round_samples), RESULT_MAX_SERIES);
	/* Every round needs at least one sample, even for a kind that takes few samples. */
	for (size_t i = 0; !side->suite->options.samples && i < side->count; i++)
		side->rounds = MIN(side->rounds, side->series[i].kind->samples ?: side->samples);
}

static bool needs_module(const struct suite *suite)
{
	for (size_t i = 0; i < suite->count; i++)
		if (scenario_needs_module(&suite->jobs[i].scenario))
			return true;
	return false;
}

static int start_side(struct side *side, struct machine_options *options, struct srv6_error *err)
{
	options->cpus_needed = cpus_needed(side->suite);
	options->needs_no_module = !needs_module(side->suite);
	options->is_one_of_several = side->suite->options.runs > 1;
	side->machine = machine_start(options, err);
	options->is_one_of_several = false;
	if (!side->machine)
		return -1;
	if (side->run == 0) {
		plan_rounds(side);
		side->environment = environment_of_machine(side->machine, options);
	}
	if (side->machine->kind->real_time)
		side->environment.layouts = options->layout ? side->run + 1 : 1;
	return 0;
}

static int run_once(struct side *sides, struct machine_options *const *machines, size_t count,
		    uint32_t run, struct srv6_error *err)
{
	int ret = 0;

	/* Alternate which side boots first, and so gets its memory first. */
	for (size_t i = 0; !ret && i < count; i++) {
		const size_t next = (run + i) % count;

		sides[next].run = run;
		ret = start_side(&sides[next], machines[next], err);
	}
	if (!ret)
		ret = take_turns(sides, count, err);
	for (size_t i = 0; i < count; i++) {
		if (sides[i].machine)
			ret = machine_stop(sides[i].machine, ret, err);
		sides[i].machine = NULL;
	}
	return ret;
}

/*
 * Gives the sides' environments the same random id. It shows that they took turns, so that their
 * rounds can still be paired after the results have been saved and loaded.
 */
static int mark_as_paired(struct side *sides, size_t count, struct srv6_error *err)
{
	uint64_t number;

	if (getentropy(&number, sizeof(number)))
		return srv6_refused(err, 0, "cannot get a random number");
	for (size_t i = 0; i < count; i++)
		sides[i].environment.pairing = pool_printf("%016" PRIx64, number);
	return 0;
}

/*
 * Marks the series that need no more runs. Returns true if no scenario that the user asked for
 * needs another run.
 */
static bool settle(struct side sides[MAX_SIDES], const struct stop_rule *rule)
{
	const struct result_set *const sets[] = { side_summarise(&sides[0]),
						  side_summarise(&sides[1]) };
	struct texts settled = {};
	bool are_all = true;

	rule->find_settled(sets, rule->threshold, &settled);
	for (size_t i = 0; i < sides->suite->named; i++) {
		struct series *first = &sides[0].series[i], *second = &sides[1].series[i];

		list_for_each(name, &settled)
			if (streq(*name, storable_text(job_title(first->job))))
				first->is_settled = second->is_settled = true;
		are_all &= first->is_settled || first->skipped || second->skipped;
	}
	return are_all;
}

static int take_runs(uint32_t runs, struct side *sides, struct machine_options *const *machines,
		     size_t count, const struct stop_rule *rule, struct srv6_error *err)
{
	for (uint32_t run = 0; run < runs; run++) {
		int ret;

		progress_count(run, runs);
		/* With only one run, the kernel is booted as it was built, and is not relinked. */
		ret = runs > 1 ? layouts_link(machines, count, err) : 0;
		if (!ret)
			ret = run_once(sides, machines, count, run, err);
		layouts_drop(machines, count);
		if (ret)
			return -1;
		if (run == 0 && count > 1 && mark_as_paired(sides, count, err))
			return -1;
		if (rule && run + 1 >= rule->least_runs && run + 1 < runs && settle(sides, rule))
			break;
	}
	return 0;
}

int measure(const struct suite *suite, struct machine_options *const *machines, size_t count,
	    const struct stop_rule *rule, const struct result_set **sets, struct srv6_error *err)
{
	struct side sides[MAX_SIDES] = {};
	int ret;

	for (size_t i = 0; i < count; i++) {
		const struct suite *own = suite_of_side(suite, i);

		if (measure_check(own, machines[i], err))
			return -1;
		side_init(&sides[i], own, own->count, NULL);
		if (count > 1)
			sides[i].other = &sides[(i + 1) % count];
	}
	ret = take_runs(suite->options.runs, sides, machines, count, rule, err);
	progress_count(0, 0);
	if (ret)
		return -1;

	for (size_t i = 0; i < count; i++) {
		sets[i] = side_results(&sides[i], err);
		if (!sets[i])
			return -1;
	}
	return 0;
}
