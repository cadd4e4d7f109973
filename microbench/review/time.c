// SPDX-License-Identifier: GPL-2.0-only
/*
 * The stage that times the scenarios which changed. One scenario in 20 is called different by chance,
 * and a commit may change 20. So a regression needs two witnesses: more instructions, or else a
 * second measurement, on other boots and layouts.
 */
#include "analysis/ab.h"
#include "analysis/compare.h"
#include "lab/console.h"
#include "measure/measure.h"
#include "review/stages.h"

#define MOST_DIFFERENCES 3

/* The figures go into the commit's own message, which needs no word on the user's files or command. */
static const struct result_set *anonymous(const struct result_set *set)
{
	struct result_set *copy = pool_alloc(1, sizeof(*copy));

	*copy = *set;
	copy->environment.patches = copy->environment.command = (struct texts){};
	return copy;
}

/* A file rounds its numbers. Reading it back gives this review the same last digits as a later one. */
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
		/* A machine that was too busy for a verdict may be quiet next time. */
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

/* The second measurement stands, since the first was picked for being the worst of many. */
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

/* A count of some frames can show that a scenario is slower, but not that it is no slower. */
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

/* A measurement has failed. That is the commit's fault if its parent can be measured alone. */
static int blame_commit(struct subject *subject, const struct srv6_error *err)
{
	struct machine_options *const parent = &subject->sides[0];
	struct suite_options brief = subject->options->suite;
	const struct result_set *unused;
	struct srv6_error ignored;
	const struct suite *suite;

	/* Only several runs have layouts, and it may be their linking that has failed. */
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
