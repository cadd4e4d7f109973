// SPDX-License-Identifier: GPL-2.0-only
/*
 * Works around a kernel bug that deletes the wrong route.
 *
 * When an IPv6 address is deleted or replaced, the kernel deletes the route that it created for the
 * address's prefix. But addrconf_get_prefix_route() picks the first route with that prefix and
 * device and no gateway, whoever created it. So a user's route with a lower metric is deleted, and
 * the kernel's own route stays.
 *
 * The kernel sends a notification of that delete, so the route can be restored without dumping the
 * whole table.
 */
#include <srv6/fib.h>

#include "address.h"

struct repair {
	struct srv6_nl *nl;
	const struct address *address;
	/* The address was deleted or has noprefixroute, so the kernel's prefix route must go. */
	bool is_gone;
};

static bool is_wrong_pick(const struct srv6_route *route, const struct address *address)
{
	return route->family == AF_INET6 && route->proto != RTPROT_KERNEL &&
	       route->dst.len == address->local.len && !route->nhid && route->npaths == 1 &&
	       route->paths[0].ifindex == address->ifindex && !route->paths[0].via.family;
}

/*
 * Deletes the kernel's own prefix routes that have the prefix, table and device of `beside`. There
 * may be none, or one for each metric that the address has had.
 */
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

/*
 * Adds the wrongly deleted route again. If that fails and the route has a `src`, which may be the
 * deleted address, it is added without `src`. The kernel, too, keeps an IPv6 route whose source
 * address is deleted, and only clears its `src`.
 */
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

	/* Consider only the deletes that the kernel made by itself, which have nlmsg_pid 0. */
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
