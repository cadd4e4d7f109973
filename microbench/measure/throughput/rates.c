// SPDX-License-Identifier: GPL-2.0-only
/* Runs each scenario's search, a trial at a time in turns, and keeps every trial. */
#include <math.h>

#include "base/progress.h"
#include "base/statistics.h"
#include "measure/throughput/rates.h"
#include "result/fields.h"
#include "result/result.h"

#define USUAL_TRIALS 24 /* of a run, until one has shown better */

const struct rate_name rate_names[NRATES] = {
	[RATE_MRR] = { "mrr", "mrr_pps", "MRR" },
	[RATE_PDR] = { "pdr", "pdr_pps", "PDR" },
	[RATE_NDR] = { "ndr", "ndr_pps", "NDR" },
};

struct track {
	struct search search;
	uint32_t runs; /* finished */
	struct finding found[RESULT_MAX_SERIES][NRATES];
	double busy, received; /* at the line rate */
	json_t *trials;
};

static void keep(struct track *track, const struct offer *trial)
{
	track->search.trials[track->search.count++] = *trial;
	if (trial->pps == track->search.line_rate) {
		track->busy += trial->busy;
		track->received += (double)trial->received;
	}
	json_array_append_new(track->trials,
			      json_pack("{si sI sf sI sI sI sI}", "run", track->runs + 1, "pps",
					(json_int_t)trial->pps, "seconds", trial->seconds,
					"offered", (json_int_t)trial->offered, "sent",
					(json_int_t)trial->sent, "received",
					(json_int_t)trial->received, "tester_lost",
					(json_int_t)trial->tester_lost));
}

/* Returns false when all its runs are done. */
static bool next_trial(struct track *track, uint32_t runs, struct offer *offer)
{
	while (track->runs < runs &&
	       !search_next(&track->search, offer, track->found[track->runs])) {
		track->runs++;
		track->search.count = 0;
	}
	return track->runs < runs;
}

static double seconds_left(const struct track *tracks, size_t count, uint32_t runs, double elapsed)
{
	double done = 0, left = 0;

	for (const struct track *track = tracks; track < tracks + count; track++) {
		const double trials = (double)json_array_size(track->trials),
			     current = (double)track->search.count;
		const double a_run = track->runs ? (trials - current) / track->runs : USUAL_TRIALS;

		done += trials;
		left += track->runs < runs ? fmax(a_run * (runs - track->runs) - current, 1) : 0;
	}
	return left * (done ? elapsed / done : tracks->search.seconds);
}

static int take_turns(struct generator *generator, struct track *tracks, size_t count,
		      uint32_t runs, struct srv6_error *err)
{
	const double start = seconds_now();

	for (bool more = true; more;) {
		more = false;
		for (size_t job = 0; job < count; job++) {
			const char *name = generator->plan->jobs[job].spec.name;
			struct offer offer = {};

			if (!next_trial(&tracks[job], runs, &offer))
				continue;
			progress("run %u of %u, about %.0f s left: %.0f pps of %s",
				 tracks[job].runs + 1, runs,
				 seconds_left(tracks, count, runs, seconds_now() - start),
				 offer.pps, name);
			if (!interrupted && generator->ops->offer(generator, job, &offer, err))
				return srv6_context(err, "%s", name);
			if (interrupted)
				return srv6_refused(
					err, 0,
					"interrupted; the result has the runs that were finished, and every trial");
			keep(&tracks[job], &offer);
			more = true;
		}
	}
	return 0;
}

/* If any run found no rate, a mean of the others would flatter. */
static void add_rate(const struct track *track, enum rate_kind kind, json_t *result)
{
	json_t *runs = json_array(), *figures;
	bool bound = false, unsettled = false, all = track->runs;
	double rates[RESULT_MAX_SERIES];

	for (uint32_t run = 0; run < track->runs; run++) {
		const struct finding *found = &track->found[run][kind];

		rates[run] = round(found->pps);
		json_array_append_new(runs, found->pps > 0 ? json_integer((json_int_t)rates[run]) :
							     json_null());
		all &= found->pps > 0;
		bound |= found->generator_bound;
		unsettled |= found->unsettled;
	}
	figures = json_pack("{so sn sn sb sb}", "runs", runs, "deviation", "interval",
			    "generator_bound", bound, "unsettled", unsettled);
	json_object_set_new(result, rate_names[kind].mean_key,
			    all ? json_integer(llround(mean(rates, track->runs))) : json_null());
	if (all && track->runs > 1) {
		const struct estimate estimate = estimate_mean(rates, track->runs);

		json_object_update_new(figures,
				       json_pack("{sI s[II]}", "deviation",
						 llround(deviation(rates, track->runs)), "interval",
						 llround(estimate.mean - estimate.margin),
						 llround(estimate.mean + estimate.margin)));
	}
	json_object_set_new(result, rate_names[kind].key, figures);
}

/* The others are the generator's to decide, so their defaults would be untrue. */
static json_t *honoured_keys(const struct job *job)
{
	json_t *keys = result_keys(job);

	for (int key = 0; key < NKEYS; key++)
		if (!((GENERATOR_KEYS | job->spec.given) & KEY_BIT(key)) &&
		    (job->spec.scenario->keys & KEY_BIT(key)))
			json_object_del(keys, key_table[key].name);
	return keys;
}

static json_t *build_result(const struct generator *generator, size_t job,
			    const struct track *track)
{
	const struct job *own = &generator->plan->jobs[job];
	json_t *result = json_pack("{ss so ss}", "scenario", own->spec.name, "keys",
				   honoured_keys(own), "unit",
				   generator->emulated ? "emulated pps" : "pps");

	for (int kind = 0; kind < NRATES; kind++)
		add_rate(track, kind, result);
	json_object_set_new(result, generator->emulated ? "ticks_per_packet" : "cycles_per_packet",
			    track->busy > 0 && track->received > 0 ?
				    json_integer(llround(track->busy / track->received)) :
				    json_null());
	json_object_update(result, generator->feeds[job].facts);
	json_object_set(result, "trials", track->trials);
	return result;
}

json_t *rates_measure(struct generator *generator, const struct rates_options *options, int *ret,
		      struct srv6_error *err)
{
	const bool srperf = options->method == SEARCH_SRPERF;
	const uint32_t runs = options->runs ?: srperf ? 10 : 3;
	const double seconds = options->seconds > 0 ? options->seconds : srperf ? 10 : 1;
	struct track *tracks = calloc(generator->plan->count, sizeof(*tracks));
	json_t *results, *environment;
	size_t count = 0;

	*ret = tracks ? 0 : srv6_no_memory(err);
	if (!tracks)
		return NULL;
	for (; count < generator->plan->count && generator->plan->jobs[count].wanted; count++) {
		tracks[count].search = (struct search){ options->method,
							generator->feeds[count].line_rate, seconds,
							options->loss / 100 };
		tracks[count].trials = json_array();
	}
	*ret = take_turns(generator, tracks, count, runs, err);
	progress_clear();

	results = json_array();
	for (size_t job = 0; job < count; job++) {
		json_array_append_new(results, build_result(generator, job, &tracks[job]));
		json_decref(tracks[job].trials);
	}
	free(tracks);
	environment = json_copy(generator->environment);
	json_object_update_new(environment,
			       json_pack("{ss sf sf}", "method", srperf ? "srperf" : "mlr",
					 "trial_seconds", seconds, "loss", options->loss));
	return json_pack("{si so so}", "format", RESULT_FORMAT, "environment", environment,
			 "results", results);
}

int rates_check(const json_t *result, struct srv6_error *err)
{
	if (!*field_text(result, "scenario") || !strstr(field_text(result, "unit"), "pps") ||
	    !json_is_array(json_object_get(result, "trials")))
		return srv6_bad_input(err, "it lacks 'scenario', 'unit' or 'trials'");
	for (int kind = 0; kind < NRATES; kind++) {
		const json_t *rate = json_object_get(result, rate_names[kind].mean_key),
			     *runs = json_object_get(json_object_get(result, rate_names[kind].key),
						     "runs"),
			     *run;
		bool sound = json_is_array(runs) && json_array_size(runs) <= RESULT_MAX_SERIES &&
			     (json_is_null(rate) ||
			      (json_integer_value(rate) > 0 && json_array_size(runs)));
		size_t i;

		json_array_foreach(runs, i, run)
			sound &= json_integer_value(run) > 0 || json_is_null(rate);
		if (!sound)
			return srv6_bad_input(err, "'%s' or its runs are not rates",
					      rate_names[kind].mean_key);
	}
	return 0;
}
