// SPDX-License-Identifier: GPL-2.0-only
/* CSV as in RFC 4180. */
#include "measure/throughput/rates.h"
#include "report/export.h"
#include "result/fields.h"

static void put_text(const char *text)
{
	/* A spreadsheet would take it for a formula. */
	fputs(*text && strchr("=+-@\t\r", *text) ? "\"'" : "\"", stdout);
	for (; *text; text++) {
		if (*text == '"')
			putchar('"');
		putchar(*text);
	}
	putchar('"');
}

static void put_cell(const json_t *value)
{
	putchar(',');
	if (json_is_number(value))
		printf("%.12g", json_number_value(value));
	else if (json_is_string(value))
		put_text(json_string_value(value));
}

static const char *const columns[] = { "samples",
				       "min",
				       "p50",
				       "p90",
				       "p95",
				       "p99",
				       "p999",
				       "max",
				       "mean",
				       "mad",
				       "p50_ns",
				       "reallocs_per_packet",
				       "lookups_per_packet",
				       "routes",
				       "addresses",
				       "hits",
				       "misses",
				       "table_bytes",
				       "load_seconds" };

static void put_row(const json_t *point, const json_t *result, const char *part,
		    const json_t *figures)
{
	put_text(field_text(point, "label"));
	put_cell(json_object_get(json_object_get(json_object_get(point, "result"), "environment"),
				 "kernel"));
	put_cell(json_object_get(result, "scenario"));
	printf(",%s", part);
	put_cell(json_object_get(result, "unit"));
	put_cell(json_object_get(json_object_get(result, "keys"), "batch"));
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		put_cell(json_object_get(figures, columns[i]));
	putchar('\n');
}

static void export_rates(const json_t *results)
{
	const json_t *result;
	size_t i;

	puts("scenario,rate,unit,mean,deviation,low,high,generator_bound,cycles_per_packet,headroom,reallocs_per_packet");
	json_array_foreach(results, i, result) {
		for (const struct rate_name *rate = rate_names; rate < rate_names + NRATES;
		     rate++) {
			const json_t *own = json_object_get(result, rate->key),
				     *interval = json_object_get(own, "interval");

			put_text(field_text(result, "scenario"));
			printf(",%s", rate->key);
			put_cell(json_object_get(result, "unit"));
			put_cell(json_object_get(result, rate->mean_key));
			put_cell(json_object_get(own, "deviation"));
			put_cell(json_array_get(interval, 0));
			put_cell(json_array_get(interval, 1));
			printf(",%d", json_is_true(json_object_get(own, "generator_bound")));
			put_cell(json_object_get(result, "cycles_per_packet"));
			put_cell(json_object_get(result, "headroom"));
			put_cell(json_object_get(result, "reallocs_per_packet"));
			putchar('\n');
		}
	}
}

void export_csv(const json_t *points)
{
	const json_t *first = json_object_get(json_array_get(points, 0), "result"), *point, *result;
	size_t i, j;

	if (rates_are_in(first)) {
		export_rates(json_object_get(first, "results"));
		return;
	}

	fputs("label,kernel,scenario,part,unit,batch", stdout);
	for (i = 0; i < ARRAY_SIZE(columns); i++)
		printf(",%s", columns[i]);
	putchar('\n');

	json_array_foreach(points, i, point) {
		json_array_foreach(json_object_get(json_object_get(point, "result"), "results"), j,
				   result) {
			put_row(point, result, "all", result);
			if (!json_object_get(result, "hit"))
				continue;
			put_row(point, result, "hit", json_object_get(result, "hit"));
			put_row(point, result, "miss", json_object_get(result, "miss"));
		}
	}
}

void export_comparison_csv(const json_t *comparison)
{
	const json_t *first = json_array_get(
			     json_object_get(json_object_get(comparison, "before"), "results"), 0),
		     *row;
	size_t i;

	puts("scenario,unit,before,after,change,low,high,method,verdict");
	json_array_foreach(json_object_get(comparison, "comparisons"), i, row) {
		put_text(field_text(row, "scenario"));
		put_cell(json_object_get(first, "unit"));
		put_cell(json_object_get(json_object_get(row, "before"), "p50"));
		put_cell(json_object_get(json_object_get(row, "after"), "p50"));
		put_cell(json_object_get(row, "change"));
		put_cell(json_array_get(json_object_get(row, "interval"), 0));
		put_cell(json_array_get(json_object_get(row, "interval"), 1));
		put_cell(json_object_get(row, "method"));
		put_cell(json_object_get(row, "verdict"));
		putchar('\n');
	}
}
