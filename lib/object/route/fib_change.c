// SPDX-License-Identifier: GPL-2.0-only
/*
 * Adds, replaces or deletes one route, and adds the likely cause to the kernel's error if it
 * refuses.
 */
#include <errno.h>

#include <srv6/fib.h>
#include <srv6/nexthop.h>

/*
 * A request that fails with ENOMEM is retried. The kernel allocates a seg6 route's caches
 * atomically, which can fail until it has refilled its reserve.
 */
#define MEMORY_TRIES 20
#define MEMORY_WAIT_MICROSECONDS 10000

static const char *likely_cause(const struct srv6_route *route, int errnum)
{
	switch (errnum) {
	case EEXIST:
		return "the route exists: use 'route replace', or another metric";
	case ESRCH:
	case ENOENT:
		return "no such route";
	case ENETDOWN:
		return "bring the device up first";
	case ENETUNREACH:
	case EHOSTUNREACH:
		return "the gateway must be on a connected network, or be marked 'onlink'";
	default:
		return NULL;
	}
}

static int check_devices(const struct srv6_route *route, struct srv6_error *err)
{
	for (unsigned int i = 0; route->family == AF_INET6 && i < route->npaths; i++)
		if (srv6_path_check_ipv6(&route->paths[i], err))
			return -1;
	return 0;
}

/* Opens its own netlink socket, since the caller's socket may have unread replies. */
static bool has_ipv4_nexthop(const struct srv6_route *route)
{
	struct srv6_error why;
	struct srv6_nl *nl = srv6_nl_open(NETLINK_ROUTE, &why);
	struct srv6_nexthop nexthop;
	bool is_ipv4 = false;

	if (nl && !srv6_nexthop_get(nl, route->nhid, &nexthop, &why))
		is_ipv4 = nexthop.family == AF_INET;
	srv6_nl_close(nl);
	return is_ipv4;
}

int srv6_fib_explain(const struct srv6_route *route, struct srv6_error *err)
{
	const struct srv6_seg6 *seg6 = srv6_route_seg6(route);
	const char *cause = likely_cause(route, err->errnum);
	struct srv6_error why;

	if (cause)
		return srv6_hint(err, "%s", cause);
	if (err->errnum == EACCES && check_devices(route, &why))
		return srv6_hint(err, "%.200s", why.text);
	if (route->nhid && route->family == AF_INET6 && err->errnum == EINVAL &&
	    has_ipv4_nexthop(route))
		return srv6_hint(err, "make the nexthop with -6, or with 'family inet6'");
	if (seg6)
		return srv6_seg6_explain(seg6, err);
	return -1;
}

struct search {
	const struct srv6_route *wanted;
	struct srv6_route *found;
};

/*
 * Keeps the first matching route of a dump. That is the route that the kernel would replace or
 * delete, since it dumps routes in the order in which it searches them.
 */
static int keep_first(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	const struct search *search = arg;

	if (search->found->family || route->from.len != search->wanted->from.len)
		return 0;
	return srv6_route_keep(route, search->found, err);
}

/* Makes `key` a selector for the routes that an add or a replace regards as the same route. */
static void select_key(const struct srv6_route *route, struct srv6_route *key)
{
	srv6_route_init(key, route->family);
	key->has = SRV6_HAS_DST | SRV6_HAS_METRIC | SRV6_HAS_TOS;
	if (route->from.len)
		key->has |= SRV6_HAS_FROM;
	key->tos = route->tos;
	key->dst = route->dst;
	key->from = route->from;
	key->table = route->table;
	key->metric = srv6_route_metric(route);
}

/* Finds the route that a change would replace or delete. If there is none, found->family is 0. */
static int find_first(struct srv6_nl *nl, enum srv6_verb verb, const struct srv6_route *route,
		      struct srv6_route *found, struct srv6_error *err)
{
	struct search search = { route, found };
	struct srv6_route key;

	select_key(route, &key);
	found->family = AF_UNSPEC;
	return srv6_fib_list(nl, verb == SRV6_DEL ? route : &key, keep_first, &search, err);
}

bool srv6_delete_is_blind(const struct srv6_route *selector)
{
	for (const struct srv6_path *path = selector->paths;
	     path < selector->paths + selector->npaths; path++)
		if (srv6_path_is_srv6(path) &&
		    (!path->seg6.mode || srv6_seg6_is_only_mode(&path->seg6)))
			return true;
	return selector->family == AF_INET6 &&
	       (srv6_route_seg6(selector) || (selector->has & SRV6_HAS_TYPE));
}

static bool names_path(const struct srv6_route *selector, const struct srv6_path *path)
{
	for (unsigned int i = 0; i < selector->npaths; i++)
		if (srv6_path_matches(&selector->paths[i], path))
			return true;
	return false;
}

void srv6_delete_narrow(struct srv6_route *route, const struct srv6_route *selector)
{
	unsigned int kept = 0;

	for (unsigned int i = 0; i < route->npaths; i++) {
		if (!names_path(selector, &route->paths[i]))
			continue;
		memmove(&route->paths[kept], &route->paths[i], sizeof(route->paths[i]));
		kept++;
	}
	route->npaths = kept;
}

static int read_echo(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	struct srv6_route *echo = arg;
	const int ret = srv6_route_decode(reply, echo, err);

	echo->message = NULL;
	return ret;
}

/* Sends the change. Unless `echo` is NULL, it is filled with the kernel's echo of the new route. */
static int send_change(struct srv6_nl *nl, enum srv6_verb verb, const struct srv6_route *route,
		       struct srv6_route *echo, struct srv6_error *err)
{
	srv6_nl_handler *handler = echo ? read_echo : NULL;

	for (int tries = 1;; tries++) {
		struct nl_msg *request = srv6_route_encode(route, verb, err);

		if (!request)
			return -1;
		if (echo)
			nlmsg_hdr(request)->nlmsg_flags |= NLM_F_ECHO;
		if (!srv6_nl_ask(nl, request, handler, echo, err))
			return 0;
		if (err->errnum != ENOMEM || tries == MEMORY_TRIES)
			return srv6_fib_explain(route, err);
		usleep(MEMORY_WAIT_MICROSECONDS);
	}
}

int srv6_fib_change(struct srv6_nl *nl, enum srv6_verb verb, const struct srv6_route *route,
		    struct srv6_error *err)
{
	struct srv6_route found;

	if (verb != SRV6_DEL || !srv6_delete_is_blind(route))
		return send_change(nl, verb, route, NULL, err);
	if (srv6_fib_refuse_twins(nl, route, verb, err) || find_first(nl, verb, route, &found, err))
		return -1;
	if (!found.family) {
		srv6_refused(err, 0, "%s", likely_cause(route, ESRCH));
		err->errnum = ESRCH;
		return -1;
	}
	srv6_delete_narrow(&found, route);
	return send_change(nl, verb, &found, NULL, err);
}

int srv6_fib_replay(struct srv6_nl *nl, const struct srv6_route *route, enum srv6_verb verb,
		    struct srv6_error *err)
{
	for (int tries = 1;; tries++) {
		if (!srv6_nl_ask(nl, srv6_route_replay(route, verb, err), NULL, NULL, err))
			return 0;
		if (err->errnum != ENOMEM || tries == MEMORY_TRIES)
			return -1;
		usleep(MEMORY_WAIT_MICROSECONDS);
	}
}

static bool is_alive(const struct rtnexthop *hop, unsigned int index, const void *arg)
{
	return !(hop->rtnh_flags & RTNH_F_DEAD);
}

static int replay_live_paths(struct srv6_nl *nl, const struct nlmsghdr *message,
			     const struct srv6_route *whole, enum srv6_verb verb,
			     struct srv6_error *err)
{
	struct srv6_route route;

	if (srv6_route_decode(message, &route, err))
		return -1;
	route.dst = whole->dst;
	route.expires = whole->expires;
	if (!srv6_fib_replay(nl, &route, verb, err))
		return 0;
	for (unsigned int i = 0; i < route.npaths; i++)
		if (route.paths[i].via.family)
			route.paths[i].flags |= RTNH_F_ONLINK;
	return srv6_fib_replay(nl, &route, verb, err);
}

int srv6_fib_substitute(struct srv6_nl *nl, const struct srv6_route *route, enum srv6_verb verb,
			struct srv6_error *err)
{
	struct nl_msg *alive = srv6_route_narrow(route->message, is_alive, NULL, err);
	int ret;

	if (!alive)
		return -1;
	ret = replay_live_paths(nl, nlmsg_hdr(alive), route, verb, err);
	nlmsg_free(alive);
	return ret;
}

int srv6_fib_install(struct srv6_nl *nl, enum srv6_verb verb, const struct srv6_route *route,
		     struct srv6_route *kept, struct srv6_error *err)
{
	kept->family = AF_UNSPEC;
	if (send_change(nl, verb, route, kept, err))
		return -1;
	/*
	 * The kernel sends no echo for an IPv4 replace that changes nothing. Finding the route then
	 * takes a dump of the table, which is worth it only if there is an encapsulation to verify.
	 */
	if (kept->family || !srv6_route_seg6(route))
		return 0;
	return find_first(nl, SRV6_REPLACE, route, kept, err);
}
