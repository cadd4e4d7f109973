// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "cli.h"

static int print_as(struct cli *cli, const char *action, const struct srv6_nexthop *nexthop)
{
	item_begin(cli, action);
	srv6_print_nexthop(&cli->printer, nexthop);
	return item_end(cli);
}

static int print_listed(const struct srv6_nexthop *nexthop, void *cli, struct srv6_error *err)
{
	return print_as(cli, NULL, nexthop);
}

static int print_doomed(const struct srv6_nexthop *nexthop, void *cli, struct srv6_error *err)
{
	return print_as(cli, "delete", nexthop);
}

static int show(struct cli *cli, const struct srv6_change *query)
{
	struct srv6_nexthop found;

	if (!query->nexthop.id)
		return srv6_nexthop_list(cli->nl, &query->nexthop, print_listed, cli, cli->err);
	return srv6_nexthop_get(cli->nl, query->nexthop.id, &found, cli->err) ?:
		       print_as(cli, NULL, &found);
}

static int preview(struct cli *cli, const struct srv6_change *change)
{
	const uint32_t id = change->nexthop.id;
	struct srv6_nexthop old;

	if (change->verb == SRV6_FLUSH)
		return srv6_nexthop_list(cli->nl, &change->nexthop, print_doomed, cli, cli->err);
	if (id && !srv6_nexthop_get(cli->nl, id, &old, cli->err)) {
		if (change->verb == SRV6_ADD)
			return srv6_refused(cli->err, 0, "nexthop %u exists: use 'nexthop replace'",
					    id);
		print_as(cli, "delete", &old);
	} else if (id && (change->verb == SRV6_DEL || cli->err->errnum != ENOENT)) {
		return -1;
	}
	return change->verb == SRV6_DEL ? 0 : print_as(cli, "add", &change->nexthop);
}

const struct subcommand nexthop_command = {
	.name = "nexthop",
	.summary = "nexthop objects and groups, which routes share",
	.help = "Usage: srv6ctl nexthop add|replace id ID NEXTHOP [proto ID]\n"
		"       srv6ctl nexthop del|get id ID\n"
		"       srv6ctl nexthop show|flush [id ID] [dev DEV] [groups] [proto ID]\n"
		"\n"
		"NEXTHOP   [family inet|inet6] [ENCAP | segs SID,...] [via ADDRESS] dev DEV [onlink]\n"
		"          | group ID[,WEIGHT]/... [type resilient buckets N] | blackhole\n"
		"\n"
		"With no gateway a nexthop is IPv4, as with ip; IPv6 routes need -6 or 'family inet6'.\n"
		"Deleting a nexthop deletes the routes that use it.\n"
		"\n"
		"Examples:\n"
		"  srv6ctl -6 nexthop add id 1 segs f1:: dev eth1\n"
		"  srv6ctl nexthop add id 9 group 1/2,3\n"
		"  srv6ctl route add fd00:b::/64 nhid 9",
	.lists_modes = true,
	.uses = USES_FAMILY | USES_STATS,
	.show = show,
	.preview = preview,
};
