// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reports what an undo could not restore. Each difference is passed to the `complain` callback, and
 * is also written as a line to a file that the user can run with `srv6ctl batch` once the cause is
 * fixed. A difference that no command can repair is only a comment in that file.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <srv6/file.h>

#include "run/snapshot.h"

struct report {
	complaint_handler *complain;
	size_t differences;
	bool has_lines; /* the file has at least one line that is not a comment */
	char path[PATH_MAX];
	FILE *file; /* the file of repair commands, or NULL if it could not be created */
};

static void open_file(struct report *report)
{
	int fd;

	srv6_path(report->path, "%s/srv6ctl-mend-XXXXXX", secure_getenv("TMPDIR") ?: P_tmpdir);
	fd = mkostemp(report->path, O_CLOEXEC);
	if (fd >= 0)
		report->file = fdopen(fd, "w");
}

/*
 * Formats the change as a line of a batch if `as_line` is set, and otherwise without its verb. Sets
 * `*is_whole` to false if the text cannot express all of the change. Returns a string that the
 * caller frees, or NULL.
 */
static char *format_change(const struct srv6_change *change, bool as_line, bool *is_whole)
{
	struct srv6_printer printer = {};
	char *text = NULL;
	size_t size;

	printer.out.file = change->object->commands ? open_memstream(&text, &size) : NULL;
	if (!printer.out.file)
		return NULL;
	if (as_line) {
		srv6_print_change(&printer, change);
	} else {
		emit_string(&printer.out, NULL, "", change->object->name);
		change->object->print(&printer, change);
	}
	fclose(printer.out.file);
	*is_whole = !printer.incomplete;
	return text;
}

static void save_line(struct report *report, const struct srv6_change *change)
{
	bool is_whole;
	char *line = format_change(change, true, &is_whole);

	if (!line)
		return;
	/*
	 * Secrets are never printed, so a line that needs one cannot be run, and is commented out.
	 */
	if (srv6_change_is_secret(change) && change->verb != SRV6_DEL)
		is_whole = false;
	report->has_lines |= is_whole;
	fprintf(report->file, "%s%s\n", is_whole ? "" : "# ", line);
	free(line);
}

static void tell(struct report *report, const struct entry *object, const char *difference,
		 bool has_line)
{
	char label[SRV6_LABEL_TEXT], *words;
	struct srv6_error complaint;
	struct srv6_change change;
	bool is_whole;

	if (!report->differences++)
		open_file(report);
	entry_unpack(object, &change);
	change.verb = srv6_object_making_verb(change.object);
	words = format_change(&change, false, &is_whole);
	srv6_refused(&complaint, 0, "%s: %s", difference, words ?: entry_label(object, label));
	free(words);
	if (report->complain)
		report->complain(&complaint);

	if (!report->file)
		return;
	fprintf(report->file, "# %s\n", complaint.text);
	change.verb = object->verb;
	if (has_line)
		save_line(report, &change);
}

static void tell_of_op(struct report *report, const struct entry *op, struct state *present)
{
	const struct srv6_key key = entry_key(op);

	if (op->verb == SRV6_DEL)
		tell(report, op, "left over", true);
	else if (op->is_move)
		tell(report, op, "out of its order", false);
	else if (entry_is_route(op) && key.family == AF_INET6 && !key.metric)
		tell(report, op, "back with metric 1024, since only the kernel can give 0", false);
	else if (!entry_is_route(op) && state_find_original(present, &key))
		tell(report, op, "not as it was", true);
	else
		tell(report, op, "missing", true);
}

static int sum_up(struct report *report, const char *refusal, struct srv6_error *err)
{
	const size_t count = report->differences;
	const bool is_saved = report->file && fflush(report->file) == 0 && !ferror(report->file);

	if (report->file && !is_saved)
		unlink(report->path);
	if (report->file)
		fclose(report->file);
	if (!count)
		return 0;

	srv6_refused(err, 0, "%zu difference%s from the earlier state", count,
		     count == 1 ? " remains" : "s remain");
	if (refusal)
		srv6_append(err->text, sizeof(err->text), " (%.500s)", refusal);
	if (!is_saved)
		return srv6_hint(err, "the lines that would repair it could not be saved in %.500s",
				 report->path);
	if (!report->has_lines)
		return srv6_hint(err, "no command can repair that, and %.500s has the list",
				 report->path);
	return srv6_hint(err, "once the cause has gone, run: srv6ctl batch %.500s", report->path);
}

int undo_report(const struct store *ops, struct state *present, const struct store *left,
		const char *refusal, complaint_handler *complain, struct srv6_error *err)
{
	struct report report = { complain };

	for_each_entry(op, ops)
		if (!op->is_hidden)
			tell_of_op(&report, op, present);
	for_each_entry(object, left)
		tell(&report, object, "left, since another program now uses it", false);
	return sum_up(&report, refusal, err);
}
