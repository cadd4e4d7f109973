/* SPDX-License-Identifier: GPL-2.0-only */
/* A review for people, for commit messages, for CI systems and for a browser. */
#ifndef REPORT_REVIEW_H
#define REPORT_REVIEW_H

#include "review/review.h"

/* As the stage ends, or with NSTAGES as the commit begins. */
void print_review_stage(const struct review *review, const struct reviewed_commit *commit,
			enum review_stage stage);
void print_review_table(const struct review *review);
/* A block for each commit, and one for the cover letter. */
void print_review_for_commits(const struct review *review);
void print_review_as_ktap(const struct review *review);
int save_review_as_html(const struct review *review, const char *path, struct srv6_error *err);

/* The rest is what these share. */
struct commit_list {
	struct reviewed_commit *items;
	size_t count;
};

/* The commits, and then the whole series if it was measured. */
struct commit_list review_parts(const struct review *review);
/* Such as "2/5", or "all". */
const char *commit_label(const struct review *review, const struct reviewed_commit *commit);
const char *commit_heading(const struct review *review, const struct reviewed_commit *commit);
/* Why a commit has no timed figures. */
const char *commit_remark(const struct reviewed_commit *commit);
/* Such as "4477 -> 3010", or "-" for a scenario that was not counted. */
const char *instructions_text(const struct reviewed_commit *commit, const struct change *change);
/* What the table's figures are; NULL if it has none. */
const char *review_method(const struct review *review);

#endif
