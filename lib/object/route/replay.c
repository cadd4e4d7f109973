// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turns the kernel's own message about a route into a request that the kernel accepts. This
 * preserves attributes that struct srv6_route cannot represent, so any route can be deleted and
 * restored. Only status information is removed. The prefix, the protocol, the expiry and `onlink`
 * are taken from the struct and not from the message, so that a caller can change them.
 */
#include <srv6/route.h>

static bool describes_path(int type)
{
	return type == RTA_OIF || type == RTA_GATEWAY || type == RTA_VIA || type == RTA_MULTIPATH ||
	       type == RTA_ENCAP || type == RTA_ENCAP_TYPE;
}

static bool is_left_out(const struct srv6_route *route, int type)
{
	if (type == RTA_CACHEINFO || type == RTA_PAD)
		return true;
	/*
	 * A dump reports both a nexthop object's id and its paths. A request must have only the id.
	 */
	return route->nhid && describes_path(type);
}

#define for_each_hop(hop, left, multipath)                             \
	for ((hop) = nla_data(multipath), (left) = nla_len(multipath); \
	     (left) >= (int)sizeof(*(hop)) && RTNH_OK(hop, left);      \
	     (left) -= RTNH_ALIGN((hop)->rtnh_len), (hop) = RTNH_NEXT(hop))

/*
 * Clears status flags such as linkdown from each path, since the kernel refuses them in a request.
 */
static void clear_state(struct nlattr *multipath, const struct srv6_route *route)
{
	unsigned int index = 0;
	struct rtnexthop *hop;
	int left;

	for_each_hop(hop, left, multipath) {
		if (index < route->npaths)
			hop->rtnh_flags = route->paths[index++].flags;
		hop->rtnh_flags &= RTNH_F_ONLINK;
	}
}

static struct nlattr *copy_attr(struct nl_msg *msg, const struct nlattr *attr)
{
	struct nlattr *copy = nla_reserve(msg, attr->nla_type, nla_len(attr));

	if (copy)
		memcpy(nla_data(copy), nla_data(attr), nla_len(attr));
	return copy;
}

static int put_request(struct nl_msg *msg, const struct srv6_route *route, enum srv6_verb verb)
{
	struct rtmsg header = *(const struct rtmsg *)nlmsg_data(route->message);
	const struct nlattr *attr;
	int left;

	nlmsg_hdr(msg)->nlmsg_type = verb == SRV6_DEL ? RTM_DELROUTE : RTM_NEWROUTE;
	nlmsg_hdr(msg)->nlmsg_flags = srv6_verb_flags(verb);
	header.rtm_dst_len = route->dst.len;
	header.rtm_protocol = route->proto;
	header.rtm_flags = route->is_cached ? RTM_F_CLONED : 0;
	if (!route->nhid && !route->multipath)
		header.rtm_flags |= route->paths[0].flags & RTNH_F_ONLINK;
	/*
	 * The kernel reports the type blackhole if the route's nexthop object is a blackhole. That
	 * is not the route's own type, so do not send it back.
	 */
	if (route->nhid && header.rtm_type == RTN_BLACKHOLE)
		header.rtm_type = verb == SRV6_DEL ? RTN_UNSPEC : RTN_UNICAST;
	if (nlmsg_append(msg, &header, sizeof(header), NLMSG_ALIGNTO))
		return -1;
	nlmsg_for_each_attr(attr, route->message, sizeof(header), left) {
		struct nlattr *copy;

		if (is_left_out(route, nla_type(attr)))
			continue;
		copy = copy_attr(msg, attr);
		if (!copy)
			return -1;
		if (nla_type(attr) == RTA_MULTIPATH)
			clear_state(copy, route);
		if (nla_type(attr) == RTA_DST)
			memcpy(nla_data(copy), route->dst.addr.bytes, nla_len(copy));
	}
	if (srv6_route_needs_empty_metrics(route) && nla_put(msg, RTA_METRICS, 0, NULL))
		return -1;
	if (verb == SRV6_DEL || !(route->has & SRV6_HAS_EXPIRES))
		return 0;
	return nla_put_u32(msg, RTA_EXPIRES, route->expires ?: 1);
}

struct nl_msg *srv6_route_replay(const struct srv6_route *route, enum srv6_verb verb,
				 struct srv6_error *err)
{
	struct nl_msg *msg = nlmsg_alloc_size(route->message->nlmsg_len + nla_total_size(0) +
					      nla_total_size(sizeof(uint32_t)));

	if (msg && !put_request(msg, route, verb))
		return msg;
	nlmsg_free(msg);
	srv6_no_memory(err);
	return NULL;
}

static const struct nlattr *find_attr(const struct nlmsghdr *message, int type)
{
	return nlmsg_find_attr((struct nlmsghdr *)message, sizeof(struct rtmsg), type);
}

size_t srv6_route_destination_offset(const struct nlmsghdr *message)
{
	const struct nlattr *dst = find_attr(message, RTA_DST);

	return dst ? (const char *)nla_data(dst) - (const char *)message : 0;
}

unsigned int srv6_route_count_hops(const struct nlmsghdr *message)
{
	const struct nlattr *multipath = find_attr(message, RTA_MULTIPATH);
	const struct rtnexthop *hop;
	unsigned int count = 0;
	int left;

	if (!multipath)
		return 0;
	for_each_hop(hop, left, multipath)
		count++;
	return count;
}

static int put_kept_hops(struct nl_msg *msg, const struct nlattr *multipath,
			 srv6_path_filter *keeps, const void *arg)
{
	struct nlattr *list = nla_reserve(msg, RTA_MULTIPATH, 0);
	unsigned int index = 0;
	struct rtnexthop *hop;
	int left;

	if (!list)
		return -1;
	for_each_hop(hop, left, multipath) {
		if (!keeps(hop, index++, arg))
			continue;
		if (nlmsg_append(msg, hop, hop->rtnh_len, NLMSG_ALIGNTO))
			return -1;
		list->nla_len += RTNH_ALIGN(hop->rtnh_len);
	}
	return 0;
}

static int put_narrowed(struct nl_msg *msg, const struct nlmsghdr *message, srv6_path_filter *keeps,
			const void *arg)
{
	const struct nlattr *attr;
	int left;

	*nlmsg_hdr(msg) = *message;
	nlmsg_hdr(msg)->nlmsg_len = NLMSG_HDRLEN;
	if (nlmsg_append(msg, nlmsg_data(message), sizeof(struct rtmsg), NLMSG_ALIGNTO))
		return -1;
	nlmsg_for_each_attr(attr, message, sizeof(struct rtmsg), left) {
		const bool is_multipath = nla_type(attr) == RTA_MULTIPATH;

		if (is_multipath && put_kept_hops(msg, attr, keeps, arg))
			return -1;
		if (!is_multipath && !copy_attr(msg, attr))
			return -1;
	}
	return 0;
}

struct nl_msg *srv6_route_narrow(const struct nlmsghdr *message, srv6_path_filter *keeps,
				 const void *arg, struct srv6_error *err)
{
	struct nl_msg *msg = nlmsg_alloc_size(NLMSG_ALIGN(message->nlmsg_len));

	if (msg && !put_narrowed(msg, message, keeps, arg))
		return msg;
	nlmsg_free(msg);
	srv6_no_memory(err);
	return NULL;
}

static int put_grafted(struct nl_msg *msg, const struct nlmsghdr *single,
		       const struct nlmsghdr *multipath)
{
	const struct nlattr *attr;
	int left;

	nlmsg_hdr(msg)->nlmsg_type = RTM_NEWROUTE;
	if (nlmsg_append(msg, nlmsg_data(single), sizeof(struct rtmsg), NLMSG_ALIGNTO))
		return -1;
	nlmsg_for_each_attr(attr, single, sizeof(struct rtmsg), left)
		if (!describes_path(nla_type(attr)) && !copy_attr(msg, attr))
			return -1;
	return copy_attr(msg, find_attr(multipath, RTA_MULTIPATH)) ? 0 : -1;
}

struct nl_msg *srv6_route_graft(const struct nlmsghdr *single, const struct nlmsghdr *multipath,
				struct srv6_error *err)
{
	struct nl_msg *msg = nlmsg_alloc_size(single->nlmsg_len + multipath->nlmsg_len);

	if (msg && !put_grafted(msg, single, multipath))
		return msg;
	nlmsg_free(msg);
	srv6_no_memory(err);
	return NULL;
}
