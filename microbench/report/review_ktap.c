// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints a review in KTAP, the format of the kernel's Documentation/dev-tools/ktap.rst. Each commit
 * is a test, and each of its stages is a subtest. Every diagnostic line starts with a fixed label,
 * so that text from the user cannot be mistaken for KTAP syntax.
 */
#include "report/review.h"
#include "report/text.h"

/*
 * Returns the test name of a commit. A '#' would start a KTAP directive and cannot be escaped, so
 * it becomes "No.".
 */
static const char *name_of(const struct review *review, const struct reviewed_commit *commit)
{
	char *rest = pool_printf("%s", commit->subject);
	const char *name = pool_printf("%s %s", commit_label(review, commit), strsep(&rest, "#"));

	while (rest)
		name = pool_printf("%sNo.%s", name, strsep(&rest, "#"));
	return name;
}

static void print_diagnostics(const char *label, const struct texts *texts)
{
	list_for_each(text, texts)
		for (char *rest = pool_printf("%s", *text); rest;)
			printf("  # %s: %s\n", label, strsep(&rest, "\n"));
}

static void print_details(const struct reviewed_commit *commit, enum review_stage stage)
{
	if (stage == STAGE_BUILD)
		print_diagnostics("warning", &commit->warnings);
	if (stage == STAGE_CHECK)
		print_diagnostics("not run", &commit->untested_lines);
	if (stage != STAGE_TIME)
		return;
	list_for_each(change, &commit->changes)
		printf("  # figure: %s: %s -> %s %s, %s (%s), %s; instructions %s\n", change->name,
		       figure_text(change->before.estimate), figure_text(change->after.estimate),
		       result_set_first(commit->comparison->before)->unit->name,
		       percent_text(change), interval_text(change), verdict_names[change->verdict],
		       instructions_text(commit, change));
}

static void print_commit(const struct review *review, const struct reviewed_commit *commit,
			 size_t number)
{
	printf("  KTAP version 1\n  # Subtest: %s\n  1..%d\n", name_of(review, commit), NSTAGES);
	for (enum review_stage stage = 0; stage < NSTAGES; stage++) {
		const struct stage_outcome *outcome = &commit->stages[stage];
		const char *name = review_stage_names[stage];

		if (outcome->summary)
			printf("  # %s: %s\n", name, outcome->summary);
		print_details(commit, stage);
		if (outcome->summary)
			printf("  %s %d %s\n", outcome->has_failed ? "not ok" : "ok", stage + 1,
			       name);
		else
			printf("  ok %d %s # SKIP %s\n", stage + 1, name,
			       commit->status == COMMIT_BROKEN ? "the commit is broken" :
								 "nothing has changed");
	}
	print_diagnostics("failure", &commit->failures);
	print_diagnostics("note", &commit->notes);
	printf("%s %zu %s\n", commit->status == COMMIT_OK ? "ok" : "not ok", number,
	       name_of(review, commit));
}

void print_review_as_ktap(const struct review *review)
{
	printf("KTAP version 1\n1..%zu\n", review->commits.count);
	for (size_t i = 0; i < review->commits.count; i++)
		print_commit(review, &review->commits.items[i], i + 1);
}
