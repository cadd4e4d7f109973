// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl apply: makes the kernel match a configuration, in one transaction. */
#include "transaction.h"

static int run_apply(struct cli *cli, struct srv6_transaction *transaction)
{
	size_t waiting;

	if (run_changes(cli, transaction))
		return -1;
	/*
	 * With --confirm, the summary has already been printed, before the wait for confirmation.
	 */
	if (cli->confirm)
		return SRV6_DONE;
	if (print_summary(cli, transaction))
		return -1;
	srv6_transaction_waits(transaction, &waiting);
	return waiting ? SRV6_FOUND : SRV6_DONE;
}

static int show(struct cli *cli, struct srv6_transaction *transaction)
{
	if (show_differences(cli, transaction))
		return -1;
	note_waits(transaction);
	return SRV6_DONE;
}

static int run(struct cli *cli)
{
	static const struct file_command apply = {
		.name = "apply",
		.is_configuration = true,
		.show = show,
		.run = run_apply,
	};

	cli->partial |= cli->watch;
	if (cli->confirm && cli->partial)
		return srv6_bad_input(
			cli->err,
			"--partial and --watch keep the changes that succeed, so --confirm cannot go with them");
	if (cli->confirm)
		return confirm_run(cli, &apply);
	if (cli->watch && !cli->dry_run)
		return watch_run(cli);
	return file_command_run(cli, &apply);
}

const struct subcommand apply_command = {
	.name = "apply",
	.summary = "make the kernel match a configuration",
	.help = "Usage: srv6ctl apply [--force] [--adopt] [--confirm SECONDS|--partial|--watch] FILE|DIRECTORY...\n"
		"\n"
		"Makes the kernel match the files, with the fewest changes. The files form one\n"
		"configuration, in the format that export prints, and its lines may be in any order.\n"
		"Objects that an earlier apply created are deleted if the files no longer have them.\n"
		"If a change fails, all changes are undone, except with --partial or --watch.\n"
		"\n"
		"  --force            allow changing or deleting objects that other tools have created\n"
		"  --adopt            take ownership of existing objects that equal a line, so that\n"
		"                     removing the line later deletes the object\n"
		"  --confirm SECONDS  undo all the changes unless 'srv6ctl confirm' is run in time\n"
		"  --partial          make the changes that are possible now, list those that must wait,\n"
		"                     and exit 3 if there are any\n"
		"  --watch            keep running, and repeat --partial whenever the kernel's state\n"
		"                     changes; SIGHUP rereads the files\n"
		"\n"
		"Example:\n"
		"  srv6ctl apply --confirm 60 /etc/srv6ctl",
	.uses = USES_FORCE | USES_SECRETS | USES_ADOPT | USES_PARTIAL | USES_WATCH | USES_CONFIRM,
	.run = run,
};
