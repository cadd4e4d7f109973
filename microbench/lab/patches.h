/* SPDX-License-Identifier: GPL-2.0-only */
/* A patch series, from git or from mail, as source trees in the lab's store. All of it is in the pool. */
#ifndef LAB_PATCHES_H
#define LAB_PATCHES_H

#include <srv6/error.h>

#include "base/pool.h"

/* What a command line says about patches. The words are files, directories and revision ranges. */
struct patch_choice {
	struct texts base; /* applied first, on every side */
	struct texts series;
	struct texts without; /* the numbers of commits that are left out */
	uint32_t commit; /* the only one of the series that is meant, from 1; 0 for all */
	bool is_before; /* the side that lacks the series, or that commit */
};

struct source_tree {
	const char *tree; /* its git hash */
	const char *origin; /* in words: the package, directory or commit that the patches lie on */
	struct texts patches; /* their names */
	const char *tip; /* the tree at the end of its series; may be NULL */
};

struct patch {
	const char *hash; /* NULL unless it is a commit of the user's repository */
	const char *subject;
	struct source_tree before, after;
};

struct patch_series {
	struct source_tree base, tip;
	LIST_OF(struct patch) commits; /* the oldest first; empty if there are only base patches */
	bool is_from_here; /* its source is the current directory's */
};

static inline bool patch_choice_has_patches(const struct patch_choice *choice)
{
	return choice->base.count || choice->series.count;
}

static inline const char *source_tree_text(const struct source_tree *source)
{
	return pool_join(source->origin, " with ", texts_join(&source->patches, ", "));
}

/* Whether it is a file with a diff or with mail, or has the name of one. */
bool word_names_a_patch(const char *word);
/* A pipe or "-" can be read only once, so its text is saved in the cache, and that file is added. */
int patch_words_add(struct texts *words, const char *word, struct srv6_error *err);

/*
 * `kernel` and `rev` give the base, and may be NULL. With looks_here, the default kernel is the
 * source tree of the current directory if there is one, and the default series is that tree's own work.
 */
const struct patch_series *patch_series_read(const char *kernel, const char *rev,
					     const struct patch_choice *choice, bool looks_here,
					     struct srv6_error *err);
const struct source_tree *patch_series_side(const struct patch_series *series,
					    const struct patch_choice *choice);
/* Makes the commit's change in another tree. Fails with SRV6_BAD_INPUT if it does not apply there. */
int patch_move(const struct patch *patch, const struct source_tree *onto, const char *kernel,
	       struct patch *moved, struct srv6_error *err);

#endif
