// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl: the way to a subcommand. */
#include <errno.h>
#include <srv6/file.h>
#include <srv6/netns.h>
#include <srv6/version.h>

#include "cli.h"

/* The first are those of enum srv6_object. */
static const struct subcommand *const commands[] = {
	&route_command, &nexthop_command, &tunsrc_command, &hmac_command,
	&vlan_command,	&vrf_command,	  &batch_command,  &export_command,
	&diff_command,	&apply_command,	  &doctor_command, &testbed_command,
};

static void print_usage(void)
{
	puts("Usage: srv6ctl [OPTION...] OBJECT COMMAND [WORD...]\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("  %-18s %s\n", commands[i]->name, commands[i]->summary);
	puts("\nOptions:\n"
	     "  -n, --netns NAME   work in a network namespace\n"
	     "  -4, -6             IPv4 or IPv6 only\n"
	     "  -j, --json         print JSON\n"
	     "  -p, --pretty       indent the JSON\n"
	     "  -s, --stats        show counters\n"
	     "  -b, --batch FILE   the same as 'batch FILE'\n"
	     "  --dry-run          check, and print what would change\n"
	     "  -h, --help         this text; after an object, that object's\n"
	     "  -V, --version      print the version\n"
	     "\nExample:\n"
	     "  srv6ctl route add fd00:b::/64 segs f1::,f2:: dev eth1");
}

static void print_help(const struct subcommand *command)
{
	const char *examples = strstr(command->help, "\nExample");
	char usage[128];

	printf("%.*s", (int)(examples - command->help), command->help);
	for (size_t i = 0; command->lists_modes && i < srv6_nmodes; i++) {
		const struct srv6_mode *mode = &srv6_modes[i];

		if (!i || mode->local != mode[-1].local)
			printf("\nENCAP     encap %s\n",
			       mode->local ? "seg6local action" : "seg6 mode");
		if (!(mode->needs & SRV6_BIT(SRV6_PROGRAM)))
			printf("  %-14s%s\n", mode->name,
			       srv6_mode_usage(mode, usage, sizeof(usage)));
	}
	puts(examples);
}

/* Returns its place in commands[], or -1. */
static int find_command(struct cli *cli)
{
	const char *word = srv6_words_peek(&cli->words);
	int object;

	for (size_t i = SRV6_NOBJECTS; i < ARRAY_SIZE(commands); i++)
		if (srv6_words_accept(&cli->words, commands[i]->name))
			return (int)i;
	object = srv6_object_parse(&cli->words, cli->err);
	if (object < 0 && srv6_abbreviates(word, testbed_command.name))
		return ARRAY_SIZE(commands) - 1;
	return object < 0 ? srv6_hint(cli->err, "see srv6ctl --help") : object;
}

static int run(int argc, char **argv, struct cli *cli)
{
	struct options options = {};
	char *batch[2] = { "batch" };
	int row;

	if (options_parse(argc, argv, cli, &options))
		return -1;
	if (options.version) {
		puts("srv6ctl " SRV6_VERSION);
		return 0;
	}
	if (options.batch) {
		if (srv6_words_end(&cli->words, cli->err))
			return -1;
		batch[1] = (char *)options.batch;
		cli->words = (struct srv6_words){ memcpy(argv, batch, sizeof(batch)), 2 };
	}
	options.help |= srv6_words_accept(&cli->words, "help");
	if (!cli->words.left && !options.help)
		return srv6_bad_input(cli->err, "an object is missing; see srv6ctl --help");
	if (!cli->words.left) {
		print_usage();
		return 0;
	}

	row = find_command(cli);
	if (row < 0)
		return -1;
	if (options.help || srv6_words_accept(&cli->words, "help")) {
		print_help(commands[row]);
		return 0;
	}
	if (options_refuse_unused(cli, commands[row]->uses, commands[row]->name))
		return -1;
	if (cli->pretty && !cli->json)
		return srv6_bad_input(cli->err, "--pretty indents JSON, so it needs --json");
	if (options.netns && srv6_netns_enter(options.netns, cli->err))
		return -1;
	cli->nl = srv6_nl_open(NETLINK_ROUTE, cli->err);
	if (!cli->nl)
		return -1;
	cli->printer = (struct srv6_printer){ { stdout, cli->json, cli->pretty },
					      .stats = cli->stats,
					      .secrets = cli->secrets };
	return row < SRV6_NOBJECTS ? run_object(cli, row, commands[row]) : commands[row]->run(cli);
}

int main(int argc, char **argv)
{
	static char buffer[1 << 16];
	struct srv6_error err;
	struct cli cli = { .err = &err };
	int ret;

	srv6_reserve_std_fds();
	setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof(buffer));
	ret = run(argc, argv, &cli);
	srv6_nl_close(cli.nl);
	if ((fflush(stdout) || ferror(stdout)) && ret >= 0)
		ret = srv6_refused(&err, errno, "cannot write the output");
	if (ret >= 0)
		return ret;
	print_note("%s", err.text);
	return (int)err.status;
}
