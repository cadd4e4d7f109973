// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses srv6ctl's options, which may appear anywhere on the command line. The options that ip also
 * has are parsed as ip does: they take one dash or two, and an abbreviation means the first option
 * that it matches. srv6ctl's own options cannot be abbreviated.
 *
 * getopt would reject an abbreviation that matches several options, so we register every possible
 * abbreviation with it as a separate option.
 */
#include <getopt.h>

#include "cli.h"

#define MAX_SPELLINGS 192
/*
 * getopt returns FIRST_ROW + N for row N of the option table. The offset keeps these values apart
 * from the characters that getopt also returns, such as '?'.
 */
#define FIRST_ROW 256
#define OPERAND 1 /* what getopt returns for an argument that is not an option */

struct row {
	const char *name;
	bool whole; /* the option may not be abbreviated */
	/*
	 * At most one of the remaining members is set. If none is set, the option is accepted and
	 * ignored.
	 */
	bool *flag;
	const char **value;
	int family;
	bool names_family; /* the option's value is an address family, as in -family inet6 */
	bool ignores_value; /* the option may have a value, which is ignored, as in -color=never */
};

static int unknown_option(const char *word, struct srv6_error *err)
{
	static const char *const left_out[] = {
		"-0",	"-B",	      "-M",	"-a",	   "-all", "-echo",   "-human",
		"-iec", "-l",	      "-loops", "-r",	   "-rc",  "-rcvbuf", "-resolve",
		"-t",	"-timestamp", "-ts",	"-tshort", NULL,
	};

	if (srv6_refuse_left_out(word + (word[1] == '-'), left_out, err))
		return -1;
	return srv6_bad_input(err, "unknown option '%s'; see srv6ctl --help", word);
}

/*
 * Every option and abbreviation, in the form that getopt needs. A zeroed struct is an empty list.
 */
struct spellings {
	struct option all[MAX_SPELLINGS];
	char names[MAX_SPELLINGS][16];
	size_t count;
};

/*
 * Registers the first `len` letters of an option's name, unless an earlier option has that
 * abbreviation. If the option may not be abbreviated, the abbreviation is still registered, but
 * makes getopt return '?' as for an unknown option.
 */
static void add_spelling(struct spellings *spellings, const struct row *table, size_t row,
			 size_t len)
{
	const struct row *option = &table[row];
	const bool is_known = !option->whole || !option->name[len];
	char *name = memcpy(memset(spellings->names[spellings->count], 0, 16), option->name, len);
	int has_value = option->ignores_value ? optional_argument : no_argument;

	for (size_t i = 0; i < spellings->count; i++)
		if (streq(spellings->names[i], name))
			return;
	if (is_known && (option->value || option->names_family))
		has_value = required_argument;
	spellings->all[spellings->count++] =
		(struct option){ name, has_value, NULL, is_known ? FIRST_ROW + (int)row : '?' };
}

static int set_family(struct cli *cli, int family)
{
	if (cli->family && cli->family != family)
		return srv6_bad_input(cli->err,
				      "give one of -4 and -6; with neither, both are covered");
	cli->family = family;
	return 0;
}

static int take_value(struct cli *cli, const struct row *option, const char *value)
{
	int family;

	if (option->names_family) {
		if (srv6_family_parse(value, &family, cli->err))
			return -1;
		return set_family(cli, family);
	}
	if (*option->value && !streq(*option->value, value))
		return srv6_bad_input(cli->err, "--%s is given twice: '%s' and '%s'", option->name,
				      *option->value, value);
	*option->value = value;
	return 0;
}

static int take_option(struct cli *cli, const struct row *option)
{
	if (option->flag)
		*option->flag = true;
	if (option->family)
		return set_family(cli, option->family);
	return option->value || option->names_family ? take_value(cli, option, optarg) : 0;
}

static bool has_own_options(const char *command)
{
	return srv6_abbreviates(command, testbed_command.name) ||
	       streq(command, doctor_command.name);
}

/*
 * Returns true if an argument that matches no option must be reported as an unknown option. After
 * the subcommand's name, an argument with a single dash may be a value such as -1, and doctor and
 * testbed parse their own long options.
 */
static bool must_be_option(const struct cli *cli, const char *word)
{
	if (word[0] != '-')
		return false;
	if (!cli->words.left)
		return true;
	return word[1] == '-' && !has_own_options(cli->words.next[0]);
}

/*
 * Returns true if `word` is the -o of `export -o FILE`. Everywhere else -o means ip's -oneline,
 * including in `export -o`, `export -o own` and `export -o node`.
 */
static bool names_output(const struct cli *cli, const char *word, const char *next)
{
	if (!streq(word, "-o") || !cli->words.left ||
	    !streq(cli->words.next[0], export_command.name))
		return false;
	return next && *next != '-' && !streq(next, "own") && !streq(next, "node");
}

/*
 * Parses one argument. Arguments that are not options are collected at the start of argv, in slots
 * that getopt has already passed.
 */
static int read_option(int argc, char **argv, struct cli *cli, const struct row *table,
		       const struct option *spellings)
{
	char *word = argv[optind];
	int value;

	if (names_output(cli, word, argv[optind + 1]))
		argv[optind] = "--output";
	value = getopt_long_only(argc, argv, "-:", spellings, NULL);
	if (value == ':')
		return srv6_words_value(&(struct srv6_words){}, word, cli->err) ? 0 : -1;
	if (value < 0 || (value == '?' && must_be_option(cli, word)))
		return unknown_option(word, cli->err);
	if (value != OPERAND && value != '?')
		return take_option(cli, &table[value - FIRST_ROW]);
	argv[cli->words.left++] = word;
	return 0;
}

/*
 * Parses all the arguments, and keeps the first error. It continues after an error, because a later
 * --json decides how that error is printed.
 */
static int read_options(int argc, char **argv, struct cli *cli, const struct row *table,
			const struct option *spellings)
{
	struct srv6_error *first = cli->err, later;
	int ret = 0;

	cli->words.next = argv;
	for (int done = 0; optind < argc && optind > done;) {
		done = optind;
		if (read_option(argc, argv, cli, table, spellings)) {
			ret = -1;
			cli->err = &later;
		}
	}
	cli->err = first;
	return ret;
}

int options_parse(int argc, char **argv, struct cli *cli, struct options *options)
{
	const struct row table[] = {
		{ "family", .names_family = true },
		{ "4", .family = AF_INET },
		{ "6", .family = AF_INET6 },
		{ "statistics", .flag = &cli->stats },
		{ "stats", .flag = &cli->stats },
		{ "details", .flag = &cli->details },
		/*
		 * -oneline and -color are accepted and ignored, because our output always has one
		 * line for each object, and no colour.
		 */
		{ "oneline" },
		{ "color", .ignores_value = true },
		{ "json", .flag = &cli->json },
		{ "pretty", .flag = &cli->pretty },
		{ "batch", .value = &options->batch },
		{ "brief" },
		{ "Numeric", .flag = &cli->numeric },
		{ "force", .flag = &cli->force },
		{ "netns", .value = &cli->netns },
		{ "help", .flag = &options->help },
		{ "Version", .flag = &options->version },
		{ "version", .whole = true, .flag = &options->version },
		{ "dry-run", .whole = true, .flag = &cli->dry_run },
		{ "secrets", .whole = true, .flag = &cli->secrets },
		{ "features", .whole = true, .flag = &cli->features },
		{ "adopt", .whole = true, .flag = &cli->adopt },
		{ "partial", .whole = true, .flag = &cli->partial },
		{ "watch", .whole = true, .flag = &cli->watch },
		{ "confirm", .whole = true, .value = &cli->confirm },
		{ "output", .whole = true, .value = &cli->output },
		{},
	};
	struct spellings spellings = {};

	for (size_t row = 0; table[row].name; row++)
		for (size_t len = 1; len <= strlen(table[row].name); len++)
			add_spelling(&spellings, table, row, len);
	return read_options(argc, argv, cli, table, spellings.all);
}

int options_refuse_unused(const struct cli *cli, unsigned int uses, const char *command)
{
	const struct {
		enum option_use use;
		bool given;
		const char *name;
	} rows[] = {
		{ USES_IPV4, cli->family == AF_INET, "-4" },
		{ USES_IPV6, cli->family == AF_INET6, "-6" },
		{ USES_STATS, cli->stats, "--stats" },
		{ USES_FORCE, cli->force, "--force" },
		{ USES_SECRETS, cli->secrets, "--secrets" },
		{ USES_FEATURES, cli->features, "--features" },
		{ USES_ADOPT, cli->adopt, "--adopt" },
		{ USES_PARTIAL, cli->partial, "--partial" },
		{ USES_WATCH, cli->watch, "--watch" },
		{ USES_CONFIRM, cli->confirm, "--confirm" },
		{ USES_OUTPUT, cli->output, "--output" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (rows[i].given && !(uses & rows[i].use))
			return srv6_bad_input(cli->err, "%s means nothing to %s", rows[i].name,
					      command);
	return 0;
}
