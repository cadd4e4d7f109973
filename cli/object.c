// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs one command about one object of any kind, such as `route add`. It lists objects, makes the
 * change, or previews the change with --dry-run.
 */
#include <srv6/object.h>
#include <srv6/transaction.h>
#include <srv6/tunsrc.h>

#include "transaction.h"

/*
 * Suggests setting tunsrc if the new encapsulation has no fixed outer source address. The hint is
 * printed only on a terminal, so that scripts get no output.
 */
static void hint_at_tunsrc(const struct srv6_seg6 *seg6)
{
	struct srv6_error ignored;
	struct in6_addr tunsrc;

	if (!seg6 || !seg6->mode->wraps || srv6_seg6_has(seg6, SRV6_TUNSRC))
		return;
	if (!isatty(STDERR_FILENO) || srv6_tunsrc_get(&tunsrc, &ignored))
		return;
	if (IN6_IS_ADDR_UNSPECIFIED(&tunsrc))
		print_note(
			"hint: without 'srv6ctl tunsrc set ADDRESS', the kernel searches for a source address for every packet");
}

static int make(struct cli *cli, struct srv6_change *change)
{
	bool was_unconfirmed;

	if (options_refuse_unused(cli, USES_FAMILY, "a change, which prints nothing"))
		return -1;
	if (recover(cli, &was_unconfirmed) < 0 || srv6_change_make(cli->nl, change, cli->err))
		return -1;
	hint_at_tunsrc(srv6_change_seg6(change, 0));
	return 0;
}

static int run(struct cli *cli)
{
	const struct srv6_scope scope = { cli->nl, cli->family, .secrets = stdin,
					  .note = print_note };
	struct srv6_change change;
	int ret;

	if (srv6_change_parse(&cli->words, cli->object_row, &scope, &change, cli->err))
		return -1;
	if (srv6_verb_only_reads(change.verb))
		ret = srv6_change_show(&scope, &change, &cli->printer, cli->err);
	else if (cli->dry_run)
		ret = srv6_change_dry_run(&scope, &change, &cli->printer, cli->err);
	else
		return make(cli, &change);
	if (ret)
		return -1;
	print_list_end(cli);
	return 0;
}

struct subcommand object_command(const struct srv6_object *object)
{
	struct subcommand command = {
		.name = object->name,
		.summary = object->summary,
		.help = object->help,
		.lists_modes = object->lists_modes,
		.run = run,
	};

	if (object->has_ipv4)
		command.uses |= USES_IPV4;
	if (object->has_ipv6)
		command.uses |= USES_IPV6;
	if (object->has_counters)
		command.uses |= USES_STATS;
	if (object->has_secrets)
		command.uses |= USES_SECRETS;
	return command;
}
