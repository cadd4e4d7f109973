// SPDX-License-Identifier: GPL-2.0-only
/*
 * When an IPv6 address is deleted or replaced, the kernel deletes the route that it made for the
 * prefix. But addrconf_get_prefix_route() takes the first route of that prefix and device that has no
 * gateway, whoever made it. So one with a lower metric is lost, and the kernel's own stays.
 *
 * The delete is announced, so the route can be put back without a look at the whole table.
 */
#include <srv6/fib.h>

#include "address.h"

struct repair {
	struct srv6_nl *nl;
	const struct address *address;
	bool is_gone; /* the address should have no route for its prefix any more */
};

static bool is_wrong_pick(const struct srv6_route *route, const struct address *address)
{
	return route->family == AF_INET6 && route->proto != RTPROT_KERNEL &&
	       route->dst.len == address->local.len && !route->nhid && route->npaths == 1 &&
	       route->paths[0].ifindex == address->ifindex && !route->paths[0].via.family;
}

/* The kernel's own. There may be none, or one for each metric that the address has had. */
static void delete_prefix_routes(struct srv6_nl *nl, const struct srv6_route *beside)
{
	struct srv6_route own;
	struct srv6_error unused;

	srv6_route_init(&own, AF_INET6);
	own.has = SRV6_HAS_DST | SRV6_HAS_TABLE | SRV6_HAS_PROTO;
	own.dst = beside->dst;
	own.table = beside->table;
	own.proto = RTPROT_KERNEL;
	own.paths[0].ifindex = beside->paths[0].ifindex;
	while (!srv6_fib_change(nl, SRV6_DEL, &own, &unused))
		continue;
}

/* If the deleted address was its source, it comes back without one, as other IPv6 routes stay. */
static int put_back(struct srv6_nl *nl, struct srv6_route *route, struct srv6_error *err)
{
	if (!srv6_fib_replay(nl, route, SRV6_APPEND, err))
		return 0;
	if (!route->src.family)
		return -1;
	route->src = (struct srv6_addr){};
	return srv6_fib_change(nl, SRV6_APPEND, route, err);
}

static int repair_pick(const struct nlmsghdr *message, void *arg, struct srv6_error *err)
{
	const struct repair *repair = arg;
	struct srv6_route lost;

	/* What the kernel does by itself has no port. */
	if (message->nlmsg_type != RTM_DELROUTE || message->nlmsg_pid)
		return 0;
	if (srv6_route_decode(message, &lost, err))
		return -1;
	if (!is_wrong_pick(&lost, repair->address))
		return 0;
	if (put_back(repair->nl, &lost, err))
		return srv6_context(err, "cannot put back the route that went with the address");
	if (repair->is_gone)
		delete_prefix_routes(repair->nl, &lost);
	return 0;
}

int address_spare_routes(struct srv6_nl *nl, struct srv6_change *change, address_sender *send,
			 struct srv6_error *err)
{
	const struct address *address = srv6_model(change);
	struct repair repair = {
		nl, address, change->verb == SRV6_DEL || (address->flags & IFA_F_NOPREFIXROUTE)
	};
	struct srv6_journal *journal;
	int ret;

	if (address->local.addr.family != AF_INET6)
		return send(nl, change, err);
	journal = srv6_journal_open(nl, SRV6_JOURNAL_ALL, err);
	if (!journal)
		return -1;
	ret = send(nl, change, err);
	if (!ret)
		ret = srv6_journal_read(journal, repair_pick, &repair, err);
	srv6_journal_close(journal);
	return ret;
}
