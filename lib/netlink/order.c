// SPDX-License-Identifier: GPL-2.0-only
/*
 * Computes the position of a route or nexthop in the kernel's dump order. The orders here were
 * derived from the kernel's fib_table_dump(), fib6_walk_continue() and rtm_dump_walk_nexthops().
 */
#include "order.h"

#include <arpa/inet.h>
#include <linux/rtnetlink.h>
#include <sys/param.h>

#include "socket.h"

#define IPV6_BYTES 16
#define IPV6_BITS 128
#define NEXTHOP_HEADER_BYTES 8
/*
 * The kernel may delete routes together with their link, address or nexthop, without sending a
 * route notification. So we also listen for changes to those objects.
 */
#define DEPENDENCY_GROUPS (SRV6_GROUP(RTNLGRP_LINK) | SRV6_GROUP(SRV6_RTNLGRP_NEXTHOP))

struct route_fields {
	uint32_t table;
	uint8_t dst[IPV6_BYTES], src[IPV6_BYTES];
	uint8_t dst_len, src_len;
};

static void copy_payload(void *value, size_t size, const struct rtattr *attr)
{
	memcpy(value, RTA_DATA(attr), MIN(size, RTA_PAYLOAD(attr)));
}

static struct route_fields read_route(const struct nlmsghdr *reply)
{
	const struct rtmsg *header = NLMSG_DATA(reply);
	int left = (int)reply->nlmsg_len - (int)NLMSG_SPACE(sizeof(*header));
	struct route_fields route = {};

	if (left < 0)
		return route;
	route.dst_len = MIN(header->rtm_dst_len, IPV6_BITS);
	route.src_len = MIN(header->rtm_src_len, IPV6_BITS);
	for (const struct rtattr *attr = RTM_RTA(header); RTA_OK(attr, left);
	     attr = RTA_NEXT(attr, left)) {
		if (attr->rta_type == RTA_TABLE)
			copy_payload(&route.table, sizeof(route.table), attr);
		else if (attr->rta_type == RTA_DST)
			copy_payload(route.dst, sizeof(route.dst), attr);
		else if (attr->rta_type == RTA_SRC)
			copy_payload(route.src, sizeof(route.src), attr);
	}
	return route;
}

/*
 * IPv4 routes are dumped in order of address. Prefixes with the same address but different lengths
 * are one leaf of the kernel's trie, and so share a position.
 */
static void locate_route4(const struct nlmsghdr *reply, struct position *position)
{
	const struct route_fields route = read_route(reply);

	position->table = route.table;
	memcpy(position->bytes, route.dst, sizeof(struct in_addr));
}

/*
 * Encodes a position that sorts a prefix after all the prefixes that it contains. It sorts by the
 * prefix's last address, and then puts longer prefixes first.
 */
static void place_after_contents(const uint8_t *address, unsigned int len, uint8_t *bytes)
{
	memcpy(bytes, address, IPV6_BYTES);
	if (len < IPV6_BITS) {
		bytes[len / 8] |= 0xff >> (len % 8);
		memset(bytes + len / 8 + 1, 0xff, IPV6_BYTES - len / 8 - 1);
	}
	bytes[IPV6_BYTES] = 1;
	bytes[IPV6_BYTES + 1] = IPV6_BITS - len;
}

static void place_before_contents(const uint8_t *address, unsigned int len, uint8_t *bytes)
{
	memcpy(bytes, address, IPV6_BYTES);
	bytes[IPV6_BYTES + 1] = len;
}

/*
 * IPv6 routes are dumped with each prefix after the prefixes that it contains. Routes with a source
 * prefix are the exception: they form a subtree, which the kernel dumps before it descends to the
 * more specific destinations.
 */
static void locate_route6(const struct nlmsghdr *reply, struct position *position)
{
	const struct route_fields route = read_route(reply);

	position->table = route.table;
	if (!route.src_len) {
		place_after_contents(route.dst, route.dst_len, position->bytes);
		return;
	}
	place_before_contents(route.dst, route.dst_len, position->bytes);
	place_after_contents(route.src, route.src_len, position->bytes + IPV6_BYTES + 2);
}

static void locate_nexthop(const struct nlmsghdr *reply, struct position *position)
{
	const struct nlattr *attr;
	uint32_t id;

	if (!nlmsg_valid_hdr(reply, NEXTHOP_HEADER_BYTES))
		return;
	attr = nlmsg_find_attr((struct nlmsghdr *)reply, NEXTHOP_HEADER_BYTES, SRV6_NHA_ID);
	if (!attr || nla_len(attr) != sizeof(id))
		return;
	id = htonl(nla_get_u32(attr));
	memcpy(position->bytes, &id, sizeof(id));
}

const struct dump_order *dump_order_of(const struct nlmsghdr *request)
{
	static const struct dump_order routes4 = {
		DEPENDENCY_GROUPS | SRV6_GROUP(RTNLGRP_IPV4_ROUTE) |
			SRV6_GROUP(RTNLGRP_IPV4_IFADDR),
		locate_route4,
	};
	static const struct dump_order routes6 = {
		DEPENDENCY_GROUPS | SRV6_GROUP(RTNLGRP_IPV6_ROUTE) |
			SRV6_GROUP(RTNLGRP_IPV6_IFADDR),
		locate_route6,
	};
	static const struct dump_order nexthops = { DEPENDENCY_GROUPS, locate_nexthop };
	const struct rtmsg *header = NLMSG_DATA(request);

	if (request->nlmsg_type == SRV6_RTM_GETNEXTHOP)
		return &nexthops;
	/*
	 * We know no order for cached routes, because the kernel lists each of them at the position
	 * of the route that it was cloned from.
	 */
	if (request->nlmsg_type != RTM_GETROUTE || (header->rtm_flags & RTM_F_CLONED))
		return NULL;
	return header->rtm_family == AF_INET ? &routes4 : &routes6;
}
