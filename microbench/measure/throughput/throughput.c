// SPDX-License-Identifier: GPL-2.0-only
/*
 * Measures throughput. A turn is one trial, and each run of the result is one whole search. Unlike
 * with other kinds of measurement, all runs share one boot, since the forwarder of a testbed cannot
 * be rebooted.
 */
#include <inttypes.h>

#include "base/interrupt.h"
#include "base/progress.h"
#include "base/statistics.h"
#include "measure/throughput/throughput.h"
#include "measure/turns.h"

/*
 * The typical number of trials in a run. It is used to estimate the time left, until the first run
 * has finished.
 */
#define USUAL_TRIALS 28

/* The measurement fails if this many consecutive trials receive more packets than they sent. */
#define MAX_VOID_TRIALS 5

/* The `state` of a struct series that measures throughput. */
struct throughput_state {
	struct search search; /* the search of the current run */
	uint32_t runs_wanted;
	LIST_OF(struct { struct finding rates[NRATES]; }) runs; /* the rates of each finished run */
	struct throughput_details details;
	double busy, received; /* summed over the trials at the line rate */
	double seconds_spent;
	unsigned int voided_in_a_row;
};

static const struct metric_type metrics[NRATES] = {
	[RATE_MRR] = { "MRR", HIGHER_IS_BETTER, "mrr", "mrr_pps" },
	[RATE_PDR] = { "PDR", HIGHER_IS_BETTER, "pdr", "pdr_pps" },
	[RATE_NDR] = { "NDR", HIGHER_IS_BETTER, "ndr", "ndr_pps" },
};

#define TRIAL_AT(member) offsetof(struct recorded_trial, member)

static const struct field trial_fields[] = {
	{ "run", &field_count, TRIAL_AT(run) },
	{ "pps", &field_whole, TRIAL_AT(trial.pps) },
	{ "seconds", &field_real, TRIAL_AT(trial.seconds) },
	{ "offered", &field_count, TRIAL_AT(trial.offered) },
	{ "sent", &field_count, TRIAL_AT(trial.sent) },
	{ "received", &field_count, TRIAL_AT(trial.received) },
	{ "tester_lost", &field_count, TRIAL_AT(trial.tester_lost) },
	{ "stopped_after", &field_real, TRIAL_AT(stopped_after), OPTIONAL },
	{ "held_back", &field_whole, TRIAL_AT(held_back), OPTIONAL },
	{},
};

#define AT(member) offsetof(struct throughput_details, member)

static const struct field fields[] = {
	{ "cycles_per_packet", &field_whole, AT(cycles_per_packet), OPTIONAL_NULL },
	{ "ticks_per_packet", &field_whole, AT(ticks_per_packet), OPTIONAL_NULL },
	{ "headroom", &field_whole, AT(headroom), OPTIONAL_NULL },
	{ "void_trials", &field_whole, AT(void_trials), OPTIONAL },
	{ "trials", &field_list, AT(trials), LIST_OF_STRUCTS(struct recorded_trial, trial_fields) },
	{},
};

static const struct unit *const units[] = { &unit_pps, &unit_emulated_pps, NULL };
static const char *const environment_keys[] = { "generator", "method", "trial_seconds", "loss",
						NULL };

static size_t index_of(const struct series *series)
{
	return series - series->side->series;
}

static double trials_left(const struct throughput_state *state)
{
	const double finished = (double)state->runs.count;
	const double in_this_run = (double)state->search.count;
	const struct search_method_info *method = &search_methods[state->search.method];
	double in_a_run = method->next ? USUAL_TRIALS : (double)method->mrr_trials;

	if (state->runs.count == state->runs_wanted)
		return 0;
	if (state->runs.count)
		in_a_run = ((double)state->details.trials.count - in_this_run) / finished;
	return fmax(in_a_run * (state->runs_wanted - finished) - in_this_run, 1);
}

static double seconds_left(const struct side *side)
{
	const struct throughput_state *first = side->series->state;
	double done = 0, left = 0, spent = 0;

	for (size_t i = 0; i < side->count; i++) {
		const struct throughput_state *state = side->series[i].state;

		done += (double)state->details.trials.count;
		left += trials_left(state);
		spent += state->seconds_spent;
	}
	if (done == 0)
		return left * first->search.seconds;
	return left * spent / done;
}

/*
 * Stores the next trial in *trial, and records the rates of any search that has ended. Returns
 * false when all runs are done.
 */
static bool choose_trial(struct throughput_state *state, struct trial *trial)
{
	while (state->runs.count < state->runs_wanted) {
		struct finding found[NRATES] = {};

		if (search_next(&state->search, trial, found))
			return true;
		memcpy(list_append(&state->runs)->rates, found, sizeof(found));
		state->search.count = 0;
	}
	return false;
}

static void keep_trial(struct throughput_state *state, const struct trial *trial)
{
	state->search.trials[state->search.count++] = *trial;
	*list_append(&state->details.trials) = (struct recorded_trial){
		.run = state->runs.count + 1,
		.trial = *trial,
		.stopped_after = trial->stopped_after > 0 ? trial->stopped_after : NAN,
		.held_back = trial->held_back ? (double)trial->held_back : NAN,
	};
	state->voided_in_a_row = 0;
	if (trial->pps == state->search.line_rate) {
		state->busy += trial->busy;
		state->received += (double)trial->received;
	}
}

/*
 * Discards a trial that received more than it sent. The search never sees the trial, and so asks
 * for the same one again.
 */
static int void_trial(struct throughput_state *state, const struct trial *trial,
		      struct srv6_error *err)
{
	state->details.void_trials++;
	state->voided_in_a_row++;
	if (state->voided_in_a_row < MAX_VOID_TRIALS)
		return 0;
	return srv6_refused(err, 0,
			    "%d trials in a row got back more than they sent, the last %" PRIu64
			    " of %" PRIu64
			    "; is other traffic reaching the tester, or are packets duplicated?",
			    MAX_VOID_TRIALS, trial->received + trial->tester_lost, trial->sent);
}

static int take_turn(struct series *series, struct srv6_error *err)
{
	struct generator *generator = series->side->generator;
	struct throughput_state *state = series->state;
	const double start = srv6_seconds();
	struct trial trial = {};

	series->finished = !choose_trial(state, &trial);
	if (series->finished || interrupted)
		return 0;
	progress("run %zu of %u, about %.0f s left: %.0f pps of %s", state->runs.count + 1,
		 state->runs_wanted, seconds_left(series->side), trial.pps, series->job->spec.name);
	if (generator->kind->run_trial(generator, index_of(series), &trial, err))
		return -1;
	state->seconds_spent += srv6_seconds() - start;
	/* Discard a trial that a signal has cut short, since it would look like packet loss. */
	if (interrupted)
		return 0;
	if (trial_has_surplus(&trial))
		return void_trial(state, &trial, err);
	keep_trial(state, &trial);
	return 0;
}

static void add_rate(const struct throughput_state *state, enum rate_kind kind,
		     struct result *result)
{
	struct metric *metric = result_add_metric(result, kind);
	const struct numbers *runs = &metric->runs;
	bool all_found = true;

	if (kind != RATE_MRR && !search_methods[state->search.method].next)
		return;
	list_for_each(run, &state->runs) {
		const struct finding *found = &run->rates[kind];
		const double pps = round(found->pps);

		*list_append(&metric->runs) = pps > 0 ? pps : NAN;
		all_found &= pps > 0;
		metric->generator_bound |= found->generator_bound;
		metric->unsettled |= found->unsettled;
		metric->link_bound |= found->link_bound;
		metric->unconfirmed |= found->unconfirmed;
	}
	/*
	 * Give no mean if any run found no rate, since the mean of the other runs would be too
	 * high.
	 */
	if (!runs->count || !all_found)
		return;
	metric->value = round(mean(runs->items, runs->count));
	if (runs->count > 1) {
		const struct estimate estimate = estimate_mean(runs->items, runs->count);

		metric->deviation = round(deviation(runs->items, runs->count));
		metric->interval.low = round(estimate.mean - estimate.margin);
		metric->interval.high = round(estimate.mean + estimate.margin);
	}
}

static void summarise(const struct series *series, struct result *result)
{
	const struct generator *generator = series->side->generator;
	const struct stream *stream = &generator->streams[index_of(series)];
	const struct throughput_state *state = series->state;
	struct throughput_details *details = result->details;
	double cost = NAN;

	/*
	 * Record only the keys that every generator supports or that the user gave. The generator
	 * decides the others, so their defaults could be untrue.
	 */
	result->keys = job_key_values(series->job, GENERATOR_KEYS | series->job->spec.given);
	result->unit = generator->emulated ? &unit_emulated_pps : &unit_pps;
	for (int kind = 0; kind < NRATES; kind++)
		add_rate(state, kind, result);
	result->counters = stream->counters;

	if (state->busy > 0 && state->received > 0)
		cost = round(state->busy / state->received);
	*details = state->details;
	details->headroom = stream->headroom;
	details->cycles_per_packet = generator->emulated ? NAN : cost;
	details->ticks_per_packet = generator->emulated ? cost : NAN;
}

const struct measure_kind throughput_kind = {
	.result = {
		.name = "throughput",
		.units = units,
		.form = METRIC_RATE,
		.metrics = metrics,
		.nmetrics = NRATES,
		.has_counters = true,
		.fields = fields,
		.details_size = sizeof(struct throughput_details),
		.environment_keys = environment_keys,
	},
	.take_turn = take_turn,
	.summarise = summarise,
};

int throughput_measure(struct generator *generator, const struct throughput_options *options,
		       const struct result_set **set, struct srv6_error *err)
{
	const struct search_method_info *method = &search_methods[options->method];
	const double seconds = options->seconds > 0 ? options->seconds : method->seconds;
	struct side side;
	int ret;

	side_init(&side, generator->suite, generator->suite->named, &throughput_kind);
	side.generator = generator;
	side.environment = generator->environment;
	side.environment.method = method->name;
	side.environment.trial_seconds = seconds;
	side.environment.loss = options->loss;
	for (size_t job = 0; job < side.count; job++) {
		struct throughput_state *state = pool_alloc(1, sizeof(*state));

		state->search = (struct search){ options->method, generator->streams[job].line_rate,
						 seconds, options->loss / 100,
						 generator->streams[job].link_rate };
		state->runs_wanted = options->runs ?: method->runs;
		side.series[job].state = state;
	}

	ret = take_turns(&side, 1, err);
	if (ret && interrupted)
		srv6_hint(err, "the result has the runs that were finished, and every trial");
	*set = side_results(&side, err);
	return ret;
}
