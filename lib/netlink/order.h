/* SPDX-License-Identifier: GPL-2.0-only */
/* The order in which the kernel lists the objects of a dump, for those dumps that have one. */
#ifndef LIB_NETLINK_ORDER_H
#define LIB_NETLINK_ORDER_H

#include <srv6/netlink.h>

/*
 * Within a table, positions ascend by memcmp(). Objects that share one, as the routes of a prefix
 * do, come together in no known order.
 */
struct position {
	uint32_t table;
	uint8_t bytes[36];
};

struct dump_order {
	/* The groups whose notifications may mean that such an object has come or gone. */
	uint32_t groups;
	/* Fills a zeroed position. The message may be malformed. */
	void (*locate)(const struct nlmsghdr *reply, struct position *position);
};

/* For a request of rtnetlink. NULL if its dump has no order that we know. */
const struct dump_order *dump_order_of(const struct nlmsghdr *request);

#endif
