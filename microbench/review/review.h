/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The review of a patch series. Each commit is built, counted, checked and timed against its parent.
 * docs/review.md describes it, and docs/formats.md its JSON. All of it lives in the pool.
 */
#ifndef REVIEW_REVIEW_H
#define REVIEW_REVIEW_H

#include "analysis/check.h"
#include "result/comparison.h"

/* From the best to the worst. */
enum commit_status {
	COMMIT_OK,
	COMMIT_SLOWER,
	COMMIT_BROKEN,
};

/* In their order. A commit's review may end after any of them. */
enum review_stage {
	STAGE_BUILD,
	STAGE_COUNT,
	STAGE_CHECK,
	STAGE_TIME,
	NSTAGES,
};

/* Both end with NULL. */
extern const char *const commit_status_names[], *const review_stage_names[];

/* A scenario's instructions on each side. Where its operations differ, they are means. */
struct instruction_count {
	const char *scenario;
	double before, after;
	bool has_changed;
	struct profiles profiles; /* of both sides, if it has changed; files do not have them */
};

struct stage_outcome {
	const char *summary; /* NULL if the stage was not reached */
	bool has_failed;
};

struct reviewed_commit {
	uint32_t number; /* from 1; 0 for the series as a whole */
	const char *hash; /* may be NULL */
	const char *subject;
	enum commit_status status;
	struct stage_outcome stages[NSTAGES];
	struct texts warnings; /* the compiler's new ones */
	struct texts failures, untested_lines;
	struct texts without; /* the numbers of the broken commits that its source lacks */
	struct texts notes; /* sentences on what limits this review */
	const char *log; /* of a build or a boot that failed, or NULL */
	LIST_OF(struct instruction_count) counts;
	LIST_OF(struct check_outcome) checks;
	struct causes causes; /* of the scenarios that changed, the largest change first */
	struct changes changes; /* in time */
	const struct comparison *comparison; /* that has them; NULL if nothing was timed */
	const struct comparison *repeated; /* of the scenarios that were timed again, or NULL */
	bool is_unjudged; /* a scenario has neither a count nor a verdict */
};

struct review {
	const char *base; /* in words */
	const char *machine;
	double threshold;
	uint32_t length; /* of the series, of which one commit may have been chosen */
	LIST_OF(struct reviewed_commit) commits;
	const struct reviewed_commit *series; /* all that are not broken together; may be NULL */
};

struct review_options {
	struct machine_options machine; /* its request has the series */
	struct suite_options suite;
	char *const *scenarios; /* besides those of the catalogues; ends with NULL */
	double threshold;
	bool uses_sanitizers;
	bool starts_afresh; /* and takes nothing from an earlier review */
	/* Called as each stage ends, and with NSTAGES before a commit's first. */
	void (*report)(const struct review *review, struct reviewed_commit *commit,
		       enum review_stage stage, void *arg);
	void *arg;
};

/* Checks the scenarios and reads the series, but builds nothing. `suite` may be NULL. */
const struct patch_series *review_read(struct review_options *options, const struct suite **suite,
				       struct srv6_error *err);
/* Fails only if the input is bad, or if the base or this machine cannot be used. */
int review_run(struct review_options *options, struct review *review, struct srv6_error *err);
/* To stdout if path is NULL. */
int review_save(const struct review *review, const char *path, struct srv6_error *err);

/* Returns NULL unless it was counted. */
const struct instruction_count *commit_count_of(const struct reviewed_commit *commit,
						const struct change *change);
static inline double count_percent(const struct instruction_count *count)
{
	return 100 * (count->after / count->before - 1);
}

#endif
