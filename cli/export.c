// SPDX-License-Identifier: GPL-2.0-only
/*
 * srv6ctl export: prints the kernel's state as a configuration file that apply and batch can read.
 */
#include <srv6/export.h>
#include <srv6/output.h>

#include "cli.h"

static int export_to_file(struct cli *cli, struct srv6_export *export)
{
	char *text = NULL;
	size_t size = 0;
	FILE *file;
	int ret;

	if (file_check_writable(cli->output, cli->err))
		return -1;
	file = open_memstream(&text, &size);
	if (!file)
		return srv6_no_memory(cli->err);
	cli->printer.out.file = file;
	ret = srv6_export_all(export, cli->err);
	ret = srv6_memstream_close(file, ret, cli->err);
	if (!ret && !cli->dry_run)
		ret = file_replace_bytes(cli->output, text, size, cli->err);
	free(text);
	return ret;
}

static int run(struct cli *cli)
{
	struct srv6_export export = {
		.scope = { cli->nl, cli->family, .note = print_note },
		.printer = &cli->printer,
	};

	export.node = srv6_words_accept(&cli->words, "node");
	export.own = srv6_words_accept(&cli->words, "own");
	export.node = export.node || srv6_words_accept(&cli->words, "node");
	if (srv6_words_end(&cli->words, cli->err))
		return -1;
	if (export.node && cli->family)
		return srv6_bad_input(
			cli->err,
			"a node has both families, and 'export node' always covers both, so give neither -4 nor -6");
	if (cli->output ? export_to_file(cli, &export) : srv6_export_all(&export, cli->err))
		return -1;
	return export.node && export.lacking ? SRV6_FOUND : SRV6_DONE;
}

const struct subcommand export_command = {
	.name = "export",
	.summary = "print the configuration, for apply",
	.help = "Usage: srv6ctl export [node] [own] [-o|--output FILE]\n"
		"\n"
		"Prints tunsrc, VRFs, VLANs, nexthops, and the routes of all tables, except those that\n"
		"the kernel or a daemon created. Comments in the output name anything else that is left\n"
		"out. Secrets are never printed. 'own' prints only tunsrc and what apply created.\n"
		"The first line says what the file covers, and apply deletes nothing outside that.\n"
		"apply refuses an export whose last line is missing, since the file may be truncated.\n"
		"\n"
		"'node' adds links, addresses, rules, neighbours and sysctls, so that one apply restores\n"
		"the node after a reboot. It exits 3 if it had to leave out something that the node needs.\n"
		"FILE is either written completely or left unchanged.\n"
		"\n"
		"Example:\n"
		"  srv6ctl export node -o /etc/srv6ctl/node.conf",
	.uses = USES_FAMILY | USES_OUTPUT,
	.run = run,
};
