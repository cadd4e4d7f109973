// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds and repeats disturbed rounds; see disturbance.h. Rounds are judged against the machine's
 * own best pace, so a load that slows every round equally is not detected.
 */
#include <sys/param.h>

#include "base/statistics.h"
#include "measure/disturbance.h"

/*
 * A sample that is delayed by more than this has lost the CPU. An interrupt takes a few
 * microseconds, and another task's time slice takes a millisecond or more.
 */
#define STALL_MICROSECONDS 200
/*
 * A round is disturbed if its reference loop takes more than this many times as long as on a quiet
 * core. The loop's time varies by 3% on a quiet core, and a busy sibling thread adds 20% to 80%.
 */
#define SLOW_PACE 1.1
/*
 * The quantile of all rounds' paces that counts as the pace of a quiet core. It is close to the
 * minimum, since a shared machine may be quiet only for moments.
 */
#define GOOD_SHARE 0.005
/*
 * With two sides, repeats stop once this fraction of a run's rounds is undisturbed on both. Only
 * those rounds go into the run's figure, so the others may stay disturbed.
 */
#define ENOUGH_PAIRS 0.25
#define LEAST_PAIRS 5
/*
 * During a round, each other CPU must complete at least this fraction of the number of operations
 * that the timed CPU does.
 */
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

/*
 * Returns true if one of the other CPUs did too little work during the round, for example because
 * the host held it up. Such a round has too little contention.
 */
static bool has_idle_cpu(const struct job *job, const struct round *round)
{
	const struct probe_result *result = &round->result;

	if (job->scenario.plan.changers && !result->changes)
		return true;
	return scenario_needs_module(&job->scenario) && job->spec.values[KEY_CPUS] > 1 &&
	       (double)result->other_operations < round->count * LEAST_SHARE_OF_OTHERS;
}

/*
 * Returns the list of paces that this series' rounds are compared with. The reference loops of the
 * module and of the agent are compiled separately, so they have separate lists. Scenarios that keep
 * other CPUs busy have separate lists too, since a busy thread on the same core slows the loop.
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

/* Returns the other side's series for the same job, or NULL if there is none or it is skipped. */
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

/*
 * Finds a disturbed round. The search starts after the round that was repeated last, so that one
 * round cannot use up all the repeats.
 */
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

	/*
	 * Both sides must repeat the same round, so follow the other side if it has already
	 * decided.
	 */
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
