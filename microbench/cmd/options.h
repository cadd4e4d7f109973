/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses the options of subcommands. Each subcommand has a struct for its options, and a table with
 * a row for each option. That table drives both the parser and --help. Options that several
 * subcommands share are included as groups of rows.
 */
#ifndef CMD_OPTIONS_H
#define CMD_OPTIONS_H

#include <srv6/error.h>

#include "base/pool.h"

struct option_row;

/* Parses an option's value, `word`, into `member`. `word` is NULL for a flag. */
typedef int option_parser(const struct option_row *row, const char *word, void *member,
			  struct srv6_error *err);

/* Describes one option. A table of rows ends with a row of zeroes. */
struct option_row {
	const char *name;
	/* The placeholder for its value in --help, such as "FILE"; NULL for a flag. */
	const char *value;
	option_parser *parse;
	size_t offset; /* the offset of the member that receives the value */
	const char *help;
	const char *standard; /* the default value, as text for `parse`; may be NULL */
	uint32_t min, max;
	char letter;
	bool is_list; /* the member is a struct texts, even though `parse` is not parse_texts() */
	/*
	 * Returns true if the word after the option's value is a further value, as in `--patch
	 * *.patch` after the shell has expanded it. May be NULL.
	 */
	bool (*takes_next)(const char *word);
	/*
	 * If this is set, the row includes another table, and only `offset` is used. The offsets in
	 * that table are relative to `offset`. Groups cannot be nested.
	 */
	const struct option_row *group;
};

#define OPTION_GROUP(rows, at)                  \
	{                                       \
		.group = (rows), .offset = (at) \
	}

/* The parts of a parsed command line other than the options' values. */
struct arguments {
	struct texts words; /* the whole command line, as it was typed */
	char **operands; /* the words that are not options; ends with NULL */
	struct texts given; /* the long names of the options that were given */
	struct texts outputs; /* the files that the options tell the command to write */
	bool help;
};

/* The standard parsers. The comment beside each gives the C type that its member must have. */
option_parser parse_flag; /* bool */
option_parser parse_text; /* const char * */
/*
 * Appends the value to a struct texts, so the option may be repeated. If the row has a `max`, a
 * value may have from 0 to `max` bytes. Otherwise it must not be empty.
 */
option_parser parse_texts;
option_parser parse_output_path; /* const char * */
option_parser parse_number; /* uint32_t, from `min` to `max` */
option_parser parse_percent; /* double, from 0 up to `max` if `max` is set */

/*
 * Parses argv into `options`, which must be zeroed. argv[0] is the subcommand's name. With
 * `stop_at_operand`, every word after the first operand is an operand too.
 */
int options_parse(const struct option_row *rows, char **argv, bool stop_at_operand, void *options,
		  struct arguments *arguments, struct srv6_error *err);
bool option_is_list(const struct option_row *row);
void options_print_help(const struct option_row *rows);

bool option_is_given(const struct arguments *arguments, const char *name);
/*
 * Fails with "--NAME means nothing USE" if any option in `names` was given. `names` ends with NULL,
 * and `use` is a phrase such as "with --dry-run".
 */
int options_refuse(const struct arguments *arguments, const char *const *names, const char *use,
		   struct srv6_error *err);
/* Fails like options_refuse() if any option other than `name` was given. */
int options_allow_only(const struct arguments *arguments, const char *name, const char *use,
		       struct srv6_error *err);

size_t count_operands(const struct arguments *arguments);
/* Fails unless there are exactly `count` operands. `what` describes them for the error. */
int expect_operands(const struct arguments *arguments, size_t count, const char *what,
		    struct srv6_error *err);

#endif
