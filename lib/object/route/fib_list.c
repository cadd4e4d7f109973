// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads routes from the kernel, by a dump or by a look-up of one address. The kernel filters a dump
 * only by family, table and sometimes protocol, and the rest of a selector is applied here. Every
 * route of a dump is decoded into the same struct, so a visitor must copy whatever it wants to
 * keep.
 */
#include <errno.h>

#include "row.h"

struct walk {
	const struct srv6_route *selector; /* NULL selects every route */
	srv6_change_visitor *visit;
	void *arg;
	struct srv6_change found;
};

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	struct walk *walk = arg;

	if (srv6_route_decode(reply, &walk->found.route, err))
		return -1;
	if (walk->selector && !srv6_route_matches(walk->selector, &walk->found.route))
		return 0;
	walk->found.message = reply;
	return walk->visit(&walk->found, walk->arg, err);
}

static int ask(struct srv6_nl *nl, struct nl_msg *request, const struct srv6_route *selector,
	       srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	struct walk walk; /* has no initialiser, because zeroing such a large struct is slow */

	walk.selector = selector;
	walk.visit = visit;
	walk.arg = arg;
	srv6_found_init(&walk.found, &srv6_route_object, NULL);
	return srv6_nl_ask(nl, request, visit_reply, &walk, err);
}

/*
 * Dumps the selected routes of one family. If `proto` is not 0, the kernel also filters by that
 * protocol, and applies the filter to each path of an IPv6 multipath route separately.
 */
static int select_family(struct srv6_nl *nl, int family, uint8_t proto,
			 const struct srv6_route *selector, srv6_change_visitor *visit, void *arg,
			 struct srv6_error *err)
{
	struct nl_msg *request;
	struct rtmsg *header;
	int ret;

	if (selector->family && selector->family != family)
		return 0;
	request = srv6_route_encode(selector, SRV6_LIST, err);
	if (!request)
		return -1;
	header = nlmsg_data(nlmsg_hdr(request));
	header->rtm_family = family;
	header->rtm_protocol = proto;
	ret = ask(nl, request, selector, visit, arg, err);
	/* The kernel returns ENOENT for a table that was never used. Treat that table as empty. */
	if (ret && err->errnum == ENOENT)
		return 0;
	return ret;
}

static int select_both(struct srv6_nl *nl, uint8_t proto, const struct srv6_route *selector,
		       srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	if (select_family(nl, AF_INET, proto, selector, visit, arg, err))
		return -1;
	return select_family(nl, AF_INET6, proto, selector, visit, arg, err);
}

int srv6_route_select(struct srv6_nl *nl, const struct srv6_route *selector,
		      srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	return select_both(nl, RTPROT_UNSPEC, selector, visit, arg, err);
}

int srv6_route_dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		    struct srv6_error *err)
{
	struct srv6_route all;

	srv6_route_init(&all, scope->family);
	all.table = RT_TABLE_UNSPEC;
	return select_both(scope->nl, scope->only_own_routes ? SRV6_OWNER : RTPROT_UNSPEC, &all,
			   visit, arg, err);
}

/* Adapts a visitor of struct srv6_route to the functions that visit struct srv6_change. */
struct adapter {
	srv6_route_visitor *visit;
	void *arg;
};

static int visit_route(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct adapter *adapter = arg;

	return adapter->visit(&found->route, adapter->arg, err);
}

int srv6_fib_list(struct srv6_nl *nl, const struct srv6_route *selector, srv6_route_visitor *visit,
		  void *arg, struct srv6_error *err)
{
	struct adapter adapter = { visit, arg };

	return srv6_route_select(nl, selector, visit_route, &adapter, err);
}

int srv6_fib_list_all(struct srv6_nl *nl, int family, srv6_route_visitor *visit, void *arg,
		      struct srv6_error *err)
{
	const struct srv6_scope scope = { nl, family };
	struct adapter adapter = { visit, arg };

	return srv6_route_dump(&scope, visit_route, &adapter, err);
}

int srv6_route_keep(const struct srv6_route *route, void *copy, struct srv6_error *err)
{
	struct srv6_route *kept = copy;

	srv6_route_copy(kept, route);
	kept->message = NULL;
	return 0;
}

int srv6_fib_match(struct srv6_nl *nl, const struct srv6_addr *dst, unsigned int iifindex,
		   struct srv6_route *match, struct srv6_error *err)
{
	srv6_route_init(match, dst->family);
	match->dst.addr = *dst;
	match->iifindex = iifindex;
	match->fibmatch = true;
	return srv6_fib_lookup(nl, match, srv6_route_keep, match, err);
}

int srv6_fib_lookup(struct srv6_nl *nl, const struct srv6_route *query, srv6_route_visitor *visit,
		    void *arg, struct srv6_error *err)
{
	struct nl_msg *request = srv6_route_encode(query, SRV6_GET, err);
	struct adapter adapter = { visit, arg };

	if (!request)
		return -1;
	if (!ask(nl, request, NULL, visit_route, &adapter, err))
		return 0;
	if (err->errnum == EINVAL && query->flowlabel && err->has_kernels_words)
		return srv6_hint(err, "'flowlabel' needs Linux 6.14");
	if (err->errnum == ENETUNREACH)
		return srv6_hint(err, "no route matches");
	if (err->errnum == EHOSTUNREACH || err->errnum == EACCES || err->errnum == EINVAL)
		return srv6_hint(err, "the best match may be a route that discards packets");
	return -1;
}
