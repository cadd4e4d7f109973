/* SPDX-License-Identifier: GPL-2.0-only */
/* libnl builds and parses these messages. They travel by our socket, for the sake of its errors. */
#ifndef LIB_NETLINK_LIBNL_H
#define LIB_NETLINK_LIBNL_H

#include <netlink/msg.h>

#include <srv6/netlink.h>

typedef int object_visitor(struct nl_object *object, void *arg, struct srv6_error *err);

/* `built` is what libnl's builder returned. */
int object_send(struct srv6_nl *nl, int built, struct nl_msg *request, struct srv6_error *err);
/* Sends a request that has only its family's header, and visits the objects that come back. */
int object_ask(struct srv6_nl *nl, int type, int flags, const void *header, size_t len,
	       object_visitor *visit, void *arg, struct srv6_error *err);

#endif
