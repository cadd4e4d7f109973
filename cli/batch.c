// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl batch: runs the commands in a file, in their order, as one transaction. */
#include "transaction.h"

/* Runs the batch. Like `ip -batch` it prints nothing on success, except a summary with --json. */
static int run_batch(struct cli *cli, struct srv6_transaction *transaction)
{
	if (run_changes(cli, transaction))
		return -1;
	if (!cli->json)
		return 0;
	return print_summary(cli, transaction);
}

static int dry_run(struct cli *cli, struct srv6_transaction *transaction)
{
	if (srv6_transaction_dry_run(transaction, cli->err))
		return -1;
	return show_changes(cli, transaction);
}

static int run(struct cli *cli)
{
	static const struct file_command batch = {
		.name = "batch",
		.default_path = "-",
		.show = dry_run,
		.run = run_batch,
	};

	return file_command_run(cli, &batch);
}

const struct subcommand batch_command = {
	.name = "batch",
	.summary = "run the commands in a file: all of them, or none",
	.help = "Usage: srv6ctl batch [--force] [FILE]\n"
		"\n"
		"Each line is a command without the word srv6ctl, as for 'ip -batch'. The output of\n"
		"export is also accepted. With no FILE, stdin is read. If any line is invalid, nothing\n"
		"is changed. If the kernel refuses a line, or on Ctrl-C, the earlier state is restored.\n"
		"With --force, the batch continues after a refused line, and lists the failures.\n"
		"\n"
		"Example:\n"
		"  srv6ctl batch routes.txt",
	.uses = USES_FAMILY | USES_FORCE | USES_SECRETS,
	.run = run,
};
