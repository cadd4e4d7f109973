// SPDX-License-Identifier: GPL-2.0-only
/*
 * The check stage of a review. It runs every check on a commit and its parent, as `srv6bench check`
 * does.
 */
#include "review/stages.h"

static int run_checks(const struct subject *subject, struct check_report *report,
		      struct srv6_error *err)
{
	const struct review_options *options = subject->options;
	struct check_subjects subjects = {
		{ subject->sides[0], subject->sides[1] },
		.count = 2,
		.differential = { .seed = options->suite.seed,
				  .generation = { ALL_MODES },
				  .uses_sanitizers = options->uses_sanitizers,
				  .accepts_changes = options->suite.output_differs },
	};
	int ret;

	machine_options_spread(&subjects.sides[0], &subjects.sides[1]);
	differential_set_usual_length(&subjects.differential, subjects.sides[0].kind);
	differential_build_ahead(subjects.sides, &subjects.differential);
	ret = check_subjects_start(&subjects, report, err);
	for (size_t i = 0; !ret && i < nchecks; i++)
		ret = check_run(&checks[i], &subjects, list_append(&report->outcomes), err);
	return check_subjects_stop(&subjects, ret, err);
}

static void take_outcome(struct reviewed_commit *commit, const struct check_outcome *outcome)
{
	*list_append(&commit->checks) = *outcome;
	list_for_each(failure, &outcome->failures)
		texts_add(&commit->failures, "%s: %s", outcome->name, *failure);
	list_for_each(line, &outcome->untested_lines)
		*list_append(&commit->untested_lines) = *line;
}

/*
 * Returns true if the outcome shows that the commit is incorrect, and not only slower. It relies on
 * commit->checks being in the same order as the table checks[].
 */
static bool shows_a_fault(const struct reviewed_commit *commit, const struct check_outcome *outcome)
{
	return outcome->status == CHECK_FAIL &&
	       (!checks[outcome - commit->checks.items].is_of_cost || outcome->findings.count);
}

static void conclude(struct reviewed_commit *commit)
{
	const char *failed = "", *lines = "";
	bool is_wrong = false;
	size_t passed = 0;

	list_for_each(outcome, &commit->checks) {
		passed += outcome->status == CHECK_PASS;
		is_wrong |= shows_a_fault(commit, outcome);
		if (outcome->status == CHECK_FAIL)
			failed = pool_join(failed, ", ", outcome->name);
		if (outcome->untested_lines.count)
			lines = "; some changed lines never ran";
		else if (outcome->changed_lines > 0)
			lines = "; every changed line ran";
	}
	if (!*failed) {
		commit->stages[STAGE_CHECK].summary = pool_printf("%zu of %zu checks pass%s",
								  passed, commit->checks.count,
								  lines);
		return;
	}
	review_fail(commit, STAGE_CHECK, is_wrong ? COMMIT_BROKEN : COMMIT_SLOWER,
		    pool_printf("fails %s", failed));
}

int review_check(struct subject *subject, struct srv6_error *err)
{
	const char *key = pool_printf("check %s %s %d", subject->sides[0].kernel->root,
				      subject->sides[1].kernel->root,
				      subject->options->uses_sanitizers);
	struct check_report report = {};

	if (!memo_load(subject->memos, key, check_pair_report_fields, &report)) {
		report = (struct check_report){};
		if (run_checks(subject, &report, err))
			return -1;
		memo_save(subject->memos, key, check_pair_report_fields, &report);
	}
	list_for_each(outcome, &report.outcomes)
		take_outcome(subject->commit, outcome);
	conclude(subject->commit);
	return 0;
}
