// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl batch: the lines of a file, in their order, as one transaction. */
#include "transaction.h"

/* Like `ip -batch` it prints nothing, unless JSON is asked for. */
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
	.summary = "many changes from a file: all of them, or none",
	.help = "Usage: srv6ctl batch [--force] [FILE]\n"
		"\n"
		"Each line is a command without the word srv6ctl, as for 'ip -batch'. With no FILE,\n"
		"stdin is read. If any line is bad, nothing is changed. If the kernel refuses one, or\n"
		"on Ctrl-C, the earlier state is restored; --force goes on instead, and lists the\n"
		"failures. What export prints is taken too.\n"
		"\n"
		"Example:\n"
		"  srv6ctl batch routes.txt",
	.uses = USES_FAMILY | USES_FORCE | USES_SECRETS,
	.run = run,
};
