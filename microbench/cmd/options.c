// SPDX-License-Identifier: GPL-2.0-only
/* Parses a subcommand's options with getopt_long(), and has the parsers for simple values. */
#include <getopt.h>

#include <srv6/words.h>

#include "base/fields.h"
#include "base/io.h"
#include "cmd/options.h"

#define FIRST_ROW 256 /* getopt returns this plus the row's index; it is above every letter */
#define MAX_REPEATS 128
#define MAX_PERCENT 1e6

struct rows {
	struct option_row *items;
	size_t count;
};

int parse_flag(const struct option_row *row, const char *word, void *member, struct srv6_error *err)
{
	*(bool *)member = true;
	return 0;
}

int parse_text(const struct option_row *row, const char *word, void *member, struct srv6_error *err)
{
	if (!*word)
		return srv6_bad_input(err, "--%s is empty", row->name);
	*(const char **)member = word;
	return 0;
}

int parse_texts(const struct option_row *row, const char *word, void *member,
		struct srv6_error *err)
{
	struct texts *texts = member;

	if (texts->count == MAX_REPEATS)
		return srv6_bad_input(err, "--%s is given more than %d times", row->name,
				      MAX_REPEATS);
	if (!row->max && !*word)
		return srv6_bad_input(err, "--%s is empty", row->name);
	if (row->max && strlen(word) > row->max)
		return srv6_bad_input(err, "--%s is longer than %u bytes", row->name, row->max);
	*list_append(texts) = word;
	return 0;
}

int parse_output_path(const struct option_row *row, const char *word, void *member,
		      struct srv6_error *err)
{
	if (parse_text(row, word, member, err))
		return -1;
	return file_check_writable(word, err);
}

int parse_number(const struct option_row *row, const char *word, void *member,
		 struct srv6_error *err)
{
	return srv6_parse_u32(word, pool_printf("--%s", row->name), row->min, row->max, member,
			      err);
}

int parse_percent(const struct option_row *row, const char *word, void *member,
		  struct srv6_error *err)
{
	char *end;
	const double value = strtod(word, &end);
	const bool is_number = end != word && (streq(end, "") || streq(end, "%"));
	const bool is_in_range = value >= 0 && value <= (row->max ?: MAX_PERCENT);

	if (!is_number || !is_in_range)
		return srv6_bad_input(err, "--%s must be a percentage, such as 2.5, not '%s'",
				      row->name, word);
	*(double *)member = value;
	return 0;
}

/*
 * Returns the table's rows with each group expanded in place, and with a last row for --help, which
 * has no parser.
 */
static struct rows flatten(const struct option_row *table)
{
	struct rows rows = {};

	for (; table->name || table->group; table++) {
		if (table->name)
			*list_append(&rows) = *table;
		for (const struct option_row *row = table->group; row && row->name; row++) {
			struct option_row *copy = list_append(&rows);

			*copy = *row;
			copy->offset += table->offset;
		}
	}
	*list_append(&rows) = (struct option_row){ "help", .help = "print this text",
						   .letter = 'h' };
	return rows;
}

static const struct option *long_options_of(const struct rows *rows)
{
	struct option *longs = pool_alloc(rows->count + 1, sizeof(*longs));

	for (size_t i = 0; i < rows->count; i++) {
		longs[i].name = rows->items[i].name;
		longs[i].has_arg = rows->items[i].value ? required_argument : no_argument;
		longs[i].val = FIRST_ROW + (int)i;
	}
	return longs;
}

/*
 * Builds getopt's string of short options. The leading colon suppresses getopt's own messages, and
 * makes it return ':' for a missing value.
 */
static const char *short_options_of(const struct rows *rows, bool stop_at_operand)
{
	const char *letters = stop_at_operand ? "+:" : ":";

	list_for_each(row, rows)
		if (row->letter)
			letters = pool_printf("%s%c%s", letters, row->letter,
					      row->value ? ":" : "");
	return letters;
}

/*
 * Returns the row for getopt's return value. Returns NULL with an error if the option is unknown or
 * lacks its value.
 */
static const struct option_row *find_row(const struct rows *rows, int value, char **argv,
					 struct srv6_error *err)
{
	const char *word = argv[optind - 1];

	if (value >= FIRST_ROW)
		return &rows->items[value - FIRST_ROW];
	list_for_each(row, rows)
		if (value == row->letter)
			return row;

	/* Several short options may share one word, so name only the unknown letter. */
	if (value != ':' && optopt && optopt < FIRST_ROW)
		word = pool_printf("-%c", optopt);
	if (value == ':')
		srv6_bad_input(err, "'%s' needs a value", word);
	else
		srv6_bad_input(err, "%s has no option '%s'; see srv6bench %s --help", argv[0], word,
			       argv[0]);
	return NULL;
}

bool option_is_list(const struct option_row *row)
{
	return row->parse == parse_texts || row->is_list;
}

static int take_option(const struct option_row *row, char **argv, char *options,
		       struct arguments *arguments, struct srv6_error *err)
{
	const bool may_repeat = !row->value || option_is_list(row);

	if (!row->parse) {
		arguments->help = true;
		return 0;
	}
	if (!may_repeat && option_is_given(arguments, row->name))
		return srv6_bad_input(err, "--%s is given twice", row->name);
	*list_append(&arguments->given) = row->name;
	if (row->parse(row, optarg, options + row->offset, err))
		return -1;
	if (row->parse == parse_output_path)
		*list_append(&arguments->outputs) = optarg;
	while (row->takes_next && argv[optind] && row->takes_next(argv[optind]))
		if (row->parse(row, argv[optind++], options + row->offset, err))
			return -1;
	return 0;
}

int options_parse(const struct option_row *table, char **argv, bool stop_at_operand, void *options,
		  struct arguments *arguments, struct srv6_error *err)
{
	const struct rows rows = flatten(table);
	const struct option *longs = long_options_of(&rows);
	const char *letters = short_options_of(&rows, stop_at_operand);
	int argc = 0;

	*arguments = (struct arguments){};
	list_for_each(row, &rows)
		if (row->standard &&
		    row->parse(row, row->standard, (char *)options + row->offset, err))
			return -1;

	/* Save the words as they were typed, before getopt reorders them. */
	for (; argv[argc]; argc++)
		*list_append(&arguments->words) = storable_text(argv[argc]);
	optind = 0; /* 0 makes getopt reinitialise itself */
	for (;;) {
		const int value = getopt_long(argc, argv, letters, longs, NULL);
		const struct option_row *row;

		if (value == -1)
			break;
		row = find_row(&rows, value, argv, err);
		if (!row || take_option(row, argv, options, arguments, err))
			return -1;
	}
	arguments->operands = argv + optind;
	return 0;
}

void options_print_help(const struct option_row *table)
{
	const struct rows rows = flatten(table);

	list_for_each(row, &rows) {
		const char *letter = row->letter ? pool_printf("-%c, ", row->letter) : "";
		const char *label = pool_printf("%s--%s %s", letter, row->name, row->value ?: "");

		printf("  %-24s %s", label, row->help);
		if (row->standard)
			printf(" (%s)", row->standard);
		putchar('\n');
	}
}

bool option_is_given(const struct arguments *arguments, const char *name)
{
	list_for_each(given, &arguments->given)
		if (streq(*given, name))
			return true;
	return false;
}

int options_refuse(const struct arguments *arguments, const char *const *names, const char *use,
		   struct srv6_error *err)
{
	for (; *names; names++)
		if (option_is_given(arguments, *names))
			return srv6_bad_input(err, "--%s means nothing %s", *names, use);
	return 0;
}

int options_allow_only(const struct arguments *arguments, const char *name, const char *use,
		       struct srv6_error *err)
{
	list_for_each(given, &arguments->given)
		if (!streq(*given, name))
			return srv6_bad_input(err, "--%s means nothing %s", *given, use);
	return 0;
}

size_t count_operands(const struct arguments *arguments)
{
	size_t count = 0;

	while (arguments->operands[count])
		count++;
	return count;
}

int expect_operands(const struct arguments *arguments, size_t count, const char *what,
		    struct srv6_error *err)
{
	if (count_operands(arguments) < count)
		return srv6_bad_input(err, "expected %s", what);
	if (count_operands(arguments) > count)
		return srv6_bad_input(err, "unexpected word '%s'", arguments->operands[count]);
	return 0;
}
