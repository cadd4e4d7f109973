// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads a routing table in text form. Each line goes to list.c or to bgp.c, according to the layout
 * that the file has shown so far.
 */
#include <srv6/words.h>

#include "table/layout.h"

static int read_words(struct layout *layout, const struct line *line, struct srv6_error *err)
{
	struct srv6_prefix prefix = {};
	int ret;

	bgp_recognise(layout, line);
	if (line_is_command(line))
		ret = 0;
	else if (layout->is_bgp)
		ret = bgp_read_line(layout, line, &prefix, err);
	else
		ret = list_read_line(layout, line, &prefix, err);
	if (ret)
		return -1;
	if (prefix.addr.family)
		return skip_check_rest(line, err) ?: reader_add(layout->reader, &prefix, err);
	reader_skip(layout->reader);
	return 0;
}

static int read_line(struct layout *layout, const char *text, struct srv6_error *err)
{
	struct line line;

	/* Skip a byte-order mark on any line, since the file may be several files concatenated. */
	if (starts_with(text, SRV6_BOM))
		text += strlen(SRV6_BOM);
	/*
	 * Reject JSON that follows other text. Parsing it as text would lose the routes that have
	 * no prefix length, such as "default".
	 */
	if (json_recognise(text, strlen(text)))
		return srv6_bad_input(err, "JSON starts here; remove the lines before it");
	line_split(text, &line);
	if (line.count)
		return read_words(layout, &line, err);
	if (line.comment)
		skip_comment(layout, &line);
	return 0;
}

/*
 * Returns the length of the line ending at `end`: 2 for CRLF, 1 for LF or CR, and 0 at the end of
 * the file.
 */
static size_t line_ending_len(const char *end)
{
	if (end[0] == '\r' && end[1] == '\n')
		return 2;
	return end[0] ? 1 : 0;
}

int text_read(struct reader *reader, struct srv6_error *err)
{
	struct layout layout = { .reader = reader, .length_cell = NO_CELL };

	for (;;) {
		ssize_t held;
		char *text, *end;

		reader->place++;
		held = reader_fill(reader, MAX_LINE + 2, err);
		if (held <= 0)
			return held ? -1 : skip_check_comments(&layout, err);
		*reader->end = '\0';
		text = reader->next;
		end = text + strcspn(text, "\r\n");
		if (end < reader->end && !*end)
			return srv6_bad_input(
				err,
				"a NUL byte: this is neither MRT nor UTF-8 text (UTF-16? save it as UTF-8)");
		if (end - text > MAX_LINE)
			return srv6_bad_input(err, "it is longer than %d bytes", MAX_LINE);

		reader->next = end + line_ending_len(end);
		*end = '\0';
		if (read_line(&layout, text, err))
			return -1;
	}
}
