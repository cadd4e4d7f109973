// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel's message of a route, turned into a request that it will take. This keeps what the
 * model cannot hold, so any route can be deleted and put back. Only state must be taken out.
 */
#include <srv6/route.h>

/* It describes a nexthop object twice, by id and by content, and a request must not. */
static bool describes_path(int type)
{
	return type == RTA_OIF || type == RTA_GATEWAY || type == RTA_VIA || type == RTA_MULTIPATH ||
	       type == RTA_ENCAP || type == RTA_ENCAP_TYPE;
}

static bool is_left_out(const struct srv6_route *route, int type)
{
	if (type == RTA_CACHEINFO || type == RTA_PAD)
		return true;
	/* A dump gives a nexthop object twice, by id and by content, and a request must not. */
	return route->nhid && describes_path(type);
}

/* Flags such as linkdown are state, and a request that has them is refused. */
static void clear_state(struct nlattr *multipath)
{
	struct rtnexthop *hop = nla_data(multipath);

	for (int left = nla_len(multipath); left >= (int)sizeof(*hop) && RTNH_OK(hop, left);
	     hop = RTNH_NEXT(hop)) {
		hop->rtnh_flags &= RTNH_F_ONLINK;
		left -= RTNH_ALIGN(hop->rtnh_len);
	}
}

static int put_request(struct nl_msg *msg, const struct srv6_route *route, enum srv6_verb verb)
{
	struct rtmsg header = *(const struct rtmsg *)nlmsg_data(route->message);
	const struct nlattr *attr;
	int left;

	nlmsg_hdr(msg)->nlmsg_type = verb == SRV6_DEL ? RTM_DELROUTE : RTM_NEWROUTE;
	nlmsg_hdr(msg)->nlmsg_flags = srv6_verb_flags(verb);
	header.rtm_flags &= RTNH_F_ONLINK;
	if (route->nhid || route->multipath)
		header.rtm_flags = 0;
	/* Such a route only shows the type of its nexthop. */
	if (route->nhid && header.rtm_type == RTN_BLACKHOLE)
		header.rtm_type = verb == SRV6_DEL ? RTN_UNSPEC : RTN_UNICAST;
	if (nlmsg_append(msg, &header, sizeof(header), NLMSG_ALIGNTO))
		return -1;
	nlmsg_for_each_attr(attr, route->message, sizeof(header), left) {
		struct nlattr *copy;

		if (is_left_out(route, nla_type(attr)))
			continue;
		copy = nla_reserve(msg, attr->nla_type, nla_len(attr));
		if (!copy)
			return -1;
		memcpy(nla_data(copy), nla_data(attr), nla_len(attr));
		if (nla_type(attr) == RTA_MULTIPATH)
			clear_state(copy);
	}
	if (verb == SRV6_DEL || !(route->has & SRV6_HAS_EXPIRES))
		return 0;
	return nla_put_u32(msg, RTA_EXPIRES, route->expires ?: 1);
}

struct nl_msg *srv6_route_replay(const struct srv6_route *route, enum srv6_verb verb,
				 struct srv6_error *err)
{
	struct nl_msg *msg =
		nlmsg_alloc_size(route->message->nlmsg_len + nla_total_size(sizeof(uint32_t)));

	if (msg && !put_request(msg, route, verb))
		return msg;
	nlmsg_free(msg);
	srv6_no_memory(err);
	return NULL;
}
