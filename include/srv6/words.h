/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Helpers for parsing a command that has been split into words. struct srv6_words is a cursor over
 * the words that have not been consumed yet.
 */
#ifndef SRV6_WORDS_H
#define SRV6_WORDS_H

#include <srv6/error.h>

#define SRV6_BOM "\xef\xbb\xbf"

/*
 * Returns the length of the UTF-8 byte-order mark at the start of the text, or 0 if there is none.
 */
size_t srv6_bom_length(const char *text, size_t len);

struct srv6_words {
	char *const *next;
	size_t left;
};

/*
 * Both functions return the next word, or NULL if none is left. Only srv6_words_take() consumes the
 * word.
 */
const char *srv6_words_peek(const struct srv6_words *words);
const char *srv6_words_take(struct srv6_words *words);

/* Undoes the last srv6_words_take(). */
static inline void srv6_words_put_back(struct srv6_words *words)
{
	words->next--;
	words->left++;
}

/* If the next word equals `keyword`, consumes it and returns true. */
bool srv6_words_accept(struct srv6_words *words, const char *keyword);

/*
 * Consumes and returns the next word, which is the value of `keyword`. If no word is left, it sets
 * an error and returns NULL.
 */
const char *srv6_words_value(struct srv6_words *words, const char *keyword, struct srv6_error *err);

/* Fails if any word has not been consumed. */
int srv6_words_end(const struct srv6_words *words, struct srv6_error *err);

/* Returns true if `word` equals `name`, or is a non-empty prefix of `name`. */
bool srv6_abbreviates(const char *word, const char *name);
/*
 * Splits `line` at white space, in place, and stores the words in `argv`. Returns the number of
 * words, or -1. A word may be quoted. A word that starts with # begins a comment.
 */
int srv6_words_split(char *line, char **argv, size_t capacity, struct srv6_error *err);

/*
 * Fails with a message that refers the user to ip if `word` is in `list`. The list holds words that
 * ip supports and srv6ctl does not, and ends with NULL.
 */
int srv6_refuse_left_out(const char *word, const char *const *list, struct srv6_error *err);

/*
 * Parses a decimal number, or a hexadecimal number after 0x, in the range `min` to `max`. `what`
 * names the value in an error message.
 */
int srv6_parse_u32(const char *word, const char *what, uint32_t min, uint32_t max, uint32_t *value,
		   struct srv6_error *err);
int srv6_parse_switch(const char *word, const char *what, bool *on, struct srv6_error *err);

/*
 * Searches for `word` in an array whose elements each start with a `const char *` name. Returns the
 * element's index, or -1 with an error that lists the valid names.
 */
int srv6_choose_row(const char *word, const char *what, const void *table, size_t rows,
		    size_t row_size, struct srv6_error *err);
#define srv6_choose(word, what, table, err) \
	srv6_choose_row(word, what, table, ARRAY_SIZE(table), sizeof((table)[0]), err)

#endif
