// SPDX-License-Identifier: GPL-2.0-only
/* One command about one object. */
#include <srv6/plan.h>
#include <srv6/tunsrc.h>

#include "cli.h"

static void hint_at_tunsrc(const struct srv6_seg6 *seg6)
{
	struct srv6_error ignored;
	struct in6_addr tunsrc;

	if (seg6 && seg6->mode && seg6->mode->wraps && !srv6_seg6_has(seg6, SRV6_TUNSRC) &&
	    isatty(STDERR_FILENO) && !srv6_tunsrc_get(&tunsrc, &ignored) &&
	    IN6_IS_ADDR_UNSPECIFIED(&tunsrc))
		print_note(
			"hint: without 'srv6ctl tunsrc set ADDRESS', the kernel searches for a source address for every packet");
}

int run_object(struct cli *cli, enum srv6_object object, const struct subcommand *command)
{
	const struct srv6_scope scope = { cli->nl, cli->family, .secrets = stdin };
	char text[SRV6_ADDR_TEXT];
	struct srv6_change change;

	if (srv6_change_parse(&cli->words, object, &scope, &change, cli->err))
		return -1;
	if (change.verb == SRV6_LIST || change.verb == SRV6_GET)
		return command->show(cli, &change) ?: list_end(cli);
	if (!cli->dry_run &&
	    options_refuse_unused(cli, USES_FAMILY, "a change, which prints nothing"))
		return -1;
	if (object == SRV6_OBJECT_ROUTE && change.route.masked && change.verb != SRV6_FLUSH)
		print_note("host bits ignored: the route is for %s",
			   srv6_prefix_format(&change.route.dst, text));
	if (cli->dry_run)
		return command->preview(cli, &change) ?: list_end(cli);
	if (srv6_change_make(cli->nl, &change, cli->err))
		return -1;
	if (object <= SRV6_OBJECT_NEXTHOP && srv6_verb_makes(change.verb))
		hint_at_tunsrc(object == SRV6_OBJECT_ROUTE ? srv6_route_seg6(&change.route) :
							     &change.nexthop.path.seg6);
	return 0;
}
