// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reading a configuration into the wanted steps.
 *
 * Its lines may come in any order, so a route may name a device that a later line makes. That takes
 * two passes. The first declares the devices. The second parses all the lines, against the devices that
 * will be there.
 *
 * In a partial transaction, a line that names a device that is not there is parsed once more, with
 * a stand-in. So it is still checked, and what the kernel has in its place is not taken for unwanted.
 */
#include <errno.h>

#include "diff.h"
#include "patterns.h"
#include "saved.h"

struct second_pass {
	struct diff *diff;
	struct patterns patterns;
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

/* Does nothing with a line that makes no device. */
static int declare_device(struct srv6_words *words, uint32_t line, void *arg,
			  struct srv6_error *err)
{
	struct diff *diff = arg;
	const struct srv6_scope scope = { diff->transaction->nl,
					  .devices = &diff->present_devices };
	const int family = line_take_family(words);
	const int row = srv6_object_parse(words, err);
	struct srv6_change change;

	if (row < 0)
		return 0;
	if (!srv6_objects[row]->declare || !srv6_command_is(words, row, SRV6_ADD))
		return 0;
	if (srv6_change_parse(words, row, &scope, &change, err))
		return -1;
	if (family)
		return srv6_bad_input(err, "a device has no family");
	return change.object->declare(&change, &diff->present_devices, &diff->transaction->devices,
				      err);
}

/* A watch must know of a change to any of them. */
static int note_bases(struct round *round, const struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_bases bases;

	srv6_change_bases(change, &bases);
	for (size_t i = 0; i < bases.count; i++)
		if (srv6_keymap_put(&round->bases, &bases.all[i].key, err))
			return -1;
	return 0;
}

/* The key is still kept in place, but the next boot will lack it. */
static int warn_of_key_file(struct srv6_transaction *transaction, uint32_t line,
			    struct srv6_error *err)
{
	char *warning = transaction_key_files(transaction)->warning;
	const int ret = *warning && transaction->round ?
				waits_add(transaction, NULL, line, warning, err) :
				0;

	*warning = '\0';
	return ret;
}

static int read_change(struct diff *diff, struct srv6_words words, uint32_t line,
		       struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_transaction *transaction = diff->transaction;
	const struct srv6_scope scope = { transaction->nl, .devices = &transaction->devices };

	if (line_parse(transaction, &words, line, change, err))
		return -1;
	if (check_verb(change, err))
		return -1;
	if (change->object->own && change->object->own(change, &scope, err))
		return -1;
	/* `add` and `replace` mean the same here. The comparison decides which is sent. */
	if (change->verb == SRV6_REPLACE)
		change->verb = srv6_object_making_verb(change->object);
	if (missing_check_readable(diff, change, err) || warn_of_key_file(transaction, line, err))
		return -1;
	return transaction->round ? note_bases(transaction->round, change, err) : 0;
}

static struct step *add_change(struct diff *diff, const struct srv6_change *change, uint32_t line,
			       struct srv6_error *err)
{
	const struct srv6_scope scope = { diff->transaction->nl,
					  .devices = &diff->transaction->devices };

	if (remarks_note_line(diff, change, line, err))
		return NULL;
	return steps_add_line(&diff->wanted, change, &scope, line, err);
}

static struct step *want_line(struct srv6_words *words, uint32_t line, void *diff,
			      struct srv6_error *err)
{
	struct srv6_change change;

	return read_change(diff, *words, line, &change, err) ? NULL :
							       add_change(diff, &change, line, err);
}

static bool is_there(const struct srv6_key *base, void *unused)
{
	return base->number != SRV6_ABSENT_IFINDEX;
}

/* `added` is the tag of the last step before the line's. */
static int defer_line(struct diff *diff, const struct srv6_words *words, uint32_t line,
		      uint32_t added, const char *reason, struct srv6_error *err)
{
	struct srv6_change change;
	char text[SRV6_LABEL_TEXT * 2];
	struct step *step;

	if (read_change(diff, *words, line, &change, err))
		return -1;
	if (change.object->narrow && change.object->narrow(&change, is_there, NULL)) {
		snprintf(text, sizeof(text), "%s; the rest of it is installed", reason);
		if (waits_add(diff->transaction, &change, line, text, err))
			return -1;
		return add_change(diff, &change, line, err) ? 0 : -1;
	}
	if (!add_change(diff, &change, line, err))
		return -1;
	for (step = steps_tagged(&diff->wanted, added + 1); step;
	     step = steps_after(&diff->wanted, step))
		if (diff_defer(diff, step, reason, err))
			return -1;
	return 0;
}

/* `err` says which device is missing. `before` are the steps before the line's. */
static int defer_for_device(struct diff *diff, const struct srv6_words *words, uint32_t line,
			    const struct steps *before, struct srv6_error *err)
{
	struct srv6_devices *devices = &diff->transaction->devices;
	const char *hint = strrchr(err->text, ';') ?: strchr(err->text, '\0');
	char reason[SRV6_LABEL_TEXT];
	int ret;

	/* The first parts of the line may have been added. The list has no index yet. */
	diff->wanted.used = before->used;
	diff->wanted.count = before->count;
	snprintf(reason, sizeof(reason), "%.*s", (int)(hint - err->text), err->text);
	devices->is_lenient = true;
	ret = defer_line(diff, words, line, steps_last_tag(before), reason, err);
	devices->is_lenient = false;
	return ret;
}

/* An error with an errnum is about the machine, and one without is about the words. */
static int want_or_defer(struct srv6_words *words, uint32_t line, void *arg, struct srv6_error *err)
{
	struct second_pass *pass = arg;
	struct diff *diff = pass->diff;
	const struct steps before = diff->wanted;

	if (!patterns_add_line(&pass->patterns, &diff->wanted, words, line, want_line, diff, err))
		return 0;
	if (!diff->transaction->options.partial)
		return -1;
	if (err->errnum == ENODEV && !defer_for_device(diff, words, line, &before, err))
		return 0;
	if (err->errnum)
		return missing_defer_line(diff, *words, line, err);
	missing_hold_device(&(struct srv6_words){ words->next, words->left }, line, diff, err);
	return -1;
}

/* Both take one place. Marks the later step. */
static int check_pair(struct diff *diff, const struct step *earlier, struct step *later,
		      struct srv6_error *err)
{
	char label[SRV6_LABEL_TEXT], place[PATH_MAX];
	struct srv6_change change;

	/* Its key may have the stand-in of a device. */
	if (earlier->state == STEP_WAITING || later->state == STEP_WAITING)
		return 0;
	if (step_unpack(later, &change, err))
		return -1;
	later->state = STEP_DUPLICATE;

	transaction_name_line(diff->transaction, earlier->line, later->line, place);
	if (change.object->declare && !change.object->is_setting)
		srv6_bad_input(err, "%s is also in %s", srv6_change_label(&change, label), place);
	else if (!step_same_contents(earlier, later))
		srv6_bad_input(err, "this %s contradicts that of %s", change.object->name, place);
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

		diff->wanted_rows |= 1ULL << srv6_object_row(key.object);
		if (earlier && check_pair(diff, earlier, step, err))
			return -1;
	}
	return 0;
}

static int read_lines(struct diff *diff, struct saved_lines *lines, FILE *file,
		      struct srv6_error *err)
{
	struct srv6_transaction *transaction = diff->transaction;
	struct second_pass pass = { diff };
	int ret;

	if (saved_lines_read(lines, transaction, file, err) ||
	    saved_lines_visit(lines, transaction, false, declare_device, diff, err) ||
	    removal_find_coverage(diff, err))
		return -1;
	ret = saved_lines_visit(lines, transaction, false, want_or_defer, &pass, err);
	patterns_free(&pass.patterns);
	if (!ret && transaction->waits.keeps_all)
		ret = saved_lines_visit(lines, transaction, true, missing_hold_device, diff, err);
	return ret;
}

int diff_read_wanted(struct diff *diff, FILE *file, struct srv6_error *err)
{
	struct srv6_transaction *transaction = diff->transaction;
	struct saved_lines lines = {};
	int ret;

	if (srv6_devices_load(transaction->nl, &diff->present_devices, err))
		return -1;
	/* Ours will be there only if the file declares them again. */
	if (srv6_devices_copy_foreign(&transaction->devices, &diff->present_devices, err))
		return -1;

	ret = read_lines(diff, &lines, file, err);
	free(lines.bytes);
	if (ret)
		return -1;
	remarks_name_skipped(diff);
	removal_find_sure_coverage(diff);
	return find_duplicates(diff, err) ?: missing_defer_signers(diff, err);
}
