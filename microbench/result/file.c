// SPDX-License-Identifier: GPL-2.0-only
/* Result files. */
#include "base/io.h"
#include "measure/throughput/rates.h"
#include "result/fields.h"
#include "result/result.h"

static int check_medians(const json_t *medians, const char *name, struct srv6_error *err)
{
	const json_t *value;
	size_t i;

	if (!json_array_size(medians) || json_array_size(medians) > RESULT_MAX_SERIES)
		return srv6_bad_input(err, "'%s' must have 1 to %d medians", name,
				      RESULT_MAX_SERIES);
	json_array_foreach(medians, i, value)
		if (!json_is_number(value) || json_number_value(value) < 0)
			return srv6_bad_input(err, "'%s' holds something that is no median", name);
	return 0;
}

static int check_runs(const json_t *runs, const json_t *rounds, struct srv6_error *err)
{
	const json_t *medians;
	size_t i;

	if (rounds && json_array_size(rounds) != json_array_size(runs))
		return srv6_bad_input(err, "'rounds' and 'runs' differ in length");
	json_array_foreach(rounds, i, medians)
		if (check_medians(medians, "rounds", err))
			return -1;
	return check_medians(runs, "runs", err);
}

static int check_figures(const json_t *figures, struct srv6_error *err)
{
	struct stats stats;

	if (result_stats_from_json(figures, &stats, err))
		return -1;
	return check_runs(json_object_get(figures, "runs"), json_object_get(figures, "rounds"),
			  err);
}

static int check_result(json_t *result, struct srv6_error *err)
{
	const char *scenario, *unit, *text;
	json_t *runs, *baseline = NULL;
	json_error_t why;
	json_int_t integer;
	double number;

	if (json_unpack_ex(result, &why, 0, "{ss ss so s?o}", "scenario", &scenario, "unit", &unit,
			   "runs", &runs, "baseline", &baseline))
		return srv6_bad_input(err, "%s", why.text);
	if (baseline && json_unpack_ex(baseline, &why, 0, "{ss sI sF}", "scenario", &text, "extra",
				       &integer, "ratio", &number))
		return srv6_bad_input(err, "baseline: %s", why.text);
	if (json_object_get(result, "routes") ?
		    json_unpack_ex(result, &why, 0, "{sI sI sI sI ss}", "routes", &integer,
				   "addresses", &integer, "hits", &integer, "misses", &integer,
				   "table", &text) :
		    json_unpack_ex(result, &why, 0, "{sI sI}", "forwarded", &integer, "headroom",
				   &integer))
		return srv6_bad_input(err, "%s", why.text);
	if (!streq(unit, "cycles") && !streq(unit, "instructions") && !streq(unit, "ticks"))
		return srv6_bad_input(err, "unknown unit '%.40s'", unit);
	if (json_object_get(result, "hit") && (check_figures(json_object_get(result, "hit"), err) ||
					       check_figures(json_object_get(result, "miss"), err)))
		return srv6_context(err, "in 'hit' or 'miss'");
	return check_figures(result, err);
}

int result_check(json_t *document, struct srv6_error *err)
{
	json_t *results = json_object_get(document, "results"), *result;
	const json_int_t format = field_integer(document, "format");
	const char *text;
	json_error_t why;
	json_int_t integer;
	size_t i;

	if (format > RESULT_FORMAT)
		return srv6_bad_input(
			err, "it has format %lld, from a newer srv6bench; this one reads format %d",
			format, RESULT_FORMAT);
	if (json_object_get(document, "comparisons"))
		return srv6_bad_input(err,
				      "it is a comparison; give it, alone, to 'srv6bench compare'");
	if (format < 1 || !json_array_size(results))
		return srv6_bad_input(err,
				      "not a result of srv6bench: it lacks 'format' or 'results'");
	if (json_unpack_ex(document, &why, 0,
			   rates_are_in(document) ? "{s{ss ss}}" : "{s{ss ss sI sI}}",
			   "environment", "machine", &text, "kernel", &text, "timer_overhead",
			   &integer, "clock_step", &integer))
		return srv6_bad_input(err, "damaged environment: %s", why.text);
	json_array_foreach(results, i, result)
		if (rates_are_in(document) ? rates_check(result, err) : check_result(result, err))
			return srv6_context(err, "result %zu is damaged", i + 1);
	return 0;
}

json_t *result_load_json(const char *path, struct srv6_error *err)
{
	char *text = srv6_load_document(path, err);
	json_error_t why;
	json_t *document = text ? json_loads(text, JSON_REJECT_DUPLICATES, &why) : NULL;

	if (text && !document)
		srv6_bad_input(err, "line %d: damaged, or not JSON: %s", why.line, why.text);
	free(text);
	if (!document)
		srv6_context(err, "%s", path);
	return document;
}

json_t *result_load(const char *path, struct srv6_error *err)
{
	json_t *document = result_load_json(path, err);

	if (!document || !result_check(document, err))
		return document;
	json_decref(document);
	srv6_context(err, "%s", path);
	return NULL;
}

int result_save(const json_t *document, const char *path, struct srv6_error *err)
{
	char *json = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(6)), *text;
	int ret = 0;

	if (!json || asprintf(&text, "%s\n", json) < 0) {
		free(json);
		return srv6_no_memory(err);
	}
	if (path)
		ret = file_replace(path, text, err);
	else
		fputs(text, stdout);
	free(json);
	free(text);
	return ret;
}
