// SPDX-License-Identifier: GPL-2.0-only
/* A sweep as text: a table for each scenario, with a row for each point. */
#include <sys/param.h>

#include "base/progress.h"
#include "report/text.h"

static void print_reason(const char *outcome, const char *reason)
{
	printf(" %s: %.*s", outcome, (int)strcspn(reason, "\n"), reason);
}

static void print_point(const struct sweep *sweep, const struct sweep_point *point,
			const char *scenario, int width)
{
	const struct result *result = result_set_find(point->set, scenario);
	const struct skipped *skipped = result_set_find_skipped(point->set, scenario);
	const struct change *change = sweep_change(sweep, point, scenario);

	printf("  %-*s", width, point->label);
	if (result) {
		const struct stats_summary *summary = &result_whole(result)->stats.summary;

		printf(" %7u %7u %7u", summary->p50, summary->p90, summary->p99);
		if (change)
			print_change(change);
	} else if (skipped) {
		print_reason("skipped", skipped->reason);
	} else {
		print_reason("failed", point->error ?: "it has no such result");
	}
	putchar('\n');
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
		puts("Each took turns with that one, so the changes hold where the figures drift.");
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
		printf("%s\n  %-*s %7s %7s %7s %8s %15s\n", *scenario, width, "", "50th", "90th",
		       "99th", "change", "95% interval");
		list_for_each(point, &sweep->points)
			print_point(sweep, point, *scenario, width);
		putchar('\n');
	}
	print_caption(sweep);
}
