// SPDX-License-Identifier: GPL-2.0-only
/* A machine that is slow throughout cannot be told from a slow machine, and is not called disturbed. */
#include <sys/param.h>

#include "base/statistics.h"
#include "measure/disturbance.h"

/* An interrupt takes a few microseconds, and another task's time slice a millisecond or more. */
#define STALL_MICROSECONDS 200
/* On a quiet core the pace varies by 3%. A busy thread beside it adds 20% to 80%. */
#define SLOW_PACE 1.1
/* The good pace is nearly the best, since a shared machine may be quiet for only moments. */
#define GOOD_SHARE 0.005
/* Of a run's rounds. Only the good pairs make its figure, so not all need be good. */
#define ENOUGH_PAIRS 0.25
#define LEAST_PAIRS 5
/* Of the timed CPU's operations, that each other one must do meanwhile. */
#define LEAST_SHARE_OF_OTHERS 0.5

static struct round_record *record_of(const struct series *series, uint32_t run, uint32_t index)
{
	const struct sampling *sampling = series->state;

	return &sampling->rounds[(size_t)run * series->side->rounds + index];
}

static bool has_stalled(const struct job *job, const struct round *round)
{
	const double batch = spec_batch(&job->spec);
	const double stall = (double)round->result.khz * STALL_MICROSECONDS / 1000 / batch;
	const uint32_t usual = stats_median(round->samples, round->count);

	for (uint32_t i = 0; i < round->count; i++)
		if (sample_value(round->samples[i]) > 2.0 * usual + stall)
			return true;
	return false;
}

/* Another CPU that the host has held up leaves a round with too little contention. */
static bool has_idle_cpu(const struct job *job, const struct round *round)
{
	const struct probe_result *result = &round->result;

	if (job->scenario.plan.changers && !result->changes)
		return true;
	return scenario_needs_module(&job->scenario) && job->spec.values[KEY_CPUS] > 1 &&
	       (double)result->other_operations < round->count * LEAST_SHARE_OF_OTHERS;
}

/*
 * The module's loop and the agent's are compiled apart, so their times are not compared. Neither are
 * those with and without other CPUs at work, which may be threads of the same core.
 */
static struct paces *paces_of(const struct series *series)
{
	const struct job *job = series->job;

	return &series->side
			->paces[scenario_needs_module(&job->scenario)][spec_cpus(&job->spec) > 1];
}

void disturbance_note_round(struct series *series, uint32_t index, const struct round *round)
{
	struct round_record *record = record_of(series, series->side->run, index);

	if (!round->result.pace)
		return;
	record->pace = round->result.pace;
	record->stalled = !series->kind->sampler->is_sequential && has_stalled(series->job, round);
	record->stalled |= has_idle_cpu(series->job, round);
	*list_append(&paces_of(series)->all) = record->pace;
}

static double good_pace(struct paces *paces)
{
	if (paces->judged != paces->all.count)
		paces->good = quantile(paces->all.items, paces->all.count, GOOD_SHARE);
	paces->judged = paces->all.count;
	return paces->good;
}

static bool is_disturbed_here(const struct series *series, uint32_t run, uint32_t index)
{
	const struct round_record *record = record_of(series, run, index);

	return record->stalled ||
	       (record->pace && record->pace > SLOW_PACE * good_pace(paces_of(series)));
}

/* The same job on the other side, or NULL if there is none that is measured. */
static const struct series *partner_of(const struct series *series)
{
	const struct series *partner;

	if (!series->side->other)
		return NULL;
	partner = series_opposite(series);
	return partner->skipped ? NULL : partner;
}

bool round_is_disturbed(const struct series *series, uint32_t run, uint32_t index)
{
	const struct series *partner = partner_of(series);

	return is_disturbed_here(series, run, index) ||
	       (partner && is_disturbed_here(partner, run, index));
}

static uint32_t count_good(const struct series *series, uint32_t run)
{
	uint32_t good = 0;

	for (uint32_t index = 0; index < series->side->rounds; index++)
		good += !round_is_disturbed(series, run, index);
	return good;
}

bool run_is_disturbed(const struct series *series, uint32_t run)
{
	const uint32_t good = count_good(series, run), rounds = series->side->rounds;

	return 2 * good < rounds && (!partner_of(series) || good < LEAST_PAIRS);
}

static bool needs_repeat(const struct series *series)
{
	const struct side *side = series->side;

	if (side->round >= 2 * side->rounds)
		return false;
	return !partner_of(series) || count_good(series, side->run) < ENOUGH_PAIRS * side->rounds;
}

/* From the one after the last that was repeated, so that none can use up all the turns. */
static bool find_disturbed(const struct series *series, uint32_t *index)
{
	const struct sampling *sampling = series->state;
	const struct side *side = series->side;

	for (uint32_t i = 1; i <= side->rounds; i++) {
		*index = (sampling->repeated + i) % side->rounds;
		if (round_is_disturbed(series, side->run, *index))
			return true;
	}
	return false;
}

bool disturbance_choose_repeat(struct series *series, uint32_t *index)
{
	const struct series *partner = partner_of(series);
	const struct sampling *theirs = partner ? partner->state : NULL;
	const struct side *side = series->side;
	struct sampling *sampling = series->state;

	/* The side whose turn came first has chosen for both. */
	if (partner && partner->finished)
		return false;
	if (partner && theirs->repeated_at == side->round)
		*index = theirs->repeated;
	else if (!needs_repeat(series) || !find_disturbed(series, index))
		return false;
	sampling->repeated = *index;
	sampling->repeated_at = side->round;
	sampling->repeats++;
	return true;
}

const struct disturbance *disturbance_of(const struct series *series)
{
	const struct sampling *sampling = series->state;
	const struct side *side = series->side;
	struct disturbance *disturbance;

	if (!sampling->instance.first_round.pace)
		return NULL;
	disturbance = pool_alloc(1, sizeof(*disturbance));
	disturbance->rounds = (uint64_t)series->runs * side->rounds;
	disturbance->repeats = sampling->repeats;
	for (uint32_t run = 0; run < series->runs; run++)
		disturbance->disturbed += side->rounds - count_good(series, run);
	return disturbance;
}
