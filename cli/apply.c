// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl apply: makes the kernel match a configuration, in one transaction. */
#include "transaction.h"

static int run_apply(struct cli *cli, struct srv6_transaction *transaction)
{
	size_t waiting;

	if (run_changes(cli, transaction))
		return -1;
	/* Then it was printed while the changes could still be undone. */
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
			"--partial and --watch keep what they can make, so --confirm cannot go with them");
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
		"The files are one configuration, as export prints it; its lines may be in any order.\n"
		"apply makes the fewest changes, deletes what an earlier apply made and no line has,\n"
		"and undoes it all on a failure.\n"
		"\n"
		"  --force            allow harm to what other tools have made\n"
		"  --adopt            take over what equals a line, so that it goes with the line\n"
		"  --confirm SECONDS  undo it all unless 'srv6ctl confirm' is run in time\n"
		"  --partial          make what can be made, list what waits, and exit 3 if anything does\n"
		"  --watch            do that again after each change, and reread the files on SIGHUP\n"
		"\n"
		"Example:\n"
		"  srv6ctl apply --confirm 60 /etc/srv6ctl",
	.uses = USES_FORCE | USES_SECRETS | USES_ADOPT | USES_PARTIAL | USES_WATCH | USES_CONFIRM,
	.run = run,
};
