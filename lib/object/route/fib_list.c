// SPDX-License-Identifier: GPL-2.0-only
/* Reading routes from the kernel. */
#include <errno.h>

#include <srv6/fib.h>

struct walk {
	const struct srv6_route *selector; /* NULL: every route */
	srv6_route_visitor *visit;
	void *arg;
	struct srv6_route route;
};

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	struct walk *walk = arg;

	if (srv6_route_decode(reply, &walk->route, err))
		return -1;
	if (walk->selector && !srv6_route_matches(walk->selector, &walk->route))
		return 0;
	return walk->visit(&walk->route, walk->arg, err);
}

static int ask(struct srv6_nl *nl, struct nl_msg *request, const struct srv6_route *selector,
	       srv6_route_visitor *visit, void *arg, struct srv6_error *err)
{
	struct walk walk;

	walk.selector = selector;
	walk.visit = visit;
	walk.arg = arg;
	return request ? srv6_nl_ask(nl, request, visit_reply, &walk, err) : -1;
}

static int list_family(struct srv6_nl *nl, int family, const struct srv6_route *selector,
		       srv6_route_visitor *visit, void *arg, struct srv6_error *err)
{
	struct nl_msg *request;

	if (selector->family && selector->family != family)
		return 0;
	request = srv6_route_encode(selector, SRV6_LIST, err);
	if (request)
		((struct rtmsg *)nlmsg_data(nlmsg_hdr(request)))->rtm_family = family;
	/* A table that was never used is an empty one. */
	return ask(nl, request, selector, visit, arg, err) && err->errnum != ENOENT ? -1 : 0;
}

int srv6_fib_list(struct srv6_nl *nl, const struct srv6_route *selector, srv6_route_visitor *visit,
		  void *arg, struct srv6_error *err)
{
	if (list_family(nl, AF_INET, selector, visit, arg, err))
		return -1;
	return list_family(nl, AF_INET6, selector, visit, arg, err);
}

int srv6_fib_list_all(struct srv6_nl *nl, int family, srv6_route_visitor *visit, void *arg,
		      struct srv6_error *err)
{
	struct srv6_route all;

	srv6_route_init(&all, family);
	all.table = RT_TABLE_UNSPEC;
	return srv6_fib_list(nl, &all, visit, arg, err);
}

int srv6_route_keep(const struct srv6_route *route, void *copy, struct srv6_error *err)
{
	srv6_route_copy(copy, route);
	((struct srv6_route *)copy)->message = NULL;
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
	if (!ask(nl, srv6_route_encode(query, SRV6_GET, err), NULL, visit, arg, err))
		return 0;
	if (err->errnum == ENETUNREACH)
		return srv6_hint(err, "no route matches");
	if (err->errnum == EHOSTUNREACH || err->errnum == EACCES || err->errnum == EINVAL)
		return srv6_hint(err, "the best match may be a route that discards packets");
	return -1;
}
