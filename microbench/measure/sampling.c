// SPDX-License-Identifier: GPL-2.0-only
/* Takes the rounds of samples. sample_metrics.c computes a result's figures from them. */
#include "base/progress.h"
#include "measure/disturbance.h"
#include "measure/sampling.h"
#include "scenario/capture.h"

/*
 * The default number of samples with cache=cold. It is small, since emptying the caches before each
 * sample takes milliseconds.
 */
#define COLD_SAMPLES 1000
/*
 * The default number of samples if packets wait in a queue, as with netem. It is small, since each
 * packet takes a jiffy or more.
 */
#define DELAYED_SAMPLES 200
/* Counting deferred work takes longer than a round, so it is done only once in this many rounds. */
#define ROUNDS_A_DEFERRED_COUNT 8
#define LONGEST_REPEATED_COUNT 65536
#define ROUNDS_A_PROGRESS_LINE 10

const char *const sampling_environment_keys[] = { "timer_overhead", "clock_step", NULL };

static uint32_t samples_in_a_run(const struct series *series, const struct instance *instance)
{
	const struct scenario *scenario = &series->job->scenario;
	const struct side *side = series->side;
	uint32_t count = series->kind->samples ?: side->samples;

	if (side->suite->options.samples)
		count = side->suite->options.samples;
	else if (series->job->spec.values[KEY_CACHE] == CACHE_COLD)
		count = COLD_SAMPLES;
	else if (instance->is_delayed)
		count = MAX(DELAYED_SAMPLES, side->rounds);
	else if (machine_kind_is_exact(side->machine->kind))
		count = series->kind->exact_samples ?: count;
	/*
	 * The cost of a route depends on how full the table is, so time only whole passes over the
	 * routes.
	 */
	if (instance->pass_samples)
		return roundup(count, instance->pass_samples);
	/*
	 * Round up, so that every packet of a list is timed equally often. If the list was drawn at
	 * random from a routing table, any part of it is representative, so a given --samples is
	 * not rounded.
	 */
	if (scenario_has_list(scenario) && (scenario->file || !side->suite->options.samples))
		return roundup(count, scenario->flows);
	return count;
}

/*
 * Saves the output frames for --output-pcap. This runs before they are verified, since people most
 * want to see the frames when they are wrong.
 */
static int save_output(struct instance *instance, const char *path, struct srv6_error *err)
{
	struct frame_list output = {};
	int ret = inspection_collect(instance, &output, err);

	if (!ret)
		ret = capture_save(&output, path, err);
	frame_list_free(&output);
	return ret;
}

int sampling_prepare(struct series *series, const struct sampler *sampler, struct srv6_error *err)
{
	const struct suite_options *options = &series->side->suite->options;
	const bool is_first = series->side->run == 0 && series == series->side->series;
	struct sampling *sampling = series->state;

	if (!sampling) {
		sampling = pool_alloc(1, sizeof(*sampling));
		sampling->rounds = pool_alloc((size_t)options->runs * series->side->rounds,
					      sizeof(*sampling->rounds));
		series->state = sampling;
	}
	sampling->instance = (struct instance){ series->side->machine, series->job };
	sampling->repeated_at = 0;
	progress("preparing %s", series->job->spec.name);
	if (instance_install(&sampling->instance, options->setup, err))
		return -1;
	if (options->output_pcap && is_first &&
	    save_output(&sampling->instance, options->output_pcap, err))
		return -1;
	if (sampler->verify(&sampling->instance, err))
		return -1;
	/*
	 * If the packets seemed delayed, verify again, which updates is_delayed. The first packets
	 * may only have waited for neighbour resolution.
	 */
	if (sampling->instance.is_delayed && sampler->verify(&sampling->instance, err))
		return -1;
	if (!sampling->samples) {
		sampling->count = samples_in_a_run(series, &sampling->instance);
		sampling->samples = pool_alloc((size_t)options->runs * sampling->count,
					       sizeof(*sampling->samples));
		if (sampler->is_sequential)
			sampling->overlaps = pool_alloc((size_t)options->runs * sampling->count,
							sizeof(*sampling->overlaps));
	}
	return 0;
}

static void note_deferred(struct series *series, uint32_t index, const struct round *round)
{
	struct sampling *sampling = series->state;
	struct round_record *record =
		&sampling->rounds[(size_t)series->side->run * series->side->rounds + index];

	if (!round->result.deferred_of)
		return;
	record->has_deferred = true;
	record->deferred = (double)round->result.deferred / spec_batch(&series->job->spec);
	record->sustained = (double)round->result.deferred_sustained /
			    spec_batch(&series->job->spec);
	if (series->side->round == 0)
		sampling->defers = round->result.deferred;
}

/*
 * Returns the number of operations over which this round counts deferred work, or 0 for no count.
 * The first round of a run always counts it, as does every round of a sequential sampler. If the
 * first round found any, some later rounds count it again, unless that would take seconds.
 */
static uint32_t deferred_length(const struct series *series, const struct sampler *sampler,
				uint32_t index)
{
	const struct sampling *sampling = series->state;
	const uint32_t length = instance_deferred_length(&sampling->instance, sampling->count);
	const bool is_repeated = sampling->defers && index % ROUNDS_A_DEFERRED_COUNT == 0 &&
				 length <= (sampling->instance.is_delayed ? DELAYED_SAMPLES :
									    LONGEST_REPEATED_COUNT);

	return series->side->round == 0 || sampler->is_sequential || is_repeated ? length : 0;
}

static int take_round(struct series *series, const struct sampler *sampler, uint32_t index,
		      struct srv6_error *err)
{
	const uint32_t run = series->side->run;
	const size_t start = sampling_round_start(series, run, index);
	const size_t end = sampling_round_start(series, run, index + 1);
	struct sampling *sampling = series->state;
	struct round round = { sampling->samples + start, end - start,
			       start - sampling_round_start(series, run, 0) };

	/* Every run has the same kernel, so the leak test is needed only in the first run. */
	if (run == 0 && series->side->round == 0 && scenario_needs_module(&series->job->scenario) &&
	    !sampling->instance.is_delayed)
		round.leak_test = leak_test_length(sampling->count);
	round.deferred = deferred_length(series, sampler, index);
	round.overlaps = sampling->overlaps ? sampling->overlaps + start : NULL;
	if (sampler->take_round(&sampling->instance, &round, err))
		return -1;
	note_deferred(series, index, &round);
	disturbance_note_round(series, index, &round);
	if (!round.leak_test)
		return 0;
	sampling->leak_tested = round.result.leak_tested;
	return leak_judge(&sampling->instance, &round, err);
}

static int finish_run(struct series *series, const struct sampler *sampler, struct srv6_error *err)
{
	struct sampling *sampling = series->state;

	series->finished = true;
	if (sampler->verify(&sampling->instance, err))
		return srv6_context(err, "after the timed rounds");
	return instance_remove(&sampling->instance, err);
}

int sampling_take_turn(struct series *series, const struct sampler *sampler, struct srv6_error *err)
{
	const struct side *side = series->side;
	uint32_t index = side->round;

	if (side->round >= side->rounds &&
	    (sampler->is_sequential || !disturbance_choose_repeat(series, &index)))
		return finish_run(series, sampler, err);
	if (side->round % ROUNDS_A_PROGRESS_LINE == 1)
		progress("run %u of %u: round %u of %u%s", side->run + 1, side->suite->options.runs,
			 index, side->rounds, index == side->round ? "" : " again");
	if (take_round(series, sampler, index, err))
		return -1;
	/*
	 * With exact counts there is only one round. Remove the scenario at once, so that it is not
	 * installed while another scenario is timed.
	 */
	if (machine_kind_is_exact(side->machine->kind))
		return finish_run(series, sampler, err);
	return 0;
}

size_t sampling_round_start(const struct series *series, uint32_t run, uint32_t round)
{
	const struct sampling *sampling = series->state;
	const uint64_t count = sampling->count;

	return run * count + round * count / series->side->rounds;
}
