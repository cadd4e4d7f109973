/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reviews a patch series. Each commit is built, and is then compared with its parent by counting
 * instructions, running the checks, and timing. docs/review.md describes the stages, and
 * docs/formats.md the JSON. All results are allocated from the pool.
 */
#ifndef REVIEW_REVIEW_H
#define REVIEW_REVIEW_H

#include "analysis/check.h"
#include "result/comparison.h"

/* A commit's status, ordered from the best to the worst. */
enum commit_status {
	COMMIT_OK,
	COMMIT_SLOWER,
	COMMIT_BROKEN,
};

/* The stages, in the order in which they run. A commit's review may end after any stage. */
enum review_stage {
	STAGE_BUILD,
	STAGE_COUNT,
	STAGE_CHECK,
	STAGE_TIME,
	NSTAGES,
};

/* The names of the statuses and of the stages. Both arrays end with NULL. */
extern const char *const commit_status_names[], *const review_stage_names[];

/*
 * A scenario's instruction count before and after a commit. If its operations differ in length,
 * these are means.
 */
struct instruction_count {
	const char *scenario;
	double before, after;
	bool has_changed;
	/*
	 * The profiles before and after, if the count has changed. They are not saved in the JSON.
	 */
	struct profiles profiles;
};

struct stage_outcome {
	const char *summary; /* one line on the outcome; NULL if the stage did not run */
	bool has_failed;
};

struct reviewed_commit {
	uint32_t number; /* position in the series, from 1; 0 for the series as a whole */
	const char *hash; /* NULL unless the commit is from the user's git repository */
	const char *subject;
	enum commit_status status;
	struct stage_outcome stages[NSTAGES];
	struct texts warnings; /* the compiler warnings that this commit adds */
	struct texts failures, untested_lines;
	struct texts without; /* the numbers of the broken commits that it was built without */
	struct texts notes; /* sentences on the limitations of this commit's review */
	const char *log; /* the output of a failed build or of a kernel that died, or NULL */
	LIST_OF(struct instruction_count) counts;
	LIST_OF(struct check_outcome) checks;
	/* What changed in each scenario, by function and by line, with the largest change first. */
	struct causes causes;
	struct changes changes; /* the changes in time */
	/* The comparison that `changes` is from; NULL if none was timed. */
	const struct comparison *comparison;
	/* The comparison of the scenarios that were timed a second time, or NULL. */
	const struct comparison *repeated;
	bool is_unjudged; /* some scenario could be judged neither by its times nor by its counts */
};

struct review {
	const char *base; /* describes the source that the series applies to */
	const char *machine;
	double threshold;
	uint32_t length; /* the number of commits in the series, even if only one is reviewed */
	LIST_OF(struct reviewed_commit) commits;
	/* The review of all the commits that are not broken, taken together. May be NULL. */
	const struct reviewed_commit *series;
};

struct review_options {
	struct machine_options machine; /* machine.request.patches names the series */
	struct suite_options suite;
	char *const *scenarios; /* scenarios to add to the standard ones; ends with NULL */
	double threshold;
	bool uses_sanitizers;
	bool starts_afresh; /* ignore the results that earlier reviews have cached */
	/*
	 * Called when each stage ends. It is also called with NSTAGES before a commit's first
	 * stage.
	 */
	void (*report)(const struct review *review, struct reviewed_commit *commit,
		       enum review_stage stage, void *arg);
	void *arg;
};

/*
 * Validates the scenarios and reads the series, but builds nothing. Unless `suite` is NULL, *suite
 * gets the scenarios.
 */
const struct patch_series *review_read(struct review_options *options, const struct suite **suite,
				       struct srv6_error *err);
/*
 * Reviews the series. A broken or slower commit is not an error. This fails only if the input is
 * bad, or if the base kernel or this machine cannot be used.
 */
int review_run(struct review_options *options, struct review *review, struct srv6_error *err);
/* Writes the review as JSON to the file at `path`, or to stdout if `path` is NULL. */
int review_save(const struct review *review, const char *path, struct srv6_error *err);

/*
 * Returns the instruction count of the scenario that `change` belongs to, or NULL if it was not
 * counted.
 */
const struct instruction_count *commit_count_of(const struct reviewed_commit *commit,
						const struct change *change);
static inline double count_percent(const struct instruction_count *count)
{
	return 100 * (count->after / count->before - 1);
}

#endif
