// SPDX-License-Identifier: GPL-2.0-only
/* Which charts a set of results makes. */
#include "analysis/sweep.h"
#include "report/charts.h"
#include "report/export.h"
#include "result/fields.h"
#include "scenario/spec.h"

/* Fewer values of a key are better seen as histograms. */
#define LEAST_FOR_A_CURVE 3
#define TEXT 1024

struct drawing {
	struct picture picture;
	const json_t *points;
	const json_t *results; /* of the first point that has any */
	const char *unit;
	char subtitle[TEXT];
};

static const json_t *results_of(const json_t *point)
{
	return json_object_get(json_object_get(point, "result"), "results");
}

/* Says what the figures are, where they are not plain samples of a real table. */
static const char *qualify(const json_t *result, const char *name, char text[TEXT])
{
	snprintf(text, TEXT, "%.*s%s%s", SPEC_TEXT, name,
		 streq(field_text(result, "table"), "generated") ? " (generated table)" : "",
		 field_integer(json_object_get(result, "keys"), "batch") > 1 ?
			 ", percentiles of means" :
			 "");
	return text;
}

static void add_to_line(json_t *lines, const char *name, double x, const json_t *result)
{
	if (!json_object_get(lines, name))
		json_object_set_new_nocheck(lines, name, json_array());
	json_array_append_new(json_object_get(lines, name), json_pack("[fO]", x, result));
}

/*
 * Times from separate boots drift, so a point is put where its paired change from the first puts
 * it. One that has no such change is left out.
 */
static json_t *without_drift(const struct drawing *drawing, const json_t *point, json_t *result)
{
	const char *scenario = field_text(result, "scenario");
	const json_t *change = sweep_change(drawing->points, point, scenario),
		     *first = field_find(drawing->results, "scenario", scenario);
	const double median = field_number(first, "p50") *
			      (1 + field_number(change, "change") / 100);

	if (result == first || streq(drawing->unit, "instructions"))
		return json_incref(result);
	return change ? json_pack("{sf sf}", "p50", median, "p90",
				  median * field_number(result, "p90") /
					  field_number(result, "p50")) :
			NULL;
}

static int draw_across(struct drawing *drawing, struct srv6_error *err)
{
	const size_t count = json_array_size(drawing->points);
	const char **names = calloc(count, sizeof(*names));
	json_t *lines, *result;
	const json_t *point;
	char text[TEXT];
	size_t i, j;
	int ret;

	if (!names)
		return srv6_no_memory(err);
	lines = json_object();
	json_array_foreach(drawing->points, i, point) {
		names[i] = field_text(point, "label");
		json_array_foreach(results_of(point), j, result) {
			json_t *figures = without_drift(drawing, point, result);

			if (figures)
				add_to_line(lines,
					    qualify(result, field_text(result, "scenario"), text),
					    (double)i, figures);
			json_decref(figures);
		}
	}
	if (!streq(drawing->unit, "instructions"))
		srv6_append(drawing->subtitle, TEXT, "; scaled to the first by paired rounds");
	ret = chart_lines(&drawing->picture, lines,
			  (struct axis){ "kernel and boot parameters", -0.7, (double)count - 0.3,
					 .names = names },
			  drawing->subtitle, drawing->unit, err);
	json_decref(lines);
	free(names);
	return ret;
}

/* The scenario's name without its value of the key, or NULL if it has no number there. */
static const char *name_without(const json_t *result, const char *key, char text[TEXT])
{
	const char *name = field_text(result, "scenario"), *at = name;
	const size_t len = strlen(key);

	if (!json_is_integer(json_object_get(json_object_get(result, "keys"), key)) ||
	    strlen(name) >= SPEC_TEXT)
		return NULL;
	while ((at = strpbrk(at + !!*at, ":,")) &&
	       (strncmp(at + 1, key, len) != 0 || at[len + 1] != '='))
		continue;
	if (!at)
		return NULL;
	snprintf(text, TEXT, "%.*s%s", (int)(at - name), name, strchrnul(at + 1, ','));
	if (text[at - name])
		text[at - name] = *at;
	return text;
}

static size_t count_values(const json_t *results, const char *key)
{
	json_t *seen = json_object();
	const json_t *result;
	char text[TEXT];
	size_t i;

	json_array_foreach(results, i, result) {
		if (!name_without(result, key, text))
			continue;
		snprintf(text, sizeof(text), "%lld",
			 field_integer(json_object_get(result, "keys"), key));
		json_object_set_new(seen, text, json_true());
	}
	i = json_object_size(seen);
	json_decref(seen);
	return i;
}

/* The one with the most values, or NULL. */
static const struct key_info *find_curve_key(const json_t *results)
{
	const struct key_info *best = NULL;
	size_t most = LEAST_FOR_A_CURVE - 1;

	for (const struct key_info *key = key_table; key < key_table + NKEYS; key++) {
		const size_t values = count_values(results, key->name);

		if (values > most) {
			most = values;
			best = key;
		}
	}
	return best;
}

static int draw_curves(struct drawing *drawing, const struct key_info *key, struct srv6_error *err)
{
	char name[TEXT], text[TEXT], label[2 * TEXT];
	const json_t *point, *result;
	json_t *lines = json_object();
	size_t i, j;
	int ret;

	json_array_foreach(drawing->points, i, point) {
		const char *side = field_text(point, "label");

		json_array_foreach(results_of(point), j, result) {
			if (!name_without(result, key->name, name))
				continue;
			snprintf(label, sizeof(label), "%s%s%s", side, *side ? ": " : "",
				 qualify(result, name, text));
			add_to_line(lines, label,
				    field_number(json_object_get(result, "keys"), key->name),
				    result);
		}
	}
	snprintf(label, sizeof(label), "%s (%s)", key->name, key->summary);
	ret = chart_lines(&drawing->picture, lines, (struct axis){ label }, drawing->subtitle,
			  drawing->unit, err);
	json_decref(lines);
	return ret;
}

static void add_series(json_t *series, const char *side, const char *part, const json_t *figures)
{
	json_array_append_new(series, json_pack("{so sO}", "label",
						json_sprintf("%s%s%s", side,
							     *side && *part ? ", " : "", part),
						"figures", figures));
}

static void draw_histograms(struct drawing *drawing, const json_t *first)
{
	const char *scenario = field_text(first, "scenario");
	json_t *series = json_array();
	const json_t *point;
	char title[TEXT];
	size_t i;

	json_array_foreach(drawing->points, i, point) {
		const json_t *result = field_find(results_of(point), "scenario", scenario);
		const char *side = field_text(point, "label");

		if (json_object_get(result, "hit")) {
			add_series(series, side, "hits", json_object_get(result, "hit"));
			add_series(series, side, "misses", json_object_get(result, "miss"));
		} else if (result) {
			add_series(series, side, "", result);
		}
	}
	chart_histograms(&drawing->picture, series, qualify(first, scenario, title),
			 drawing->subtitle, drawing->unit);
	json_decref(series);
}

static int draw_overlaid(struct drawing *drawing, struct srv6_error *err)
{
	const struct key_info *key = find_curve_key(drawing->results);
	const json_t *result;
	char text[TEXT];
	size_t i;

	if (strstr(drawing->unit, "pps")) {
		chart_rates(&drawing->picture, drawing->points, drawing->subtitle, drawing->unit);
		return 0;
	}
	json_array_foreach(drawing->results, i, result)
		if (!key || !name_without(result, key->name, text))
			draw_histograms(drawing, result);
	return key ? draw_curves(drawing, key, err) : 0;
}

int export_svg(const json_t *points, bool across, const char *path, struct srv6_error *err)
{
	struct drawing drawing = { .points = points };
	const json_t *environment = NULL;

	for (size_t i = 0; !drawing.results && i < json_array_size(points); i++) {
		drawing.results = results_of(json_array_get(points, i));
		environment = json_object_get(json_object_get(json_array_get(points, i), "result"),
					      "environment");
	}
	if (!drawing.results)
		return srv6_bad_input(err, "nothing was measured, so there is nothing to draw");
	drawing.unit = field_text(json_array_get(drawing.results, 0), "unit");
	srv6_append(drawing.subtitle, TEXT, "srv6bench --on %s",
		    field_text(environment, "machine"));
	if (json_array_size(points) == 1)
		srv6_append(drawing.subtitle, TEXT, ", Linux %s",
			    field_text(environment, "kernel"));
	if (streq(drawing.unit, "cycles"))
		srv6_append(drawing.subtitle, TEXT, ", %s", field_text(environment, "cpu_model"));

	if (picture_begin(&drawing.picture, err))
		return -1;
	if (!(across ? draw_across : draw_overlaid)(&drawing, err))
		return picture_save(&drawing.picture, path, err);
	fclose(drawing.picture.file);
	free(drawing.picture.body);
	return -1;
}
