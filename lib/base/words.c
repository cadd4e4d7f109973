// SPDX-License-Identifier: GPL-2.0-only
/*
 * Splits a command into words, and parses the values in them. A large batch passes millions of
 * words through this code, so it allocates no memory.
 */
#include <ctype.h>
#include <errno.h>

#include <srv6/words.h>

size_t srv6_bom_length(const char *text, size_t len)
{
	const size_t bom = strlen(SRV6_BOM);

	if (len < bom || memcmp(text, SRV6_BOM, bom) != 0)
		return 0;
	return bom;
}

const char *srv6_words_peek(const struct srv6_words *words)
{
	return words->left ? *words->next : NULL;
}

const char *srv6_words_take(struct srv6_words *words)
{
	if (!words->left)
		return NULL;
	words->left--;
	return *words->next++;
}

bool srv6_words_accept(struct srv6_words *words, const char *keyword)
{
	if (!words->left || !streq(*words->next, keyword))
		return false;
	srv6_words_take(words);
	return true;
}

const char *srv6_words_value(struct srv6_words *words, const char *keyword, struct srv6_error *err)
{
	const char *value = srv6_words_take(words);

	if (!value)
		srv6_bad_input(err, "'%s' needs a value", keyword);
	return value;
}

int srv6_words_end(const struct srv6_words *words, struct srv6_error *err)
{
	if (words->left)
		return srv6_bad_input(err, "unexpected word '%s'", *words->next);
	return 0;
}

bool srv6_abbreviates(const char *word, const char *name)
{
	if (!*word)
		return false;
	while (*word && *word == *name) {
		word++;
		name++;
	}
	return !*word;
}

static bool ends_word(char c)
{
	if ((unsigned char)c > ' ')
		return false;
	return c == '\0' || c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/*
 * Returns a pointer to the closing quote, or NULL if there is none. A quote counts as closing only
 * at the end of a word, so a quoted name may itself contain quotes.
 */
static char *closing_quote(char *text, char quote)
{
	for (; *text; text++)
		if (*text == quote && ends_word(text[1]))
			return text;
	return NULL;
}

int srv6_words_split(char *line, char **argv, size_t capacity, struct srv6_error *err)
{
	size_t count = 0;

	for (;;) {
		while (*line && ends_word(*line))
			line++;
		if (!*line || *line == '#')
			return (int)count;
		if (count == capacity)
			return srv6_bad_input(err, "more than %zu words", capacity);
		if (*line == '"' || *line == '\'') {
			argv[count++] = line + 1;
			line = closing_quote(line + 1, *line);
			if (!line)
				return srv6_bad_input(err, "a quote is not closed");
		} else {
			argv[count++] = line;
			while (!ends_word(*line))
				line++;
		}
		if (*line)
			*line++ = '\0';
	}
}

int srv6_parse_u32(const char *word, const char *what, uint32_t min, uint32_t max, uint32_t *value,
		   struct srv6_error *err)
{
	const bool hex = word[0] == '0' && (word[1] == 'x' || word[1] == 'X');
	unsigned long long number;
	char *end;

	/*
	 * Reject a leading zero as ambiguous: ip reads 010 as octal 8, but a person reads it as 10.
	 */
	if (word[0] == '0' && isdigit((unsigned char)word[1]))
		return srv6_bad_input(err, "%s '%s' could be octal or decimal; drop the leading 0",
				      what, word);
	errno = 0;
	number = strtoull(word, &end, hex ? 16 : 10);
	if (!isdigit((unsigned char)word[0]) || *end || errno || number < min || number > max)
		return srv6_bad_input(err, "%s must be a number from %u to %u, not '%s'", what, min,
				      max, word);
	*value = (uint32_t)number;
	return 0;
}

int srv6_parse_switch(const char *word, const char *what, bool *on, struct srv6_error *err)
{
	if (!streq(word, "on") && !streq(word, "off"))
		return srv6_bad_input(err, "%s must be on or off, not '%s'", what, word);
	*on = streq(word, "on");
	return 0;
}

static const char *row_name(const void *table, size_t row, size_t row_size)
{
	return *(const char *const *)((const char *)table + row * row_size);
}

int srv6_choose_row(const char *word, const char *what, const void *table, size_t rows,
		    size_t row_size, struct srv6_error *err)
{
	char names[1024];

	for (size_t i = 0; i < rows; i++)
		if (streq(word, row_name(table, i, row_size)))
			return (int)i;

	names[0] = '\0';
	for (size_t i = 0; i < rows; i++)
		srv6_append_item(names, sizeof(names), row_name(table, i, row_size));
	return srv6_bad_input(err, "unknown %s '%s'; expected one of: %s", what, word, names);
}

int srv6_refuse_left_out(const char *word, const char *const *list, struct srv6_error *err)
{
	for (; *list; list++)
		if (streq(word, *list))
			return srv6_bad_input(
				err, "'%s' is a word of ip's that srv6ctl leaves out here; use ip",
				word);
	return 0;
}
