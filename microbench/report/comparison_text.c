// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as a table, and as a block for a commit message. Both have the same caption. */
#include <sys/param.h>

#include "base/utf8.h"
#include "report/text.h"

#define COMMIT_COLUMNS 72
#define COMMIT_NAME_COLUMNS 13

/* A change of less than 1% gets a second decimal. */
static int decimals_for(const struct change *change)
{
	return fabs(change->percent) < 1 ? 2 : 1;
}

static const char *percent_text(const struct change *change)
{
	if (change->percent == 0)
		return "0";
	return pool_printf("%+.*f%%", decimals_for(change), change->percent);
}

static const char *interval_text(const struct change *change)
{
	const int decimals = decimals_for(change);

	if (change->method == METHOD_EXACT)
		return "exact";
	if (!is_known(change->interval.low))
		return "none";
	return pool_printf("%+.*f..%+.*f%%", decimals, change->interval.low, decimals,
			   change->interval.high);
}

static bool counter_changed(double before, double after)
{
	return is_known(before) && is_known(after) && before != after;
}

static const char *counter_text(double before, double after)
{
	if (counter_changed(before, after))
		return pool_printf("%.3g -> %.3g", before, after);
	if (is_known(before) && is_known(after))
		return pool_printf("%.3g", before);
	return "-";
}

/* Breaks the text at blanks, and inside a word only if that is longer than a line. */
static void print_wrapped(const char *indent, const char *text)
{
	const size_t width = COMMIT_COLUMNS - strlen(indent);

	while (*text) {
		size_t len = strlen(text);

		if (len > width) {
			const char *blank = memrchr(text, ' ', width + 1);

			len = blank ? (size_t)(blank - text) : utf8_boundary(text, width);
		}
		printf("%s%.*s\n", indent, (int)len, text);
		text += len;
		text += strspn(text, " ");
	}
}

static const char *figures_sentence(const struct result_set *set)
{
	const struct environment *environment = &set->environment;
	const struct result *first = result_set_first(set);
	const char *what, *where = "";

	if (first->kind->form == METRIC_RATE)
		what = pool_printf("Mean rates in %s", first->unit->name);
	else
		what = pool_printf("Median %s an operation", first->unit->name);
	if (first->unit->is_tsc && environment->cpu_model)
		where = pool_printf(" on %s", environment->cpu_model);
	return pool_printf("%s, by srv6bench --on %s%s", what, environment->machine, where);
}

static void print_method(const struct comparison *comparison)
{
	const struct result *first = result_set_first(comparison->before);
	const struct change *change = &comparison->changes.items[0];
	const unsigned long long runs_before = change->before.runs, runs_after = change->after.runs;
	char text[1024] = "";

	srv6_append(text, sizeof(text), "%.400s.", figures_sentence(comparison->before));
	if (first->unit->is_tsc)
		srv6_append(text, sizeof(text), " %s.",
			    clock_sentence(&comparison->before->environment));
	if (first->kind->form == METRIC_RATE)
		srv6_append(text, sizeof(text), " A higher rate is faster.");
	if (change->method == METHOD_PAIRED)
		srv6_append(
			text, sizeof(text),
			" The change is that of paired rounds, and its interval is over %llu boots a side.",
			runs_before);
	if (change->method == METHOD_UNPAIRED)
		srv6_append(text, sizeof(text),
			    " The interval is over %llu and %llu runs, which did not take turns.",
			    runs_before, runs_after);
	if (!first->unit->is_real)
		srv6_append(text, sizeof(text), " These are not times on a real CPU.");
	print_wrapped("", text);
}

static void print_side(const char *side, const struct environment *environment)
{
	const char *text = pool_printf("%s: %s", side, environment->kernel);

	if (environment->source)
		text = pool_printf("%s from %s", text, environment->source);
	list_for_each(patch, &environment->patches)
		text = pool_printf("%.4000s + %s", text, *patch);
	if (environment->append)
		text = pool_printf("%s, booted with %s", text, environment->append);
	if (environment->setup)
		text = pool_printf("%s, after: %s", text, environment->setup);
	print_wrapped("  ", text);
}

static void print_caption(const struct comparison *comparison)
{
	print_method(comparison);
	print_side("before", &comparison->before->environment);
	print_side("after", &comparison->after->environment);
}

void print_comparison(const struct comparison *comparison)
{
	int width = (int)strlen("scenario");

	list_for_each(change, &comparison->changes)
		width = MAX(width, (int)strlen(change->name));
	printf("%-*s %7s %7s %8s %15s %8s %8s  %s\n", width, "scenario", "before", "after",
	       "change", "95% interval", "reallocs", "look-ups", "verdict");
	list_for_each(change, &comparison->changes) {
		const struct counters *before = &change->before.counters;
		const struct counters *after = &change->after.counters;

		printf("%-*s %7.0f %7.0f %8s %15s %8s %8s  %s\n", width, change->name,
		       change->before.value, change->after.value, percent_text(change),
		       interval_text(change), counter_text(before->reallocs, after->reallocs),
		       counter_text(before->lookups, after->lookups),
		       verdict_names[change->verdict]);
	}
	putchar('\n');
	print_caption(comparison);
}

void print_change(const struct change *change)
{
	printf(" %8s %15s  %s", percent_text(change), interval_text(change),
	       verdict_names[change->verdict]);
}

static void print_counter_if_changed(const char *name, double before, double after)
{
	if (counter_changed(before, after))
		printf("    %s a packet: %s\n", name, counter_text(before, after));
}

static void print_commit_row(const struct change *change)
{
	const char *verdict = verdict_names[change->verdict];
	const char *name = change->name;
	size_t used;

	/* A long name gets a line of its own, and so does a verdict that does not fit. */
	if (strlen(name) > COMMIT_NAME_COLUMNS) {
		print_wrapped("  ", name);
		name = "";
	}
	used = printf("  %-*s %6.0f %6.0f %7s %14s", COMMIT_NAME_COLUMNS, name,
		      change->before.value, change->after.value, percent_text(change),
		      interval_text(change));
	if (used + 1 + strlen(verdict) > COMMIT_COLUMNS)
		printf("\n    %s\n", verdict);
	else
		printf(" %s\n", verdict);
	print_counter_if_changed("reallocations", change->before.counters.reallocs,
				 change->after.counters.reallocs);
	print_counter_if_changed("FIB look-ups", change->before.counters.lookups,
				 change->after.counters.lookups);
}

void print_comparison_for_commit(const struct comparison *comparison)
{
	print_caption(comparison);
	printf("\n  %-*s %6s %6s %7s %14s\n", COMMIT_NAME_COLUMNS, "scenario", "before", "after",
	       "change", "95% interval");
	list_for_each(change, &comparison->changes)
		print_commit_row(change);
}
