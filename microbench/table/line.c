// SPDX-License-Identifier: GPL-2.0-only
/*
 * Splits a line into words and cells. Between double quotes, a delimiter such as a comma does not
 * start a new cell. Quotes never join words, though, so a prefix is found anywhere within a cell.
 */
#include <arpa/inet.h>
#include <ctype.h>

#include "table/line.h"

#define HEX_DIGITS DIGITS "abcdefABCDEF"
/*
 * An IPv6 address without "::" has at least this many colons. It has exactly this many if it ends
 * in a dotted IPv4 address.
 */
#define MIN_UNSHORTENED_COLONS 6
#define MAX_CODE_LETTERS 4
#define MAX_CODE_LOWER_CASE 2

bool word_is_one_of(const char *word, const char *const *list)
{
	while (*list && strcasecmp(word, *list) != 0)
		list++;
	return *list;
}

bool word_is_number(const char *word)
{
	return *word && strspn(word, DIGITS) == strlen(word);
}

bool word_ends_in_length(const char *word)
{
	const char *slash = strchr(word, '/');

	return slash && word_is_number(slash + 1) && strlen(slash) <= strlen("/128");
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

static bool can_start_address(char c)
{
	return isxdigit((unsigned char)c) || c == ':';
}

/*
 * Returns the length of the IPv4 address at the start of `text`, or 0. Any four numbers with dots
 * between them count, so that an address with leading zeroes or a typo is noticed too.
 */
static size_t ipv4_address_len(const char *text)
{
	const char *end = text;

	for (size_t i = 0; i < sizeof(struct in_addr); i++) {
		if ((i && *end++ != '.') || !isdigit((unsigned char)*end))
			return 0;
		end += strspn(end, DIGITS);
	}
	return end - text;
}

static size_t ipv6_address_len(const char *text)
{
	char word[INET6_ADDRSTRLEN];
	size_t len = 0, colons = 0;

	for (; len < sizeof(word) - 1 && (can_start_address(text[len]) || text[len] == '.');
	     len++) {
		word[len] = text[len];
		colons += text[len] == ':';
	}
	/* Router listings are full of times such as 12:34:56. Reject those without parsing them. */
	if (colons < MIN_UNSHORTENED_COLONS && !memmem(word, len, "::", 2))
		return 0;
	for (; len; len--) {
		word[len] = '\0';
		if (word_is_address(word))
			break;
	}
	return len;
}

/*
 * Returns the length of the address at the start of `text`, or 0 if there is none. Punctuation may
 * follow the address.
 */
static size_t address_len(const char *text)
{
	return ipv4_address_len(text) ?: ipv6_address_len(text);
}

bool word_starts_with_address(const char *word)
{
	return address_len(word) > 0;
}

/*
 * Returns true if `address` should not count as an address: it is the host of a URL, or the end of
 * a word, such as the "d::" of "std::".
 */
static bool is_lookalike(const char *text, const char *address, size_t len)
{
	if (address - text >= 3 && starts_with(address - 3, "://"))
		return true;
	return address > text && isalpha((unsigned char)address[-1]) &&
	       strcspn(address, DIGITS) >= len && address[len] != '/';
}

const char *text_find_address(const char *text, const char *from, size_t *len)
{
	while (*from) {
		*len = can_start_address(*from) ? address_len(from) : 0;
		if (*len && !is_lookalike(text, from, *len))
			return from;
		from += *len ?: 1;
	}
	return NULL;
}

bool text_is_codes(const char *text, size_t len)
{
	size_t letters = 0, lower_case = 0;

	for (size_t i = 0; i < len; i++) {
		letters = isalpha((unsigned char)text[i]) ? letters + 1 : 0;
		lower_case = islower((unsigned char)text[i]) ? lower_case + 1 : 0;
		if (letters > MAX_CODE_LETTERS || lower_case > MAX_CODE_LOWER_CASE ||
		    (i && text[i - 1] == ' ' && isdigit((unsigned char)text[i])))
			return false;
	}
	return true;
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

/*
 * Returns true if the # at `hash` starts a comment. A # is ordinary text if a later cell may still
 * hold the route, as in the line "Customer #1,10.0.0.0/8".
 */
static bool starts_comment(const struct line *line, const char *hash, bool is_quoted)
{
	if (word_is_error_cell(hash) || is_quoted)
		return false;
	if (!line->count && !line->has_cells)
		return true;
	return has_address(line) || !strpbrk(hash, CELL_ENDS);
}

/* Adds the word at `text` to the line, and returns a pointer to the end of the word. */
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

void line_split(const char *original, struct line *line)
{
	char *text = memcpy(line->storage, original, strlen(original) + 1);
	const char *start = text;
	bool is_quoted = false;

	line->text = original;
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
	line->comment = *text == '#' ? original + (text - start) : NULL;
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
