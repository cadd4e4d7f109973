/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's SEG6 family of generic netlink, which has tunsrc and the HMAC keys. */
#ifndef SRV6_GENL_H
#define SRV6_GENL_H

#include <linux/seg6_genl.h>
#include <srv6/netlink.h>

struct srv6_genl_attr {
	int type, len;
	const void *data;
};

/* Asks for the number of the family, on a socket of NETLINK_GENERIC. */
int srv6_genl_find_seg6(struct srv6_nl *nl, uint16_t *family, struct srv6_error *err);
/* One request, on a socket of its own. `attrs` is NULL, or ends with one of type 0. */
int srv6_genl_seg6(uint8_t command, int flags, const struct srv6_genl_attr *attrs,
		   srv6_nl_handler *handler, void *arg, struct srv6_error *err);
/* Copies an attribute of a reply, which must be of just this length. */
int srv6_genl_read(const struct nlmsghdr *reply, int type, void *data, int len,
		   struct srv6_error *err);

#endif
