// SPDX-License-Identifier: GPL-2.0-only
/*
 * Computes a result's metrics from the samples of a series: percentiles over all runs, and an
 * average for each run and each round.
 */
#include <sys/param.h>

#include "base/statistics.h"
#include "measure/disturbance.h"
#include "measure/environment.h"
#include "measure/sampling.h"

/* A copy of some of a series' samples. The caller frees `values`. */
struct selection {
	uint32_t *values;
	uint32_t count;
};

static bool is_in(enum sample_set set, uint32_t sample)
{
	const bool missed = sample & SRV6BENCH_SAMPLE_MISS;

	return set == SAMPLES_ALL || set == (missed ? SAMPLES_MISSES : SAMPLES_HITS);
}

static struct selection select_range(const struct series *series, enum sample_set set, size_t start,
				     size_t end)
{
	const struct sampling *sampling = series->state;
	struct selection selection = { alloc_or_exit(end - start, sizeof(uint32_t)) };

	for (size_t i = start; i < end; i++)
		if (is_in(set, sampling->samples[i]))
			selection.values[selection.count++] = sample_value(sampling->samples[i]);
	return selection;
}

static struct selection select_runs(const struct series *series, enum sample_set set,
				    uint32_t first, uint32_t count)
{
	return select_range(series, set, sampling_round_start(series, first, 0),
			    sampling_round_start(series, first + count, 0));
}

/*
 * Returns true if the samples inherently differ in cost, as with several flows or addresses. A
 * median could then miss a change, so means are compared.
 */
static bool is_mixture(const struct series *series)
{
	const struct scenario *scenario = &series->job->scenario;

	return scenario->flows > 1 || scenario->draw.count > 1 || scenario_acknowledges(scenario) ||
	       scenario->runner == RUNNER_NETLINK;
}

/*
 * Returns true for a mixture (see is_mixture()) whose operations come in a fixed order. Each round
 * then covers a different part of the input, and is not representative of the whole.
 */
static bool is_ordered(const struct series *series)
{
	const struct job *job = series->job;

	return is_mixture(series) &&
	       (job->scenario.file || job->scenario.runner == RUNNER_NETLINK ||
		job->spec.values[KEY_PATTERN] == PATTERN_LIST);
}

/*
 * Returns the mean with each sample capped at the 99th percentile, to limit the effect of
 * interrupts and stalls.
 */
static double capped_mean(const struct selection *samples)
{
	struct stats stats;
	double sum = 0;

	stats_compute(samples->values, samples->count, 1, &stats);
	for (uint32_t i = 0; i < samples->count; i++)
		sum += MIN(samples->values[i], stats.summary.p99);
	return sum / samples->count;
}

/*
 * Returns the mean of the middle half of the samples. It is used instead of the median, which can
 * change only by whole steps of the clock.
 */
static double middle_mean(const struct selection *samples)
{
	double *values = alloc_or_exit(samples->count, sizeof(*values));
	double average;

	for (uint32_t i = 0; i < samples->count; i++)
		values[i] = samples->values[i];
	average = interquartile_mean(values, samples->count);
	free(values);
	return average;
}

typedef double averager(const struct selection *samples);

static averager *usual_average(const struct series *series)
{
	return is_mixture(series) ? capped_mean : middle_mean;
}

/* Returns the average of the round's samples that are in `set`, or NAN if there are none. */
static double round_average(const struct series *series, enum sample_set set, uint32_t run,
			    uint32_t round, averager *average_of)
{
	const struct selection samples = select_range(series, set,
						      sampling_round_start(series, run, round),
						      sampling_round_start(series, run, round + 1));
	double average = NAN;

	if (samples.count)
		average = average_of(&samples);
	free(samples.values);
	return average;
}

/*
 * Returns the averages of the run's undisturbed rounds, or of all its rounds if the run as a whole
 * is disturbed. Both sides look up the same addresses, and a round counts as disturbed on both if
 * it is on either. So the lists of the two sides correspond item by item.
 */
static struct numbers round_averages(const struct series *series, enum sample_set set, uint32_t run,
				     averager *average_of)
{
	const bool keeps_all = run_is_disturbed(series, run);
	struct numbers all = {}, good = {};

	for (uint32_t round = 0; round < series->side->rounds; round++) {
		const double average = round_average(series, set, run, round, average_of);

		if (!is_known(average))
			continue;
		*list_append(&all) = average;
		if (!round_is_disturbed(series, run, round))
			*list_append(&good) = average;
	}
	return keeps_all || !good.count ? all : good;
}

static double mean_of_run(const struct series *series, enum sample_set set, uint32_t run)
{
	const struct selection samples = select_runs(series, set, run, 1);
	const double average = capped_mean(&samples);

	free(samples.values);
	return average;
}

/* Returns the median of those runs' samples that are in `set`, or NAN if there are none. */
static double median_of_runs(const struct series *series, enum sample_set set, uint32_t first,
			     uint32_t count)
{
	const struct selection samples = select_runs(series, set, first, count);
	double median = NAN;

	if (samples.count)
		median = stats_median(samples.values, samples.count);
	free(samples.values);
	return median;
}

uint32_t sampling_count(const struct series *series, enum sample_set set)
{
	const struct selection samples = select_runs(series, set, 0, series->runs);

	free(samples.values);
	return samples.count;
}

void sampling_add_metric(const struct series *series, enum sample_set set, struct result *result,
			 size_t index)
{
	const struct sampling *sampling = series->state;
	const uint32_t batch = spec_batch(&series->job->spec);
	const uint32_t step = howmany(sampling->instance.first_round.step, batch);
	const double khz = (double)sampling->instance.first_round.khz;
	const struct selection samples = select_runs(series, set, 0, series->runs);
	struct metric *metric = result_add_metric(result, index);
	const struct stats_summary *summary = &metric->stats.summary;

	stats_compute(samples.values, samples.count, step, &metric->stats);
	free(samples.values);
	metric->value = summary->p50;
	if (khz > 0) {
		metric->p50_ns = summary->p50 * 1e6 / khz;
		metric->p90_ns = summary->p90 * 1e6 / khz;
		metric->p99_ns = summary->p99 * 1e6 / khz;
	}

	for (uint32_t run = 0; run < series->runs; run++) {
		const double median = median_of_runs(series, set, run, 1);
		struct numbers rounds = {};
		double run_mean;

		if (!is_known(median))
			continue;
		if (run_is_disturbed(series, run))
			*list_append(&metric->disturbed_runs) = (double)metric->runs.count;
		*list_append(&metric->runs) = median;
		run_mean = mean_of_run(series, set, run);
		*list_append(&metric->run_means) = run_mean;
		if (!series->side->environment.pairing)
			continue;
		/*
		 * If the rounds cover different parts of the input, leaving out some rounds would
		 * bias the result. So the whole run counts as one round.
		 */
		if (is_ordered(series))
			*list_append(&rounds) = run_mean;
		else
			rounds = round_averages(series, set, run, usual_average(series));
		*list_append(&metric->rounds) = rounds;
		if (!is_mixture(series))
			*list_append(&metric->round_means) = round_averages(series, set, run,
									    capped_mean);
	}
}

/*
 * Computes the cost of `series` relative to the baseline `plain`. It compares pairs of rounds that
 * were taken in turns, so that changes in the machine's speed cancel out.
 */
static const struct baseline *cost_over(const struct series *series, const struct series *plain)
{
	struct baseline *baseline = pool_alloc(1, sizeof(*baseline));
	const bool takes_whole_runs = is_ordered(series) || is_ordered(plain);
	struct numbers extras = {}, ratios = {};

	for (uint32_t run = 0; run < MIN(series->runs, plain->runs); run++) {
		for (uint32_t round = 0; round < (takes_whole_runs ? 1 : series->side->rounds);
		     round++) {
			const double cost = takes_whole_runs ?
						    mean_of_run(series, SAMPLES_ALL, run) :
						    round_average(series, SAMPLES_ALL, run, round,
								  usual_average(series));
			const double plain_cost = takes_whole_runs ?
							  mean_of_run(plain, SAMPLES_ALL, run) :
							  round_average(plain, SAMPLES_ALL, run,
									round,
									usual_average(plain));

			*list_append(&extras) = cost - plain_cost;
			*list_append(&ratios) = cost / fmax(plain_cost, 1);
		}
	}
	baseline->scenario = storable_text(plain->job->spec.name);
	baseline->p50 = median_of_runs(plain, SAMPLES_ALL, 0, plain->runs);
	baseline->extra = round(median(extras.items, extras.count));
	baseline->ratio = median(ratios.items, ratios.count);
	return baseline;
}

/* Returns the deferred work per sample in a run, or NAN if no round of the run has counted it. */
static double deferred_in_run(const struct series *series, uint32_t run)
{
	const struct sampling *sampling = series->state;
	const struct round_record *records = &sampling->rounds[(size_t)run * series->side->rounds];
	struct numbers counts = {};
	double sum = 0;

	for (uint32_t round = 0; round < series->side->rounds; round++) {
		const size_t samples = sampling_round_start(series, run, round + 1) -
				       sampling_round_start(series, run, round);

		if (records[round].has_deferred)
			*list_append(&counts) = records[round].deferred;
		sum += records[round].deferred * (double)samples;
	}
	if (!counts.count)
		return NAN;
	/*
	 * The rounds of a sequential sampler have counted different operations, so take their
	 * weighted mean. Other samplers count the same operations each time, so take the median.
	 */
	if (series->kind->sampler->is_sequential)
		return sum / sampling->count;
	return median(counts.items, counts.count);
}

/*
 * Returns a run's deferred work. If the scenario uses several CPUs, the result is raised to at
 * least the deferred work of the same scenario on one CPU. That is because CPUs may share a timer
 * or a work item. The measured CPU then usually finds that another CPU has queued it already, and
 * so seems to defer nothing.
 */
static double deferred_beside_others(const struct series *series, uint32_t run)
{
	const struct job *job = series->job;
	const struct series *alone = job->alone ? series_of(series->side, job->alone) : NULL;
	const double cost = deferred_in_run(series, run);

	if (!is_known(cost) || !alone || alone->skipped || run >= alone->runs)
		return cost;
	return fmax(cost, deferred_in_run(alone, run));
}

/*
 * Some deferred work runs while later samples are being timed. This computes how much that work has
 * added to the plain mean of the samples, and to each run's capped mean.
 */
static void find_overlap(const struct series *series, struct deferred *deferred)
{
	const struct sampling *sampling = series->state;
	const uint32_t *overlap = sampling->overlaps;
	double sum = 0;

	for (uint32_t run = 0; run < series->runs; run++) {
		const struct selection own = select_runs(series, SAMPLES_ALL, run, 1);

		for (uint32_t i = 0; i < own.count; i++) {
			sum += *overlap;
			own.values[i] -= *overlap++;
		}
		*list_append(&deferred->overlap_runs) = mean_of_run(series, SAMPLES_ALL, run) -
							capped_mean(&own);
		free(own.values);
	}
	deferred->overlap = sum / series->runs / sampling->count;
}

static struct deferred deferred_of(const struct series *series)
{
	const struct sampling *sampling = series->state;
	struct deferred deferred = DEFERRED_UNKNOWN;
	struct numbers sorted = {};

	for (uint32_t run = 0; run < series->runs; run++) {
		const double cost = deferred_beside_others(series, run);

		if (!is_known(cost))
			return DEFERRED_UNKNOWN;
		*list_append(&deferred.runs) = cost;
		*list_append(&sorted) = cost;
	}
	deferred.value = median(sorted.items, sorted.count);
	if (sampling->rounds[0].sustained > 0)
		deferred.sustained = sampling->rounds[0].sustained;
	if (sampling->overlaps)
		find_overlap(series, &deferred);
	return deferred;
}

/* Returns the part of the deferred work that the samples do not already include. */
static double deferred_beyond_samples(const struct series *series)
{
	const struct deferred deferred = deferred_of(series);

	return is_known(deferred.value) ? deferred.value - deferred_mean_overlap(&deferred) : 0;
}

/*
 * Computes the scaling from the costs on several CPUs and on one CPU (`alone`), which were measured
 * in turns. Both costs include their deferred work.
 */
static const struct scaling *scaling_of(const struct series *series, const struct series *alone)
{
	const struct baseline *over = cost_over(series, alone);
	const double alone_cost = over->p50 + deferred_beyond_samples(alone);
	const double cost = over->p50 * over->ratio + deferred_beyond_samples(series);
	struct scaling *scaling = pool_alloc(1, sizeof(*scaling));

	scaling->cpus = MAX(series->job->spec.values[KEY_CPUS], 1);
	scaling->alone = over->p50;
	scaling->factor = (double)scaling->cpus * alone_cost / fmax(cost, 1);
	return scaling;
}

static void describe_sampling(const struct series *series, const struct probe_result *probe,
			      const struct unit *unit)
{
	const bool is_of_module = scenario_needs_module(&series->job->scenario);
	struct side *side = series->side;
	const struct suite_options *options = &side->suite->options;
	struct environment *environment = &side->environment;
	char hash[TABLE_HASH_TEXT];

	if (is_of_module)
		environment->init_on_alloc = switch_of(probe->init_on_alloc);
	/*
	 * Prefer the module's timer overhead for the environment. A result that was timed without
	 * the module stores its own overhead in `empty_window`.
	 */
	if (is_of_module || !is_known(environment->timer_overhead)) {
		environment->timer_overhead = (double)probe->overhead;
		environment->clock_step = (double)probe->step;
	}
	if (unit->is_tsc)
		environment_set_tsc(environment, (double)probe->khz);
	else if (probe->khz)
		environment->clock_khz = (double)probe->khz;

	environment->seed = options->seed;
	environment->setup = storable_text(options->setup);
	if (options->table && !environment->table_hash)
		environment->table_hash = storable_text(table_hash(&side->suite->table, hash));
}

void sampling_summarise(const struct series *series, struct result *result)
{
	const struct sampling *sampling = series->state;
	const struct probe_result *probe = &sampling->instance.first_round;
	const struct job *baseline = series->job->baseline;

	result->unit = unit_find(result->kind->units, probe->unit);
	sampling_add_metric(series, SAMPLES_ALL, result, 0);
	if (baseline && !series_of(series->side, baseline)->skipped)
		result->baseline = cost_over(series, series_of(series->side, baseline));
	result->deferred = deferred_of(series);
	if (series->job->alone && !series_of(series->side, series->job->alone)->skipped)
		result->scaling = scaling_of(series, series_of(series->side, series->job->alone));
	if (is_mixture(series))
		result->mixture = SWITCH_ON;
	result->disturbance = disturbance_of(series);
	if (!scenario_needs_module(&series->job->scenario))
		result->empty_window = (double)probe->overhead;
	describe_sampling(series, probe, result->unit);
}
