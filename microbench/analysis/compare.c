// SPDX-License-Identifier: GPL-2.0-only
/*
 * The change of each scenario, and whether it is more than noise. The unit of evidence is a boot:
 * samples and rounds of one boot share its memory layout, and so agree far better than boots do.
 */
#include <math.h>

#include "analysis/compare.h"
#include "base/statistics.h"
#include "measure/throughput/rates.h"
#include "result/fields.h"
#include "result/result.h"

enum method {
	METHOD_NONE, /* one timed run */
	METHOD_EXACT,
	METHOD_PAIRED,
	METHOD_UNPAIRED,
};

static const char *const method_names[] = { "none", "exact", "paired", "unpaired" };

struct context {
	bool paired; /* the two took turns */
	double threshold;
	json_int_t clock_step;
	json_t *rows, *warnings;
	bool counted; /* in instructions */
	bool rates; /* so more is faster */
};

/* Of the logarithm of after over before. */
struct change {
	enum method method;
	struct estimate estimate;
};

static size_t logarithms(const json_t *medians, double logs[RESULT_MAX_SERIES])
{
	const json_t *value;
	size_t i;

	json_array_foreach(medians, i, value)
		logs[i] = log(json_number_value(value));
	return json_array_size(medians);
}

/* Returns the number of boots, or 0 if the rounds do not pair up. */
static size_t pair_rounds(const json_t *before, const json_t *after,
			  double boots[RESULT_MAX_SERIES])
{
	if (json_array_size(before) != json_array_size(after))
		return 0;
	for (size_t boot = 0; boot < json_array_size(before); boot++) {
		double a[RESULT_MAX_SERIES] = {}, b[RESULT_MAX_SERIES] = {};
		const size_t rounds = logarithms(json_array_get(before, boot), a);

		if (logarithms(json_array_get(after, boot), b) != rounds)
			return 0;
		for (size_t round = 0; round < rounds; round++)
			b[round] -= a[round];
		boots[boot] = midmean(b, rounds);
	}
	return json_array_size(before);
}

static bool varies(const json_t *figures)
{
	const json_t *runs = json_object_get(figures, "runs"), *value;
	size_t i;

	json_array_foreach(runs, i, value)
		if (json_integer_value(value) != field_integer(figures, "p50"))
			return true;
	return false;
}

static struct change find_change(const struct context *context, const json_t *before,
				 const json_t *after)
{
	const struct estimate of_medians = { log(field_number(after, "p50") /
						 field_number(before, "p50")) };
	double a[RESULT_MAX_SERIES], b[RESULT_MAX_SERIES];
	size_t na, nb;

	if (context->counted && !varies(before) && !varies(after))
		return (struct change){ METHOD_EXACT, of_medians };

	na = context->paired ? pair_rounds(json_object_get(before, "rounds"),
					   json_object_get(after, "rounds"), a) :
			       0;
	if (na > 1)
		return (struct change){ METHOD_PAIRED, estimate_mean(a, na) };

	na = logarithms(json_object_get(before, "runs"), a);
	nb = logarithms(json_object_get(after, "runs"), b);
	if (na > 1 && nb > 1)
		return (struct change){ METHOD_UNPAIRED, estimate_difference(a, na, b, nb) };
	return (struct change){ context->counted ? METHOD_EXACT : METHOD_NONE, of_medians };
}

static double percent(double logarithm)
{
	return 100 * expm1(logarithm);
}

static const char *verdict_of(const struct change *change, bool rates)
{
	if (change->method == METHOD_NONE)
		return "no verdict";
	if (fabs(change->estimate.mean) <= change->estimate.margin)
		return "no difference shown";
	return (change->estimate.mean < 0) != rates ? "faster" : "slower";
}

static json_t *summary_of(const json_t *result)
{
	return json_pack("{sO sI sO* sO*}", "p50", json_object_get(result, "p50"), "runs",
			 (json_int_t)json_array_size(json_object_get(result, "runs")),
			 "reallocs_per_packet", json_object_get(result, "reallocs_per_packet"),
			 "lookups_per_packet", json_object_get(result, "lookups_per_packet"));
}

static void warn_of_inputs(const struct context *context, const json_t *before, const json_t *after)
{
	static const char *const inputs[] = { "keys", "table_hash", "addresses_hash" };

	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++) {
		const json_t *a = json_object_get(before, inputs[i]),
			     *b = json_object_get(after, inputs[i]);

		if (a && b && !json_equal(a, b))
			json_array_append_new(
				context->warnings,
				json_sprintf("%s: %s differs, so the two did not do the same work",
					     field_text(before, "scenario"), inputs[i]));
	}
}

static void warn_of_limits(const struct context *context, const char *name,
			   const struct change *change, const json_t *before, const json_t *after)
{
	const double mean = change->estimate.mean;
	const json_int_t tail = field_integer(before, "p90"),
			 new_tail = field_integer(after, "p90");

	if (change->method == METHOD_EXACT && mean == 0 && tail != new_tail)
		json_array_append_new(
			context->warnings,
			json_sprintf(
				"%s: the median is the same, but the 90th percentile goes from %lld to %lld",
				name, tail, new_tail));
	if (change->method != METHOD_EXACT && mean != 0 &&
	    fabs(expm1(mean)) * field_number(before, "p50") < (double)context->clock_step &&
	    fabs(mean) > change->estimate.margin)
		json_array_append_new(
			context->warnings,
			json_sprintf(
				"%s: the difference is less than the clock's step of %lld, so single samples cannot show it",
				name, context->clock_step));
}

static int add_row(const struct context *context, const char *name, const json_t *before,
		   const json_t *after, struct srv6_error *err)
{
	const struct change change = find_change(context, before, after);
	const double mean = change.estimate.mean, margin = change.estimate.margin;
	const char *verdict = verdict_of(&change, context->rates);
	json_t *row =
		json_pack("{so so so sf so ss ss sb}", "scenario", srv6_json_text(name), "before",
			  summary_of(before), "after", summary_of(after), "change", percent(mean),
			  "interval",
			  change.method == METHOD_NONE ?
				  json_null() :
				  json_pack("[ff]", percent(mean - margin), percent(mean + margin)),
			  "method", method_names[change.method], "verdict", verdict, "regression",
			  streq(verdict, "slower") && fabs(percent(mean)) > context->threshold);

	warn_of_limits(context, name, &change, before, after);
	return json_array_append_new(context->rows, row) ?
		       srv6_bad_input(err, "%s has a median of 0, so it has no change in percent",
				      name) :
		       0;
}

/* As a result's figures, with the mean rate in the median's place. NULL if there is none to compare. */
static json_t *rate_figures(const json_t *result, const struct rate_name *name)
{
	const json_t *own = json_object_get(result, name->key);

	if (!field_integer(result, name->mean_key) ||
	    json_is_true(json_object_get(own, "generator_bound")))
		return NULL;
	return json_pack("{sO sO sO*}", "p50", json_object_get(result, name->mean_key), "runs",
			 json_object_get(own, "runs"), "reallocs_per_packet",
			 json_object_get(result, "reallocs_per_packet"));
}

static int add_rate_rows(const struct context *context, const json_t *before, const json_t *after,
			 struct srv6_error *err)
{
	int ret = 0;

	for (const struct rate_name *rate = rate_names; !ret && rate < rate_names + NRATES;
	     rate++) {
		json_t *a = rate_figures(before, rate), *b = rate_figures(after, rate);
		char name[SPEC_TEXT + 16];

		snprintf(name, sizeof(name), "%.*s (%s)", SPEC_TEXT, field_text(before, "scenario"),
			 rate->title);
		if (a && b)
			ret = add_row(context, name, a, b, err);
		else
			json_array_append_new(
				context->warnings,
				json_sprintf(
					"%s is left out: one side found no rate, or only its generator's limit",
					name));
		json_decref(a);
		json_decref(b);
	}
	return ret;
}

/* The median of all would hide a change in the rarer of hits and misses. */
static int add_rows(const struct context *context, const json_t *before, const json_t *after,
		    struct srv6_error *err)
{
	static const char *const parts[][2] = { { "hit", "hits" }, { "miss", "misses" } };
	const char *scenario = field_text(before, "scenario");

	warn_of_inputs(context, before, after);
	if (context->rates)
		return add_rate_rows(context, before, after, err);
	if (add_row(context, scenario, before, after, err))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		const json_t *a = json_object_get(before, parts[i][0]),
			     *b = json_object_get(after, parts[i][0]);
		char name[SPEC_TEXT + 16];

		snprintf(name, sizeof(name), "%.*s (%s)", SPEC_TEXT, scenario, parts[i][1]);
		if (a && b && add_row(context, name, a, b, err))
			return -1;
	}
	return 0;
}

/* However it is spelled: `encap` is `encap:segs=1`. */
static bool same_scenario(const json_t *a, const json_t *b)
{
	const char *x = field_text(a, "scenario"), *y = field_text(b, "scenario");
	const size_t len = strcspn(x, ":");

	return streq(x, y) || (len == strcspn(y, ":") && !strncmp(x, y, len) &&
			       json_equal(json_object_get(a, "keys"), json_object_get(b, "keys")));
}

static const json_t *find_partner(const json_t *result, const json_t *others, const char *side,
				  json_t *warnings)
{
	const json_t *other;
	size_t i;

	json_array_foreach(others, i, other)
		if (same_scenario(result, other))
			return other;
	json_array_append_new(warnings, json_sprintf("%s was measured only %s",
						     field_text(result, "scenario"), side));
	return NULL;
}

static int compare_all(const struct context *context, const json_t *befores, const json_t *afters,
		       struct srv6_error *err)
{
	const json_t *before, *after;
	size_t i;

	json_array_foreach(befores, i, before) {
		after = find_partner(before, afters, "before", context->warnings);
		if (!after)
			continue;
		if (!streq(field_text(before, "unit"), field_text(after, "unit")))
			return srv6_bad_input(
				err, "cannot compare %s with %s; measure both with one --on",
				field_text(before, "unit"), field_text(after, "unit"));
		if (add_rows(context, before, after, err))
			return -1;
	}
	json_array_foreach(afters, i, after)
		find_partner(after, befores, "after", context->warnings);
	return json_array_size(context->rows) ?
		       0 :
		       srv6_bad_input(
			       err,
			       "the two results have no scenario in common with figures on both sides");
}

static void warn_of_method(const json_t *first, json_t *warnings)
{
	const char *method = field_text(first, "method");

	if (streq(method, method_names[METHOD_NONE]))
		json_array_append_new(
			warnings,
			json_string(
				"one timed run a side gives no verdict; use --runs, or 'srv6bench ab'"));
	if (streq(method, method_names[METHOD_UNPAIRED]))
		json_array_append_new(
			warnings,
			json_string(
				"the two did not take turns, so a drift in the machine's speed passes for a change; 'srv6bench ab' avoids that"));
}

json_t *compare_results(json_t *before, json_t *after, double threshold, bool of_kernels,
			struct srv6_error *err)
{
	const json_t *a = json_object_get(before, "environment"),
		     *b = json_object_get(after, "environment");
	const struct context context = {
		.paired = *field_text(a, "pairing") &&
			  streq(field_text(a, "pairing"), field_text(b, "pairing")),
		.threshold = threshold,
		.clock_step = field_integer(a, "clock_step"),
		.rates = rates_are_in(before),
		.rows = json_array(),
		.warnings = json_array(),
		.counted = streq(field_text(json_array_get(json_object_get(before, "results"), 0),
					    "unit"),
				 "instructions"),
	};
	json_t *comparison = json_pack("{si sf so so sO sO}", "format", RESULT_FORMAT, "threshold",
				       threshold, "comparisons", context.rows, "warnings",
				       context.warnings, "before", before, "after", after);

	if (!comparison) {
		srv6_no_memory(err);
		return NULL;
	}
	compare_environments(a, b, of_kernels || context.paired, context.warnings);
	if (compare_all(&context, json_object_get(before, "results"),
			json_object_get(after, "results"), err)) {
		json_decref(comparison);
		return NULL;
	}
	warn_of_method(json_array_get(context.rows, 0), context.warnings);
	return comparison;
}
