// SPDX-License-Identifier: GPL-2.0-only
/*
 * Encodes struct srv6_route as a netlink request. The request is built by hand, because libnl's
 * route objects do not support seg6. Each put_ function returns 0, or non-zero if the message is
 * full.
 */
#include <srv6/route.h>

static int put_addr(struct nl_msg *msg, int type, const struct srv6_addr *addr)
{
	if (!addr->family)
		return 0;
	return nla_put(msg, type, (int)srv6_family_bytes(addr->family), addr->bytes);
}

static int put_nonzero(struct nl_msg *msg, int type, uint32_t value)
{
	if (!value)
		return 0;
	return nla_put_u32(msg, type, value);
}

static int put_gateway(struct nl_msg *msg, int family, const struct srv6_addr *via)
{
	struct {
		uint16_t family;
		uint8_t bytes[16];
	} foreign = { via->family };

	if (!via->family || via->family == family)
		return put_addr(msg, RTA_GATEWAY, via);
	memcpy(foreign.bytes, via->bytes, sizeof(foreign.bytes));
	return nla_put(msg, RTA_VIA, sizeof(foreign), &foreign);
}

static int put_path(struct nl_msg *msg, int family, const struct srv6_path *path)
{
	if (put_gateway(msg, family, &path->via))
		return -1;
	if (put_nonzero(msg, RTA_FLOW, path->realms))
		return -1;
	/*
	 * A delete may give only the type of encapsulation, as in `encap seg6`, with no parameters.
	 */
	if (!path->seg6.mode)
		return srv6_path_is_srv6(path) ?
			       nla_put_u16(msg, RTA_ENCAP_TYPE, path->encap_type) :
			       0;
	return srv6_seg6_encode(&path->seg6, RTA_ENCAP, RTA_ENCAP_TYPE, msg);
}

static size_t bytes_since(struct nl_msg *msg, const void *start)
{
	return (const char *)nlmsg_tail(nlmsg_hdr(msg)) - (const char *)start;
}

static int put_multipath(struct nl_msg *msg, const struct srv6_route *route)
{
	struct nlattr *list = nla_reserve(msg, RTA_MULTIPATH, 0);

	if (!list)
		return -1;
	for (const struct srv6_path *path = route->paths; path < route->paths + route->npaths;
	     path++) {
		struct rtnexthop *hop = nlmsg_reserve(msg, sizeof(*hop), NLMSG_ALIGNTO);

		if (!hop || put_path(msg, route->family, path))
			return -1;
		hop->rtnh_len = bytes_since(msg, hop);
		hop->rtnh_flags = path->flags & RTNH_F_ONLINK;
		hop->rtnh_hops = path->weight - 1;
		hop->rtnh_ifindex = (int)path->ifindex;
	}
	if (bytes_since(msg, list) > UINT16_MAX)
		return -1;
	list->nla_len = bytes_since(msg, list);
	return 0;
}

static int put_paths(struct nl_msg *msg, const struct srv6_route *route)
{
	if (route->nhid)
		return nla_put_u32(msg, SRV6_RTA_NH_ID, route->nhid);
	if (route->multipath)
		return put_multipath(msg, route);
	if (put_nonzero(msg, RTA_OIF, route->paths[0].ifindex))
		return -1;
	return put_path(msg, route->family, &route->paths[0]);
}

static int put_metrics(struct nl_msg *msg, const struct srv6_route *route)
{
	struct nlattr *nest;

	if (srv6_route_needs_empty_metrics(route))
		return nla_put(msg, RTA_METRICS, 0, NULL);
	if (!srv6_route_has_metrics(route))
		return 0;
	nest = nla_nest_start(msg, RTA_METRICS);
	if (!nest)
		return -1;
	for (int id = RTAX_LOCK; id <= RTAX_MAX; id++)
		if (put_nonzero(msg, id, route->metrics[id]))
			return -1;
	if (*route->congestion && nla_put_string(msg, RTAX_CC_ALGO, route->congestion))
		return -1;
	return nla_nest_end(msg, nest);
}

static int put_head(struct nl_msg *msg, struct rtmsg *header, const struct srv6_route *route)
{
	if (nlmsg_append(msg, header, sizeof(*header), NLMSG_ALIGNTO))
		return -1;
	if (put_addr(msg, RTA_DST, &route->dst.addr))
		return -1;
	return put_addr(msg, RTA_SRC, &route->from.addr);
}

static int put_change(struct nl_msg *msg, const struct srv6_route *route, bool deletes)
{
	struct rtmsg header = {
		.rtm_family = route->family,
		.rtm_dst_len = route->dst.len,
		.rtm_src_len = route->from.len,
		.rtm_tos = route->tos,
		.rtm_protocol = route->proto,
		.rtm_scope = route->scope,
		.rtm_type = route->type,
		.rtm_flags = route->multipath ? 0 : route->paths[0].flags & RTNH_F_ONLINK,
	};

	/* A delete sends a wildcard for each field that its command did not give. */
	if (deletes && !(route->has & SRV6_HAS_PROTO))
		header.rtm_protocol = RTPROT_UNSPEC;
	if (deletes && !(route->has & SRV6_HAS_SCOPE))
		header.rtm_scope = RT_SCOPE_NOWHERE;
	/*
	 * A route that uses a blackhole nexthop is listed with the type blackhole, but a delete
	 * that gives that type does not find it.
	 */
	if (deletes &&
	    (!(route->has & SRV6_HAS_TYPE) || (route->nhid && route->type == RTN_BLACKHOLE)))
		header.rtm_type = RTN_UNSPEC;

	if (put_head(msg, &header, route))
		return -1;
	if (nla_put_u32(msg, RTA_TABLE, route->table))
		return -1;
	if (put_nonzero(msg, RTA_PRIORITY, route->metric))
		return -1;
	if (put_addr(msg, RTA_PREFSRC, &route->src))
		return -1;
	if (route->pref && nla_put_u8(msg, RTA_PREF, route->pref))
		return -1;
	if ((route->has & SRV6_HAS_EXPIRES) && nla_put_u32(msg, RTA_EXPIRES, route->expires))
		return -1;
	if (put_metrics(msg, route))
		return -1;
	return put_paths(msg, route);
}

static int put_dump(struct nl_msg *msg, const struct srv6_route *selector)
{
	struct rtmsg header = { .rtm_family = selector->family };

	if (selector->is_cached)
		header.rtm_flags = RTM_F_CLONED;
	if (nlmsg_append(msg, &header, sizeof(header), NLMSG_ALIGNTO))
		return -1;
	return put_nonzero(msg, RTA_TABLE, selector->table);
}

static int put_port(struct nl_msg *msg, int type, uint32_t port)
{
	return port ? nla_put_u16(msg, type, htons(port)) : 0;
}

/* Adds the packet fields that routing rules and the multipath hash may use in a look-up. */
static int put_flow(struct nl_msg *msg, const struct srv6_route *query)
{
	if (put_nonzero(msg, RTA_MARK, query->mark))
		return -1;
	if ((query->has & SRV6_HAS_UID) && nla_put_u32(msg, RTA_UID, query->uid))
		return -1;
	if (query->ipproto && nla_put_u8(msg, RTA_IP_PROTO, query->ipproto))
		return -1;
	if (put_port(msg, RTA_SPORT, query->sport) || put_port(msg, RTA_DPORT, query->dport))
		return -1;
	return put_nonzero(msg, SRV6_RTA_FLOWLABEL, htonl(query->flowlabel));
}

static int put_lookup(struct nl_msg *msg, const struct srv6_route *query)
{
	struct rtmsg header = {
		.rtm_family = query->family,
		.rtm_dst_len = srv6_family_bits(query->family),
		.rtm_src_len = query->from.len,
		.rtm_tos = query->tos,
	};

	if (query->fibmatch)
		header.rtm_flags |= RTM_F_FIB_MATCH;
	if (query->family == AF_INET)
		header.rtm_flags |= RTM_F_LOOKUP_TABLE;
	if (put_head(msg, &header, query))
		return -1;
	if (put_flow(msg, query))
		return -1;
	if (put_nonzero(msg, RTA_IIF, query->iifindex))
		return -1;
	return put_nonzero(msg, RTA_OIF, query->paths[0].ifindex);
}

static int message_type(enum srv6_verb verb)
{
	if (srv6_verb_makes(verb))
		return RTM_NEWROUTE;
	return verb == SRV6_DEL ? RTM_DELROUTE : RTM_GETROUTE;
}

static int put_request(struct nl_msg *msg, const struct srv6_route *route, enum srv6_verb verb)
{
	struct nlmsghdr *header = nlmsg_hdr(msg);

	header->nlmsg_type = message_type(verb);
	header->nlmsg_flags = srv6_verb_flags(verb);
	if (verb == SRV6_LIST)
		return put_dump(msg, route);
	if (verb == SRV6_GET)
		return put_lookup(msg, route);
	return put_change(msg, route, verb == SRV6_DEL);
}

/*
 * Returns a generous upper bound on the size of the request. It is still far less than libnl's
 * default size, which libnl would spend time zeroing.
 */
static size_t room_for(const struct srv6_route *route)
{
	size_t size = srv6_route_has_metrics(route) ? 512 : 256;

	for (unsigned int i = 0; i < route->npaths; i++) {
		const struct srv6_seg6 *seg6 = &route->paths[i].seg6;

		size += 64;
		if (seg6->mode)
			size += 256 + seg6->count * sizeof(seg6->segments[0]);
	}
	return size;
}

struct nl_msg *srv6_route_encode(const struct srv6_route *route, enum srv6_verb verb,
				 struct srv6_error *err)
{
	struct nl_msg *msg = nlmsg_alloc_size(room_for(route));

	if (!msg) {
		srv6_no_memory(err);
		return NULL;
	}
	if (put_request(msg, route, verb)) {
		srv6_bad_input(err, "the route's next hops exceed netlink's limit of 64 KiB");
		nlmsg_free(msg);
		return NULL;
	}
	return msg;
}
