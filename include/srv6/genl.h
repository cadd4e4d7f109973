/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's SEG6 family of generic netlink. */
#ifndef SRV6_GENL_H
#define SRV6_GENL_H

#include <linux/seg6_genl.h>
#include <srv6/netlink.h>

struct genl_attr {
	int type, len;
	const void *data;
};

/* The attributes end with one of type 0. */
int seg6_call(uint8_t command, int flags, const struct genl_attr *attrs, srv6_nl_handler *handler,
	      void *arg, struct srv6_error *err);
/* Copies an attribute of a reply, which must be of just this length. */
int genl_read(const struct nlmsghdr *reply, int type, void *data, int len, struct srv6_error *err);

#endif
