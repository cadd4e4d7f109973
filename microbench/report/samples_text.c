// SPDX-License-Identifier: GPL-2.0-only
/* A result document as text. */
#include "measure/throughput/rates.h"
#include "result/environment.h"
#include "result/fields.h"
#include "result/result.h"

/* Beyond so many, as from a range of values, they would only bury the table. */
#define MAX_HISTOGRAMS 16

/* Where a result has both, each has its own figures. */
static const struct {
	const char *key, *name;
} parts[] = { { "hit", "hits" }, { "miss", "misses" } };

static void print_stats(const json_t *figures, const char *unit)
{
	char text[STATS_TEXT_SIZE];
	struct srv6_error unused;
	struct stats stats;

	result_stats_from_json(figures, &stats, &unused);
	stats_format(&stats, unit, text);
	puts(text);
}

static void print_table_facts(const json_t *result)
{
	const json_t *keys = json_object_get(result, "keys");

	printf("%lld routes (%s), %lld distinct addresses, %lld hits, %lld misses\n",
	       field_integer(result, "routes"), field_text(result, "table"),
	       field_integer(result, "addresses"), field_integer(result, "hits"),
	       field_integer(result, "misses"));
	if (!json_object_get(result, "table_bytes"))
		return;
	printf("pattern=%s path=%s cache=%s; %.3g%% of the addresses match; about %.1f MB of kernel memory",
	       field_text(keys, "pattern"), field_text(keys, "path"), field_text(keys, "cache"),
	       100 * field_number(result, "matched"), field_number(result, "table_bytes") / 1e6);
	if (field_number(result, "load_seconds") > 0)
		printf(", loaded in %.2f s", field_number(result, "load_seconds"));
	putchar('\n');
	if (field_integer(keys, "batch") > 1)
		printf("Percentiles of means: each sample is the mean of %lld look-ups.\n",
		       field_integer(keys, "batch"));
}

static void print_histograms(const json_t *result)
{
	const char *unit = field_text(result, "unit");

	printf("%s: ", field_text(result, "scenario"));
	if (json_object_get(result, "routes"))
		print_table_facts(result);
	else
		printf("%lld packets forwarded, %lld bytes of headroom, output verified\n",
		       field_integer(result, "forwarded"), field_integer(result, "headroom"));

	if (!json_object_get(result, "hit"))
		print_stats(result, unit);
	for (size_t i = 0; json_object_get(result, "hit") && i < ARRAY_SIZE(parts); i++) {
		printf("%s:\n", parts[i].name);
		print_stats(json_object_get(result, parts[i].key), unit);
	}
}

static void print_counter(const json_t *result, const char *key)
{
	const json_t *value = json_object_get(result, key);

	if (json_is_number(value))
		printf(" %8.3g", json_number_value(value));
	else
		printf(" %8s", "-");
}

static void print_figures(const json_t *figures)
{
	printf(" %7lld %7lld %7lld %5lld", field_integer(figures, "p50"),
	       field_integer(figures, "p90"), field_integer(figures, "p99"),
	       field_integer(figures, "mad"));
	if (json_object_get(figures, "p50_ns"))
		printf(" %8.1f", field_number(figures, "p50_ns"));
}

static void print_row(const json_t *result, int width)
{
	const json_t *baseline = json_object_get(result, "baseline");

	printf("%-*s", width, field_text(result, "scenario"));
	print_figures(result);
	print_counter(result, "reallocs_per_packet");
	print_counter(result, "lookups_per_packet");
	if (baseline)
		printf("  %+6lld  %.2fx", field_integer(baseline, "extra"),
		       field_number(baseline, "ratio"));
	if (field_integer(json_object_get(result, "keys"), "batch") > 1)
		printf("  (of means)");
	putchar('\n');

	for (size_t i = 0; json_object_get(result, "hit") && i < ARRAY_SIZE(parts); i++) {
		printf("  %-*s", width - 2, parts[i].name);
		print_figures(json_object_get(result, parts[i].key));
		putchar('\n');
	}
}

static void print_caption(const json_t *environment, const json_t *first)
{
	const char *unit = field_text(first, "unit");
	const size_t runs = json_array_size(json_object_get(first, "runs"));

	printf("\nIn %s, on %s (--on %s), %zu run%s.\n", unit, field_text(environment, "kernel"),
	       field_text(environment, "machine"), runs, runs == 1 ? "" : "s");
	printf("Each sample includes an empty window of %lld; the clock's step is %lld.\n",
	       field_integer(environment, "timer_overhead"),
	       field_integer(environment, "clock_step"));
	if (*field_text(environment, "setup"))
		printf("After --setup: %s\n", field_text(environment, "setup"));
	if (streq(unit, "cycles"))
		environment_print_cpu(environment);
	if (streq(unit, "instructions"))
		puts("Instruction counts find a change. They know no caches, so they are not times.");
	if (streq(unit, "ticks") && json_object_get(first, "p50_ns"))
		printf("The clock is a timer, not the CPU's cycles: it resolves only %.1f ns. See batch=.\n",
		       field_number(environment, "clock_step") * 1e6 /
			       field_number(environment, "clock_khz"));
	else if (streq(unit, "ticks"))
		puts("Ticks are an emulator's, not CPU cycles.");
}

int result_show(const json_t *document, bool json, struct srv6_error *err)
{
	const json_t *results = json_object_get(document, "results"), *result;
	const int width = field_width(results, "scenario");
	size_t i;

	if (json)
		return result_save(document, NULL, err);
	if (rates_are_in(document)) {
		rates_print(document);
		return 0;
	}
	if (json_array_size(results) <= MAX_HISTOGRAMS)
		json_array_foreach(results, i, result)
			print_histograms(result);
	printf("%-*s %7s %7s %7s %5s%s %8s %8s  %s\n", width, "scenario", "50th", "90th", "99th",
	       "mad", json_object_get(json_array_get(results, 0), "p50_ns") ? "  50th ns" : "",
	       "reallocs", "look-ups", "over plain");
	json_array_foreach(results, i, result)
		print_row(result, width);
	json_array_foreach(json_object_get(document, "skipped"), i, result)
		printf("%-*s skipped: %s\n", width, field_text(result, "scenario"),
		       field_text(result, "reason"));
	print_caption(json_object_get(document, "environment"), json_array_get(results, 0));
	return 0;
}
