// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints a review as text: each stage as it ends, the summary table of the series, and the blocks
 * for commit messages.
 */
#include <sys/param.h>

#include "report/check_text.h"
#include "report/profile.h"
#include "report/review.h"
#include "report/text.h"
#include "report/wrap.h"

#define INDENT "         "
#define CAUSE_LINES 3
#define FAILURES_SHOWN 4

struct commit_list review_parts(const struct review *review)
{
	struct commit_list parts = {};

	list_for_each(commit, &review->commits)
		*list_append(&parts) = *commit;
	if (review->series)
		*list_append(&parts) = *review->series;
	return parts;
}

const char *commit_label(const struct review *review, const struct reviewed_commit *commit)
{
	return commit->number ? pool_printf("%u/%u", commit->number, review->length) : "all";
}

const char *commit_heading(const struct review *review, const struct reviewed_commit *commit)
{
	return pool_printf("[%s] %s", commit_label(review, commit), commit->subject);
}

const char *commit_remark(const struct reviewed_commit *commit)
{
	return commit->failures.count ? commit->failures.items[0] :
					commit->stages[STAGE_COUNT].summary;
}

const char *instructions_text(const struct reviewed_commit *commit, const struct change *change)
{
	const struct instruction_count *count = commit_count_of(commit, change);

	return count ? pool_printf("%.0f -> %.0f", count->before, count->after) : "-";
}

const char *review_method(const struct review *review)
{
	const struct commit_list parts = review_parts(review);
	struct comparison all = {};
	struct changes changes = {};

	list_for_each(part, &parts) {
		if (part->comparison)
			all = *part->comparison;
		list_for_each(change, &part->changes)
			*list_append(&changes) = *change;
	}
	all.changes = changes;
	return changes.count ? short_method(&all) : NULL;
}

static void print_lines(const char *label, const struct texts *lines, size_t most)
{
	for (size_t i = 0; i < lines->count && i < most; i++)
		printf(INDENT "%s%s\n", label, lines->items[i]);
	if (lines->count > most)
		printf(INDENT "and %zu more, which --json lists\n", lines->count - most);
}

static void print_log(const char *log)
{
	for (char *rest = pool_printf("%s", log); rest;)
		printf(INDENT "%s\n", strsep(&rest, "\n"));
}

static bool have_same_functions(const struct cause *a, const struct cause *b)
{
	if (a->functions.count != b->functions.count)
		return false;
	for (size_t i = 0; i < a->functions.count; i++)
		if (!streq(a->functions.items[i].function, b->functions.items[i].function) ||
		    a->functions.items[i].change != b->functions.items[i].change)
			return false;
	return true;
}

/*
 * Prints the table of changed functions for each scenario. Scenarios whose functions changed in
 * exactly the same way share one table.
 */
static void print_grouped_causes(const struct review *review, const struct causes *causes)
{
	list_for_each(cause, causes) {
		const char *alike = "";
		bool is_shown = false;

		list_for_each(other, causes) {
			if (other == cause || !have_same_functions(cause, other))
				continue;
			is_shown |= other < cause;
			alike = pool_join(alike, ", ", other->scenario);
		}
		if (is_shown)
			continue;
		printf("\n%s goes from %s to %s instructions, in these functions:\n",
		       cause->scenario, count_text(cause->before), count_text(cause->after));
		print_cause_rows(cause, review->machine, CAUSE_LINES);
		if (*alike)
			print_wrapped("", pool_printf("The same change is in %s.", alike));
	}
}

static void print_checks(const struct reviewed_commit *commit)
{
	list_for_each(outcome, &commit->checks) {
		if (outcome->status == CHECK_PASS && !outcome->fixes.count &&
		    !outcome->differences.count) {
			print_lines("not run: ", &outcome->untested_lines, SIZE_MAX);
			continue;
		}
		printf(INDENT "%s: %s\n", outcome->name, outcome->summary);
		if (outcome->status == CHECK_PASS && !outcome->differences.count &&
		    !outcome->untested_lines.count)
			printf(INDENT "  %s\n", outcome->evidence);
		else
			print_check_evidence(INDENT "  ", outcome);
	}
}

static void print_times(const struct review *review, const struct reviewed_commit *commit)
{
	if (!commit->comparison)
		return;
	putchar('\n');
	print_comparison_table(commit->comparison);
	print_disturbances(commit->comparison);
	list_for_each(warning, &commit->comparison->warnings)
		print_wrapped("", pool_printf("Warning: %s.", *warning));
	/* Print no causes for the whole series, since they would repeat those of its commits. */
	if (commit->number)
		print_grouped_causes(review, &commit->causes);
}

void print_review_stage(const struct review *review, const struct reviewed_commit *commit,
			enum review_stage stage)
{
	const struct stage_outcome *outcome;

	if (stage == NSTAGES) {
		printf("%s%s\n", commit == review->commits.items ? "" : "\n",
		       commit_heading(review, commit));
		return;
	}
	outcome = &commit->stages[stage];
	printf("  %-6s %s\n", review_stage_names[stage], outcome->summary);
	if (outcome->has_failed && commit->log) {
		print_log(commit->log);
	} else if (stage == STAGE_BUILD) {
		print_lines("", &commit->warnings, SIZE_MAX);
	} else if (stage == STAGE_COUNT) {
		print_lines("", &commit->failures, FAILURES_SHOWN);
		print_lines("not run: ", &commit->untested_lines, SIZE_MAX);
	} else if (stage == STAGE_CHECK) {
		print_checks(commit);
	} else {
		print_times(review, commit);
	}
}

static void print_rows(const struct review *review, const struct reviewed_commit *commit, int width)
{
	printf("%-6s %-6s %s\n", commit_label(review, commit), commit_status_names[commit->status],
	       commit->subject);
	list_for_each(change, &commit->changes) {
		printf("%7s%-*s %14s", "", width, change->name, instructions_text(commit, change));
		print_change_figures(change);
		print_change(change);
		putchar('\n');
	}
	if (!commit->changes.count || commit->failures.count)
		printf("%7s%s\n", "", commit_remark(commit));
	if (commit->failures.count > 1)
		printf("%7sand %zu more failures\n", "", commit->failures.count - 1);
	if (commit->warnings.count)
		printf("%7s%s\n", "", commit->stages[STAGE_BUILD].summary);
	if (commit->untested_lines.count)
		printf("%7ssome changed lines never ran\n", "");
	list_for_each(sentence, &commit->notes)
		printf("%7s%s.\n", "", *sentence);
}

void print_review_table(const struct review *review)
{
	const struct commit_list parts = review_parts(review);
	const char *method = review_method(review);
	int width = (int)strlen("scenario");

	list_for_each(part, &parts)
		list_for_each(change, &part->changes)
			width = MAX(width, (int)strlen(change->name));
	putchar('\n');
	if (method)
		printf("%7s%-*s %14s %7s %7s %8s %15s  %s\n", "", width, "scenario", "instructions",
		       "before", "after", "change", "95% interval", "verdict");
	list_for_each(part, &parts)
		print_rows(review, part, width);
	if (method) {
		putchar('\n');
		print_wrapped("", method);
	}
}

/*
 * Prints the block for one commit's message. It shows the cause of only the largest change, so that
 * it stays short.
 */
static void print_block(const struct reviewed_commit *commit)
{
	struct comparison shown;

	if (commit->status == COMMIT_BROKEN) {
		print_wrapped("", pool_printf("This commit is broken: %s", commit_remark(commit)));
	} else if (!commit->comparison && commit->failures.count) {
		print_wrapped("", pool_printf("This commit is slower: %s", commit_remark(commit)));
	} else if (!commit->comparison) {
		print_wrapped("", pool_printf("srv6bench review finds that %s.",
					      commit_remark(commit)));
	} else {
		shown = *commit->comparison;
		shown.causes = (struct causes){ commit->causes.items,
						MIN(commit->causes.count, 1) };
		print_comparison_for_commit(&shown);
	}
}

void print_review_for_commits(const struct review *review)
{
	const struct reviewed_commit *whole = review->series;

	list_for_each(commit, &review->commits) {
		/*
		 * A single block gets no heading, so it can be pasted as it is. A heading starts
		 * with #, so git drops it from a commit message.
		 */
		if (review->commits.count > 1)
			printf("# %s\n\n", commit_heading(review, commit));
		print_block(commit);
		if (review->commits.count > 1)
			putchar('\n');
		if (!review->series && commit->status != COMMIT_BROKEN)
			whole = commit;
	}
	if (review->commits.count == 1)
		return;
	printf("# [0/%u] for the cover letter", review->length);
	if (whole)
		printf(": %s",
		       review->series ? whole->subject : "its one commit that is not broken");
	puts("\n");
	if (whole)
		print_block(whole);
	else
		puts("Every commit is broken.");
}
