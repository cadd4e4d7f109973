/* SPDX-License-Identifier: GPL-2.0-only */
/* What single requests and batches share. */
#ifndef LIB_SOCKET_H
#define LIB_SOCKET_H

#include <srv6/netlink.h>

/* Above the largest route: an attribute's length has 16 bits. */
#define SRV6_NL_MESSAGE_MAX ((size_t)72 * 1024)

struct srv6_nl {
	struct nl_sock *sock;
	int source; /* where replies are read: the socket, unless they are prefetched */
	struct srv6_prefetch *prefetch; /* NULL unless that thread runs */
	uint32_t seq;
	char buffer[SRV6_NL_MESSAGE_MAX] __attribute__((aligned(8)));
};

static inline bool srv6_nl_is_outcome(const struct nlmsghdr *reply)
{
	return reply->nlmsg_type == NLMSG_ERROR || reply->nlmsg_type == NLMSG_DONE;
}

/* Reads the rest of the present answer on another CPU, if there is one to be had. */
void srv6_prefetch_start(struct srv6_nl *nl);
/* Returns the errno that cut the answer short, or 0. */
int srv6_prefetch_stop(struct srv6_nl *nl);

int srv6_nl_send(struct srv6_nl *nl, const void *data, size_t len, struct srv6_error *err);
/* Reads one datagram into nl->buffer. Returns its length; 0 if none waits under MSG_DONTWAIT. */
int srv6_nl_receive(struct srv6_nl *nl, int flags, struct srv6_error *err);
/* Turns NLMSG_ERROR or NLMSG_DONE into 0, or into an error in the kernel's words. */
int srv6_nl_outcome(const struct nlmsghdr *reply, struct srv6_error *err);

#endif
