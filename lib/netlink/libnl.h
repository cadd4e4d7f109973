/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * We use libnl to build and parse link messages, but send and receive them on our own socket.
 * libnl's socket code would lose the errno and the kernel's extended ACK message.
 */
#ifndef LIB_NETLINK_LIBNL_H
#define LIB_NETLINK_LIBNL_H

#include <srv6/netlink.h>

typedef int libnl_visitor(struct nl_object *object, void *arg, struct srv6_error *err);

/*
 * Sends a request that libnl has built. `built` is the return value of the libnl function that
 * built it, and a negative value is reported as an error.
 */
int libnl_send(struct srv6_nl *nl, int built, struct nl_msg *request, struct srv6_error *err);
/* Like srv6_nl_ask(), but parses each reply into a libnl object and passes that to `visit`. */
int libnl_ask(struct srv6_nl *nl, struct nl_msg *request, libnl_visitor *visit, void *arg,
	      struct srv6_error *err);
/* Parses one message into a libnl object, and passes that object to `visit`. */
int libnl_decode(const struct nlmsghdr *message, libnl_visitor *visit, void *arg,
		 struct srv6_error *err);

#endif
