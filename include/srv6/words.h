/* SPDX-License-Identifier: GPL-2.0-only */
/* A cursor over the words of a command, and readers for the values that follow a keyword. */
#ifndef SRV6_WORDS_H
#define SRV6_WORDS_H

#include <srv6/error.h>

#define SRV6_BOM "\xef\xbb\xbf"

/* How many of the text's first bytes are a byte-order mark. */
size_t srv6_bom_length(const char *text, size_t len);

struct srv6_words {
	char *const *next;
	size_t left;
};

/* These return NULL at the end. */
const char *srv6_words_peek(const struct srv6_words *words);
const char *srv6_words_take(struct srv6_words *words);

/* Undoes the last srv6_words_take(). */
static inline void srv6_words_put_back(struct srv6_words *words)
{
	words->next--;
	words->left++;
}

/* Takes the next word only if it is keyword. */
bool srv6_words_accept(struct srv6_words *words, const char *keyword);

/* Takes keyword's value; its absence is an error. */
const char *srv6_words_value(struct srv6_words *words, const char *keyword, struct srv6_error *err);

/* Fails if any word is left. */
int srv6_words_end(const struct srv6_words *words, struct srv6_error *err);

/* Whether word is the name, or a start of it that is not empty. */
bool srv6_abbreviates(const char *word, const char *name);
/*
 * Splits line in place at blanks, and returns the number of words, or -1. A word may be quoted, and
 * one that starts with # starts a comment.
 */
int srv6_words_split(char *line, char **argv, size_t capacity, struct srv6_error *err);

/* Fails if the word is among those of ip's that we leave out. The list ends with NULL. */
int srv6_refuse_left_out(const char *word, const char *const *list, struct srv6_error *err);

/* Decimal, or hexadecimal after 0x. `what` names the value in an error. */
int srv6_parse_u32(const char *word, const char *what, uint32_t min, uint32_t max, uint32_t *value,
		   struct srv6_error *err);
int srv6_parse_switch(const char *word, const char *what, bool *on, struct srv6_error *err);

/*
 * Finds word in a table whose rows start with a `const char *` name, and returns the row's index.
 * The error lists the names.
 */
int srv6_choose_row(const char *word, const char *what, const void *table, size_t rows,
		    size_t row_size, struct srv6_error *err);
#define srv6_choose(word, what, table, err) \
	srv6_choose_row(word, what, table, ARRAY_SIZE(table), sizeof((table)[0]), err)

#endif
