// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl export: the kernel's state, as a file that apply and batch read. */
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
		return srv6_bad_input(cli->err,
				      "a node has both families, so give neither -4 nor -6");
	if (cli->output ? export_to_file(cli, &export) : srv6_export_all(&export, cli->err))
		return -1;
	return export.node && export.lacking ? SRV6_FOUND : SRV6_DONE;
}

const struct subcommand export_command = {
	.name = "export",
	.summary = "print the configuration, for apply",
	.help = "Usage: srv6ctl export [node] [own] [-o|--output FILE]\n"
		"\n"
		"Prints tunsrc, VRFs, VLANs, nexthops, and the routes of all tables, but none of the\n"
		"kernel's or a daemon's. A comment names what else it leaves out. Secrets are never\n"
		"printed. With 'own', only tunsrc and what apply made. The first line says what the\n"
		"file covers, and apply deletes only within that. Without its last line it is refused.\n"
		"\n"
		"'node' adds links, addresses, rules, neighbours and sysctls, so that one apply brings\n"
		"the node back after a boot. It exits 3 if something else is needed for that.\n"
		"FILE is written whole or not at all.\n"
		"\n"
		"Example:\n"
		"  srv6ctl export node -o /etc/srv6ctl/node.conf",
	.uses = USES_FAMILY | USES_OUTPUT,
	.run = run,
};
