// SPDX-License-Identifier: GPL-2.0-only
/*
 * The entry point of srv6ctl. It parses the options, runs the subcommand, and turns the result into
 * an exit status.
 */
#include <errno.h>
#include <srv6/file.h>
#include <srv6/netns.h>
#include <srv6/object.h>
#include <srv6/version.h>

#include "cli.h"

/*
 * The subcommands that are not kinds of object. The kinds, such as route, are listed in
 * srv6_objects[].
 */
static const struct subcommand *const commands[] = {
	&batch_command,	  &export_command, &diff_command,  &apply_command,  &confirm_command,
	&monitor_command, &ping_command,   &trace_command, &doctor_command, &testbed_command,
};

static void print_usage(void)
{
	puts("Usage: srv6ctl [OPTION...] OBJECT COMMAND [WORD...]\n");
	for (size_t row = 0; row < srv6_nobjects; row++)
		if (srv6_objects[row]->summary)
			printf("  %-18s %s\n", srv6_objects[row]->name, srv6_objects[row]->summary);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("  %-18s %s\n", commands[i]->name, commands[i]->summary);
	puts("\nOptions:\n"
	     "  -n, --netns NAME   work in a network namespace\n"
	     "  -4, -6             IPv4 or IPv6 only\n"
	     "  -j, --json         print JSON\n"
	     "  -p, --pretty       indent the JSON\n"
	     "  -s, --stats        show counters\n"
	     "  -N, --Numeric      print numbers, not the names of tables and protocols\n"
	     "  -b, --batch FILE   the same as 'batch FILE'\n"
	     "  --dry-run          check, and print what would change\n"
	     "  -h, --help         print this help, or the help of the object or command given\n"
	     "  -V, --version      print the version\n"
	     "\nExample:\n"
	     "  srv6ctl route add fd00:b::/64 segs f1::,f2:: dev eth1");
}

/*
 * Prints the seg6 modes, or with `local` the seg6local behaviours, for --help. End.BPF is omitted,
 * because srv6ctl cannot create it.
 */
static void print_modes(const char *heading, bool local)
{
	char usage[128];

	printf("\nENCAP     encap %s\n", heading);
	for (size_t i = 0; i < srv6_nmodes; i++) {
		const struct srv6_mode *mode = &srv6_modes[i];

		if (mode->local == local && !(mode->needs & SRV6_BIT(SRV6_PROGRAM)))
			printf("  %-14s%s\n", mode->name,
			       srv6_mode_usage(mode, usage, sizeof(usage)));
	}
}

static void print_help(const struct subcommand *command)
{
	const char *examples = strstr(command->help, "\nExample");

	printf("%.*s", (int)(examples - command->help), command->help);
	if (command->lists_modes) {
		print_modes("seg6 mode", false);
		print_modes("seg6local action", true);
	}
	puts(examples);
}

/*
 * Finds the subcommand that the next word names. Only the names of objects and `testbed` may be
 * abbreviated, and an object wins if both match.
 */
static int find_command(struct cli *cli, struct subcommand *command)
{
	const char *word = srv6_words_peek(&cli->words);
	int row;

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (srv6_words_accept(&cli->words, commands[i]->name)) {
			*command = *commands[i];
			return 0;
		}
	}
	row = srv6_object_parse(&cli->words, cli->err);
	if (row >= 0) {
		cli->object_row = row;
		*command = object_command(srv6_objects[row]);
		return 0;
	}
	if (!srv6_abbreviates(word, testbed_command.name))
		return srv6_hint(cli->err, "see srv6ctl --help");
	*command = testbed_command;
	return 0;
}

static int run_command(struct cli *cli, const struct subcommand *command)
{
	if (options_refuse_unused(cli, command->uses, command->name))
		return -1;
	if (cli->pretty && !cli->json)
		return srv6_bad_input(cli->err, "--pretty indents JSON, so it needs --json");
	if (cli->netns && srv6_netns_enter(cli->netns, cli->err))
		return -1;
	cli->nl = srv6_nl_open(NETLINK_ROUTE, cli->err);
	if (!cli->nl)
		return -1;
	cli->printer = (struct srv6_printer){
		.out = { .file = stdout, .json = cli->json, .pretty = cli->pretty },
		.stats = cli->stats,
		.secrets = cli->secrets,
		.numeric = cli->numeric,
		.shows_nexthops = cli->details || cli->stats,
	};
	return command->run(cli);
}

static int run(int argc, char **argv, struct cli *cli)
{
	static char *batch_words[2] = { "batch" };
	struct options options = {};
	struct subcommand command;
	int ret;

	ret = options_parse(argc, argv, cli, &options);
	if (cli->json)
		print_messages_as_json();
	if (ret)
		return -1;
	if (options.version) {
		puts("srv6ctl " SRV6_VERSION);
		return 0;
	}
	if (options.batch) {
		if (srv6_words_end(&cli->words, cli->err))
			return -1;
		batch_words[1] = (char *)options.batch;
		cli->words = (struct srv6_words){ batch_words, ARRAY_SIZE(batch_words) };
	}
	if (srv6_words_accept(&cli->words, "help"))
		options.help = true;
	if (!cli->words.left) {
		if (!options.help)
			return srv6_bad_input(
				cli->err,
				"an object is missing: name an object such as 'route', or a command; see srv6ctl --help");
		print_usage();
		return 0;
	}

	if (find_command(cli, &command))
		return -1;
	if (srv6_words_accept(&cli->words, "help"))
		options.help = true;
	if (options.help) {
		print_help(&command);
		return 0;
	}
	return run_command(cli, &command);
}

int main(int argc, char **argv)
{
	static char buffer[1 << 16];
	struct srv6_error err;
	struct cli cli = { .err = &err };
	bool written;
	int ret;

	srv6_reserve_std_fds();
	setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof(buffer));
	ret = run(argc, argv, &cli);
	srv6_nl_close(cli.nl);
	written = fflush(stdout) == 0 && !ferror(stdout);
	if (ret >= 0 && !written)
		ret = srv6_refused(&err, errno, "%scannot write the output",
				   cli.has_changed ? "the changes were made, but we " : "");
	if (ret >= 0)
		return ret;
	print_error(&err);
	return (int)err.status;
}
