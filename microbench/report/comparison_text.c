// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as a table, and as a block for a commit message. */
#include <math.h>

#include "analysis/compare.h"
#include "result/environment.h"
#include "result/fields.h"

#define COMMIT_COLUMNS 72
#define COMMIT_NAME 13

struct cells {
	char change[24], interval[48], reallocs[40], lookups[40];
};

static const json_t *member(const json_t *object, const char *outer, const char *inner)
{
	return json_object_get(json_object_get(object, outer), inner);
}

static void format_counter(const json_t *row, const char *key, char text[40])
{
	const json_t *before = member(row, "before", key), *after = member(row, "after", key);

	if (!json_is_number(before) || !json_is_number(after))
		snprintf(text, 40, "-");
	else if (json_number_value(before) == json_number_value(after))
		snprintf(text, 40, "%.3g", json_number_value(before));
	else
		snprintf(text, 40, "%.3g -> %.3g", json_number_value(before),
			 json_number_value(after));
}

static struct cells cells_of(const json_t *row)
{
	const json_t *interval = json_object_get(row, "interval");
	const double change = field_number(row, "change");
	const int digits = fabs(change) < 1 ? 2 : 1;
	struct cells cells = { "0", "none" };

	if (change != 0)
		snprintf(cells.change, sizeof(cells.change), "%+.*f%%", digits, change);
	if (streq(field_text(row, "method"), "exact"))
		snprintf(cells.interval, sizeof(cells.interval), "exact");
	else if (json_is_array(interval))
		snprintf(cells.interval, sizeof(cells.interval), "%+.*f..%+.*f%%", digits,
			 json_number_value(json_array_get(interval, 0)), digits,
			 json_number_value(json_array_get(interval, 1)));
	format_counter(row, "reallocs_per_packet", cells.reallocs);
	format_counter(row, "lookups_per_packet", cells.lookups);
	return cells;
}

static json_int_t figure(const json_t *row, const char *side, const char *key)
{
	return json_integer_value(member(row, side, key));
}

/* Breaks the text at blanks, and inside a word only if that is longer than a line. */
static void print_wrapped(const char *indent, const char *text)
{
	const size_t width = COMMIT_COLUMNS - strlen(indent);

	while (*text) {
		size_t len = strlen(text);

		if (len > width) {
			const char *blank = memrchr(text, ' ', width + 1);

			len = blank ? (size_t)(blank - text) : width;
			while ((text[len] & 0xc0) == 0x80)
				len--;
		}
		printf("%s%.*s\n", indent, (int)len, text);
		text += len + strspn(text + len, " ");
	}
}

static void print_method(const json_t *comparison)
{
	const json_t *row = json_array_get(json_object_get(comparison, "comparisons"), 0);
	const json_t *environment = member(comparison, "before", "environment");
	const char *unit = field_text(json_array_get(member(comparison, "before", "results"), 0),
				      "unit");
	const char *method = field_text(row, "method");
	char text[1024];

	snprintf(text, sizeof(text),
		 strstr(unit, "pps") ? "Mean rates in %s, by srv6bench --on %s" :
				       "Median %s an operation, by srv6bench --on %s",
		 unit, field_text(environment, "machine"));
	if (streq(unit, "cycles") && *field_text(environment, "cpu_model"))
		srv6_append(text, sizeof(text), " on %s", field_text(environment, "cpu_model"));
	if (streq(unit, "cycles")) {
		srv6_append(text, sizeof(text), ". ");
		environment_append_clock(environment, text, sizeof(text));
	}
	if (streq(method, "paired"))
		srv6_append(
			text, sizeof(text),
			". The change is that of paired rounds, and its interval is over %lld boots a side",
			figure(row, "before", "runs"));
	if (streq(method, "unpaired"))
		srv6_append(text, sizeof(text),
			    ". The interval is over %lld and %lld runs, which did not take turns",
			    figure(row, "before", "runs"), figure(row, "after", "runs"));
	if (!streq(unit, "cycles") && !streq(unit, "pps"))
		srv6_append(text, sizeof(text), ". These are not times on a real CPU");
	srv6_append(text, sizeof(text), ".");
	print_wrapped("", text);
}

static void print_side(const json_t *comparison, const char *side)
{
	const json_t *environment = member(comparison, side, "environment"), *patch;
	char text[4096];
	size_t i;

	snprintf(text, sizeof(text), "%s: %s", side, field_text(environment, "kernel"));
	if (*field_text(environment, "source"))
		srv6_append(text, sizeof(text), " from %s", field_text(environment, "source"));
	json_array_foreach(json_object_get(environment, "patches"), i, patch)
		srv6_append(text, sizeof(text), " + %s", json_string_value(patch) ?: "");
	if (*field_text(environment, "append"))
		srv6_append(text, sizeof(text), ", booted with %s",
			    field_text(environment, "append"));
	if (*field_text(environment, "setup"))
		srv6_append(text, sizeof(text), ", after: %s", field_text(environment, "setup"));
	print_wrapped("  ", text);
}

static void print_caption(const json_t *comparison)
{
	print_method(comparison);
	print_side(comparison, "before");
	print_side(comparison, "after");
}

void compare_print_text(const json_t *comparison)
{
	const json_t *rows = json_object_get(comparison, "comparisons"), *row;
	const int width = field_width(rows, "scenario");
	size_t i;

	printf("%-*s %7s %7s %8s %15s %8s %8s  %s\n", width, "scenario", "before", "after",
	       "change", "95% interval", "reallocs", "look-ups", "verdict");
	json_array_foreach(rows, i, row) {
		const struct cells cells = cells_of(row);

		printf("%-*s %7lld %7lld %8s %15s %8s %8s  %s\n", width,
		       field_text(row, "scenario"), figure(row, "before", "p50"),
		       figure(row, "after", "p50"), cells.change, cells.interval, cells.reallocs,
		       cells.lookups, field_text(row, "verdict"));
	}
	putchar('\n');
	print_caption(comparison);
}

void compare_print_change(const json_t *row)
{
	const struct cells cells = cells_of(row);

	printf(" %8s %15s  %s", cells.change, cells.interval, field_text(row, "verdict"));
}

static void print_commit_row(const json_t *row)
{
	const char *name = field_text(row, "scenario"), *verdict = field_text(row, "verdict");
	const struct cells cells = cells_of(row);
	size_t used;

	if (strlen(name) > COMMIT_NAME) {
		print_wrapped("  ", name);
		name = "";
	}
	used = printf("  %-*s %6lld %6lld %7s %14s", COMMIT_NAME, name,
		      figure(row, "before", "p50"), figure(row, "after", "p50"), cells.change,
		      cells.interval);
	printf("%s%s\n", used + 1 + strlen(verdict) > COMMIT_COLUMNS ? "\n    " : " ", verdict);
	if (strchr(cells.reallocs, '>'))
		printf("    reallocations a packet: %s\n", cells.reallocs);
	if (strchr(cells.lookups, '>'))
		printf("    FIB look-ups a packet: %s\n", cells.lookups);
}

void compare_print_commit(const json_t *comparison)
{
	const json_t *row;
	size_t i;

	print_caption(comparison);
	printf("\n  %-*s %6s %6s %7s %14s\n", COMMIT_NAME, "scenario", "before", "after", "change",
	       "95% interval");
	json_array_foreach(json_object_get(comparison, "comparisons"), i, row)
		print_commit_row(row);
}
