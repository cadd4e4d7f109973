// SPDX-License-Identifier: GPL-2.0-only
/*
 * The time stage of a review, which times the scenarios whose instruction counts changed. With 95%
 * confidence intervals, one scenario in 20 appears different by chance, and a commit may affect 20
 * scenarios. So a slower time must be confirmed, either by a higher instruction count or by a
 * second measurement with fresh boots and code layouts.
 */
#include "analysis/ab.h"
#include "analysis/compare.h"
#include "lab/console.h"
#include "measure/measure.h"
#include "review/stages.h"

#define MOST_DIFFERENCES 3

/*
 * Returns a copy of the result set without its patch names and its command line. The figures go
 * into the commit's own message, which need not mention the user's files or command.
 */
static const struct result_set *anonymous(const struct result_set *set)
{
	struct result_set *copy = pool_alloc(1, sizeof(*copy));

	*copy = *set;
	copy->environment.patches = copy->environment.command = (struct texts){};
	return copy;
}

/*
 * Saves the document as a memo, and replaces it with what was saved. The file rounds the numbers,
 * so this review then prints the same digits as a later one that loads the memo.
 */
static void keep(const struct subject *subject, const char *key, struct document *document)
{
	struct document rounded;

	memo_save_document(subject->memos, key, document);
	if (memo_load_document(subject->memos, key, &rounded) && rounded.comparison)
		*document = rounded;
}

static const struct suite *suite_of_names(struct texts names, const struct suite_options *options,
					  struct srv6_error *err)
{
	*list_append(&names) = NULL;
	return suite_make((char *const *)names.items, options, err);
}

static const struct comparison *time_scenarios(struct subject *subject, struct texts names,
					       const char *attempt, struct srv6_error *err)
{
	const double threshold = subject->options->threshold;
	const char *key = pool_printf("time %s %g %s %s", attempt, threshold,
				      kernel_code(subject->sides[0].kernel),
				      kernel_code(subject->sides[1].kernel));
	const struct suite *suite;
	struct document saved;

	suite = suite_of_names(names, &subject->options->suite, err);
	if (!suite)
		return NULL;
	for (size_t i = 0; i < suite->named; i++)
		key = pool_join(key, "\n", review_job_key(&suite->jobs[i]));
	if (!memo_load_document(subject->memos, key, &saved) || !saved.comparison) {
		saved = (struct document){ .comparison = ab_run(suite, &subject->sides[0],
								&subject->sides[1], threshold,
								err) };
		if (!saved.comparison)
			return NULL;
		/*
		 * Save only a measurement that gave every verdict. A machine that was too busy may
		 * be quiet next time.
		 */
		if (!comparison_unjudged(saved.comparison).count)
			keep(subject, key, &saved);
	}
	return compare_results(anonymous(saved.comparison->before),
			       anonymous(saved.comparison->after), threshold, true, err);
}

static bool has_more_instructions(const struct subject *subject, const struct change *change)
{
	const struct instruction_count *count = commit_count_of(subject->commit, change);

	return count && count_percent(count) > subject->options->threshold;
}

static bool is_doubtful(const struct subject *subject, const struct change *change)
{
	return change->regression && change->method != METHOD_EXACT &&
	       !has_more_instructions(subject, change);
}

static struct texts doubtful_scenarios(const struct subject *subject,
				       const struct comparison *comparison)
{
	struct texts names = {};

	list_for_each(name, &subject->to_time) {
		bool is_one = false;

		list_for_each(change, &comparison->changes)
			is_one |= change_is_of(change, storable_text(*name)) &&
				  is_doubtful(subject, change);
		if (is_one)
			*list_append(&names) = *name;
	}
	return names;
}

/*
 * Times the unconfirmed regressions again. The second measurement replaces the first, which is
 * biased because it was picked as the worst of many.
 */
static int time_again(struct subject *subject, struct comparison *comparison,
		      struct srv6_error *err)
{
	const struct texts names = doubtful_scenarios(subject, comparison);
	const struct comparison *second;

	if (!names.count)
		return 0;
	second = time_scenarios(subject, names, "again", err);
	if (!second)
		return -1;
	subject->commit->repeated = second;
	for (size_t i = 0; i < comparison->changes.count; i++) {
		struct change *change = &comparison->changes.items[i];
		const struct change *repeated = changes_find(&second->changes, change->name);

		if (!repeated || !is_doubtful(subject, change))
			continue;
		texts_add(
			&subject->commit->notes,
			"%s first measured %+.1f%%, which its instructions do not explain, so it was timed again",
			change->name, change->percent);
		*change = *repeated;
	}
	return 0;
}

/*
 * Returns true if the scenario's instruction count can stand in for its times. If only some of its
 * frames were traced, the count can show that it is slower, but cannot show that it is not.
 */
static bool can_judge_by_count(const struct subject *subject, const struct change *change)
{
	list_for_each(name, &subject->partly_traced)
		if (change_is_of(change, *name))
			return has_more_instructions(subject, change);
	return commit_count_of(subject->commit, change);
}

static void conclude(const struct subject *subject)
{
	struct reviewed_commit *commit = subject->commit;
	const struct texts unjudged = comparison_unjudged(commit->comparison);
	size_t faster = 0, slower = 0;
	const char *summary;

	list_for_each(change, &commit->changes) {
		faster += change->verdict == VERDICT_FASTER;
		slower += change->regression;
	}
	list_for_each(name, &unjudged) {
		const struct change *change = changes_find(&commit->changes, *name);
		const bool is_counted = change && can_judge_by_count(subject, change);

		texts_add(&commit->notes, "%s %s, since its times are too vague", *name,
			  is_counted ? "is judged by its instructions" : "has no verdict");
		slower += is_counted && has_more_instructions(subject, change);
		commit->is_unjudged |= !is_counted;
	}
	summary = pool_printf("%zu faster, and %zu slower by more than %g%%", faster, slower,
			      subject->options->threshold);
	commit->stages[STAGE_TIME].summary = summary;
	if (slower)
		review_fail(commit, STAGE_TIME, COMMIT_SLOWER, summary);
}

/*
 * Handles a failed measurement. If the parent can be measured alone, the commit is at fault, so
 * this marks it as broken and returns 0. Otherwise it returns -1.
 */
static int blame_commit(struct subject *subject, const struct srv6_error *err)
{
	struct machine_options *const parent = &subject->sides[0];
	struct suite_options brief = subject->options->suite;
	const struct result_set *unused;
	struct srv6_error ignored;
	const struct suite *suite;

	/*
	 * If the failed measurement had several runs, use two here. A kernel is relinked only when
	 * there are several runs, and relinking may be the step that failed.
	 */
	brief.runs = brief.runs > 1 ? 2 : 1;
	suite = suite_of_names(subject->to_time, &brief, &ignored);
	if (!suite || !subject->sides[1].kernel ||
	    measure(suite, &parent, 1, NULL, &unused, &ignored))
		return -1;
	texts_add(&subject->commit->failures, "%s", storable_text(console_headline_of(err->text)));
	subject->commit->log = storable_text(err->text);
	review_fail(subject->commit, STAGE_TIME, COMMIT_BROKEN, "cannot be measured");
	return 0;
}

int review_time(struct subject *subject, struct srv6_error *err)
{
	const struct comparison *first = time_scenarios(subject, subject->to_time, "", err);
	struct comparison *comparison = pool_alloc(1, sizeof(*comparison));
	struct reviewed_commit *commit = subject->commit;

	if (!first)
		return blame_commit(subject, err);
	*comparison = *first;
	if (time_again(subject, comparison, err))
		return blame_commit(subject, err);
	list_for_each(outcome, &commit->checks)
		list_for_each(difference, &outcome->differences)
			if (comparison->output_differences.count < MOST_DIFFERENCES)
				*list_append(&comparison->output_differences) = *difference;
	commit->comparison = comparison;
	commit->changes = comparison->changes;
	conclude(subject);
	return 0;
}
