// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints a sweep as a table for each scenario, with a row for each point. A change is always
 * printed next to the figures that it was computed from. For exact counts, those are the medians.
 * Times drift from one point to the next, so each timed row shows the point's figure and the figure
 * of the reference kernel that alternated with it.
 */
#include <sys/param.h>

#include "base/progress.h"
#include "report/profile.h"
#include "report/text.h"

#define ROUNDING_PERCENT 0.005

static void print_reason(const char *outcome, const char *reason)
{
	printf(" %s: %.*s", outcome, (int)strcspn(reason, "\n"), reason);
}

static bool changes_are_of_medians(const struct sweep *sweep, const char *scenario)
{
	list_for_each(point, &sweep->points) {
		const struct change *change = sweep_change(sweep, point, scenario);

		if (change && (change->method != METHOD_EXACT ||
			       fabs(100 * (change->after.value / change->before.value - 1) -
				    change->percent) > ROUNDING_PERCENT))
			return false;
	}
	return true;
}

static void print_point(const struct sweep *sweep, const struct sweep_point *point,
			const char *scenario, int width, bool shows_medians)
{
	const struct result *result = result_set_find(point->set, scenario);
	const struct skipped *skipped = result_set_find_skipped(point->set, scenario);
	const struct change *change = sweep_change(sweep, point, scenario);

	printf("  %-*s", width, point->label);
	if (result) {
		const struct stats_summary *summary = &result_whole(result)->stats.summary;

		if (shows_medians)
			printf(" %7u %7u %7u", summary->p50, summary->p90, summary->p99);
		else if (point == sweep_reference(sweep))
			printf(" the reference");
		else
			print_change_figures(change);
		if (change)
			print_change(change);
	} else if (skipped) {
		print_reason("skipped", skipped->reason);
	} else {
		print_reason("failed", point->error ?: "it has no such result");
	}
	putchar('\n');
}

static void print_steps(const struct sweep *sweep, const char *scenario)
{
	bool is_first = true;

	list_for_each(point, &sweep->points) {
		list_for_each(step, &point->steps) {
			if (!streq(step->scenario, scenario))
				continue;
			printf("%s  %s: %s instructions", is_first ? "\n" : "", point->label,
			       count_text(step->after));
			if (!is_first)
				printf(", %+.1f%% from the one before",
				       100 * step->change / step->before);
			putchar('\n');
			print_cause_rows(step, sweep->request.machine, 0);
			is_first = false;
		}
	}
}

static void print_caption(const struct sweep *sweep)
{
	const struct sweep_point *reference = sweep_reference(sweep);
	const struct unit *unit;

	if (!reference)
		return;
	unit = result_set_first(reference->set)->unit;
	printf("In %s (--on %s). A change is from the first kernel that worked.\n", unit->name,
	       sweep->request.machine);
	if (!unit->is_exact)
		puts("Each took turns with that one, so compare figures only within a row.");
}

void print_sweep(const struct sweep *sweep)
{
	int width = (int)strlen("label");

	list_for_each(point, &sweep->points) {
		width = MAX(width, (int)strlen(point->label));
		list_for_each(warning, &point->warnings)
			note("warning: %s: %s", point->label, *warning);
	}
	list_for_each(scenario, &sweep->request.scenarios) {
		const bool shows_medians = changes_are_of_medians(sweep, *scenario);

		printf("%s\n  %-*s", *scenario, width, "");
		if (shows_medians)
			printf(" %7s %7s %7s", "50th", "90th", "99th");
		else
			printf(" %7s %7s", "first", "this");
		printf(" %8s %15s\n", "change", "95% interval");
		list_for_each(point, &sweep->points)
			print_point(sweep, point, *scenario, width, shows_medians);
		print_steps(sweep, *scenario);
		putchar('\n');
	}
	print_caption(sweep);
}
