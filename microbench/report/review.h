/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints a review as text, as blocks for commit messages, as KTAP for CI systems, and as HTML. */
#ifndef REPORT_REVIEW_H
#define REPORT_REVIEW_H

#include "review/review.h"

/*
 * Prints the outcome of a stage that has just ended. If `stage` is NSTAGES, the commit's review is
 * about to begin, and this prints its heading.
 */
void print_review_stage(const struct review *review, const struct reviewed_commit *commit,
			enum review_stage stage);
void print_review_table(const struct review *review);
/* Prints a block of text for each commit's message, and one for the cover letter. */
void print_review_for_commits(const struct review *review);
void print_review_as_ktap(const struct review *review);
int save_review_as_html(const struct review *review, const char *path, struct srv6_error *err);

/* The remaining declarations are helpers that the output formats share. */
struct commit_list {
	struct reviewed_commit *items;
	size_t count;
};

/* Returns the reviewed commits, followed by an entry for the whole series if that was measured. */
struct commit_list review_parts(const struct review *review);
/* Returns the commit's position in the series, such as "2/5", or "all" for the whole series. */
const char *commit_label(const struct review *review, const struct reviewed_commit *commit);
const char *commit_heading(const struct review *review, const struct reviewed_commit *commit);
/*
 * Returns the reason why a commit has no timed figures: its first failure, or else the summary of
 * its count stage.
 */
const char *commit_remark(const struct reviewed_commit *commit);
/*
 * Returns the instruction counts before and after, such as "4477 -> 3010", or "-" if the scenario
 * was not counted.
 */
const char *instructions_text(const struct reviewed_commit *commit, const struct change *change);
/*
 * Returns a description of how the figures in the review's table were measured, or NULL if there
 * are none.
 */
const char *review_method(const struct review *review);

#endif
