// SPDX-License-Identifier: GPL-2.0-only
/* A file to lines of words. */
#include <ctype.h>
#include <errno.h>

#include "plan.h"

#define MAX_WORDS 4096
#define HEADER "# srv6ctl configuration, format %u"

struct reader {
	FILE *file;
	uint32_t line; /* the last one begun */
	char *words[MAX_WORDS];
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
	bool comment = false;
	size_t len = 0;
	int byte;

	reader->line++;
	while ((byte = next_byte(reader->file)) != EOF) {
		if (byte == '\n' && (comment || !len || reader->text[len - 1] != '\\'))
			break;
		if (!byte)
			return srv6_bad_input(err, "this is not text; save the file as UTF-8");
		if (len == SRV6_MAX_LINE_BYTES)
			return srv6_bad_input(err, "a line takes at most %u bytes",
					      SRV6_MAX_LINE_BYTES);
		if (byte == '\n') {
			reader->text[len - 1] = ' ';
			reader->line++;
			continue;
		}
		comment |= byte == '#' && (!len || isblank((unsigned char)reader->text[len - 1]));
		reader->text[len++] = (char)byte;
	}
	reader->text[len] = '\0';
	if (ferror(reader->file))
		return srv6_bad_file(err, errno, "cannot read it");
	if ((len || byte != EOF) && reader->line > SRV6_MAX_LINES)
		return srv6_bad_input(err, "a file takes at most %u lines", SRV6_MAX_LINES);
	return len || byte != EOF;
}

/* Passes a byte-order mark and blank lines, and returns the byte that follows. */
static int peek(struct reader *reader)
{
	int byte;

	while ((byte = next_byte(reader->file)) > 0 && reader->line < SRV6_MAX_LINES &&
	       (isspace(byte) || strchr(SRV6_BOM, byte)))
		reader->line += byte == '\n';
	return ungetc(byte, reader->file);
}

static int handle_line(struct reader *reader, uint32_t line, line_handler *handle, void *arg,
		       struct srv6_error *err)
{
	const size_t prefix = strlen(HEADER) - 2;
	int count;

	if (*reader->text == '#' && !strncmp(reader->text, HEADER, prefix) &&
	    strtoul(reader->text + prefix, NULL, 10) > SRV6_EXPORT_FORMAT)
		return srv6_bad_input(err, "this format is from a newer srv6ctl");
	count = srv6_words_split(reader->text, reader->words, MAX_WORDS, err);
	return count <= 0 ? count :
			    handle(&(struct srv6_words){ reader->words, count }, line, arg, err);
}

static int read_all(struct srv6_plan *plan, struct reader *reader, line_handler *handle, void *arg,
		    struct srv6_error *err)
{
	for (;;) {
		const uint32_t line = reader->line + 1;
		const int ret = read_line(reader, err);

		if (ret <= 0)
			return ret ? plan_locate(plan, line, err) : 0;
		if (plan_outcome(plan, handle_line(reader, line, handle, arg, err), line, err))
			return -1;
	}
}

int lines_read(struct srv6_plan *plan, FILE *file, line_handler *handle, void *arg,
	       struct srv6_error *err)
{
	struct reader *reader = calloc(1, sizeof(*reader));
	int ret;

	if (!reader)
		return srv6_no_memory(err);
	reader->file = file;
	ret = peek(reader);
	/* A failed download or a full disk leaves such a file, and applying it would delete all. */
	if (ret == EOF && plan->declared && !ferror(file))
		ret = srv6_bad_input(
			err,
			"%s is empty; to remove all that apply made, give a file that holds only a comment",
			plan->options.file);
	else if (ret == '{' && plan->declared)
		ret = entries_read(plan, file, handle, arg, err);
	else
		ret = read_all(plan, reader, handle, arg, err);
	free(reader);
	return ret;
}
