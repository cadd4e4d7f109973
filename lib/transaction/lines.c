// SPDX-License-Identifier: GPL-2.0-only
/*
 * A file to lines of words, and a line to a change. Files come as people save them: with any kind
 * of line end, a byte-order mark, comments and continued lines. They may also be endless or binary,
 * so each limit is checked while reading. A continued line has the number of its first part.
 */
#include <ctype.h>
#include <errno.h>
#include <srv6/entry.h>
#include <srv6/export.h>

#include "transaction.h"

int line_take_family(struct srv6_words *words)
{
	if (srv6_words_accept(words, "-4"))
		return AF_INET;
	if (srv6_words_accept(words, "-6"))
		return AF_INET6;
	return AF_UNSPEC;
}

int line_parse(const struct srv6_transaction *transaction, struct srv6_words *words,
	       struct srv6_change *change, struct srv6_error *err)
{
	const struct srv6_scope scope = {
		.nl = transaction->nl,
		.family = line_take_family(words) ?: transaction->options.family,
		.devices = &transaction->devices,
	};
	const int row = srv6_object_parse(words, err);

	if (row < 0)
		return -1;
	if (srv6_change_parse(words, row, &scope, change, err))
		return -1;
	if (srv6_verb_only_reads(change->verb))
		return srv6_bad_input(err, "a file holds changes, and '%s' is none",
				      srv6_verb_name(change->object, change->verb));
	return 0;
}

struct reader {
	struct srv6_transaction *transaction;
	FILE *file;
	line_handler *handle;
	void *arg;
	struct input *input;
	uint32_t line; /* the last one begun */
	size_t begins, ends; /* of a node's export */
	char *words[SRV6_MAX_WORDS];
	char text[SRV6_MAX_LINE_BYTES + 1];
};

/* Any line end comes as \n. */
static int next_byte(FILE *file)
{
	int byte = getc_unlocked(file);

	if (byte != '\r')
		return byte;
	byte = getc_unlocked(file);
	if (byte != '\n')
		ungetc(byte, file);
	return '\n';
}

/* Returns 1 with a line, joined to the next if it ends in a backslash; 0 at the end; or -1. */
static int read_line(struct reader *reader, struct srv6_error *err)
{
	char *text = reader->text;
	bool in_comment = false;
	size_t len = 0;
	int byte;

	reader->line++;
	for (byte = next_byte(reader->file); byte != EOF; byte = next_byte(reader->file)) {
		if (byte == '\n' && (in_comment || !len || text[len - 1] != '\\'))
			break;
		if (byte == '\0')
			return srv6_bad_input(err, "this is not text; save the file as UTF-8");
		if (len == SRV6_MAX_LINE_BYTES)
			return srv6_bad_input(err, "a line takes at most %u bytes",
					      SRV6_MAX_LINE_BYTES);
		if (byte == '\n') {
			text[len - 1] = ' '; /* in place of the backslash */
			reader->line++;
			continue;
		}
		if (byte == '#' && (!len || isblank((unsigned char)text[len - 1])))
			in_comment = true;
		text[len++] = (char)byte;
	}
	text[len] = '\0';

	if (ferror(reader->file))
		return srv6_bad_file(err, errno, "cannot read it");
	if (byte == EOF && !len)
		return 0;
	if (reader->line > SRV6_MAX_LINES)
		return srv6_bad_input(err, "a file takes at most %u lines", SRV6_MAX_LINES);
	return 1;
}

static bool is_padding(int byte)
{
	return byte > 0 && (isspace(byte) || strchr(SRV6_BOM, byte));
}

/* Passes a byte-order mark and blank lines, and returns the byte that is next to be read. */
static int peek_past_padding(struct reader *reader)
{
	int byte = next_byte(reader->file);

	while (is_padding(byte) && reader->line < SRV6_MAX_LINES) {
		if (byte == '\n')
			reader->line++;
		byte = next_byte(reader->file);
	}
	return ungetc(byte, reader->file);
}

static int check_format(const char *number, struct srv6_error *err)
{
	if (strtoul(number, NULL, 10) > SRV6_EXPORT_FORMAT)
		return srv6_bad_input(err, "this format is from a newer srv6ctl");
	return 0;
}

static int read_header(struct reader *reader, struct srv6_error *err)
{
	static const char header[] = SRV6_EXPORT_HEADER " ";

	if (!starts_with(reader->text, header))
		return 0;
	reader->transaction->from_export = true;
	reader->input->is_plain_export = true;
	return check_format(reader->text + strlen(header), err);
}

/* The first or the last line of a node's export. Lines may be added anywhere, so they are only counted. */
static int read_bound(struct reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	char text[64] = "";

	while (words->left)
		srv6_append(text, sizeof(text), "%s%s", *text ? " " : "", srv6_words_take(words));
	if (streq(text, SRV6_NODE_END)) {
		reader->ends++;
		return 0;
	}
	if (!starts_with(text, SRV6_NODE_HEADER " "))
		return srv6_bad_input(err,
				      "expected '" SRV6_NODE_HEADER " N' or '" SRV6_NODE_END "'");
	reader->transaction->from_export = true;
	reader->begins++;
	return check_format(text + strlen(SRV6_NODE_HEADER), err);
}

static int handle_line(struct reader *reader, uint32_t line, struct srv6_error *err)
{
	struct srv6_words words = { reader->words };
	int count;

	if (*reader->text == '#')
		return read_header(reader, err);
	count = srv6_words_split(reader->text, reader->words, SRV6_MAX_WORDS, err);
	if (count <= 0)
		return count;
	words.left = count;
	if (streq(*words.next, "begin") || streq(*words.next, "end"))
		return read_bound(reader, &words, err);
	return reader->handle(&words, line, reader->arg, err);
}

static int check_whole(struct reader *reader, struct srv6_error *err)
{
	if (reader->begins)
		reader->input->is_plain_export = false;
	if (reader->ends >= reader->begins)
		return 0;
	return srv6_bad_input(err,
			      "%s is cut off: a node's export ends with '" SRV6_NODE_END
			      "'; nothing was changed",
			      reader->input->name);
}

static int read_text(struct reader *reader, struct srv6_error *err)
{
	for (;;) {
		const uint32_t line = reader->line + 1;
		const int got = read_line(reader, err);

		if (got < 0)
			return transaction_locate(reader->transaction, line, err);
		reader->transaction->last_line = reader->line;
		if (got == 0)
			return check_whole(reader, err);
		if (!handle_line(reader, line, err))
			continue;
		if (transaction_skip_line(reader->transaction, line, err))
			return -1;
	}
}

static int read_file(struct reader *reader, struct srv6_error *err)
{
	struct srv6_transaction *transaction = reader->transaction;
	const int first = peek_past_padding(reader);

	/* A failed download or a full disk leaves such a file, and applying it would delete all. */
	if (transaction->from_configuration && first == EOF && !ferror(reader->file))
		return srv6_bad_input(
			err,
			"%s is empty; to remove all that apply made, give a file that holds only a comment",
			reader->input->name);
	if (first == '{')
		return entries_read(transaction, reader->file, reader->handle, reader->arg, err);
	return read_text(reader, err);
}

static struct input *add_input(struct srv6_transaction *transaction, const char *name)
{
	struct input *all = reallocarray(transaction->inputs, transaction->ninputs + 1,
					 sizeof(*all));

	if (!all)
		return NULL;
	transaction->inputs = all;
	all[transaction->ninputs] = (struct input){ name, "line", transaction->last_line };
	return &all[transaction->ninputs++];
}

int lines_read(struct srv6_transaction *transaction, const char *name, FILE *file,
	       line_handler *handle, void *arg, struct srv6_error *err)
{
	struct input *input = add_input(transaction, name);
	struct reader *reader = input ? calloc(1, sizeof(*reader)) : NULL;
	int ret;

	if (!reader)
		return srv6_no_memory(err);
	reader->transaction = transaction;
	reader->input = input;
	reader->line = input->lines_before;
	reader->file = file;
	reader->handle = handle;
	reader->arg = arg;
	transaction->is_reading = true;
	ret = read_file(reader, err);
	transaction->is_reading = false;
	free(reader);
	return ret;
}
