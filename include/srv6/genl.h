/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Requests to the kernel's SEG6 generic netlink family, which manages the tunnel source address
 * (tunsrc) and the HMAC keys.
 */
#ifndef SRV6_GENL_H
#define SRV6_GENL_H

#include <linux/seg6_genl.h>
#include <srv6/netlink.h>

struct srv6_genl_attr {
	int type, len;
	const void *data;
};

/* Asks the kernel for the id of the SEG6 family. `nl` must be a NETLINK_GENERIC socket. */
int srv6_genl_find_seg6(struct srv6_nl *nl, uint16_t *family, struct srv6_error *err);
/*
 * Sends one SEG6 request on a temporary socket, and passes each reply to `handler`. `attrs` is
 * NULL, or an array that ends with an attribute of type 0.
 */
int srv6_genl_seg6(uint8_t command, int flags, const struct srv6_genl_attr *attrs,
		   srv6_nl_handler *handler, void *arg, struct srv6_error *err);
/*
 * Copies an attribute of a reply into `data`. Fails unless the attribute is exactly `len` bytes
 * long.
 */
int srv6_genl_read(const struct nlmsghdr *reply, int type, void *data, int len,
		   struct srv6_error *err);

#endif
