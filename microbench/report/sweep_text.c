// SPDX-License-Identifier: GPL-2.0-only
/* A sweep as text: a table for each scenario. */
#include "analysis/compare.h"
#include "analysis/sweep.h"
#include "base/progress.h"
#include "result/fields.h"

const json_t *sweep_change(const json_t *points, const json_t *point, const char *scenario)
{
	const json_t *first;
	size_t i;

	json_array_foreach(points, i, first)
		if (json_object_get(first, "result"))
			return json_equal(json_object_get(first, "label"),
					  json_object_get(point, "reference")) ?
				       field_find(json_object_get(point, "comparisons"), "scenario",
						  scenario) :
				       NULL;
	return NULL;
}

static void print_warnings(const json_t *points)
{
	const json_t *point, *warning;
	size_t i, j;

	json_array_foreach(points, i, point)
		json_array_foreach(json_object_get(point, "warnings"), j, warning)
			note("warning: %s: %s", field_text(point, "label"),
			     json_string_value(warning) ?: "");
}

static void print_point(const json_t *points, const json_t *point, const char *scenario, int width)
{
	const json_t *document = json_object_get(point, "result");
	const json_t *result = field_find(json_object_get(document, "results"), "scenario",
					  scenario);
	const json_t *skipped = field_find(json_object_get(document, "skipped"), "scenario",
					   scenario);
	const json_t *change = sweep_change(points, point, scenario);
	const char *reason = skipped ? field_text(skipped, "reason") : field_text(point, "error");

	printf("  %-*s", width, field_text(point, "label"));
	if (result)
		printf(" %7lld %7lld %7lld", field_integer(result, "p50"),
		       field_integer(result, "p90"), field_integer(result, "p99"));
	else
		printf(" %s: %.*s", skipped ? "skipped" : "failed", (int)strcspn(reason, "\n"),
		       reason);
	if (change)
		compare_print_change(change);
	putchar('\n');
}

void sweep_print(const json_t *sweep)
{
	const json_t *points = json_object_get(sweep, "points"),
		     *request = json_object_get(sweep, "request"), *scenario, *point;
	const int width = field_width(points, "label");
	const char *unit = "";
	size_t i, j;

	print_warnings(points);
	json_array_foreach(json_object_get(request, "scenarios"), i, scenario) {
		printf("%s\n  %-*s %7s %7s %7s %8s %15s\n", json_string_value(scenario) ?: "",
		       width, "", "50th", "90th", "99th", "change", "95% interval");
		json_array_foreach(points, j, point) {
			print_point(points, point, json_string_value(scenario) ?: "", width);
			if (!*unit)
				unit = field_text(
					json_array_get(json_object_get(json_object_get(point,
										       "result"),
								       "results"),
						       0),
					"unit");
		}
		putchar('\n');
	}
	if (*unit)
		printf("In %s (--on %s). A change is from the first kernel that worked.\n", unit,
		       field_text(request, "machine"));
	if (*unit && !streq(unit, "instructions"))
		puts("Each took turns with that one, so the changes hold where the figures drift.");
}
