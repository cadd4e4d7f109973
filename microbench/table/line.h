/* SPDX-License-Identifier: GPL-2.0-only */
/* One line of a table in text, cut into words, and what the layouts ask about a word. */
#ifndef TABLE_LINE_H
#define TABLE_LINE_H

#include "table/reader.h"

#define MAX_WORDS 64
#define MAX_LINE 65536
#define DIGITS "0123456789"
#define CELL_ENDS ",;|\t"
#define WORD_ENDS " \"'" CELL_ENDS

struct line {
	const char *text; /* as it is in the file */
	const char *comment; /* its # in that text, or NULL */
	const char *words[MAX_WORDS + 2]; /* two of "" after the last, so that we may look ahead */
	size_t count;
	bool is_indented;
	/* Commas, semicolons, bars and tabs part a line into cells. Without those, each word is one. */
	bool has_cells;
	size_t cells[MAX_WORDS]; /* that each word is in, from 0 */
	size_t ncells;
	size_t offsets[MAX_WORDS]; /* of each word in the line */
	char storage[MAX_LINE + 1]; /* of the words */
};

/* Cuts a text of at most MAX_LINE bytes up, and leaves out a comment. */
void line_split(const char *original, struct line *line);
/* The first word of a cell, or "". */
const char *line_cell(const struct line *line, size_t cell);

/* `list` ends with NULL. Case is ignored. */
bool word_is_one_of(const char *word, const char *const *list);
#define IS_ONE_OF(word, ...) word_is_one_of(word, (const char *const[]){ __VA_ARGS__, NULL })
bool word_is_number(const char *word);
/* Such as 10/8, which is how BSD and Junos shorten a prefix. */
bool word_ends_in_length(const char *word);
/* Loosely, so that a mistyped one is an error and not a skipped line. */
bool word_is_like_address(const char *word);
bool word_is_like_prefix(const char *word);
/* Strictly: an address, with no length. */
bool word_is_address(const char *word);
bool word_starts_with_address(const char *word);
/* What a spreadsheet puts in place of a value, such as #N/A. */
bool word_is_error_cell(const char *word);

/*
 * Finds the first address in a text from `from` on, even if other text is glued to it, as in
 * *>i10.0.0.0/8. Returns NULL if there is none.
 */
const char *text_find_address(const char *text, const char *from, size_t *len);
/* Whether the text could be a router's status codes, such as "O E2" or "*>i": no word or number. */
bool text_is_codes(const char *text, size_t len);

#endif
