// SPDX-License-Identifier: GPL-2.0-only
/*
 * scripts/lab/series.sh and pick.sh apply patches with git. This file runs those scripts, and
 * parses their output.
 */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/fields.h"
#include "base/progress.h"
#include "lab/embedded.h"
#include "lab/patches.h"
#include "table/random.h"

/*
 * Returns true if the file has a line that starts with "+++ " or "Subject: ". Every diff or mail
 * has such a line, and no scenario file does.
 */
static bool has_patch_line(const char *path)
{
	FILE *file = fopen(path, "re");
	bool is_found = false;
	char line[256];

	while (file && !is_found && fgets(line, sizeof(line), file))
		is_found = starts_with(line, "+++ ") || starts_with(line, "Subject: ");
	if (file)
		fclose(file);
	return is_found;
}

bool word_names_a_patch(const char *word)
{
	if (*word == '-')
		return false;
	return fnmatch("*.@(patch|diff|mbox|mbx|eml)?(.gz)", word, FNM_EXTMATCH) == 0 ||
	       (file_is_regular(word) && has_patch_line(word));
}

/*
 * Saves stdin or a pipe to a file in the cache, and returns its path. The file is named after a
 * hash of its contents, so that a command which we print for the user can refer to it later.
 */
static const char *save_stream(const char *word, struct srv6_error *err)
{
	const bool is_stdin = streq(word, "-");
	const char *path;
	size_t len;
	char *text;

	if (is_stdin && isatty(STDIN_FILENO)) {
		srv6_bad_input(err, "- reads patches from stdin, which is a terminal");
		return NULL;
	}
	text = is_stdin ? read_all(STDIN_FILENO, &len) : read_file_at(AT_FDCWD, word, &len);
	if (!text) {
		srv6_bad_file(err, errno, "cannot read the patch %s", word);
		return NULL;
	}
	pool_adopt(text, free);
	if (!len) {
		srv6_bad_input(err, "the input is empty, where patches were expected");
		return NULL;
	}
	cache_prune("mail");
	path = cache_file("mail", pool_printf("%016" PRIx64 ".mbox", hash_bytes(text, len)), err);
	return path && file_replace_bytes(path, text, len, err) == 0 ? path : NULL;
}

int patch_words_add(struct texts *words, const char *word, struct srv6_error *err)
{
	struct stat info;

	if (streq(word, "-") ||
	    (!stat(word, &info) && !S_ISDIR(info.st_mode) && file_is_stream(word)))
		word = save_stream(word, err);
	if (!word)
		return -1;
	*list_append(words) = word;
	return 0;
}

static const char *take_line(char **lines)
{
	return storable_text(strsep(lines, "\n") ?: "");
}

static struct texts with_one_more(const struct texts *names, const char *name)
{
	struct texts longer = {};

	list_for_each(earlier, names)
		*list_append(&longer) = *earlier;
	*list_append(&longer) = name;
	return longer;
}

/*
 * Parses the five lines of one commit, and appends it to the series. A commit that comes from a
 * patch file also adds its name to series->tip.patches.
 */
static void take_commit(char **lines, struct patch_series *series)
{
	const size_t count = series->commits.count;
	const struct source_tree last = count ? series->commits.items[count - 1].after :
						series->base;
	struct patch patch = { .before = series->tip, .after = series->tip };
	const char *hash, *name;

	patch.before.tree = take_line(lines);
	patch.after.tree = take_line(lines);
	hash = take_line(lines);
	patch.subject = take_line(lines);
	name = take_line(lines);
	if (*hash) {
		patch.hash = hash;
		patch.before.origin = pool_printf("%.12s^", hash);
		patch.after.origin = pool_printf("%.12s (\"%s\")", hash, patch.subject);
	} else if (*name) {
		patch.after.patches = series->tip.patches = with_one_more(&series->tip.patches,
									  name);
	}
	if (streq(patch.before.tree, last.tree))
		patch.before = last;
	*list_append(&series->commits) = patch;
}

/* Parses the output of series.sh, which prints one field on each line, in this order. */
static struct patch_series *parse_series(char *lines)
{
	struct patch_series *series = pool_alloc(1, sizeof(*series));

	series->is_from_here = *take_line(&lines);
	series->base.origin = take_line(&lines);
	series->base.tree = take_line(&lines);
	series->tip.origin = take_line(&lines);
	series->tip.tree = take_line(&lines);
	series->base.tip = series->tip.tip = series->tip.tree;
	for (unsigned long left = strtoul(take_line(&lines), NULL, 10); left; left--)
		*list_append(&series->base.patches) = take_line(&lines);
	series->tip.patches = series->base.patches;
	while (lines)
		take_commit(&lines, series);
	return series;
}

/*
 * Drops the commits that --without names. The later commits keep their numbers, and are applied
 * again on top of the commits that remain.
 */
static int leave_out(struct patch_series *series, const struct patch_choice *choice,
		     const char *kernel, struct srv6_error *err)
{
	bool *is_left_out = pool_alloc(series->commits.count, sizeof(*is_left_out));
	bool is_moving = false;

	list_for_each(word, &choice->without) {
		char *end;
		const unsigned long number = strtoul(*word, &end, 10);

		if (*end || !number || number > series->commits.count)
			return srv6_bad_input(err, "--without: the series has no commit '%s'",
					      *word);
		is_left_out[number - 1] = true;
	}
	for (size_t i = 0; i < (choice->commit ?: series->commits.count); i++) {
		struct patch *patch = &series->commits.items[i];

		if (is_left_out[i] && !is_moving)
			series->tip = patch->before;
		is_moving |= is_left_out[i];
		if (is_left_out[i])
			patch->before = patch->after = series->tip;
		else if (is_moving && patch_move(patch, &series->tip, kernel, patch, err))
			return srv6_context(err, "commit %zu does not apply without the others",
					    i + 1);
		if (is_moving)
			series->tip = patch->after;
	}
	return 0;
}

const struct patch_series *patch_series_read(const char *kernel, const char *rev,
					     const struct patch_choice *choice, bool looks_here,
					     struct srv6_error *err)
{
	struct patch_series *series;
	struct texts args = {};
	char *output;

	*list_append(&args) = kernel ?: "";
	*list_append(&args) = rev ?: "";
	*list_append(&args) = looks_here ? "yes" : "";
	texts_add(&args, "%zu", choice->base.count);
	list_for_each(word, &choice->base)
		*list_append(&args) = *word;
	list_for_each(word, &choice->series)
		*list_append(&args) = *word;
	*list_append(&args) = NULL;
	progress_clear();
	output = embedded_run("series.sh", args.items, -1, err);
	if (!output)
		return NULL;
	series = parse_series(output);
	if (choice->commit > series->commits.count) {
		srv6_bad_input(err, "--commit %u: the series has only %zu", choice->commit,
			       series->commits.count);
		return NULL;
	}
	return leave_out(series, choice, series->is_from_here ? "." : kernel, err) ? NULL : series;
}

const struct source_tree *patch_series_side(const struct patch_series *series,
					    const struct patch_choice *choice)
{
	const struct patch *patch;

	if (!choice->commit)
		return choice->is_before ? &series->base : &series->tip;
	patch = &series->commits.items[choice->commit - 1];
	return choice->is_before ? &patch->before : &patch->after;
}

int patch_move(const struct patch *patch, const struct source_tree *onto, const char *kernel,
	       struct patch *moved, struct srv6_error *err)
{
	const char *const args[] = { kernel ?: "", patch->before.tree, patch->after.tree,
				     onto->tree, NULL };
	const char *tree = embedded_run("pick.sh", args, -1, err);

	if (!tree)
		return -1;
	*moved = *patch;
	moved->before = *onto;
	moved->after = (struct source_tree){ tree, onto->origin,
					     with_one_more(&onto->patches, patch->subject),
					     onto->tip };
	return 0;
}
