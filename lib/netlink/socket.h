/* SPDX-License-Identifier: GPL-2.0-only */
/* What single requests and batches share. */
#ifndef LIB_SOCKET_H
#define LIB_SOCKET_H

#include <srv6/netlink.h>

/* Above the largest route: an attribute's length has 16 bits. */
#define SRV6_NL_MESSAGE_MAX ((size_t)72 * 1024)

struct srv6_nl {
	struct nl_sock *sock;
	int protocol;
	size_t room; /* that a read offers; the kernel cuts later dumps into datagrams of the most so far */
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

/* What is done with an answer. Each function may be NULL. */
struct srv6_nl_reader {
	srv6_nl_handler *handle_reply;
	/* Is told of each datagram before its replies are handled. */
	int (*begin_datagram)(const struct nlmsghdr *first, size_t len, void *arg,
			      struct srv6_error *err);
	void *arg;
	bool was_interrupted; /* set if the kernel says that its list changed meanwhile */
};

/* Sends a request, which it numbers and keeps, and reads the answer just as it comes. */
int srv6_nl_exchange(struct srv6_nl *nl, struct nlmsghdr *request, struct srv6_nl_reader *reader,
		     struct srv6_error *err);
/* As srv6_nl_ask(), for a dump. */
int srv6_nl_dump(struct srv6_nl *nl, struct nlmsghdr *request, srv6_nl_handler *handler, void *arg,
		 struct srv6_error *err);

#define SRV6_GROUP(group) (1U << ((group)-1))
/* A socket that gets the notifications of those groups of rtnetlink; or -1. */
int srv6_nl_listen(uint32_t groups, struct srv6_error *err);

/* Gives it room for some tens of thousands. */
void srv6_nl_enlarge(int listener);

int srv6_nl_send(struct srv6_nl *nl, const void *data, size_t len, struct srv6_error *err);
/* Reads one datagram into nl->buffer. Returns its length; 0 if none waits under MSG_DONTWAIT. */
int srv6_nl_receive(struct srv6_nl *nl, int flags, struct srv6_error *err);
/* Turns NLMSG_ERROR or NLMSG_DONE into 0, or into an error in the kernel's words. */
int srv6_nl_outcome(const struct nlmsghdr *reply, struct srv6_error *err);

#endif
