// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decodes a netlink route message into struct srv6_route. Anything that the struct cannot represent
 * is named in its `undescribed` list, and is never dropped silently.
 */
#include <errno.h>

#include <srv6/route.h>

static bool list_has(const char *list, const char *item)
{
	const size_t len = strlen(item);

	for (const char *at = strstr(list, item); at; at = strstr(at + len, item)) {
		const bool starts = at == list || at[-1] == ',';
		const bool ends = at[len] == '\0' || at[len] == ',';

		if (starts && ends)
			return true;
	}
	return false;
}

static void undescribed(struct srv6_route *route, const char *what)
{
	char *list = route->undescribed;

	if (!list_has(list, what))
		srv6_append(list, sizeof(route->undescribed), "%s%s", *list ? "," : "", what);
}

static void undescribed_number(struct srv6_route *route, const char *kind, int number)
{
	char what[32];

	snprintf(what, sizeof(what), "%s-%d", kind, number);
	undescribed(route, what);
}

/* Each read_ function in this file returns false if the attribute is malformed. */
static bool read_addr(const struct nlattr *attr, int family, struct srv6_addr *addr)
{
	if (nla_len(attr) != (int)srv6_family_bytes(family))
		return false;
	*addr = srv6_addr_from(family, nla_data(attr));
	return true;
}

static bool read_u32(const struct nlattr *attr, uint32_t *value)
{
	if (nla_len(attr) != sizeof(*value))
		return false;
	*value = nla_get_u32(attr);
	return true;
}

static bool read_via(const struct nlattr *attr, struct srv6_addr *addr)
{
	const struct rtvia *via = nla_data(attr);

	if (nla_len(attr) != sizeof(*via) + sizeof(struct in6_addr) ||
	    via->rtvia_family != AF_INET6)
		return false;
	*addr = srv6_addr_from(AF_INET6, via->rtvia_addr);
	return true;
}

static bool is_known_metric(unsigned int id)
{
	for (size_t i = 0; i < srv6_nmetrics; i++)
		if (srv6_metrics[i].id == id)
			return true;
	return id == RTAX_LOCK;
}

static bool read_metrics(const struct nlattr *nest, struct srv6_route *route)
{
	const struct nlattr *attr;
	int left;

	nla_for_each_nested(attr, nest, left) {
		const unsigned int id = nla_type(attr);

		if (id == RTAX_CC_ALGO)
			snprintf(route->congestion, sizeof(route->congestion), "%.*s",
				 nla_len(attr), (const char *)nla_data(attr));
		else if (!is_known_metric(id))
			undescribed_number(route, "metric", (int)id);
		else if (!read_u32(attr, &route->metrics[id]))
			return false;
	}
	if (srv6_route_has_unknown_features(route))
		undescribed(route, "features");
	return true;
}

/*
 * Reads RTA_ENCAP_TYPE together with RTA_ENCAP (`body`). The kernel sends RTA_ENCAP first, but that
 * attribute cannot be interpreted without the type.
 */
static bool read_encap(const struct nlattr *type, const struct nlattr *body,
		       struct srv6_route *route, struct srv6_path *path)
{
	char what[32];

	if (nla_len(type) != sizeof(path->encap_type))
		return false;
	if (srv6_path_decode_encap(nla_get_u16(type), body, path))
		return true;
	snprintf(what, sizeof(what), "encap-%s", srv6_encap_name(path->encap_type));
	undescribed(route, what);
	return true;
}

static bool read_path_attr(const struct nlattr *attr, const struct nlattr *all, int len,
			   struct srv6_route *route, struct srv6_path *path)
{
	switch (nla_type(attr)) {
	case RTA_OIF:
		return read_u32(attr, &path->ifindex);
	case RTA_GATEWAY:
		return read_addr(attr, route->family, &path->via);
	case RTA_VIA:
		return read_via(attr, &path->via);
	case RTA_ENCAP_TYPE:
		return read_encap(attr, nla_find(all, len, RTA_ENCAP), route, path);
	case RTA_ENCAP:
		return true;
	case RTA_FLOW:
		return read_u32(attr, &path->realms);
	default:
		undescribed_number(route, "attribute", nla_type(attr));
		return true;
	}
}

static bool read_hop(const struct rtnexthop *hop, struct srv6_route *route)
{
	const struct nlattr *all = (const void *)RTNH_DATA(hop), *attr = all;
	const int len = hop->rtnh_len - (int)sizeof(*hop);
	struct srv6_path *path = srv6_route_add_path(route);

	if (!path) {
		undescribed(route, "further-nexthops");
		return true;
	}
	path->ifindex = hop->rtnh_ifindex;
	path->weight = hop->rtnh_hops + 1;
	path->flags = hop->rtnh_flags;
	for (int left = len; nla_ok(attr, left); attr = nla_next(attr, &left))
		if (!read_path_attr(attr, all, len, route, path))
			return false;
	return true;
}

static bool read_multipath(const struct nlattr *attr, struct srv6_route *route)
{
	const struct rtnexthop *hop = nla_data(attr);
	int left = nla_len(attr);

	route->multipath = true;
	route->npaths = 0;
	while (left >= (int)sizeof(*hop) && RTNH_OK(hop, left)) {
		if (!read_hop(hop, route))
			return false;
		left -= RTNH_ALIGN(hop->rtnh_len);
		hop = RTNH_NEXT(hop);
	}
	return route->npaths && !left;
}

static bool read_expiry(const struct nlattr *attr, struct srv6_route *route)
{
	const struct rta_cacheinfo *info = nla_data(attr);

	if (nla_len(attr) < (int)sizeof(*info))
		return false;
	if (info->rta_expires) {
		route->has |= SRV6_HAS_EXPIRES;
		route->expires = info->rta_expires > 0 ? info->rta_expires / SRV6_USER_HZ : 0;
	}
	return true;
}

static bool read_attr(const struct nlattr *attr, const struct nlattr *all, int len,
		      struct srv6_route *route)
{
	switch (nla_type(attr)) {
	case RTA_DST:
		return read_addr(attr, route->family, &route->dst.addr);
	case RTA_SRC:
		return read_addr(attr, route->family, &route->from.addr);
	case RTA_PREFSRC:
		return read_addr(attr, route->family, &route->src);
	case RTA_TABLE:
		return read_u32(attr, &route->table);
	case RTA_PRIORITY:
		route->has |= SRV6_HAS_METRIC;
		return read_u32(attr, &route->metric);
	case SRV6_RTA_NH_ID:
		return read_u32(attr, &route->nhid);
	case RTA_IIF:
		return read_u32(attr, &route->iifindex);
	case RTA_PREF:
		if (nla_len(attr) != 1)
			return false;
		route->has |= SRV6_HAS_PREF;
		route->pref = nla_get_u8(attr);
		return true;
	case RTA_EXPIRES:
		route->has |= SRV6_HAS_EXPIRES;
		return read_u32(attr, &route->expires);
	case RTA_CACHEINFO:
		return read_expiry(attr, route);
	case RTA_METRICS:
		return read_metrics(attr, route);
	case RTA_MULTIPATH:
		return read_multipath(attr, route);
	case RTA_MARK:
		return read_u32(attr, &route->mark);
	case RTA_UID: /* the reply to a look-up echoes the uid that was used */
	case RTA_PAD:
		return true;
	default:
		return read_path_attr(attr, all, len, route, route->paths);
	}
}

static bool read_route(const struct nlmsghdr *msg, struct srv6_route *route)
{
	const struct rtmsg *header = nlmsg_data(msg);
	const struct nlattr *all = nlmsg_attrdata(msg, sizeof(*header)), *attr = all;
	const int len = nlmsg_attrlen(msg, sizeof(*header));

	if (!nlmsg_valid_hdr(msg, sizeof(*header)) ||
	    (header->rtm_family != AF_INET && header->rtm_family != AF_INET6) ||
	    header->rtm_dst_len > srv6_family_bits(header->rtm_family) ||
	    header->rtm_src_len > srv6_family_bits(header->rtm_family))
		return false;

	srv6_route_init(route, header->rtm_family);
	route->has = SRV6_HAS_DST | SRV6_HAS_TYPE | SRV6_HAS_TABLE | SRV6_HAS_PROTO |
		     SRV6_HAS_SCOPE | SRV6_HAS_TOS;
	route->dst = (struct srv6_prefix){ { header->rtm_family }, header->rtm_dst_len };
	if (header->rtm_src_len) {
		route->has |= SRV6_HAS_FROM;
		route->from = (struct srv6_prefix){ { header->rtm_family }, header->rtm_src_len };
	}
	route->message = msg;
	route->type = header->rtm_type;
	route->table = header->rtm_table;
	route->proto = header->rtm_protocol;
	route->scope = header->rtm_scope;
	route->paths[0].flags = header->rtm_flags;
	route->tos = header->rtm_tos;
	/*
	 * RTM_F_CLONED means a cached route only in a dump (NLM_F_MULTI). The reply to an IPv4
	 * look-up has that flag too.
	 */
	route->is_cached = (header->rtm_flags & RTM_F_CLONED) && (msg->nlmsg_flags & NLM_F_MULTI);

	for (int left = len; nla_ok(attr, left); attr = nla_next(attr, &left))
		if (!read_attr(attr, all, len, route))
			return false;
	return true;
}

int srv6_route_decode(const struct nlmsghdr *msg, struct srv6_route *route, struct srv6_error *err)
{
	if (!read_route(msg, route))
		return srv6_refused(err, EBADMSG, "cannot read a route from the kernel");
	return 0;
}
