/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libnl builds and parses the messages of links. They travel by our own
 * socket all the same, since libnl's would lose errno and the kernel's words.
 */
#ifndef LIB_NETLINK_LIBNL_H
#define LIB_NETLINK_LIBNL_H

#include <srv6/netlink.h>

typedef int libnl_visitor(struct nl_object *object, void *arg, struct srv6_error *err);

/* `built` is what libnl's builder of the request returned. */
int libnl_send(struct srv6_nl *nl, int built, struct nl_msg *request, struct srv6_error *err);
/* As srv6_nl_ask(), with each reply parsed into one of libnl's objects. */
int libnl_ask(struct srv6_nl *nl, struct nl_msg *request, libnl_visitor *visit, void *arg,
	      struct srv6_error *err);
/* Visits the object of one message. */
int libnl_decode(const struct nlmsghdr *message, libnl_visitor *visit, void *arg,
		 struct srv6_error *err);

#endif
