/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share: the stages of one commit's review. */
#ifndef REVIEW_STAGES_H
#define REVIEW_STAGES_H

#include "review/memo.h"
#include "review/review.h"

/* One commit under review. */
struct subject {
	const struct review_options *options;
	const struct suite *suite; /* all that is counted */
	const struct memos *memos;
	struct machine_options sides[2]; /* its parent and itself, both built */
	struct reviewed_commit *commit;
	struct texts to_time; /* the scenarios that changed, or that cannot be counted whole */
	struct texts partly_traced; /* those whose counts may have missed a change */
};

/* Every scenario of the catalogues, at a size that loads in a moment, after those that are named. */
const struct suite *review_suite_make(char *const *named, const struct suite_options *options,
				      struct srv6_error *err);
/* What tells a job from any other, for a memo's key. */
const char *review_job_key(const struct job *job);

/*
 * Each fills in its stage of the commit. What is wrong with the commit goes into its failures, so
 * these fail only if the parent or the machine cannot be used.
 */
int review_count(struct subject *subject, struct srv6_error *err);
int review_check(struct subject *subject, struct srv6_error *err);
int review_time(struct subject *subject, struct srv6_error *err);

/* Counts the parent, which is built, in a child process. Wait for that before review_count(). */
pid_t review_count_parent_ahead(const struct subject *subject);

/* Marks the stage as failed, and gives the commit that status unless it has a worse one. */
void review_fail(struct reviewed_commit *commit, enum review_stage stage, enum commit_status status,
		 const char *summary);

#endif
