/* SPDX-License-Identifier: GPL-2.0-only */
/* The stages of one commit's review. This header is private to review/. */
#ifndef REVIEW_STAGES_H
#define REVIEW_STAGES_H

#include "review/memo.h"
#include "review/review.h"

/* The state of the review of one commit. */
struct subject {
	const struct review_options *options;
	const struct suite *suite; /* all the scenarios whose instructions are counted */
	const struct memos *memos;
	struct machine_options sides[2]; /* the parent's kernel and the commit's, both built */
	struct reviewed_commit *commit;
	/*
	 * The scenarios to time: those whose counts changed, and those that cannot be fully traced.
	 */
	struct texts to_time;
	/*
	 * The scenarios of which a trace covers only some frames or addresses, so their counts may
	 * miss a change.
	 */
	struct texts partly_traced;
};

/*
 * Returns the suite of a review. It has the scenarios that the user named, followed by every
 * scenario of the catalogues, with tables small enough to load quickly.
 */
const struct suite *review_suite_make(char *const *named, const struct suite_options *options,
				      struct srv6_error *err);
/* Returns a text that identifies the job, for use in a memo's key. */
const char *review_job_key(const struct job *job);

/*
 * Each of these runs one stage, and records the outcome in subject->commit. A fault of the commit
 * is recorded among its failures. They return an error only if a build fails, or if the parent's
 * kernel or the machine cannot be used.
 */
int review_count(struct subject *subject, struct srv6_error *err);
int review_check(struct subject *subject, struct srv6_error *err);
int review_time(struct subject *subject, struct srv6_error *err);

/*
 * Starts a child process that counts the instructions of the parent's kernel, which must already be
 * built. Returns its pid. Wait for it before calling review_count().
 */
pid_t review_count_parent_ahead(const struct subject *subject);

/* Marks the stage as failed, and gives the commit `status` unless it already has a worse status. */
void review_fail(struct reviewed_commit *commit, enum review_stage stage, enum commit_status status,
		 const char *summary);

#endif
