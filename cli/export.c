// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl export: the kernel's state, as a file that apply and batch read. */
#include <srv6/export.h>

#include "cli.h"

static int run(struct cli *cli)
{
	struct srv6_export export = {
		.scope = { cli->nl, cli->family, .note = print_note },
		.printer = &cli->printer,
	};

	export.own = srv6_words_accept(&cli->words, "own");
	if (srv6_words_end(&cli->words, cli->err))
		return -1;
	return srv6_export_all(&export, cli->err);
}

const struct subcommand export_command = {
	.name = "export",
	.summary = "print the configuration, for apply",
	.help = "Usage: srv6ctl export [own]\n"
		"\n"
		"Prints tunsrc, VRFs, VLANs, nexthops, and the routes of all tables, but none of the\n"
		"kernel's or a daemon's. A comment names what else it leaves out. With 'own', only\n"
		"tunsrc and what apply made. Keys are never printed.\n"
		"\n"
		"Example:\n"
		"  srv6ctl export >/etc/srv6.conf",
	.uses = USES_FAMILY,
	.run = run,
};
