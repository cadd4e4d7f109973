// SPDX-License-Identifier: GPL-2.0-only
#include <srv6/fib.h>

#include "cli.h"

static int print_as(struct cli *cli, const char *action, const struct srv6_route *route)
{
	item_begin(cli, action);
	srv6_print_route(&cli->printer, route);
	return item_end(cli);
}

static int print_present(const struct srv6_route *route, void *cli, struct srv6_error *err)
{
	return print_as(cli, NULL, route);
}

static int print_doomed(const struct srv6_route *route, void *cli, struct srv6_error *err)
{
	return print_as(cli, "delete", route);
}

static int skip(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	return 0;
}

static int preview(struct cli *cli, const struct srv6_change *change)
{
	const enum srv6_verb verb = change->verb;
	const bool removes = verb == SRV6_REPLACE || verb == SRV6_CHANGE || verb == SRV6_DEL;

	if (verb == SRV6_FLUSH)
		return srv6_fib_list(cli->nl, &change->route, print_doomed, cli, cli->err);
	if (srv6_fib_preview(cli->nl, verb, &change->route, removes ? print_doomed : skip, cli,
			     cli->err))
		return -1;
	return verb == SRV6_DEL ? 0 : print_as(cli, "add", &change->route);
}

static int show(struct cli *cli, const struct srv6_change *query)
{
	struct srv6_route answer;

	if (query->verb == SRV6_LIST)
		return srv6_fib_list(cli->nl, &query->route, print_present, cli, cli->err);
	if (srv6_fib_lookup(cli->nl, &query->route, srv6_route_keep, &answer, cli->err))
		return -1;
	item_begin(cli, NULL);
	srv6_print_route(&cli->printer, &answer);
	return print_way(cli, &query->route) ?: item_end(cli);
}

const struct subcommand route_command = {
	.name = "route",
	.summary = "IPv6 and IPv4 routes: plain, seg6 or seg6local",
	.help = "Usage: srv6ctl route add|replace|change|append|prepend|del ROUTE\n"
		"       srv6ctl route show [SELECTOR]\n"
		"       srv6ctl route flush SELECTOR\n"
		"       srv6ctl route get ADDRESS [from ADDRESS] [iif DEV] [oif DEV] [vrf NAME] [fibmatch]\n"
		"\n"
		"ROUTE     [TYPE] PREFIX [from PREFIX] [table ID | vrf NAME] [metric N] [proto ID]\n"
		"          [src ADDRESS] [mtu [lock] N] {PATH | nexthop PATH [weight N]... | nhid ID}\n"
		"PATH      [ENCAP | segs SID,...] [via ADDRESS] [dev DEV] [onlink]\n"
		"TYPE      unicast | blackhole | unreachable | prohibit | throw | local | ...\n"
		"SELECTOR  [[root|match] PREFIX] [table ID|all] [vrf NAME] [dev DEV] [via ADDRESS]\n"
		"          [proto ID] [type TYPE] [metric N] [encap seg6|seg6local]\n"
		"\n"
		"Segments are in travel order. srv6ctl(8) has the rarer words.\n"
		"\n"
		"Examples:\n"
		"  srv6ctl route add fd00:b::/64 encap seg6 mode encap segs f1::,f2:: dev eth1\n"
		"  srv6ctl route add f1::/64 encap seg6local action End.DT6 table main count dev eth1\n"
		"  srv6ctl route replace 10.2.0.0/16 segs f3:: dev eth1\n"
		"  srv6ctl -s --json route show encap seg6local\n"
		"  srv6ctl route get fd00:b::1\n"
		"  srv6ctl --dry-run route flush encap seg6",
	.lists_modes = true,
	.uses = USES_FAMILY | USES_STATS,
	.show = show,
	.preview = preview,
};
