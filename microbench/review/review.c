// SPDX-License-Identifier: GPL-2.0-only
/*
 * Takes each commit of a series through the stages of a review. A broken commit would break all the
 * later commits too, and hide their effects. So the later commits are reviewed without it, as long
 * as they apply and build that way.
 */
#include "agent/describe.h"
#include "base/process.h"
#include "base/progress.h"
#include "lab/cache.h"
#include "lab/console.h"
#include "measure/measure.h"
#include "review/stages.h"

struct reviewer {
	struct review_options *options;
	struct review *review;
	const struct suite *suite;
	struct memos memos;
	/*
	 * `sound` is the source of the series so far, without its broken commits. `left_out` has
	 * their numbers.
	 */
	struct source_tree sound;
	struct texts left_out;
};

void review_fail(struct reviewed_commit *commit, enum review_stage stage, enum commit_status status,
		 const char *summary)
{
	commit->stages[stage] = (struct stage_outcome){ summary, true };
	commit->status = MAX(commit->status, status);
}

/*
 * Initialises a commit's record. Its lists are allocated, so that they count as empty and not as
 * absent.
 */
static void init_commit(struct reviewed_commit *commit, uint32_t number, const char *subject)
{
	*commit = (struct reviewed_commit){ number, .subject = subject };
	commit->warnings = texts_present();
	commit->failures = texts_present();
	commit->untested_lines = texts_present();
	commit->notes = texts_present();
	commit->counts.items = pool_alloc(1, sizeof(*commit->counts.items));
	commit->checks.items = pool_alloc(1, sizeof(*commit->checks.items));
	commit->causes.items = pool_alloc(1, sizeof(*commit->causes.items));
	commit->changes.items = pool_alloc(1, sizeof(*commit->changes.items));
}

static const char *left_out_text(const struct reviewer *reviewer)
{
	return pool_printf("commit%s %s", reviewer->left_out.count > 1 ? "s" : "",
			   texts_join(&reviewer->left_out, ", "));
}

static void report(const struct reviewer *reviewer, struct reviewed_commit *commit,
		   enum review_stage stage)
{
	progress_clear();
	reviewer->options->report(reviewer->review, commit, stage, reviewer->options->arg);
}

static int build(const struct reviewer *reviewer, const struct source_tree *source,
		 struct machine_options *side, struct srv6_error *err)
{
	struct source_tree *copy = pool_alloc(1, sizeof(*copy));

	*copy = *source;
	*side = reviewer->options->machine;
	side->request.source = copy;
	return machine_prepare(side, err);
}

/*
 * Returns the line of a build log with the first compiler or linker error, or else the log's first
 * line.
 */
static const char *first_error_line(const char *log)
{
	const char *line = strstr(log, " error: ") ?: strstr(log, "undefined reference") ?: log;

	while (line > log && line[-1] != '\n')
		line--;
	return storable_text(
		cache_source_path(pool_printf("%.*s", (int)strcspn(line, "\n"), line)));
}

/*
 * If `err` says that the source does not compile, this marks the commit as broken and returns 0. It
 * returns -1 for any other error.
 */
static int blame_build(struct reviewed_commit *commit, enum review_stage stage,
		       const struct srv6_error *err)
{
	if (err->errnum != NOT_COMPILED)
		return -1;
	texts_add(&commit->failures, "does not build: %s", first_error_line(err->text));
	commit->log = storable_text(err->text);
	review_fail(commit, stage, COMMIT_BROKEN, "does not build");
	return 0;
}

/*
 * Applies the commit on top of the earlier commits that are not broken, and builds both sides.
 * Returns 1 on success, 0 if the commit does not apply or compile that way, or -1 on any other
 * error.
 */
static int build_without_broken(const struct reviewer *reviewer, const struct patch *patch,
				struct subject *subject, struct srv6_error *err)
{
	struct patch moved;

	if (patch_move(patch, &reviewer->sound, reviewer->options->machine.request.name, &moved,
		       err))
		return err->status == SRV6_BAD_INPUT ? false : -1;
	if (build(reviewer, &moved.before, &subject->sides[0], err) ||
	    build(reviewer, &moved.after, &subject->sides[1], err))
		return err->errnum == NOT_COMPILED ? false : -1;
	subject->commit->without = reviewer->left_out;
	texts_add(&subject->commit->notes, "It is reviewed without the broken %s",
		  left_out_text(reviewer));
	return true;
}

static int build_as_it_is(const struct reviewer *reviewer, const struct patch *patch,
			  struct subject *subject, struct srv6_error *err)
{
	struct reviewed_commit *commit = subject->commit;
	pid_t counter;
	int ret;

	if (reviewer->left_out.count)
		texts_add(&commit->notes, "It needs the broken %s, and so is reviewed as it stands",
			  left_out_text(reviewer));
	if (build(reviewer, &patch->before, &subject->sides[0], err)) {
		if (!reviewer->left_out.count || err->errnum != NOT_COMPILED)
			return srv6_context(err, "the parent of commit %u", commit->number);
		texts_add(&commit->notes,
			  "Its parent does not build, so it is compared with the series without %s",
			  left_out_text(reviewer));
		if (build(reviewer, &reviewer->sound, &subject->sides[0], err))
			return -1;
	}
	/*
	 * Count the parent while the commit builds, since much of an incremental build uses only
	 * one CPU.
	 */
	counter = review_count_parent_ahead(subject);
	ret = build(reviewer, &patch->after, &subject->sides[1], err);
	if (counter > 0)
		process_wait(counter);
	return ret ? blame_build(commit, STAGE_BUILD, err) : 0;
}

static bool has_same_code(const struct subject *subject)
{
	return streq(kernel_code(subject->sides[0].kernel), kernel_code(subject->sides[1].kernel));
}

static int list_unbuilt_files(struct subject *subject, struct srv6_error *err)
{
	struct coverage changed = {};

	if (coverage_choose_changed(&changed, subject->sides, err))
		return -1;
	list_for_each(file, &changed.files) {
		const int stem = (int)strlen(file->path) - 2;

		if (streq(file->path + stem, ".c") &&
		    !file_is_regular(pool_printf("%s/%.*s.o", subject->sides[1].kernel->build, stem,
						 file->path)))
			texts_add(&subject->commit->untested_lines,
				  "%s: not built; --config-add can turn its option on",
				  storable_text(file->path));
	}
	return 0;
}

static int build_commit(const struct reviewer *reviewer, const struct patch *patch,
			struct subject *subject, struct srv6_error *err)
{
	struct reviewed_commit *commit = subject->commit;
	const int is_built = reviewer->left_out.count ?
				     build_without_broken(reviewer, patch, subject, err) :
				     false;
	size_t warnings;

	if (is_built < 0 || (!is_built && build_as_it_is(reviewer, patch, subject, err)))
		return -1;
	if (commit->status == COMMIT_BROKEN)
		return 0;
	commit->warnings = kernel_new_warnings(subject->sides[0].kernel, subject->sides[1].kernel);
	warnings = commit->warnings.count;
	commit->stages[STAGE_BUILD].summary =
		pool_printf("%s new warning%s", warnings ? pool_printf("%zu", warnings) : "no",
			    warnings == 1 || !warnings ? "" : "s");
	return 0;
}

/*
 * Runs one stage, and reports its outcome. The stage returns an error if a build fails or the
 * parent cannot be used. If the source does not compile, or an earlier commit is broken, the error
 * marks this commit as broken. Otherwise it ends the review.
 */
static int run_stage(const struct reviewer *reviewer, struct subject *subject,
		     enum review_stage stage, struct srv6_error *err)
{
	static int (*const stages[NSTAGES])(struct subject * subject, struct srv6_error * err) = {
		[STAGE_COUNT] = review_count,
		[STAGE_CHECK] = review_check,
		[STAGE_TIME] = review_time,
	};
	struct reviewed_commit *commit = subject->commit;

	if (stages[stage](subject, err) && blame_build(commit, stage, err)) {
		if (!reviewer->left_out.count)
			return -1;
		*list_append(&commit->failures) = storable_text(console_headline_of(err->text));
		commit->log = storable_text(err->text);
		review_fail(commit, stage, COMMIT_BROKEN,
			    "cannot be judged on top of a broken commit");
	}
	report(reviewer, commit, stage);
	return 0;
}

static int run_stages(const struct reviewer *reviewer, struct subject *subject,
		      struct srv6_error *err)
{
	struct reviewed_commit *commit = subject->commit;

	if (has_same_code(subject)) {
		commit->stages[STAGE_COUNT].summary =
			"no measured path changes: it compiles to the same kernel as its parent";
		if (list_unbuilt_files(subject, err))
			return -1;
		report(reviewer, commit, STAGE_COUNT);
		return 0;
	}
	if (run_stage(reviewer, subject, STAGE_COUNT, err))
		return -1;
	/*
	 * Run the checks even after a failure, since they say more about a wrong packet. Skip them
	 * if the kernel has died and left a log, or if this is the series as a whole.
	 */
	if (commit->number && !commit->log && run_stage(reviewer, subject, STAGE_CHECK, err))
		return -1;
	if (commit->status == COMMIT_BROKEN || !subject->to_time.count)
		return 0;
	return run_stage(reviewer, subject, STAGE_TIME, err);
}

static int review_commit(struct reviewer *reviewer, const struct patch *patch, uint32_t number,
			 struct srv6_error *err)
{
	struct reviewed_commit *commit = list_append(&reviewer->review->commits);
	struct subject subject = { reviewer->options, reviewer->suite, &reviewer->memos,
				   .commit = commit };

	init_commit(commit, number, patch->subject);
	commit->hash = patch->hash;
	progress_set_prefix(pool_printf("%u/%u: ", number, reviewer->review->length));
	report(reviewer, commit, NSTAGES);
	if (build_commit(reviewer, patch, &subject, err))
		return -1;
	report(reviewer, commit, STAGE_BUILD);
	if (commit->status != COMMIT_BROKEN && run_stages(reviewer, &subject, err))
		return -1;

	if (commit->status == COMMIT_BROKEN) {
		texts_add(&reviewer->left_out, "%u", number);
		return 0;
	}
	reviewer->sound = *subject.sides[1].request.source;
	/*
	 * If this commit was built on top of all earlier commits, including any broken ones, and is
	 * not broken itself, it may have repaired them. So stop leaving them out.
	 */
	if (streq(reviewer->sound.tree, patch->after.tree))
		reviewer->left_out = (struct texts){};
	return 0;
}

/*
 * Measures the whole series against its base, since the changes in time of single commits do not
 * add up. The checks are not run again, since each commit has been checked.
 */
static int review_whole(struct reviewer *reviewer, const struct patch_series *series,
			struct srv6_error *err)
{
	struct reviewed_commit *whole = pool_alloc(1, sizeof(*whole));
	struct subject subject = { reviewer->options, reviewer->suite, &reviewer->memos,
				   .commit = whole };
	const char *title = "the whole series";

	if (reviewer->left_out.count)
		title = pool_printf("the series without %s", left_out_text(reviewer));
	init_commit(whole, 0, title);
	list_for_each(commit, &reviewer->review->commits)
		if (commit->status == COMMIT_BROKEN && !reviewer->left_out.count)
			texts_add(&whole->notes, "It includes the broken commit %u",
				  commit->number);
	progress_set_prefix("all: ");
	report(reviewer, whole, NSTAGES);
	if (build(reviewer, &series->base, &subject.sides[0], err) ||
	    build(reviewer, reviewer->left_out.count ? &reviewer->sound : &series->tip,
		  &subject.sides[1], err) ||
	    run_stages(reviewer, &subject, err))
		return -1;
	reviewer->review->series = whole;
	return 0;
}

/*
 * Returns a text with everything that a step's result depends on, apart from its kernels and
 * scenarios.
 */
static const char *setting_of(const struct review_options *options)
{
	const struct machine_options *machine = &options->machine;
	const struct suite_options *suite = &options->suite;
	struct machine_description here;

	describe_machine(&here);
	return pool_printf("%s\n%s\n%s\n%s\n%d %u %u %u %d %d", here.cpu_model, machine->kind->name,
			   machine->append, machine->cpu_model ?: "", machine->cpu, suite->seed,
			   suite->samples, suite->runs, suite->may_stop_early,
			   suite->output_differs);
}

static void tell_time_left(double started_at, size_t done, size_t left)
{
	const double each = (srv6_seconds() - started_at) / (double)done;
	char text[32];

	if (left && each > 10)
		note("%s left for the other %zu", duration_text(each * (double)left, text), left);
}

static int review_commits(struct reviewer *reviewer, const struct patch_series *series,
			  struct srv6_error *err)
{
	const uint32_t only = reviewer->options->machine.request.patches.commit;
	struct machine_options base;
	double started_at;
	size_t sound = 0;

	if (only)
		return review_commit(reviewer, &series->commits.items[only - 1], only, err);
	if (build(reviewer, &series->base, &base, err))
		return srv6_context(err, "the base of the series");
	started_at = srv6_seconds();
	for (uint32_t i = 0; i < series->commits.count; i++) {
		if (review_commit(reviewer, &series->commits.items[i], i + 1, err))
			return -1;
		sound += reviewer->review->commits.items[i].status != COMMIT_BROKEN;
		tell_time_left(started_at, i + 1, series->commits.count - i - 1);
	}
	return sound > 1 ? review_whole(reviewer, series, err) : 0;
}

const struct patch_series *review_read(struct review_options *options, const struct suite **suite,
				       struct srv6_error *err)
{
	const struct suite *all = review_suite_make(options->scenarios, &options->suite, err);

	if (!all || measure_check(all, &options->machine, err))
		return NULL;
	if (suite)
		*suite = all;
	return kernel_request_read_series(&options->machine.request, true, err);
}

int review_run(struct review_options *options, struct review *review, struct srv6_error *err)
{
	struct reviewer reviewer = { options, review };
	const struct patch_series *series = review_read(options, &reviewer.suite, err);

	if (!series ||
	    memos_open(&reviewer.memos, setting_of(options), options->starts_afresh, err))
		return -1;
	*review = (struct review){ source_tree_text(&series->base), options->machine.kind->name,
				   options->threshold, series->commits.count };
	reviewer.sound = series->base;
	note("the base is %s, and the machine is %s", review->base, review->machine);
	return review_commits(&reviewer, series, err);
}
