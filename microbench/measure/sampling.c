// SPDX-License-Identifier: GPL-2.0-only
/* Taking the samples. sample_metrics.c makes figures of them. */
#include "base/progress.h"
#include "measure/sampling.h"

/* Emptying the caches takes milliseconds. */
#define COLD_SAMPLES 1000
#define ROUNDS_A_PROGRESS_LINE 10

const char *const sampling_environment_keys[] = { "timer_overhead", "clock_step", NULL };

static uint32_t samples_in_a_run(const struct series *series)
{
	const struct side *side = series->side;

	if (side->suite->options.samples)
		return side->suite->options.samples;
	if (series->job->spec.values[KEY_CACHE] == CACHE_COLD)
		return COLD_SAMPLES;
	if (machine_kind_is_exact(side->machine->kind))
		return series->kind->exact_samples ?: DEFAULT_SAMPLES;
	return DEFAULT_SAMPLES;
}

int sampling_prepare(struct series *series, struct srv6_error *err)
{
	const struct suite_options *options = &series->side->suite->options;
	struct sampling *sampling = series->state;

	if (!sampling) {
		sampling = pool_alloc(1, sizeof(*sampling));
		sampling->count = samples_in_a_run(series);
		sampling->samples = pool_alloc((size_t)options->runs * sampling->count,
					       sizeof(*sampling->samples));
		series->state = sampling;
	}
	sampling->instance = (struct instance){ series->side->machine, series->job };
	progress("preparing %s", series->job->spec.name);
	return instance_install(&sampling->instance, options->setup, err);
}

int sampling_take_turn(struct series *series, round_taker *take_round, struct srv6_error *err)
{
	const struct side *side = series->side;
	struct sampling *sampling = series->state;
	const size_t start = sampling_round_start(series, side->run, side->round);
	const size_t end = sampling_round_start(series, side->run, side->round + 1);

	if (side->round % ROUNDS_A_PROGRESS_LINE == 1)
		progress("run %u of %u: round %u of %u", side->run + 1, side->suite->options.runs,
			 side->round, side->rounds);
	if (take_round(&sampling->instance, sampling->samples + start, end - start, err))
		return -1;
	if (side->round + 1 < side->rounds)
		return 0;
	series->finished = true;
	return instance_remove(&sampling->instance, err);
}

size_t sampling_round_start(const struct series *series, uint32_t run, uint32_t round)
{
	const struct sampling *sampling = series->state;
	const uint64_t count = sampling->count;

	return run * count + round * count / series->side->rounds;
}
