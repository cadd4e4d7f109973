/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A subcommand has a struct of its own for its options, and a table with a row for each. That table
 * gives both the parser and the help. Options that several have in common come as groups of rows.
 */
#ifndef CMD_OPTIONS_H
#define CMD_OPTIONS_H

#include <srv6/error.h>

#include "base/pool.h"

struct option_row;

/* `word` is NULL for a flag. */
typedef int option_parser(const struct option_row *row, const char *word, void *member,
			  struct srv6_error *err);

/* A table of these ends with a row of zeroes. */
struct option_row {
	const char *name;
	const char *value; /* its placeholder in the help; NULL for a flag */
	option_parser *parse;
	size_t offset; /* of its member */
	const char *help;
	const char *standard; /* the value that is parsed in its place if it is not given */
	uint32_t min, max;
	char letter;
	bool is_list; /* its member is a struct texts, although its parser is not parse_texts() */
	/* Whether the word after its value is one more value, as a shell's pattern gives them. May be NULL. */
	bool (*takes_next)(const char *word);
	/* Instead of all but the offset: a table whose own offsets start there. It has no groups. */
	const struct option_row *group;
};

#define OPTION_GROUP(rows, at)                  \
	{                                       \
		.group = (rows), .offset = (at) \
	}

/* What a command line has besides the options' values. */
struct arguments {
	struct texts words; /* the whole command line, as it was typed */
	char **operands; /* ends with NULL */
	struct texts given; /* the options' names */
	bool help;
};

/* The parsers, each with the C type of its member. */
option_parser parse_flag; /* bool */
option_parser parse_text; /* const char * */
option_parser parse_texts; /* struct texts; it may be repeated, and be empty if it has a `max` */
option_parser parse_output_path; /* const char * */
option_parser parse_number; /* uint32_t, from `min` to `max` */
option_parser parse_percent; /* double, up to `max` if that is not 0 */

/*
 * Fills in `options`, which starts as zeroes. argv starts with the subcommand's name. With
 * stop_at_operand, whatever follows the first operand is an operand too.
 */
int options_parse(const struct option_row *rows, char **argv, bool stop_at_operand, void *options,
		  struct arguments *arguments, struct srv6_error *err);
bool option_is_list(const struct option_row *row);
void options_print_help(const struct option_row *rows);

bool option_is_given(const struct arguments *arguments, const char *name);
/* Fails if any of the options named was given. `names` ends with NULL. */
int options_refuse(const struct arguments *arguments, const char *const *names, const char *use,
		   struct srv6_error *err);
/* Fails if any but that one was given. */
int options_allow_only(const struct arguments *arguments, const char *name, const char *use,
		       struct srv6_error *err);

size_t count_operands(const struct arguments *arguments);
/* Fails unless there are exactly so many. */
int expect_operands(const struct arguments *arguments, size_t count, const char *what,
		    struct srv6_error *err);

#endif
