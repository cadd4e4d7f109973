// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads and parses the text lines of a batch or a configuration. Lines may have comments and
 * quotes, and a backslash at the end continues a line. A continued line has the line number of its
 * first part.
 */
#include <ctype.h>
#include <stdlib.h>

#include <srv6/entry.h>
#include <srv6/lines.h>

#include "input/input.h"

int line_take_family(struct srv6_words *words)
{
	if (srv6_words_accept(words, "-4"))
		return AF_INET;
	if (srv6_words_accept(words, "-6"))
		return AF_INET6;
	return AF_UNSPEC;
}

/*
 * Rejects a line without quoting it, since it may be a secret. That happens if a shell glob has
 * matched a key file, or in a batch written for `ip`, which has each secret on the line after its
 * command.
 */
static int refuse_unquoted(struct srv6_error *err)
{
	return srv6_bad_input(
		err,
		"unknown object or command, which is not shown since it could be a secret; a line starts with words such as 'route add'");
}

int line_parse(struct reading *reading, struct srv6_words *words, uint32_t line,
	       struct srv6_change *change, struct srv6_error *err)
{
	const struct input *input = reading_input(reading, line);
	const struct srv6_scope scope = {
		.nl = reading->nl,
		.family = line_take_family(words) ?: reading->options->family,
		.devices = &reading->devices,
		.file = input->is_beside_its_name ? input->name : NULL,
		.key_files = reading->key_files,
	};
	const struct srv6_words all = *words;
	const int row = srv6_object_parse(words, err);

	if (row < 0 || srv6_change_parse(words, row, &scope, change, err))
		return srv6_words_resemble_command(all) ? -1 : refuse_unquoted(err);
	if (srv6_verb_only_reads(change->verb))
		return srv6_bad_input(err, "a file holds changes only, and '%s' is not a change",
				      srv6_verb_name(change->object, change->verb));
	return 0;
}

struct adder {
	struct store *store;
	uint32_t line;
	struct entry *last;
};

static int add_part(const struct srv6_change *part, void *arg, struct srv6_error *err)
{
	struct adder *adder = arg;

	adder->last = store_add(adder->store, part, adder->line, err);
	return adder->last ? 0 : -1;
}

struct entry *line_add(struct reading *reading, struct store *store,
		       const struct srv6_change *change, uint32_t line, struct srv6_error *err)
{
	const struct srv6_scope scope = { reading->nl, .devices = &reading->devices };
	struct adder adder = { store, line };

	return srv6_change_split(change, &scope, add_part, &adder, err) ? NULL : adder.last;
}

struct reader {
	struct reading *reading;
	struct input *input;
	const struct pass *pass;
	struct srv6_lines lines;
	struct patterns patterns;
	char *text; /* the current line */
	size_t len;
	char *words[SRV6_MAX_WORDS];
	char joined[SRV6_MAX_LINE_BYTES + 1];
};

static bool is_continued(const char *text, size_t len)
{
	if (!len || text[len - 1] != '\\')
		return false;
	/* A backslash at the end of a comment does not continue the line. */
	for (const char *hash = text; (hash = strchr(hash, '#')); hash++)
		if (hash == text || isblank((unsigned char)hash[-1]))
			return false;
	return true;
}

/*
 * Reads the next line into `reader->text`, joining continued lines. Returns 1 on success, 0 at the
 * end of the file, or -1 on error.
 */
static int read_line(struct reader *reader, struct srv6_error *err)
{
	struct srv6_lines *lines = &reader->lines;
	int got = srv6_lines_next(lines, &reader->text, err);
	char *part;

	reader->len = lines->len;
	while (got > 0 && !lines->is_unended && is_continued(reader->text, reader->len)) {
		reader->text = memmove(reader->joined, reader->text, reader->len + 1);
		reader->joined[reader->len - 1] = ' ';
		got = srv6_lines_next(lines, &part, err);
		if (got <= 0) {
			lines->is_unended = true;
			return got ?: 1;
		}
		if (reader->len + lines->len > SRV6_MAX_LINE_BYTES)
			return srv6_bad_input(err, "a line takes at most %u bytes",
					      SRV6_MAX_LINE_BYTES);
		memcpy(reader->joined + reader->len, part, lines->len + 1);
		reader->len += lines->len;
	}
	if (got > 0 && lines->number > SRV6_MAX_LINES)
		return srv6_bad_input(err, "a file takes at most %u lines", SRV6_MAX_LINES);
	return got;
}

static int handle_words(struct reader *reader, uint32_t line, struct srv6_error *err)
{
	const struct pass *pass = reader->pass;
	struct coverage unused = {},
			*coverage = pass->is_first ? &reader->input->coverage : &unused;
	struct srv6_words words = { reader->words };
	int count, is_read;

	if (*reader->text == '#')
		return pass->is_first ? coverage_read_comment(coverage, reader->text, err) : 0;
	count = srv6_words_split(reader->text, reader->words, SRV6_MAX_WORDS, err);
	if (count <= 0) {
		coverage->objects += count < 0;
		return pass->is_last ? count : 0;
	}
	words.left = count;

	is_read = coverage_read_line(coverage, &words, err);
	if (is_read)
		return is_read < 0 && pass->is_first ? -1 : 0;
	coverage->objects++;
	return pass->handle ? pass->handle(&words, line, pass->arg, err) : 0;
}

static int handle_line(struct reader *reader, uint32_t line, struct srv6_error *err)
{
	struct store *routes = reader->pass->routes;
	const size_t waits = utarray_len(&reader->reading->waits);
	const bool is_route = starts_with(reader->text, "route ");
	const uint32_t count = routes ? routes->count : 0;
	int ret = is_route;

	if (is_route && routes)
		ret = patterns_try(&reader->patterns, routes, reader->text, reader->len, line, err);
	if (ret) {
		reader->input->coverage.objects += reader->pass->is_first;
		return ret < 0 ? -1 : 0;
	}

	ret = handle_words(reader, line, err);
	if (routes && routes->count > count)
		patterns_learn(&reader->patterns,
			       !ret && routes->count == count + 1 &&
					       utarray_len(&reader->reading->waits) == waits ?
				       store_at(routes, count) :
				       NULL);
	reader->patterns.missed = NULL;
	return ret ? reading_skip_line(reader->reading, line, err) : 0;
}

static int read_text(struct reader *reader, struct srv6_error *err)
{
	struct reading *reading = reader->reading;

	for (;;) {
		const uint32_t line = reader->input->lines_before + reader->lines.number + 1;
		const int got = read_line(reader, err);

		if (got < 0)
			return reading_locate(reading, line, err);
		if (reader->pass->is_first)
			reading->last_line = reader->input->lines_before + reader->lines.number;
		if (got == 0)
			return 0;
		if (reader->lines.is_unended)
			reader->input->unended_line = line;
		if (handle_line(reader, line, err))
			return -1;
	}
}

static bool is_padding(int byte)
{
	return byte > 0 && (isspace(byte) || strchr(SRV6_BOM, byte));
}

/*
 * Skips a byte-order mark and white space, and adds the skipped lines to `*lines`. Returns the next
 * byte without consuming it.
 */
static int peek_past_padding(FILE *file, uint32_t *lines)
{
	int byte = getc(file), last = 0;

	for (; is_padding(byte) && *lines < SRV6_MAX_LINES; last = byte, byte = getc(file))
		*lines += byte == '\r' || (byte == '\n' && last != '\r');
	return ungetc(byte, file);
}

int input_read(struct reading *reading, struct input *input, FILE *file, const struct pass *pass,
	       struct srv6_error *err)
{
	uint32_t blank_lines = 0;
	struct reader *reader;
	int ret;

	if (input->json || peek_past_padding(file, &blank_lines) == '{')
		return input_read_json(reading, input, file, pass, err);

	reader = calloc(1, sizeof(*reader));
	if (!reader)
		return srv6_no_memory(err);
	reader->reading = reading;
	reader->input = input;
	reader->pass = pass;
	reader->lines = (struct srv6_lines){ file, SRV6_MAX_LINE_BYTES, blank_lines };
	ret = read_text(reader, err);
	srv6_lines_free(&reader->lines);
	patterns_free(&reader->patterns);
	free(reader);
	return ret;
}
