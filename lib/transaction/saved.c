// SPDX-License-Identifier: GPL-2.0-only
/*
 * A configuration is gone through twice, and its file may be a pipe. So each line is saved, as a struct
 * saved_line and then its words with their NULs.
 */
#include "saved.h"

#include <srv6/entry.h>
#include <srv6/file.h>

struct saved_line {
	uint32_t number; /* 0 once it has been refused */
	uint32_t nwords;
};

static int save_line(struct srv6_words *words, uint32_t line, void *sink, struct srv6_error *err)
{
	const struct saved_line header = { line, words->left };

	fwrite_unlocked(&header, sizeof(header), 1, sink);
	for (size_t i = 0; i < words->left; i++)
		fwrite_unlocked(words->next[i], strlen(words->next[i]) + 1, 1, sink);
	return 0;
}

static int save_text(struct srv6_transaction *transaction, struct srv6_file *file, FILE *sink,
		     struct srv6_error *err)
{
	FILE *text;
	int ret;

	if (file->state != SRV6_FILE_READ)
		return srv6_bad_input(err, "%s", file->text);
	text = fmemopen(file->text, strlen(file->text), "r");
	if (!text)
		return srv6_no_memory(err);
	ret = lines_read(transaction, file->name, text, save_line, sink, err);
	fclose(text);
	if (!ret)
		transaction->inputs[transaction->ninputs - 1].version = &file->version;
	return ret;
}

static int save_file(struct srv6_transaction *transaction, struct srv6_file *file, FILE *sink,
		     struct srv6_error *err)
{
	const size_t waits = transaction->waits.count;
	const size_t inputs = transaction->ninputs;

	if (!file->text || !save_text(transaction, file, sink, err))
		return 0;
	if (err->status != SRV6_BAD_INPUT)
		return -1;
	/* None of it is used, since a part of a file can do harm that the whole would not. */
	if (transaction->ninputs > inputs)
		transaction->inputs[inputs].is_skipped = true;
	waits_truncate(&transaction->waits, waits);
	transaction_complain_of_file(transaction, err);
	return 0;
}

int saved_lines_read(struct saved_lines *lines, struct srv6_transaction *transaction, FILE *stream,
		     struct srv6_error *err)
{
	FILE *sink = open_memstream(&lines->bytes, &lines->size);
	const struct srv6_files *files = transaction->files;
	int ret = 0;

	if (!sink)
		return srv6_no_memory(err);
	if (stream)
		ret = lines_read(transaction, transaction->options.file, stream, save_line, sink,
				 err);
	for (size_t i = 0; !ret && !stream && i < files->count; i++)
		ret = save_file(transaction, &files->all[i], sink, err);
	return srv6_memstream_close(sink, ret, err);
}

int saved_lines_visit(struct saved_lines *lines, struct srv6_transaction *transaction,
		      bool of_skipped, line_handler *handle, void *arg, struct srv6_error *err)
{
	char *argv[SRV6_MAX_WORDS];

	for (char *at = lines->bytes; at < lines->bytes + lines->size;) {
		struct srv6_words words = { argv };
		struct saved_line line;
		char *header = at;

		memcpy(&line, header, sizeof(line));
		for (at += sizeof(line); words.left < line.nwords; at += strlen(at) + 1)
			argv[words.left++] = at;
		if (!line.number ||
		    transaction_input(transaction, line.number)->is_skipped != of_skipped ||
		    !handle(&words, line.number, arg, err))
			continue;
		if (transaction_skip_line(transaction, line.number, err))
			return -1;
		memset(header, 0, sizeof(line.number));
	}
	return 0;
}
