// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl monitor: prints changes to the kernel's objects as they happen. */
#include <srv6/monitor.h>

#include "cli.h"

static int choose_rows(struct cli *cli, uint64_t *rows)
{
	if (!cli->words.left || srv6_words_accept(&cli->words, "all"))
		*rows = UINT64_MAX;
	while (cli->words.left) {
		const int row = srv6_object_parse(&cli->words, cli->err);

		if (row < 0)
			return -1;
		if (!srv6_monitor_covers(srv6_objects[row]))
			return srv6_bad_input(
				cli->err,
				"'%s' cannot be monitored; expected one of: route, nexthop, rule, neighbour, address, link",
				srv6_objects[row]->name);
		*rows |= 1ULL << row;
	}
	return 0;
}

static int run(struct cli *cli)
{
	const struct srv6_scope scope = { cli->nl, cli->family, .note = print_note };
	uint64_t rows = 0;

	if (choose_rows(cli, &rows))
		return -1;
	return srv6_monitor(&scope, rows, cli->netns, &cli->printer, cli->err);
}

const struct subcommand monitor_command = {
	.name = "monitor",
	.summary = "print changes as they happen",
	.help = "Usage: srv6ctl monitor [route] [nexthop] [rule] [neighbour] [address] [link]\n"
		"\n"
		"Prints each change as the command that would make it, or with --json as one JSON object\n"
		"on each line. The kernel sends no notifications for tunsrc, HMAC keys, proxy neighbours,\n"
		"most sysctls, or IPv4 routes that are deleted along with their link or nexthop.\n"
		"\n"
		"Example:\n"
		"  srv6ctl -6 monitor route link",
	.uses = USES_FAMILY,
	.run = run,
};
