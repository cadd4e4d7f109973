// SPDX-License-Identifier: GPL-2.0-only
/* srv6ctl apply: makes the kernel match a configuration, in one transaction. */
#include "transaction.h"

static int run_apply(struct cli *cli, struct srv6_transaction *transaction)
{
	if (run_changes(cli, transaction))
		return -1;
	return print_summary(cli, transaction);
}

static int run(struct cli *cli)
{
	static const struct file_command apply = {
		.name = "apply",
		.read = srv6_transaction_read_configuration,
		.show = show_differences,
		.run = run_apply,
	};

	return file_command_run(cli, &apply);
}

const struct subcommand apply_command = {
	.name = "apply",
	.summary = "make the kernel match a configuration",
	.help = "Usage: srv6ctl apply [--force] FILE\n"
		"\n"
		"FILE is what export prints, as text or JSON; its lines may be in any order. apply\n"
		"makes the fewest changes, deletes what an earlier apply made and FILE lacks, and\n"
		"undoes it all on a failure. Only --force lets it harm the routes, nexthops and devices\n"
		"of other tools. tunsrc and keys have no owner: a line for one overwrites it.\n"
		"\n"
		"Example:\n"
		"  srv6ctl apply /etc/srv6.conf",
	.uses = USES_FORCE | USES_SECRETS,
	.run = run,
};
