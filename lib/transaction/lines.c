// SPDX-License-Identifier: GPL-2.0-only
/*
 * A file to lines of words, and a line to a change. Files come as people save them: with any kind
 * of line end, a byte-order mark, comments and continued lines. They may also be endless or binary,
 * so each limit is checked while reading. A continued line has the number of its first part.
 */
#include <ctype.h>
#include <errno.h>
#include <srv6/entry.h>

#include "transaction.h"

int line_take_family(struct srv6_words *words)
{
	if (srv6_words_accept(words, "-4"))
		return AF_INET;
	if (srv6_words_accept(words, "-6"))
		return AF_INET6;
	return AF_UNSPEC;
}

/* A glob may have swept up a key file, and `ip` reads a secret from the line after its command. */
static int refuse_unquoted(struct srv6_error *err)
{
	return srv6_bad_input(
		err,
		"unknown object or command, which is not shown since it could be a secret; a line starts with words such as 'route add'");
}

int line_parse(struct srv6_transaction *transaction, struct srv6_words *words, uint32_t line,
	       struct srv6_change *change, struct srv6_error *err)
{
	const struct input *input = transaction_input(transaction, line);
	const struct srv6_scope scope = {
		.nl = transaction->nl,
		.family = line_take_family(words) ?: transaction->options.family,
		.devices = &transaction->devices,
		.file = input->is_beside_its_name ? input->name : NULL,
		.key_files = transaction_key_files(transaction),
	};
	const struct srv6_words all = *words;
	const int row = srv6_object_parse(words, err);

	if (row < 0 || srv6_change_parse(words, row, &scope, change, err))
		return srv6_words_resemble_command(all) ? -1 : refuse_unquoted(err);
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
	const uint32_t first_part = ++reader->line;
	char *text = reader->text;
	bool in_comment = false;
	size_t len = 0;
	int byte;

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
	if (byte == EOF)
		reader->input->unended_line = first_part;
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

static int handle_line(struct reader *reader, uint32_t line, struct srv6_error *err)
{
	struct coverage *coverage = &reader->input->coverage;
	struct srv6_words words = { reader->words };
	int count, is_read;

	if (*reader->text == '#')
		return coverage_read_comment(coverage, reader->text, err);
	count = srv6_words_split(reader->text, reader->words, SRV6_MAX_WORDS, err);
	if (count <= 0)
		return count;
	words.left = count;
	is_read = coverage_read_line(coverage, &words, err);
	if (is_read)
		return is_read < 0 ? -1 : 0;
	coverage->objects++;
	return reader->handle(&words, line, reader->arg, err);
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
			return 0;
		if (!handle_line(reader, line, err))
			continue;
		if (transaction_skip_line(reader->transaction, line, err))
			return -1;
	}
}

static int read_file(struct reader *reader, struct srv6_error *err)
{
	struct srv6_transaction *transaction = reader->transaction;
	const size_t complaints = transaction->complaints;
	struct input *input = reader->input;
	int ret;

	if (peek_past_padding(reader) == '{')
		ret = entries_read(transaction, reader->file, reader->handle, reader->arg, err);
	else
		ret = read_text(reader, err);
	if (ret)
		return -1;
	if (coverage_conclude(&input->coverage, input->name, err))
		return -1;
	/* A failed download or a full disk leaves such a file, and applying it would delete all. */
	if (transaction->from_configuration && !input->coverage.objects &&
	    !input->coverage.is_export && !input->coverage.has_bad_bound &&
	    transaction->complaints == complaints)
		return srv6_bad_input(err, "%s is empty, or has only comments; " EMPTY_FILE_ADVICE,
				      input->name);
	return 0;
}

static int read_finished_file(struct reader *reader, struct srv6_error *err)
{
	const int fd = fileno(reader->file);
	struct stat *before = &reader->input->version->when_read;

	if (srv6_writers_await(fd, SRV6_COMMAND_WRITER_LIMITS, before, err))
		return transaction_locate(reader->transaction, 0, err);
	if (read_file(reader, err))
		return -1;
	if (srv6_writers_check(fd, before, err))
		return transaction_locate(reader->transaction, 0, err);
	return 0;
}

static struct input *add_input(struct srv6_transaction *transaction, const char *name)
{
	struct input *all = reallocarray(transaction->inputs, transaction->ninputs + 1,
					 sizeof(*all));

	if (!all)
		return NULL;
	transaction->inputs = all;
	all[transaction->ninputs] = (struct input){ name, .unit = "line",
						    .lines_before = transaction->last_line };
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
	input->version = &transaction->own_version;
	input->is_beside_its_name = transaction->files || fileno(file) >= 0;
	reader->transaction = transaction;
	reader->input = input;
	reader->line = input->lines_before;
	reader->file = file;
	reader->handle = handle;
	reader->arg = arg;
	transaction->is_reading = true;
	ret = read_finished_file(reader, err);
	transaction->is_reading = false;
	free(reader);
	return ret;
}
