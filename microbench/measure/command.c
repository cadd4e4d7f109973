// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kind of measurement for scenario files that time a shell command. A sample is the time from
 * the command's start to its exit. The command may sleep, so a sample is a time even on a machine
 * that counts instructions.
 */
#include "measure/sampling.h"

#define SAMPLES 20
#define COMPARED_RUNS 4
#define EMPTY_COMMANDS 5

static const struct unit microseconds = { "microseconds", .is_real = true };
static const struct unit emulated_microseconds = { "emulated microseconds" };
static const struct unit *const units[] = { &microseconds, &emulated_microseconds, NULL };
static const struct metric_type metrics[] = { { NULL, LOWER_IS_BETTER } };

struct command_details {
	const char *command;
};

static const struct field fields[] = {
	{ "command", &field_text, offsetof(struct command_details, command) },
	{},
};

/*
 * Runs and times one command. Its stdout is discarded, so that the time does not include sending
 * the output to the lab. Its stderr is shown.
 */
static int run(struct instance *instance, const struct setup_step *step, uint32_t *sample,
	       struct srv6_error *err)
{
	const char *script = pool_printf("cd -- \"$0\" || exit; exec >/dev/null; %s", step->text);
	const char *const argv[] = { "sh", "-c", script, step->directory, NULL };
	struct command_outcome outcome;
	const int status = machine_time(instance->machine, instance->netns, argv, &outcome, err);
	struct probe_result *facts = &instance->first_round;

	if (status > 0)
		srv6_refused(err, 0, "the command failed with status %d", status);
	if (status)
		return srv6_context(err, "%s", step->name);
	if (outcome.nanoseconds / 1000 > SRV6BENCH_SAMPLE_MAX)
		return srv6_refused(err, 0, "%s: a command may take at most %u minutes", step->name,
				    SRV6BENCH_SAMPLE_MAX / 60000000);
	*sample = outcome.nanoseconds / 1000;
	snprintf(facts->unit, sizeof(facts->unit), "%s",
		 (outcome.is_emulated ? &emulated_microseconds : &microseconds)->name);
	return 0;
}

static int take_sample(struct instance *instance, uint32_t *sample, struct srv6_error *err)
{
	const struct scenario_file *file = instance->job->scenario.file;
	uint32_t unused;

	if (run(instance, &file->timed, sample, err))
		return -1;
	return file->reset.text ? run(instance, &file->reset, &unused, err) : 0;
}

static int take_round(struct instance *instance, struct round *round, struct srv6_error *err)
{
	for (uint32_t i = 0; i < round->count; i++)
		if (take_sample(instance, &round->samples[i], err))
			return -1;
	instance->has_been_timed = true;
	return 0;
}

/*
 * Measures the overhead of an empty command, and then runs the real command once. That first run
 * has to read the program from disk, so it is not used as a sample.
 */
static int warm_up(struct instance *instance, struct srv6_error *err)
{
	struct setup_step nothing = instance->job->scenario.file->timed;
	uint32_t samples[EMPTY_COMMANDS];

	if (instance->has_been_timed)
		return 0;
	nothing.text = ":";
	for (size_t i = 0; i < ARRAY_SIZE(samples); i++)
		if (run(instance, &nothing, &samples[i], err))
			return -1;
	instance->first_round.overhead = stats_median(samples, ARRAY_SIZE(samples));
	instance->first_round.step = 1;
	return take_sample(instance, samples, err);
}

static const struct sampler sampler = { warm_up, take_round, .is_sequential = true };

static int prepare(struct series *series, struct srv6_error *err)
{
	return sampling_prepare(series, &sampler, err);
}

static int take_turn(struct series *series, struct srv6_error *err)
{
	return sampling_take_turn(series, &sampler, err);
}

static void summarise(const struct series *series, struct result *result)
{
	struct command_details *details = result->details;

	sampling_summarise(series, result);
	details->command = storable_text(series->job->scenario.file->timed.text);
	texts_add(&result->verified, "only that the command exits 0 each time");
}

static void describe(const struct result *result)
{
	const struct command_details *details = result->details;

	printf("the time of: %s\n", details->command);
}

static const char *explain(const struct result *result)
{
	const struct command_details *details = result->details;

	return pool_printf("the time of '%s', with the start of its shell", details->command);
}

const struct measure_kind command_kind = {
	.result = {
		.name = "command",
		.units = units,
		.form = METRIC_SAMPLES,
		.metrics = metrics,
		.nmetrics = ARRAY_SIZE(metrics),
		.can_take_turns = true,
		.fields = fields,
		.details_size = sizeof(struct command_details),
		.environment_keys = sampling_environment_keys,
		.describe = describe,
		.explain = explain,
	},
	.catalogue = &command_catalogue,
	.least_compared_runs = COMPARED_RUNS,
	.round_samples = 1,
	.samples = SAMPLES,
	.sampler = &sampler,
	.prepare = prepare,
	.take_turn = take_turn,
	.summarise = summarise,
};
