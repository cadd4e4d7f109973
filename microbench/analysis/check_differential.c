// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs the differential check (see differential/), and converts its report into a struct
 * check_outcome.
 */
#include <inttypes.h>

#include "analysis/check.h"

static bool is_untested(const struct covered_file *file, size_t number)
{
	const struct covered_line *line = &file->lines.items[number];

	return line->is_changed && line->function && !line->has_run;
}

/*
 * Returns the last line of the range of untested lines that starts at `first`. The range stays
 * within one function, and continues across lines that have no code.
 */
static size_t end_of_range(const struct covered_file *file, size_t first)
{
	size_t last = first;

	for (size_t next = first + 1; next < file->lines.count; next++) {
		const struct covered_line *line = &file->lines.items[next];

		if (!line->function)
			continue;
		if (!is_untested(file, next) ||
		    !streq(line->function, file->lines.items[first].function))
			break;
		last = next;
	}
	return last;
}

static void list_untested(const struct covered_file *file, struct texts *untested)
{
	if (!file->is_measured && streq(file->path + strlen(file->path) - 2, ".c"))
		texts_add(untested, "%s: not built, or outside net/ and drivers/net/", file->path);
	for (size_t first = 0; first < file->lines.count; first++) {
		size_t last;

		if (!is_untested(file, first))
			continue;
		last = end_of_range(file, first);
		texts_add(untested, "%s:%zu%s in %s()", file->path, first,
			  last > first ? pool_printf("-%zu", last) : "",
			  file->lines.items[first].function);
		first = last;
	}
}

static void add_coverage(const struct coverage *coverage, struct check_outcome *outcome)
{
	size_t changed = 0, untested = 0;

	outcome->untested_lines = texts_present();
	list_for_each(file, &coverage->files) {
		list_untested(file, &outcome->untested_lines);
		for (size_t i = 0; i < file->lines.count; i++) {
			changed += file->lines.items[i].is_changed && file->lines.items[i].function;
			untested += is_untested(file, i);
		}
	}
	outcome->changed_lines = (double)changed;
	outcome->evidence = pool_printf("%s; the steps ran %zu of the %zu changed lines of code%s",
					outcome->evidence, changed - untested, changed,
					coverage->is_limited ? " in SRv6's files" : "");
}

static const char *evidence_of(const struct differential_options *options,
			       const struct differential_report *report)
{
	const char *text = pool_printf("%" PRIu64 " steps from seed %u, on %u routers",
				       report->steps, options->seed, report->routers);

	if (report->sanitized_routers)
		text = pool_printf("%s and on %u with sanitizers", text, report->sanitized_routers);
	if (options->replayed)
		text = pool_printf("the reproducer's steps have run%s",
				   report->sanitized_routers ? ", with sanitizers" : "");
	else if (report->failing)
		text = pool_printf("%s; the second kernel fails on %u of those", text,
				   report->failing);
	if (report->last_step)
		text = pool_printf("%s; at the last of them, %s", text, report->last_step);
	if (report->uncompared)
		text = pool_printf("%s; %u not compared, since the first kernel died there", text,
				   report->uncompared);
	return text;
}

int check_differential(const struct check *check, struct check_subjects *subjects,
		       struct check_outcome *outcome, struct srv6_error *err)
{
	const struct differential_options *options = &subjects->differential;
	struct texts *const lists[NDIFFERENCE_TYPES] = {
		[DIFFERENCE_CHANGE] = options->accepts_changes ? &outcome->differences :
								 &outcome->failures,
		[DIFFERENCE_NEW_FAULT] = &outcome->failures,
		[DIFFERENCE_FIXED_FAULT] = &outcome->fixes,
		[DIFFERENCE_SHARED_FAULT] = &outcome->shared_failures,
	};
	struct differential_report report = {};

	if (differential_run(subjects->sides, options, &report, err))
		return -1;
	outcome->findings.items = pool_alloc(1, sizeof(struct finding));
	list_for_each(finding, &report.findings) {
		*list_append(lists[finding->type]) = finding->summary;
		if (finding->steps.count || finding->report ||
		    finding->type == DIFFERENCE_SHARED_FAULT)
			*list_append(&outcome->findings) = *finding;
	}
	outcome->skipped = report.limits;
	outcome->evidence = evidence_of(options, &report);
	if (report.has_coverage)
		add_coverage(&report.coverage, outcome);
	if (outcome->failures.count)
		outcome->status = CHECK_FAIL;
	else if (report.uncompared == report.routers + report.sanitized_routers)
		outcome->status = CHECK_SKIP;
	return 0;
}
