/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A memo is the saved result of one step of a review. It is a file in the cache, named after a hash
 * of all the step's inputs. Memos let an interrupted review resume, let a commit's counts be reused
 * when it is the next commit's parent, and give every output format the same figures.
 */
#ifndef REVIEW_MEMO_H
#define REVIEW_MEMO_H

#include <time.h>

#include "result/document.h"

struct memos {
	const char *setting; /* the inputs that all steps share; it is hashed with each key */
	struct timespec oldest; /* memos that were saved before this time are ignored */
};

/*
 * Initialises `memos`. With starts_afresh, existing memos are ignored, and only those saved from
 * now on are loaded.
 */
int memos_open(struct memos *memos, const char *setting, bool starts_afresh,
	       struct srv6_error *err);

/*
 * The functions that load a memo return false if its file is missing, too old or damaged. Those
 * that save a memo only warn if they fail.
 */
bool memo_load(const struct memos *memos, const char *key, const struct field *fields, void *base);
void memo_save(const struct memos *memos, const char *key, const struct field *fields,
	       const void *base);
bool memo_load_document(const struct memos *memos, const char *key, struct document *document);
void memo_save_document(const struct memos *memos, const char *key,
			const struct document *document);

#endif
