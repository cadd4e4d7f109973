/* SPDX-License-Identifier: GPL-2.0-only */
/* The internals of struct srv6_nl, which the files of lib/netlink/ share. */
#ifndef LIB_SOCKET_H
#define LIB_SOCKET_H

#include <srv6/netlink.h>

/*
 * The size of our message buffers. Any route message fits, because the attribute with its paths has
 * a 16-bit length, and so holds at most 64 KiB.
 */
#define SRV6_NL_MESSAGE_MAX ((size_t)72 * 1024)

struct srv6_nl {
	struct nl_sock *sock;
	int protocol;
	/*
	 * The buffer size that each recv() offers. The kernel sizes the datagrams of later dumps by
	 * the largest buffer that has been offered so far.
	 */
	size_t room;
	/*
	 * The descriptor from which replies are read: the netlink socket, or the prefetch thread's
	 * socket pair.
	 */
	int source;
	struct srv6_prefetch *prefetch; /* NULL unless the prefetch thread is running */
	uint32_t seq;
	char buffer[SRV6_NL_MESSAGE_MAX] __attribute__((aligned(8)));
};

static inline bool srv6_nl_is_outcome(const struct nlmsghdr *reply)
{
	return reply->nlmsg_type == NLMSG_ERROR || reply->nlmsg_type == NLMSG_DONE;
}

/*
 * Starts a thread that receives the rest of the current dump. It does nothing if we have only one
 * CPU.
 */
void srv6_prefetch_start(struct srv6_nl *nl);
/*
 * Stops the prefetch thread, if it is running. Returns the errno with which the thread failed, or
 * 0.
 */
int srv6_prefetch_stop(struct srv6_nl *nl);

/* The callbacks that process the replies to a request. Each callback may be NULL. */
struct srv6_nl_reader {
	srv6_nl_handler *handle_reply;
	/* Called for each datagram, before the replies in it are passed to `handle_reply`. */
	int (*begin_datagram)(const struct nlmsghdr *first, size_t len, void *arg,
			      struct srv6_error *err);
	void *arg;
	bool was_interrupted; /* set if a reply had NLM_F_DUMP_INTR: the dump may be inconsistent */
};

/*
 * Gives the request a sequence number, sends it, and passes the replies to `reader`. Unlike
 * srv6_nl_ask(), it does not free the request, and does not repair a dump that changes disturbed.
 */
int srv6_nl_exchange(struct srv6_nl *nl, struct nlmsghdr *request, struct srv6_nl_reader *reader,
		     struct srv6_error *err);
/* Reads a complete dump on behalf of srv6_nl_ask(). It does not free the request. */
int srv6_nl_dump(struct srv6_nl *nl, struct nlmsghdr *request, srv6_nl_handler *handler, void *arg,
		 struct srv6_error *err);

#define SRV6_GROUP(group) (1U << ((group)-1))
/*
 * Opens a non-blocking socket that receives rtnetlink notifications. `groups` is a mask of
 * SRV6_GROUP() bits. Returns the descriptor, or -1.
 */
int srv6_nl_listen(uint32_t groups, struct srv6_error *err);

/* Enlarges the socket's receive buffer, to hold some tens of thousands of notifications. */
void srv6_nl_enlarge(int listener);

int srv6_nl_send(struct srv6_nl *nl, const void *data, size_t len, struct srv6_error *err);
/*
 * Reads one datagram into nl->buffer, and returns its length. Returns 0 if MSG_DONTWAIT was given
 * and nothing is queued, or -1 on an error.
 */
int srv6_nl_receive(struct srv6_nl *nl, int flags, struct srv6_error *err);
/*
 * Checks the result code in an NLMSG_ERROR or NLMSG_DONE message. Returns 0 for success, or -1 with
 * the kernel's errno and extended ACK message in `err`.
 */
int srv6_nl_outcome(const struct nlmsghdr *reply, struct srv6_error *err);

#endif
