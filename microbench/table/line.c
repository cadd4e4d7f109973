// SPDX-License-Identifier: GPL-2.0-only
/* A quote protects a cell's delimiters. It never joins words, so a prefix is found in any cell. */
#include <arpa/inet.h>
#include <ctype.h>

#include "table/line.h"

#define CELL_ENDS ",;|\t"
#define WORD_ENDS " \"'" CELL_ENDS
#define HEX_DIGITS DIGITS "abcdefABCDEF"

bool word_is_one_of(const char *word, const char *const *list)
{
	while (*list && strcasecmp(word, *list) != 0)
		list++;
	return *list;
}

bool word_is_like_address(const char *word)
{
	const char *stop = word + strspn(word, HEX_DIGITS);

	return (*stop == '.' && isdigit((unsigned char)*word)) ||
	       (*stop == ':' && strchr(stop + 1, ':'));
}

bool word_is_like_prefix(const char *word)
{
	return strchr(word, '/') && word_is_like_address(word);
}

bool word_is_address(const char *word)
{
	struct in6_addr unused;

	return inet_pton(strchr(word, ':') ? AF_INET6 : AF_INET, word, &unused) == 1;
}

bool word_hides_prefix(const char *word)
{
	const char *slash = strrchr(word, '/');
	char address[INET6_ADDRSTRLEN];

	if (!slash || !isdigit((unsigned char)slash[1]) || strstr(word, "://"))
		return false;
	for (const char *start = word; start < slash; start++) {
		const int len = (int)(slash - start);

		snprintf(address, sizeof(address), "%.*s", len, start);
		if (len < INET6_ADDRSTRLEN && word_is_address(address))
			return true;
	}
	return false;
}

bool word_is_error_cell(const char *word)
{
	static const char *const errors[] = { "#N/A",	"#REF!", "#VALUE!", "#NAME?", "#DIV/0!",
					      "#NULL!", "#NUM!", "#SPILL!", "#ERROR!" };

	for (size_t i = 0; *word == '#' && i < ARRAY_SIZE(errors); i++)
		if (starts_with(word, errors[i]) && strchr(WORD_ENDS, word[strlen(errors[i])]))
			return true;
	return false;
}

static bool has_address(const struct line *line)
{
	for (size_t i = 0; i < line->count; i++)
		if (word_is_like_address(line->words[i]))
			return true;
	return false;
}

/* A # is text where a cell with the route may still follow, as in: Customer #1,10.0.0.0/8 */
static bool starts_comment(const struct line *line, const char *hash, bool is_quoted)
{
	if (word_is_error_cell(hash) || is_quoted)
		return false;
	if (!line->count && !line->has_cells)
		return true;
	return has_address(line) || !strpbrk(hash, CELL_ENDS);
}

/* Returns where the word ends. */
static char *take_word(char *text, const char *start, bool is_quoted, struct line *line)
{
	char *end = text + strcspn(text, WORD_ENDS);
	char *hash = memchr(text + 1, '#', end - text - 1);

	line->words[line->count] = text;
	line->cells[line->count] = line->ncells - 1;
	line->offsets[line->count] = text - start;
	line->count++;
	return hash && starts_comment(line, hash, is_quoted) ? hash : end;
}

void line_split(char *text, struct line *line)
{
	const char *start = text;
	bool is_quoted = false;

	line->count = 0;
	line->is_indented = isblank((unsigned char)*text);
	line->ncells = 1;
	line->has_cells = false;
	while (*text && line->count < MAX_WORDS) {
		if (*text == '#' && starts_comment(line, text, is_quoted))
			break;
		if (!strchr(WORD_ENDS, *text)) {
			text = take_word(text, start, is_quoted, line);
			if (*text == '#')
				break;
			continue;
		}
		if (*text == '"')
			is_quoted = !is_quoted;
		if (!is_quoted && strchr(CELL_ENDS, *text)) {
			line->has_cells = true;
			line->ncells++;
		}
		*text++ = '\0';
	}
	*text = '\0';
	line->words[line->count] = "";
	line->words[line->count + 1] = "";
	if (line->has_cells)
		return;
	line->ncells = line->count;
	for (size_t i = 0; i < line->count; i++)
		line->cells[i] = i;
}

const char *line_cell(const struct line *line, size_t cell)
{
	for (size_t i = 0; i < line->count; i++)
		if (line->cells[i] == cell)
			return line->words[i];
	return "";
}
