// SPDX-License-Identifier: GPL-2.0-only
/* From samples to a result document. */
#include <inttypes.h>
#include <math.h>

#include "base/progress.h"
#include "base/statistics.h"
#include "result/environment.h"
#include "result/fields.h"
#include "result/figures.h"
#include "result/result.h"
#include "table/random.h"

json_t *result_keys(const struct job *job)
{
	const struct spec *spec = &job->spec;
	json_t *keys = json_object();

	for (int key = 0; key < NKEYS; key++) {
		const struct key_info *info = &key_table[key];
		const uint32_t value = spec->values[key];

		if ((spec->scenario->keys & KEY_BIT(key)) &&
		    !(key == KEY_ROUTES && job->table_file))
			json_object_set_new(keys, info->name,
					    info->words ? json_string(info->words[value]) :
							  json_integer(value));
	}
	return keys;
}

/* From pairs of rounds that ran side by side, so that a change of the machine's speed cancels. */
static json_t *cost_over(const struct plan *plan, const struct side *side, const struct job *job)
{
	const struct series *own = &side->series[job - plan->jobs],
			    *plain = &side->series[job->baseline - plan->jobs];
	const size_t pairs = (size_t)plan->options.runs * side->rounds;
	double *extras = calloc(2 * pairs, sizeof(double)), *ratios;
	json_t *cost;

	if (!extras)
		return NULL;
	ratios = extras + pairs;
	for (size_t i = 0; i < pairs; i++) {
		const double mine = figures_centre(side, own, PART_ALL, i),
			     base = figures_centre(side, plain, PART_ALL, i);

		extras[i] = mine - base;
		ratios[i] = mine / fmax(base, 1);
	}
	cost = json_pack("{ss sI sI sf}", "scenario", job->baseline->spec.name, "p50",
			 (json_int_t)stats_median(plain->samples,
						  plan->options.runs * plain->count),
			 "extra", llround(median(extras, pairs)), "ratio", median(ratios, pairs));
	free(extras);
	return cost;
}

json_t *result_per_packet(const json_t *details, const char *key)
{
	const double counted = field_number(details, "counted");

	return counted > 0 ? json_real(field_number(details, key) / counted) : json_null();
}

static json_t *packet_fields(const struct plan *plan, const struct side *side,
			     const struct job *job, json_int_t samples)
{
	const json_t *details = side->series[job - plan->jobs].trial.details;

	return json_pack("{sI sI so so so*}", "forwarded", samples, "headroom",
			 field_integer(details, "headroom"), "reallocs_per_packet",
			 result_per_packet(details, "reallocs"), "lookups_per_packet",
			 result_per_packet(details, "lookups"), "baseline",
			 job->baseline ? cost_over(plan, side, job) : NULL);
}

static json_t *lookup_fields(const struct plan *plan, const struct side *side,
			     const struct series *series)
{
	const struct trial *trial = &series->trial;
	const struct job *job = trial->job;
	const struct draw *draw = &job->draw;
	const json_int_t batch = job->spec.values[KEY_BATCH];
	json_t *hit = figures_of(plan, side, series, PART_HITS),
	       *miss = figures_of(plan, side, series, PART_MISSES), *fields;
	char hash[17];

	fields = json_pack(
		"{sI sI sf sI sI sO* sO* so ss so so sI}", "routes", (json_int_t)trial->routes,
		"addresses", MIN((json_int_t)draw->distinct, series->count * batch), "matched",
		(double)trial->matched / (double)draw->count, "hits",
		field_integer(hit, "samples") * batch, "misses",
		field_integer(miss, "samples") * batch, "hit", miss ? hit : NULL, "miss",
		hit ? miss : NULL, "table", srv6_json_text(job->table_file ?: "generated"),
		"table_hash", table_hash(&job->table, hash), "addresses_hash",
		json_sprintf("%016" PRIx64,
			     hash_bytes(draw->addresses,
					draw->count *
						srv6_family_bytes(job->spec.scenario->family))),
		"load_seconds",
		json_object_get(trial->details, "khz") ? json_real(trial->load_seconds) :
							 json_null(),
		"table_bytes", (json_int_t)trial->table_bytes);
	json_decref(hit);
	json_decref(miss);
	return fields;
}

static json_t *build_one(const struct plan *plan, const struct side *side, const struct job *job)
{
	const struct series *series = &side->series[job - plan->jobs];
	const uint32_t samples = plan->options.runs * series->count;
	json_t *result = json_pack("{ss so ss}", "scenario", job->spec.name, "keys",
				   result_keys(job), "unit",
				   field_text(series->trial.details, "unit"));
	if (json_object_update_new(result, figures_of(plan, side, series, PART_ALL)) ||
	    json_object_update_new(result, job_is_lookup(job) ?
						   lookup_fields(plan, side, series) :
						   packet_fields(plan, side, job, samples))) {
		json_decref(result);
		return NULL;
	}
	return result;
}

static json_t *build_environment(const struct plan *plan, const struct side *side,
				 const json_t *details)
{
	const struct plan_options *options = &plan->options;
	json_t *environment = json_copy(side->environment);
	char hash[17];

	json_object_update_new(
		environment,
		json_pack("{sb sI sI sI ss? so}", "init_on_alloc",
			  field_integer(details, "init_on_alloc") != 0, "timer_overhead",
			  field_integer(details, "overhead"), "clock_step",
			  field_integer(details, "step"), "seed", (json_int_t)options->seed,
			  "table_hash", options->table ? table_hash(&plan->file, hash) : NULL,
			  "setup", options->setup ? srv6_json_text(options->setup) : json_null()));
	json_object_set(environment, "clock_khz", json_object_get(details, "khz") ?: json_null());
	if (streq(field_text(details, "unit"), "cycles"))
		environment_set_tsc(environment, field_integer(details, "khz"));
	if (side->pairing)
		json_object_set_new(environment, "pairing",
				    json_sprintf("%016" PRIx64, side->pairing));
	return environment;
}

static json_t *build_document(const struct plan *plan, const struct side *side,
			      struct srv6_error *err)
{
	json_t *results = json_array(), *skipped = json_array(), *document = NULL;
	const json_t *details = NULL;
	int ret = 0;

	for (size_t i = 0; !ret && i < plan->count && plan->jobs[i].wanted; i++) {
		const struct series *series = &side->series[i];
		const char *name = plan->jobs[i].spec.name;

		if (series->skipped) {
			note("%s is skipped on %s: %s", name,
			     field_text(side->environment, "kernel"), series->skipped);
			ret = json_array_append_new(skipped,
						    json_pack("{ss so}", "scenario", name, "reason",
							      srv6_json_text(series->skipped)));
		} else {
			details = series->trial.details;
			ret = json_array_append_new(results, build_one(plan, side, &plan->jobs[i]));
		}
	}
	if (!ret && details)
		document = json_pack("{si so sO sO*}", "format", RESULT_FORMAT, "environment",
				     build_environment(plan, side, details), "results", results,
				     "skipped", json_array_size(skipped) ? skipped : NULL);
	if (!document)
		srv6_refused(err, 0,
			     details ? "out of memory" :
				       "this kernel can run none of the scenarios");
	json_decref(results);
	json_decref(skipped);
	return document;
}

int result_measure(const struct plan *plan, struct machine_options *const *machines, size_t count,
		   json_t **documents, struct srv6_error *err)
{
	struct side *sides = calloc(count, sizeof(*sides));
	size_t built = 0;
	int ret = 0;

	if (!sides)
		return srv6_no_memory(err);
	for (size_t i = 0; i < count; i++) {
		sides[i].options = machines[i];
		ret = ret ?: measure_check(plan, machines[i], err);
	}
	ret = ret ?: measure(plan, sides, count, err);
	while (!ret && built < count &&
	       (documents[built] = build_document(plan, &sides[built], err)))
		built++;

	for (size_t i = 0; i < count; i++) {
		side_free(&sides[i]);
		if (i < built && built < count)
			json_decref(documents[i]);
	}
	free(sides);
	return built == count ? 0 : -1;
}
