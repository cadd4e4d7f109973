/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Splits one line of a text table into words and cells, and classifies words for the code that
 * looks for routes in them.
 */
#ifndef TABLE_LINE_H
#define TABLE_LINE_H

#include "table/reader.h"

#define MAX_WORDS 64
#define MAX_LINE 65536
#define DIGITS "0123456789"
#define CELL_ENDS ",;|\t"
#define WORD_ENDS " \"'" CELL_ENDS

struct line {
	const char *text; /* the whole line, as it is in the file */
	const char *comment; /* points to the # in `text` that starts a comment, or is NULL */
	/* Two empty strings follow the last word, so that code can safely look ahead. */
	const char *words[MAX_WORDS + 2];
	size_t count;
	bool is_indented;
	/*
	 * True if commas, semicolons, vertical bars or tabs divide the line into cells. If there
	 * are none, each word counts as a cell.
	 */
	bool has_cells;
	size_t cells[MAX_WORDS]; /* for each word, the index of the cell that it is in */
	size_t ncells;
	size_t offsets[MAX_WORDS]; /* for each word, its offset in `text` */
	char storage[MAX_LINE + 1]; /* a copy of the line, into which `words` points */
};

/* Splits a line of at most MAX_LINE bytes into words, leaving out any comment. */
void line_split(const char *original, struct line *line);
/* Returns the first word of a cell, or "" if the cell is empty or missing. */
const char *line_cell(const struct line *line, size_t cell);

/* Returns true if the word is in the NULL-terminated `list`, ignoring case. */
bool word_is_one_of(const char *word, const char *const *list);
#define IS_ONE_OF(word, ...) word_is_one_of(word, (const char *const[]){ __VA_ARGS__, NULL })
bool word_is_number(const char *word);
/*
 * Returns true if the word ends in a slash and a number of up to three digits. This also matches
 * 10/8, which is how BSD and Junos abbreviate a prefix.
 */
bool word_ends_in_length(const char *word);
/*
 * Returns true if the word looks roughly like an IP address. The test is loose on purpose, so that
 * a mistyped address gives an error instead of a skipped line.
 */
bool word_is_like_address(const char *word);
bool word_is_like_prefix(const char *word);
/* Returns true if the word is exactly a valid IP address, with no prefix length. */
bool word_is_address(const char *word);
bool word_starts_with_address(const char *word);
/* Returns true if the word is an error that a spreadsheet shows for a value, such as #N/A. */
bool word_is_error_cell(const char *word);

/*
 * Returns the first address in `text` at or after `from`, and stores its length in `*len`. It finds
 * an address even if other characters are attached, as in *>i10.0.0.0/8. Returns NULL if there is
 * no address.
 */
const char *text_find_address(const char *text, const char *from, size_t *len);
/*
 * Returns true if the text could be a router's status codes, such as "O E2" or "*>i". Such a text
 * contains no ordinary word and no separate number.
 */
bool text_is_codes(const char *text, size_t len);

#endif
