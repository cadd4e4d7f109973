// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reading a configuration into the wanted steps.
 *
 * Its lines may come in any order, so a route may name a device that a later line makes. That takes
 * two passes. The first declares the devices, and saves the words of every line, since the file may
 * be a pipe. The second parses all the saved lines, against the devices that will be there.
 */
#include <srv6/entry.h>
#include <srv6/file.h>

#include "diff.h"
#include "patterns.h"

struct first_pass {
	struct diff *diff;
	FILE *saved; /* for each line a struct saved_line, and then its words with their NULs */
};

struct saved_line {
	uint32_t number, nwords;
};

static int check_verb(const struct srv6_change *change, struct srv6_error *err)
{
	if (change->verb == SRV6_ADD || change->verb == SRV6_REPLACE)
		return 0;
	/* This says what there should be, too: the default. */
	if (change->verb == SRV6_DEL && change->object->singleton)
		return 0;
	return srv6_bad_input(
		err,
		"a configuration says what there should be, so '%s' has no place in it; see 'srv6ctl batch'",
		srv6_verb_name(change->object, change->verb));
}

/* Does nothing with a line that is about no device. The words are a copy, and are used up. */
static int declare_device(struct diff *diff, struct srv6_words words, struct srv6_error *err)
{
	const struct srv6_scope scope = { diff->transaction->nl,
					  .devices = &diff->present_devices };
	const int family = line_take_family(&words);
	const int row = srv6_object_parse(&words, err);
	struct srv6_change change;

	if (row < 0 || !srv6_objects[row]->declare)
		return 0;
	if (srv6_change_parse(&words, row, &scope, &change, err))
		return -1;
	if (check_verb(&change, err))
		return -1;
	if (family)
		return srv6_bad_input(err, "a device has no family");
	return change.object->declare(&change, &diff->present_devices, &diff->transaction->devices,
				      err);
}

static int declare_and_save(struct srv6_words *words, uint32_t line, void *arg,
			    struct srv6_error *err)
{
	const struct saved_line header = { line, words->left };
	const struct first_pass *pass = arg;

	if (declare_device(pass->diff, *words, err))
		return -1;
	fwrite_unlocked(&header, sizeof(header), 1, pass->saved);
	for (size_t i = 0; i < words->left; i++)
		fwrite_unlocked(words->next[i], strlen(words->next[i]) + 1, 1, pass->saved);
	return 0;
}

/* The caller frees `*saved`, after a failure too. */
static int first_pass(struct diff *diff, FILE *file, char **saved, size_t *size,
		      struct srv6_error *err)
{
	struct first_pass pass = { diff, open_memstream(saved, size) };
	int ret;

	if (!pass.saved)
		return srv6_no_memory(err);
	ret = lines_read(diff->transaction, file, declare_and_save, &pass, err);
	return srv6_memstream_close(pass.saved, ret, err);
}

static struct step *want_line(struct srv6_words *words, uint32_t line, void *arg,
			      struct srv6_error *err)
{
	struct diff *diff = arg;
	const struct srv6_transaction *transaction = diff->transaction;
	const struct srv6_scope scope = { transaction->nl, .devices = &transaction->devices };
	struct srv6_change change;
	struct step *step;

	if (line_parse(transaction, words, &change, err))
		return NULL;
	if (check_verb(&change, err))
		return NULL;
	if (change.object->own && change.object->own(&change, &scope, err))
		return NULL;
	/* `add` and `replace` mean the same here. The comparison decides which is sent. */
	if (change.verb == SRV6_REPLACE)
		change.verb = srv6_object_making_verb(change.object);
	step = steps_add(&diff->wanted, &change, line, err);
	if (!step)
		return NULL;
	step->phase = srv6_change_phase(&change);
	return step;
}

static int second_pass(struct diff *diff, struct patterns *patterns, char *saved, size_t size,
		       struct srv6_error *err)
{
	const char *end = saved + size;
	char *argv[SRV6_MAX_WORDS];

	while (saved < end) {
		struct srv6_words words = { argv };
		struct saved_line line;

		memcpy(&line, saved, sizeof(line));
		saved += sizeof(line);
		for (uint32_t i = 0; i < line.nwords; i++) {
			argv[i] = saved;
			saved += strlen(saved) + 1;
		}
		words.left = line.nwords;
		if (!patterns_add_line(patterns, &diff->wanted, &words, line.number, want_line,
				       diff, err))
			continue;
		if (transaction_skip_line(diff->transaction, line.number, err))
			return -1;
	}
	return 0;
}

/* Both take one place. Marks the later step. */
static int check_pair(struct diff *diff, const struct step *earlier, struct step *later,
		      struct srv6_error *err)
{
	const char *unit = diff->transaction->unit;
	char label[SRV6_LABEL_TEXT];
	struct srv6_change change;

	if (step_unpack(later, &change, err))
		return -1;
	later->state = STEP_DUPLICATE;

	if (change.object->declare)
		srv6_bad_input(err, "%s is also in %s %u", srv6_change_label(&change, label), unit,
			       earlier->line);
	else if (!step_same_contents(earlier, later))
		srv6_bad_input(err, "this %s contradicts that of %s %u", change.object->name, unit,
			       earlier->line);
	else
		return 0; /* saying a thing twice is harmless */
	transaction_complain(diff->transaction, later->line, err);
	return 0;
}

static int find_duplicates(struct diff *diff, struct srv6_error *err)
{
	struct steps *wanted = &diff->wanted;

	if (steps_index(wanted, err))
		return -1;
	for_each_step(step, wanted) {
		const struct srv6_key key = step_key(step);
		const struct step *earlier = steps_find(wanted, &key, step);

		if (earlier && check_pair(diff, earlier, step, err))
			return -1;
	}
	return 0;
}

int diff_read_wanted(struct diff *diff, FILE *file, struct srv6_error *err)
{
	struct srv6_transaction *transaction = diff->transaction;
	struct patterns patterns = {};
	char *saved = NULL;
	size_t size = 0;
	int ret;

	if (srv6_devices_load(transaction->nl, &diff->present_devices, err))
		return -1;
	/* Ours will be there only if the file declares them again. */
	if (srv6_devices_copy_foreign(&transaction->devices, &diff->present_devices, err))
		return -1;

	ret = first_pass(diff, file, &saved, &size, err);
	if (!ret)
		ret = second_pass(diff, &patterns, saved, size, err);
	patterns_free(&patterns);
	free(saved);
	if (ret)
		return -1;
	return find_duplicates(diff, err);
}
