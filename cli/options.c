// SPDX-License-Identifier: GPL-2.0-only
/*
 * The options, which may stand anywhere among the words. Those of ip are taken as ip takes them:
 * with one dash or two, and abbreviated, where the first that fits is meant. Ours are spelled out.
 */
#include "cli.h"

struct option {
	const char *name;
	bool whole; /* may not be abbreviated */
	/* At most one of the rest is set. With none, the option is accepted and changes nothing. */
	bool *flag;
	const char **value;
	int family;
	bool names_family; /* in its value */
};

/* As in -color=never, or -c=auto. */
static bool is_color_choice(const char *word)
{
	const char *choice = strchr(word, '=');

	if (!choice || choice == word || strncmp(word, "color", choice - word) != 0)
		return false;
	return streq(choice, "=always") || streq(choice, "=auto") || streq(choice, "=never");
}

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

static const struct option *find_option(const struct option *table, const char *word)
{
	if (word[0] != '-')
		return NULL;
	word += word[1] == '-' ? 2 : 1;
	if (is_color_choice(word))
		word = "color";
	for (const struct option *option = table; option->name; option++) {
		if (streq(word, option->name))
			return option;
		if (!option->whole && srv6_abbreviates(word, option->name))
			return option;
	}
	return NULL;
}

static int set_family(struct cli *cli, int family)
{
	if (cli->family && cli->family != family)
		return srv6_bad_input(cli->err,
				      "give one of -4 and -6; with neither, both are covered");
	cli->family = family;
	return 0;
}

static int take_value(struct cli *cli, const struct option *option, const char *value)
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

/* `word` is how the option was spelled, and `rest` has the words after it. */
static int take_option(struct cli *cli, const struct option *option, const char *word,
		       struct srv6_words *rest)
{
	const char *value;

	if (option->flag)
		*option->flag = true;
	if (option->family)
		return set_family(cli, option->family);
	if (!option->value && !option->names_family)
		return 0;
	value = srv6_words_value(rest, word, cli->err);
	if (!value)
		return -1;
	return take_value(cli, option, value);
}

static bool has_own_options(const char *command)
{
	return srv6_abbreviates(command, testbed_command.name) ||
	       streq(command, doctor_command.name);
}

/* After the first word, one dash may start a value such as -1. */
static bool must_be_option(const struct cli *cli, const char *word)
{
	if (word[0] != '-')
		return false;
	if (!cli->words.left)
		return true;
	return word[1] == '-' && !has_own_options(cli->words.next[0]);
}

/* Elsewhere -o is ip's -oneline, and `export -o` and `export -o own` still mean that. */
static bool names_output(const struct cli *cli, const char *word, const struct srv6_words *rest)
{
	const char *next = srv6_words_peek(rest);

	if (!streq(word, "-o") || !cli->words.left ||
	    !streq(cli->words.next[0], export_command.name))
		return false;
	return next && *next != '-' && !streq(next, "own") && !streq(next, "node");
}

int options_parse(int argc, char **argv, struct cli *cli, struct options *options)
{
	const struct option table[] = {
		{ "family", .names_family = true },
		{ "4", .family = AF_INET },
		{ "6", .family = AF_INET6 },
		{ "statistics", .flag = &cli->stats },
		{ "stats", .flag = &cli->stats },
		{ "details", .flag = &cli->details },
		/* The output always has one line an object, and no colour. */
		{ "oneline" },
		{ "color" },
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
	struct srv6_words rest = { argv + 1, argc - 1 };

	/* The other words are gathered at the start of argv. */
	cli->words.next = argv;
	while (rest.left) {
		const char *word = srv6_words_take(&rest);
		const struct option *option =
			find_option(table, names_output(cli, word, &rest) ? "--output" : word);

		if (option) {
			if (take_option(cli, option, word, &rest))
				return -1;
		} else if (must_be_option(cli, word)) {
			return unknown_option(word, cli->err);
		} else {
			argv[cli->words.left++] = (char *)word;
		}
	}
	return 0;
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
