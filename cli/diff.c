// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl diff: prints the changes that would make the kernel match a configuration. */
#include "transaction.h"

static int show(struct cli *cli, struct srv6_transaction *transaction)
{
	if (show_differences(cli, transaction))
		return -1;
	return note_waits(transaction) || srv6_transaction_size(transaction) ? SRV6_FOUND :
									       SRV6_DONE;
}

static int run(struct cli *cli)
{
	static const struct file_command diff = {
		.name = "diff",
		.is_configuration = true,
		.show = show,
	};

	return file_command_run(cli, &diff);
}

const struct subcommand diff_command = {
	.name = "diff",
	.summary = "show what apply would change",
	.help = "Usage: srv6ctl diff [--force] [--adopt] [--partial] FILE|DIRECTORY...\n"
		"\n"
		"Prints the changes that apply would make, in order, and exits 3 if there are any.\n"
		"On stderr it lists the objects that equal a line but belong to another tool, and the\n"
		"routes that shadow a route of the configuration.\n"
		"\n"
		"Example:\n"
		"  srv6ctl diff /etc/srv6.conf",
	.uses = USES_FORCE | USES_SECRETS | USES_ADOPT | USES_PARTIAL,
	.run = run,
};
