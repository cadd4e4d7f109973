// SPDX-License-Identifier: GPL-2.0-only
/*
 * What an undo could not mend. Each difference is a complaint, and a line of a file for `batch`, to
 * be run once the cause has gone. One that no line can mend is a comment there.
 */
#include <fcntl.h>
#include <srv6/file.h>

#include "undo.h"

void undo_report_begin(struct undo *undo)
{
	int fd;

	srv6_path(undo->mend_path, "%s/srv6ctl-mend-XXXXXX", secure_getenv("TMPDIR") ?: P_tmpdir);
	fd = mkostemp(undo->mend_path, O_CLOEXEC);
	if (fd >= 0)
		undo->mend = fdopen(fd, "w");
}

/* The object's words, after its name and that command, as a new string; or NULL. */
static char *describe(const struct srv6_change *object, enum srv6_verb verb, bool *is_whole)
{
	struct srv6_printer printer = {};
	struct srv6_change copy;
	char *text = NULL;
	size_t size;

	printer.out.file = open_memstream(&text, &size);
	if (!printer.out.file)
		return NULL;
	memcpy(&copy, object, sizeof(copy));
	if (verb == NO_VERB) {
		emit_string(&printer.out, NULL, "", copy.object->name);
		copy.object->print(&printer, &copy);
	} else {
		copy.verb = verb;
		if (verb == SRV6_DEL)
			srv6_change_to_delete(&copy);
		srv6_print_change(&printer, &copy);
	}
	fclose(printer.out.file);
	*is_whole = !printer.incomplete;
	return text;
}

static void save_line(struct undo *undo, const struct srv6_change *object, enum srv6_verb verb)
{
	bool is_whole;
	char *line;

	if (verb == NO_VERB || !object->object->commands)
		return;
	line = describe(object, verb, &is_whole);
	if (!line)
		return;
	/* A secret is never printed, so such a line cannot run as it is. */
	if (srv6_change_is_secret(object) && verb != SRV6_DEL)
		is_whole = false;
	fprintf(undo->mend, "%s%s\n", is_whole ? "" : "# ", line);
	free(line);
}

void undo_report(struct undo *undo, const struct srv6_change *object, const char *difference,
		 enum srv6_verb verb)
{
	const struct srv6_transaction_options *options = &undo->snapshot->transaction->options;
	char label[SRV6_LABEL_TEXT], *words = NULL;
	struct srv6_error complaint;
	bool is_whole;

	undo->differences++;
	if (undo->kind != PASS_REPORT)
		return;
	if (object->object->commands)
		words = describe(object, NO_VERB, &is_whole);
	srv6_refused(&complaint, 0, "%s: %s", difference,
		     words ?: srv6_change_label(object, label));
	free(words);
	if (options->complain)
		options->complain(&complaint);
	if (!undo->mend)
		return;
	fprintf(undo->mend, "# %s\n", complaint.text);
	save_line(undo, object, verb);
}

int undo_report_end(struct undo *undo, struct srv6_error *err)
{
	const size_t count = undo->differences;
	const bool is_saved = undo->mend && fflush(undo->mend) == 0 && !ferror(undo->mend);

	if (undo->mend && (!count || !is_saved))
		unlink(undo->mend_path);
	if (!count)
		return 0;
	srv6_refused(err, 0, "%zu difference%s from the earlier state", count,
		     count == 1 ? " remains" : "s remain");
	if (*undo->refusal.text)
		srv6_append(err->text, sizeof(err->text), " (%.500s)", undo->refusal.text);
	if (!is_saved)
		return srv6_hint(err, "the lines that would mend it could not be saved in %.500s",
				 undo->mend_path);
	return srv6_hint(err, "once the cause has gone, run: srv6ctl batch %.500s",
			 undo->mend_path);
}
