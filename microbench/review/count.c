// SPDX-License-Identifier: GPL-2.0-only
/*
 * The count stage of a review. It finds the scenarios that a commit affects, which are those whose
 * instruction counts change. A boot's hash seeds or the allocator's state can add a few
 * instructions. So a difference must show in two or three passes, each on fresh boots. The last
 * pass traces in detail, and finds the functions and lines that changed.
 */
#include "analysis/causes.h"
#include "base/process.h"
#include "lab/console.h"
#include "review/stages.h"
#include "review/survey.h"

/*
 * A change of less than this many percent must be confirmed by PASS_SECOND before it is traced in
 * detail.
 */
#define SMALL_PERCENT 1
/*
 * On an emulator, the first passes count a netlink request by reading the clock, and so cannot
 * leave out the instructions in the memory allocators. Those make the count vary by up to this
 * fraction.
 */
#define CLOCK_TOLERANCE 0.01

static const struct field length_field = { "", &field_real };

static const struct field item_fields[] = {
	{ "lengths", &field_list, offsetof(struct survey_item, lengths), OPTIONAL, &length_field,
	  sizeof(double) },
	{ "instructions", &field_real, offsetof(struct survey_item, instructions) },
	{ "lack", &field_text, offsetof(struct survey_item, lack), OPTIONAL },
	{ "failure", &field_text, offsetof(struct survey_item, failure), OPTIONAL },
	{ "untried", &field_flag, offsetof(struct survey_item, is_untried) },
	{ "death", &field_text, offsetof(struct survey_item, death), OPTIONAL },
	{},
};

/*
 * Returns the memo key of one trace. Kernels with identical code have the same counts, so they
 * share a key. Their source lines may still differ, so the key of a detailed trace names the build
 * instead.
 */
static const char *key_of(const struct subject *subject, const struct survey *survey,
			  const struct job *job)
{
	const struct kernel *kernel = subject->sides[survey->side].kernel;

	return pool_printf("trace %d %s %s", survey->pass,
			   survey->pass == PASS_DETAILED ? kernel->root : kernel_code(kernel),
			   review_job_key(job));
}

static bool load_item(const struct subject *subject, const struct survey *survey,
		      struct survey_item *item)
{
	const char *key = key_of(subject, survey, item->job);
	struct document document;

	if (!memo_load(subject->memos, key, item_fields, item))
		return false;
	if (survey->pass != PASS_DETAILED || item->failure || item->lack)
		return true;
	if (!memo_load_document(subject->memos, pool_printf("%s profile", key), &document) ||
	    !document.profiles)
		return false;
	item->profile = &document.profiles->items[0];
	return true;
}

static void save_item(const struct memos *memos, const char *key, const struct survey_item *item)
{
	const struct profiles one = { item->profile, 1 };

	if (item->profile)
		memo_save_document(memos, pool_printf("%s profile", key),
				   &(struct document){ .profiles = &one });
	memo_save(memos, key, item_fields, item);
}

/*
 * Forks a child that traces the jobs which have no memo yet, and saves the results as memos.
 * Returns its pid, or -1. A child is used because traces take about 80 MB. In this process, the
 * pool would keep that much for every commit until the review ends.
 */
static pid_t start_survey(const struct subject *subject, struct survey missing,
			  const struct job_list *jobs, struct srv6_error *err)
{
	const struct machine_options machine = causes_machine(&subject->sides[missing.side]);
	const pid_t child = process_fork(SIGKILL, err);

	if (child)
		return child;
	signal(SIGPIPE, SIG_IGN);
	list_for_each(place, jobs) {
		struct survey_item item = { &subject->suite->jobs[*place] };

		/* A saved failure may have been the machine's fault, so that job is tried again. */
		if (!load_item(subject, &missing, &item) || item.failure)
			*list_append(&missing.items) = (struct survey_item){ item.job };
	}
	survey_run(&missing, &machine);
	list_for_each(item, &missing.items)
		save_item(subject->memos, key_of(subject, &missing, item->job), item);
	_exit(0);
}

static int finish_survey(const struct subject *subject, pid_t child, const struct job_list *jobs,
			 struct survey *survey, struct srv6_error *err)
{
	if (child < 0)
		return -1;
	if (process_wait(child))
		return srv6_refused(err, 0, "the process that traces the scenarios has died");
	list_for_each(place, jobs) {
		struct survey_item *item = list_append(&survey->items);

		item->job = &subject->suite->jobs[*place];
		if (!load_item(subject, survey, item))
			return srv6_refused(
				err, 0,
				"a review needs room in the cache for its counts; free some space, or set XDG_CACHE_HOME to another directory");
	}
	return 0;
}

static const char *death_in(const struct survey *survey)
{
	list_for_each(item, &survey->items)
		if (item->death)
			return item->death;
	return NULL;
}

/*
 * Returns true if the scenario ran on both kernels. If it ran only on the parent's, that is a
 * failure of the commit. The other cases get a note.
 */
static bool judge_items(struct reviewed_commit *commit, const struct survey_item *before,
			const struct survey_item *after)
{
	const char *name = storable_text(after->job->spec.name);
	const char *was = before->failure ?: before->lack, *is = after->failure ?: after->lack;

	if (is && !was)
		texts_add(&commit->failures, "%s: %s", name, is);
	else if (was && !is)
		texts_add(&commit->notes,
			  "%s runs only with this commit, so it has no figure before", name);
	else if (was)
		texts_add(&commit->notes, "%s is not measured, since the parent cannot run it: %s",
			  name, was);
	return !was && !is;
}

static struct instruction_count count_of(const struct subject *subject,
					 const struct survey_item *before,
					 const struct survey_item *after)
{
	const bool is_by_clock = !after->profile &&
				 machine_kind_is_exact(causes_machine(&subject->sides[1]).kind);
	const double tolerance = is_by_clock && after->job->scenario.runner == RUNNER_NETLINK ?
					 CLOCK_TOLERANCE * before->instructions :
					 0;
	struct instruction_count count = { storable_text(after->job->spec.name),
					   before->instructions, after->instructions };

	for (size_t i = 0; i < MIN(before->lengths.count, after->lengths.count); i++)
		count.has_changed |= fabs(after->lengths.items[i] - before->lengths.items[i]) >
				     tolerance;
	return count;
}

/*
 * Records a scenario's count in the commit, and returns the record. It replaces any count from an
 * earlier pass.
 */
static struct instruction_count *note_count(struct subject *subject,
					    const struct survey_item *before,
					    const struct survey_item *after)
{
	const struct instruction_count count = count_of(subject, before, after);
	struct reviewed_commit *commit = subject->commit;
	size_t i = 0;

	while (i < commit->counts.count && !streq(commit->counts.items[i].scenario, count.scenario))
		i++;
	if (i == commit->counts.count)
		(void)list_append(&commit->counts);
	commit->counts.items[i] = count;
	return &commit->counts.items[i];
}

static void add_cause(struct subject *subject, struct instruction_count *count,
		      const struct survey_item *before, const struct survey_item *after)
{
	*list_append(&count->profiles) = *before->profile;
	*list_append(&count->profiles) = *after->profile;
	*list_append(&subject->commit->causes) = causes_explain(before->profile, after->profile);
	if (!profiler_sees_only_part(after->job))
		*list_append(&subject->to_time) = after->job->spec.name;
}

static void time_if_partly_traced(struct subject *subject, const struct job *job)
{
	if (!profiler_sees_only_part(job))
		return;
	*list_append(&subject->to_time) = job->spec.name;
	*list_append(&subject->partly_traced) = storable_text(job->spec.name);
	texts_add(&subject->commit->notes,
		  "%s has more frames or addresses than a trace takes, so it is always timed",
		  storable_text(job->spec.name));
}

static int by_share(const void *first, const void *second)
{
	const struct cause *a = first, *b = second;
	const double share_a = fabs(a->change) / a->before, share_b = fabs(b->change) / b->before;

	return (share_a < share_b) - (share_a > share_b) ?: strcmp(a->scenario, b->scenario);
}

static struct job_list choose_countable(struct subject *subject)
{
	static const struct profiler_options plain = {};
	const struct machine_options machine = causes_machine(&subject->sides[0]);
	struct job_list jobs = {};

	for (size_t place = 0; place < subject->suite->named; place++) {
		const struct job *job = &subject->suite->jobs[place];
		struct srv6_error why;

		if (profiler_check(job, &machine, &plain, &why) == 0) {
			*list_append(&jobs) = place;
			continue;
		}
		texts_add(&subject->commit->notes, "%s; it is timed all the same",
			  storable_text(why.text));
		*list_append(&subject->to_time) = job->spec.name;
	}
	return jobs;
}

/*
 * Runs one pass on both kernels at the same time. Returns 1 if the review can go on, 0 if only the
 * commit's kernel has died, or -1 if the parent's kernel cannot be used.
 */
static int survey_both(struct subject *subject, const struct job_list *jobs, enum survey_pass pass,
		       struct survey surveys[2], struct srv6_error *err)
{
	struct reviewed_commit *commit = subject->commit;
	pid_t children[2];
	bool has_untried = false;
	size_t failed = 0;

	for (size_t side = 0; side < 2; side++) {
		surveys[side] = (struct survey){ .pass = pass, .side = side };
		children[side] = start_survey(subject, surveys[side], jobs, err);
	}
	for (size_t side = 0; side < 2; side++)
		if (finish_survey(subject, children[side], jobs, &surveys[side], err))
			return -1;
	list_for_each(item, &surveys[0].items) {
		failed += item->failure != NULL;
		has_untried |= item->is_untried;
	}
	if (has_untried || (failed && failed == jobs->count && pass == PASS_FIRST))
		return srv6_refused(err, 0, "%s",
				    death_in(&surveys[0]) ?: surveys[0].items.items[0].failure);
	if (!death_in(&surveys[1]) || death_in(&surveys[0]))
		return true;
	commit->log = death_in(&surveys[1]);
	*list_append(&commit->failures) = storable_text(console_headline_of(commit->log));
	review_fail(commit, STAGE_COUNT, COMMIT_BROKEN, "the kernel dies");
	return false;
}

static void conclude(struct reviewed_commit *commit)
{
	struct texts names = {};

	qsort(commit->causes.items, commit->causes.count, sizeof(*commit->causes.items), by_share);
	list_for_each(count, &commit->counts)
		if (count->has_changed)
			texts_add(&names, "%s %+.*f%%", count->scenario,
				  fabs(count_percent(count)) < 1 ? 2 : 1, count_percent(count));
	if (commit->failures.count)
		review_fail(commit, STAGE_COUNT, COMMIT_BROKEN,
			    pool_printf("%zu scenario%s no longer verif%s", commit->failures.count,
					commit->failures.count == 1 ? "" : "s",
					commit->failures.count == 1 ? "ies" : "y"));
	else if (names.count)
		commit->stages[STAGE_COUNT].summary =
			pool_printf("the instructions of %zu of %zu scenarios change: %s",
				    names.count, commit->counts.count, texts_join(&names, ", "));
	else
		commit->stages[STAGE_COUNT].summary = pool_printf(
			"no measured path changes: %zu scenarios have the same instruction counts",
			commit->counts.count);
}

pid_t review_count_parent_ahead(const struct subject *subject)
{
	struct reviewed_commit unused = {};
	struct subject copy = *subject;
	struct srv6_error ignored;
	struct job_list jobs;

	copy.commit = &unused;
	jobs = choose_countable(&copy);
	return start_survey(&copy, (struct survey){ .pass = PASS_FIRST }, &jobs, &ignored);
}

static enum survey_pass next_pass(enum survey_pass pass, const struct instruction_count *count)
{
	return fabs(count_percent(count)) < SMALL_PERCENT ? pass + 1 : PASS_DETAILED;
}

int review_count(struct subject *subject, struct srv6_error *err)
{
	struct job_list jobs[NPASSES] = { [PASS_FIRST] = choose_countable(subject) };

	for (enum survey_pass pass = 0; pass < NPASSES; pass++) {
		struct survey surveys[2];
		const int ret = survey_both(subject, &jobs[pass], pass, surveys, err);

		if (ret != true)
			return ret;
		for (size_t i = 0; i < jobs[pass].count; i++) {
			const struct survey_item *before = &surveys[0].items.items[i];
			const struct survey_item *after = &surveys[1].items.items[i];
			struct instruction_count *count;
			struct job_list *next;

			if (!judge_items(subject->commit, before, after))
				continue;
			if (pass == PASS_FIRST)
				time_if_partly_traced(subject, after->job);
			count = note_count(subject, before, after);
			if (!count->has_changed)
				continue;
			if (pass == PASS_DETAILED) {
				add_cause(subject, count, before, after);
				continue;
			}
			next = &jobs[next_pass(pass, count)];
			*list_append(next) = jobs[pass].items[i];
		}
	}
	conclude(subject->commit);
	return 0;
}

const struct instruction_count *commit_count_of(const struct reviewed_commit *commit,
						const struct change *change)
{
	list_for_each(count, &commit->counts)
		if (change_is_of(change, count->scenario))
			return count;
	return NULL;
}
