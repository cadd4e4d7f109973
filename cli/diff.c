// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl diff: the changes that would make the kernel match a configuration. */
#include "transaction.h"

static int show(struct cli *cli, struct srv6_transaction *transaction)
{
	if (show_differences(cli, transaction))
		return -1;
	return srv6_transaction_size(transaction) ? SRV6_FOUND : SRV6_DONE;
}

static int run(struct cli *cli)
{
	static const struct file_command diff = {
		.name = "diff",
		.read = srv6_transaction_read_configuration,
		.show = show,
	};

	return file_command_run(cli, &diff);
}

const struct subcommand diff_command = {
	.name = "diff",
	.summary = "what apply would change",
	.help = "Usage: srv6ctl diff [--force] FILE\n"
		"\n"
		"Prints the changes in their order, and exits 3 if there are any.\n"
		"\n"
		"Example:\n"
		"  srv6ctl diff /etc/srv6.conf",
	.uses = USES_FORCE | USES_SECRETS,
	.run = run,
};
