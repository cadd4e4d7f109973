/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Describes the order in which the kernel lists objects in a dump, for the dumps whose order we
 * know. dump.c uses it to merge several dumps.
 */
#ifndef LIB_NETLINK_ORDER_H
#define LIB_NETLINK_ORDER_H

#include <srv6/netlink.h>

/*
 * The position of an object in a dump. Within one routing table, the kernel lists objects in
 * ascending memcmp() order of `bytes`. Objects that share a position, such as the routes of one
 * prefix, are listed together in an unknown order.
 */
struct position {
	uint32_t table;
	uint8_t bytes[36];
};

struct dump_order {
	/*
	 * The multicast groups whose notifications may mean that an object was added to this dump
	 * or removed from it.
	 */
	uint32_t groups;
	/*
	 * Computes the position of the object in `reply`, which may be malformed. `position` is
	 * zeroed on entry.
	 */
	void (*locate)(const struct nlmsghdr *reply, struct position *position);
};

/*
 * Returns the order of the dump that an rtnetlink request asks for, or NULL if we do not know that
 * order.
 */
const struct dump_order *dump_order_of(const struct nlmsghdr *request);

#endif
