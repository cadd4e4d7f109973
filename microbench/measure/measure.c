// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <sys/random.h>

#include <srv6bench/stats.h>

#include "base/progress.h"
#include "measure/measure.h"
#include "result/environment.h"
#include "result/fields.h"

/* Short, because a shared machine's speed changes within a second. */
#define ROUND_SAMPLES 300
/* Longer, because each round must first fill the caches with its table again. */
#define LOOKUP_ROUND_SAMPLES 3000
#define MAX_ROUNDS 1000
/* Every packet takes the same instructions, so more would only repeat them. */
#define COUNTED_SAMPLES 2000
/* Emptying the caches takes milliseconds. */
#define COLD_SAMPLES 1000

struct session {
	const struct plan *plan;
	struct side *sides;
	size_t nsides;
	uint32_t run;
};

/*
 * Instruction counts need no turns. Better still, each scenario is then alone while it is timed,
 * so no other's neighbour can stand before its own in a hash chain that is seeded at boot.
 */
static uint32_t count_rounds(const struct plan *plan, const struct machine *machine)
{
	uint32_t length = ROUND_SAMPLES, rounds;

	for (size_t i = 0; i < plan->count; i++)
		if (job_is_lookup(&plan->jobs[i]))
			length = LOOKUP_ROUND_SAMPLES;
	rounds = ((plan->options.samples ?: DEFAULT_SAMPLES) + length - 1) / length;

	if (machine_kind_counts(machine->kind))
		return 1;
	return rounds < MAX_ROUNDS ? rounds : MAX_ROUNDS;
}

static uint32_t count_samples(const struct plan *plan, const struct machine *machine,
			      const struct job *job)
{
	if (plan->options.samples)
		return plan->options.samples;
	if (job->spec.values[KEY_CACHE])
		return COLD_SAMPLES;
	return machine_kind_counts(machine->kind) && !job_is_lookup(job) ? COUNTED_SAMPLES :
									   DEFAULT_SAMPLES;
}

static unsigned int cpus_needed(const struct plan *plan)
{
	for (size_t i = 0; i < plan->count; i++)
		if (plan->jobs[i].spec.values[KEY_FREE_CPU])
			return 2;
	return 1;
}

static int check_job(const struct job *job, const struct machine_options *options,
		     struct srv6_error *err)
{
	const struct machine_kind *kind = options->kind;

	if (kind && job->spec.values[KEY_FREE_CPU] && kind->guest && kind->max_cpus < 2)
		return srv6_bad_input(
			err,
			"free_cpu=other needs two CPUs, and this guest runs on one; use --on host or kvm");
	if (job->spec.values[KEY_CACHE] && !(kind && kind->real_time))
		return srv6_bad_input(
			err, "cache=cold needs a real CPU's caches: use --on uml, kvm or host");
	return 0;
}

int measure_check(const struct plan *plan, const struct machine_options *options,
		  struct srv6_error *err)
{
	if (options->attach && plan->options.runs > 1)
		return srv6_bad_input(
			err, "--runs boots a guest for each run, so it cannot go with --attach");
	for (size_t i = 0; i < plan->count; i++)
		if (check_job(&plan->jobs[i], options, err))
			return srv6_context(err, "%s", plan->jobs[i].spec.name);
	return 0;
}

static int begin_series(const struct plan *plan, struct side *side, size_t index,
			struct srv6_error *err)
{
	const struct plan_options *options = &plan->options;
	struct series *series = &side->series[index];

	if (!series->samples) {
		series->count = count_samples(plan, side->machine, &plan->jobs[index]);
		series->samples = calloc((size_t)options->runs * series->count, sizeof(uint32_t));
	}
	if (!series->samples)
		return srv6_no_memory(err);
	json_decref(series->trial.details);
	series->trial = (struct trial){ side->machine, &plan->jobs[index] };
	progress("preparing %s", plan->jobs[index].spec.name);
	if (!trial_prepare(&series->trial, options->setup, err))
		return 0;
	if (err->errnum != EOPNOTSUPP)
		return -1;
	series->skipped = strdup(err->text);
	return series->skipped ? 0 : srv6_no_memory(err);
}

static int take_turn(const struct session *session, struct side *side, size_t index, uint32_t round,
		     struct srv6_error *err)
{
	struct series *series = &side->series[index];
	uint32_t *samples, count;

	if (!round && !series->skipped && begin_series(session->plan, side, index, err))
		return -1;
	if (series->skipped)
		return 0;
	samples = series->samples + (size_t)session->run * series->count + series->trial.timed;
	count = round_end(side, series, round) - series->trial.timed;
	if (trial_round(&series->trial, samples, count, err))
		return -1;
	return round + 1 == side->rounds ? trial_release(&series->trial, err) : 0;
}

static int take_turns(const struct session *session, struct srv6_error *err)
{
	const struct plan *plan = session->plan;
	const uint32_t rounds = session->sides[0].rounds;

	for (uint32_t round = 0; round < rounds; round++) {
		if (round % 10 == 1)
			progress("run %u of %u: round %u of %u", session->run + 1,
				 plan->options.runs, round, rounds);
		for (size_t index = 0; index < plan->count; index++) {
			/* No side is always the one that goes first. */
			for (size_t turn = 0; turn < session->nsides; turn++) {
				struct side *side = &session->sides[(turn + round + session->run) %
								    session->nsides];

				if (take_turn(session, side, index, round, err))
					return srv6_context(err, "%s", plan->jobs[index].spec.name);
			}
		}
	}
	return 0;
}

static int start_side(const struct plan *plan, struct side *side, struct srv6_error *err)
{
	side->options->cpus_needed = cpus_needed(plan);
	side->machine = machine_start(side->options, err);
	if (!side->machine)
		return -1;
	side->rounds = count_rounds(plan, side->machine);
	if (!side->environment)
		side->environment = environment_describe(side->machine, side->options);
	return 0;
}

static int run_once(const struct session *session, struct srv6_error *err)
{
	struct side *const end = session->sides + session->nsides;
	int ret = 0;

	/* Nor is any always the first to boot, and so to get its memory. */
	for (size_t i = 0; !ret && i < session->nsides; i++)
		ret = start_side(session->plan,
				 &session->sides[(i + session->run) % session->nsides], err);
	ret = ret ?: take_turns(session, err);
	for (struct side *side = session->sides; side < end; side++) {
		if (side->machine)
			ret = machine_stop(side->machine, ret, err);
		side->machine = NULL;
	}
	return ret;
}

int measure(const struct plan *plan, struct side *sides, size_t nsides, struct srv6_error *err)
{
	struct session session = { plan, sides, nsides };
	uint64_t pairing = 0;
	int ret = 0;

	if (nsides > 1 && getentropy(&pairing, sizeof(pairing)))
		return srv6_refused(err, 0, "cannot get a random number");
	for (size_t i = 0; i < nsides; i++)
		sides[i].pairing = pairing;

	for (; !ret && session.run < plan->options.runs; session.run++)
		ret = run_once(&session, err);
	progress_clear();
	return ret;
}

void side_free(struct side *side)
{
	for (size_t i = 0; i < MAX_SCENARIOS; i++) {
		json_decref(side->series[i].trial.details);
		free(side->series[i].skipped);
		free(side->series[i].samples);
	}
	json_decref(side->environment);
}
