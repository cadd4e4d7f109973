// SPDX-License-Identifier: GPL-2.0-only
/* Our options, and ip's spellings of them. */
#include "cli.h"

enum option {
	FAMILY,
	IPV4,
	IPV6,
	STATS,
	DETAILS,
	ONELINE,
	COLOR,
	JSON,
	PRETTY,
	BATCH,
	FORCE,
	NETNS,
	HELP,
	VERSION,
	OWN_VERSION,
	DRY_RUN,
	SECRETS,
	FEATURES
};

/* ip takes any abbreviation, with one dash or two, and the first fit. Ours, from --version on, are spelled out. */
static const char *const names[] = {
	"family", "4",	     "6",	"statistics", "details", "oneline",
	"color",  "json",    "pretty",	"batch",      "force",	 "netns",
	"help",	  "Version", "version", "dry-run",    "secrets", "features",
};

static int find_option(const char *word)
{
	word += 1 + (word[1] == '-');
	if (streq(word, "stats"))
		return STATS;
	for (int option = 0; option < (int)ARRAY_SIZE(names); option++)
		if (option < OWN_VERSION ? srv6_abbreviates(word, names[option]) :
					   streq(word, names[option]))
			return option;
	return -1;
}

static int set_family(struct cli *cli, int family)
{
	if (cli->family && cli->family != family)
		return srv6_bad_input(cli->err,
				      "give one of -4 and -6; with neither, both are covered");
	cli->family = family;
	return 0;
}

static int set_once(const char **field, const char *name, const char *value, struct srv6_error *err)
{
	if (*field && !streq(*field, value))
		return srv6_bad_input(err, "--%s is given twice: '%s' and '%s'", name, *field,
				      value);
	*field = value;
	return 0;
}

static int take_value(enum option option, const char *value, struct cli *cli,
		      struct options *options)
{
	static const char *const families[] = { "inet", "inet6" };
	int row;

	if (!value)
		return -1;
	if (option == NETNS)
		return set_once(&options->netns, names[option], value, cli->err);
	if (option == BATCH)
		return set_once(&options->batch, names[option], value, cli->err);
	row = srv6_choose(value, "family", families, cli->err);
	if (row < 0)
		return -1;
	return set_family(cli, row ? AF_INET6 : AF_INET);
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
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (rows[i].given && !(uses & rows[i].use))
			return srv6_bad_input(cli->err, "%s means nothing to %s", rows[i].name,
					      command);
	return 0;
}

int options_parse(int argc, char **argv, struct cli *cli, struct options *options)
{
	/* We always print one line and all details, and no colour. */
	bool *const switches[ARRAY_SIZE(names)] = {
		[STATS] = &cli->stats,	   [JSON] = &cli->json,
		[PRETTY] = &cli->pretty,   [FORCE] = &cli->force,
		[HELP] = &options->help,   [VERSION] = &options->version,
		[DRY_RUN] = &cli->dry_run, [OWN_VERSION] = &options->version,
		[SECRETS] = &cli->secrets, [FEATURES] = &cli->features,
	};
	struct srv6_words rest = { argv + 1, argc - 1 };
	const char *word;

	cli->words.next = argv;
	while ((word = srv6_words_take(&rest))) {
		const int option = word[0] == '-' ? find_option(word) : -1;

		if (option == FAMILY || option == NETNS || option == BATCH) {
			if (take_value(option, srv6_words_value(&rest, word, cli->err), cli,
				       options))
				return -1;
		} else if (option == IPV4 || option == IPV6) {
			if (set_family(cli, option == IPV4 ? AF_INET : AF_INET6))
				return -1;
		} else if (option >= 0) {
			if (switches[option])
				*switches[option] = true;
		} else if (word[0] == '-' &&
			   (!cli->words.left ||
			    (word[1] == '-' && !srv6_abbreviates(argv[0], "testbed")))) {
			/* testbed has options of its own. */
			return srv6_bad_input(cli->err, "unknown option '%s'; see srv6ctl --help",
					      word);
		} else {
			argv[cli->words.left++] = (char *)word;
		}
	}
	return 0;
}
