/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a review has found is kept in the cache, step by step, under a hash of all that went into the
 * step. So an interrupted review resumes, a commit's counts serve as its child's parent's, and
 * another format of the output has the same figures.
 */
#ifndef REVIEW_MEMO_H
#define REVIEW_MEMO_H

#include <time.h>

#include "result/document.h"

struct memos {
	const char *setting; /* what every step depends on */
	struct timespec oldest; /* files from before this time are ignored */
};

/* With starts_afresh, only what is saved from now on is loaded. */
int memos_open(struct memos *memos, const char *setting, bool starts_afresh,
	       struct srv6_error *err);

/* A file that is missing, old or damaged is simply not there, and one that cannot be saved is not kept. */
bool memo_load(const struct memos *memos, const char *key, const struct field *fields, void *base);
void memo_save(const struct memos *memos, const char *key, const struct field *fields,
	       const void *base);
bool memo_load_document(const struct memos *memos, const char *key, struct document *document);
void memo_save_document(const struct memos *memos, const char *key,
			const struct document *document);

#endif
