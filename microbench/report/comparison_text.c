// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints a comparison as a table, and as a block for a commit message. caption.c prints the caption
 * that says what was measured.
 */
#include <sys/param.h>

#include "report/profile.h"
#include "report/text.h"
#include "report/wrap.h"

#define COMMIT_NAME_COLUMNS 13
#define FIGURE_DIGITS 5
#define MOST_ROWS_IN_FULL 3

/* A change of less than 1% is printed with two decimals, and any other change with one. */
static int decimals_for(const struct change *change)
{
	return fabs(change->percent) < 1 ? 2 : 1;
}

const char *percent_text(const struct change *change)
{
	if (change->percent == 0)
		return "0";
	return pool_printf("%+.*f%%", decimals_for(change), change->percent);
}

const char *interval_text(const struct change *change)
{
	const int decimals = decimals_for(change);

	if (change->method == METHOD_EXACT && change->interval.low == change->interval.high)
		return "exact";
	if (!is_known(change->interval.low))
		return "none";
	return pool_printf("%+.*f..%+.*f%%", decimals, change->interval.low, decimals,
			   change->interval.high);
}

/*
 * Formats a figure with five significant digits, unless it is an integer. A reader who divides two
 * figures then gets the printed change, to its last decimal.
 */
const char *figure_text(double figure)
{
	int decimals = 0;

	if (fabs(figure - round(figure)) > figure * 1e-9)
		decimals = MAX(FIGURE_DIGITS - 1 - (int)floor(log10(figure)), 0);
	return pool_printf("%.*f", decimals, figure);
}

/*
 * Returns the figures before and after in nanoseconds, or NULL unless they are times from the same
 * clock.
 */
static const char *nanoseconds_text(const struct comparison *comparison,
				    const struct change *change)
{
	const double khz = comparison->before->environment.clock_khz;
	const double later_khz = comparison->after->environment.clock_khz;

	if (result_set_first(comparison->before)->kind->form != METRIC_SAMPLES)
		return NULL;
	if (!is_known(khz) || !is_known(later_khz) || khz == 0 || later_khz == 0)
		return NULL;
	/*
	 * Each boot calibrates the same clock slightly differently, which would distort the ratio
	 * of the two figures. So both are converted at the first rate, and only if the rates agree
	 * within 1%.
	 */
	if (fabs(later_khz - khz) > khz / 100)
		return NULL;
	return pool_printf("%s -> %s", figure_text(change->before.estimate * 1e6 / khz),
			   figure_text(change->after.estimate * 1e6 / khz));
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

static void print_output_differences(const struct comparison *comparison)
{
	if (comparison->output_differences.count)
		puts("\nThe two sides do not do the same work. Their output differs:");
	list_for_each(difference, &comparison->output_differences)
		print_wrapped("  ", *difference);
}

/* Prints the extra rows below a change's row: its deferred work and its scaling, if it has them. */
static void print_parts(const struct change *change, const char *indent)
{
	const struct change_side *before = &change->before, *after = &change->after;

	if (is_some_work(before->deferred) || is_some_work(after->deferred))
		printf("%sof which deferred: %.0f -> %.0f\n", indent, before->deferred,
		       after->deferred);
	if (is_known(before->scaling) && is_known(after->scaling))
		printf("%sscaling against one CPU: %.2fx -> %.2fx\n", indent, before->scaling,
		       after->scaling);
}

void print_comparison_table(const struct comparison *comparison)
{
	int width = (int)strlen("scenario");

	list_for_each(change, &comparison->changes)
		width = MAX(width, (int)strlen(change->name));
	printf("%-*s %7s %7s %8s %15s %8s %8s  %s\n", width, "scenario", "before", "after",
	       "change", "95% interval", "reallocs", "look-ups", "verdict");
	list_for_each(change, &comparison->changes) {
		const struct counters *before = &change->before.counters;
		const struct counters *after = &change->after.counters;

		printf("%-*s %7s %7s %8s %15s %8s %8s  %s\n", width, change->name,
		       figure_text(change->before.estimate), figure_text(change->after.estimate),
		       percent_text(change), interval_text(change),
		       counter_text(before->reallocs, after->reallocs),
		       counter_text(before->lookups, after->lookups),
		       verdict_names[change->verdict]);
		print_parts(change, "  ");
	}
}

void print_comparison(const struct comparison *comparison)
{
	print_comparison_table(comparison);
	putchar('\n');
	print_comparison_caption(comparison);
	print_disturbances(comparison);
	print_output_differences(comparison);
	print_causes(comparison);
	if (comparison->untraced.count)
		putchar('\n');
	list_for_each(reason, &comparison->untraced)
		print_wrapped("", pool_printf("No cause is named: %s.", *reason));
}

void print_change(const struct change *change)
{
	printf(" %8s %15s  %s", percent_text(change), interval_text(change),
	       verdict_names[change->verdict]);
}

void print_change_figures(const struct change *change)
{
	const bool has_figures = change && is_known(change->before.estimate);

	printf(" %7s %7s", has_figures ? figure_text(change->before.estimate) : "-",
	       has_figures ? figure_text(change->after.estimate) : "-");
}

static void print_counter_if_changed(const char *name, double before, double after)
{
	if (counter_changed(before, after))
		printf("    %s a packet: %s\n", name, counter_text(before, after));
}

static void print_commit_row(const struct comparison *comparison, const struct change *change)
{
	const char *nanoseconds = nanoseconds_text(comparison, change);
	const char *verdict = verdict_names[change->verdict];
	const char *name = change->name;
	size_t used;

	/* A long name goes on a separate line, and so does a verdict that does not fit. */
	if (strlen(name) > COMMIT_NAME_COLUMNS) {
		print_wrapped("  ", name);
		name = "";
	}
	used = printf("  %-*s %6s %6s %7s %14s", COMMIT_NAME_COLUMNS, name,
		      figure_text(change->before.estimate), figure_text(change->after.estimate),
		      percent_text(change), interval_text(change));
	if (used + 1 + strlen(verdict) > COMMIT_COLUMNS)
		printf("\n    %s\n", verdict);
	else
		printf(" %s\n", verdict);
	if (nanoseconds && comparison->changes.count <= MOST_ROWS_IN_FULL)
		printf("    nanoseconds: %s\n", nanoseconds);
	print_parts(change, "    ");
	print_counter_if_changed("reallocations", change->before.counters.reallocs,
				 change->after.counters.reallocs);
	print_counter_if_changed("FIB look-ups", change->before.counters.lookups,
				 change->after.counters.lookups);
}

void print_comparison_for_commit(const struct comparison *comparison)
{
	printf("  %-*s %6s %6s %7s %14s\n", COMMIT_NAME_COLUMNS, "scenario", "before", "after",
	       "change", "95% interval");
	list_for_each(change, &comparison->changes)
		print_commit_row(comparison, change);
	print_output_differences(comparison);
	print_causes(comparison);
	putchar('\n');
	print_short_method(comparison);
	list_for_each(warning, &comparison->warnings)
		print_wrapped("", pool_printf("Warning: %s.", *warning));
}
