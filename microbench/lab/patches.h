/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a patch series, from git or from mail, and turns each of its commits into a source tree in
 * the cache's git repository. All results are allocated from the pool.
 */
#ifndef LAB_PATCHES_H
#define LAB_PATCHES_H

#include <srv6/error.h>

#include "base/pool.h"

/*
 * The patches that the command line asks for. Each entry of `base` and `series` is a file, a
 * directory or a git revision range.
 */
struct patch_choice {
	struct texts base; /* patches that are applied first, on both sides of a comparison */
	struct texts series;
	struct texts without; /* the numbers of the commits to leave out of the series */
	uint32_t commit; /* selects a single commit of the series, counting from 1; 0 selects all */
	/* True selects the source before the series or `commit`, and false the source after it. */
	bool is_before;
};

struct source_tree {
	const char *tree; /* the hash of the git tree */
	/* Describes the package, directory or commit that the patches were applied to. */
	const char *origin;
	struct texts patches; /* the names of the patches that were applied */
	const char *tip; /* the hash of the tree at the end of the whole series; may be NULL */
};

struct patch {
	const char *hash; /* the commit's hash if it is from the user's repository, or else NULL */
	const char *subject;
	struct source_tree before, after;
};

struct patch_series {
	struct source_tree base, tip;
	LIST_OF(struct patch) commits; /* oldest first; empty if there are only base patches */
	bool is_from_here; /* the source is the kernel tree of the current directory */
};

static inline bool patch_choice_has_patches(const struct patch_choice *choice)
{
	return choice->base.count || choice->series.count;
}

static inline const char *source_tree_text(const struct source_tree *source)
{
	return pool_join(source->origin, " with ", texts_join(&source->patches, ", "));
}

/*
 * Returns true if a command-line argument is a file that contains a diff or a mail, or if it has
 * the extension of such a file.
 */
bool word_names_a_patch(const char *word);
/*
 * Appends a command-line argument to `words`. A pipe or "-" can be read only once, so its contents
 * are saved to a file in the cache, and that file's path is appended instead.
 */
int patch_words_add(struct texts *words, const char *word, struct srv6_error *err);

/*
 * Reads the series that `choice` describes. `kernel` and `rev` select the source to apply it to,
 * and may be NULL. With looks_here, the default source is the kernel tree of the current directory,
 * if there is one. The default series is then that tree's uncommitted edits, or else its commits
 * since the upstream branch.
 */
const struct patch_series *patch_series_read(const char *kernel, const char *rev,
					     const struct patch_choice *choice, bool looks_here,
					     struct srv6_error *err);
const struct source_tree *patch_series_side(const struct patch_series *series,
					    const struct patch_choice *choice);
/*
 * Applies the commit to another source tree, like a cherry-pick, and puts the result in `moved`.
 * Fails with SRV6_BAD_INPUT if the commit does not apply there.
 */
int patch_move(const struct patch *patch, const struct source_tree *onto, const char *kernel,
	       struct patch *moved, struct srv6_error *err);

#endif
