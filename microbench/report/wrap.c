// SPDX-License-Identifier: GPL-2.0-only
/*
 * Wraps text. Widths are counted in bytes, so a line with multi-byte characters may be shorter than
 * it needs to be, but is never too long.
 */
#include <ctype.h>

#include "base/utf8.h"
#include "report/wrap.h"

#define COMMAND_INDENT "    "
/*
 * The most columns for one piece of a long argument. The rest of the line is for the indent, the
 * quotes and the backslash.
 */
#define PIECE_COLUMNS (COMMIT_COLUMNS - 12)

/*
 * Returns the length of the next line of at most `width` bytes, and advances *text past that line.
 */
static int take_line(const char **text, size_t width)
{
	size_t len = strlen(*text);

	if (len > width) {
		const char *blank = memrchr(*text, ' ', width + 1);

		len = blank ? (size_t)(blank - *text) : utf8_boundary(*text, width);
	}
	*text += len;
	*text += strspn(*text, " ");
	return (int)len;
}

void print_wrapped(const char *indent, const char *text)
{
	while (*text) {
		const char *line = text;
		const int len = take_line(&text, COMMIT_COLUMNS - strlen(indent));

		printf("%s%.*s\n", indent, len, line);
	}
}

size_t count_wrapped_lines(const char *text)
{
	size_t lines = 0;

	for (; *text; lines++)
		take_line(&text, COMMIT_COLUMNS);
	return lines;
}

static bool needs_quotes(const char *word)
{
	for (const char *at = word; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr("+,-./:=@_", *at))
			return true;
	return !*word;
}

/*
 * Returns as much of the word as fits on a line, quoted if `quotes` is set, and advances *word past
 * it.
 */
static const char *take_piece(const char **word, bool quotes)
{
	const char *piece = "";

	while (**word && strlen(piece) < PIECE_COLUMNS) {
		int len = 1;

		while (((*word)[len] & 0xc0) == 0x80)
			len++;
		if (**word == '\'')
			piece = pool_printf("%s'\\''", piece);
		else
			piece = pool_printf("%s%.*s", piece, len, *word);
		*word += len;
	}
	return quotes ? pool_printf("'%s'", piece) : piece;
}

const char *shell_word(const char *word)
{
	const bool quotes = needs_quotes(word);
	const char *quoted = "";

	while (*word)
		quoted = pool_printf("%s%s", quoted, take_piece(&word, false));
	return quotes ? pool_printf("'%s'", quoted) : quoted;
}

struct texts command_lines(const struct texts *words)
{
	const char *line = "  srv6bench";
	struct texts lines = {};

	list_for_each(word, words) {
		const bool quotes = needs_quotes(*word);
		const char *rest = *word;
		const char *piece = take_piece(&rest, quotes);

		if (strlen(line) + strlen(" ") + strlen(piece) + strlen(" \\") > COMMIT_COLUMNS) {
			texts_add(&lines, "%s \\", line);
			line = pool_printf(COMMAND_INDENT "%s", piece);
		} else {
			line = pool_printf("%s %s", line, piece);
		}
		/*
		 * The rest of a split word is not indented, since the shell would read the indent
		 * as a separator.
		 */
		while (*rest) {
			texts_add(&lines, "%s\\", line);
			line = take_piece(&rest, quotes);
		}
	}
	*list_append(&lines) = line;
	return lines;
}
