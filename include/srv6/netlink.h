/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Netlink sockets, requests, dumps, notifications and batches. Unlike libnl, this code reports the
 * kernel's errno and its extended ACK message when a request fails.
 */
#ifndef SRV6_NETLINK_H
#define SRV6_NETLINK_H

#include <netlink/attr.h>
#include <netlink/msg.h>

#include <srv6/error.h>

/* Kernel headers before Linux 5.3 do not define these constants. */
#define SRV6_RTM_NEWNEXTHOP 104
#define SRV6_RTM_DELNEXTHOP 105
#define SRV6_RTM_GETNEXTHOP 106
#define SRV6_RTNLGRP_NEXTHOP 32
#define SRV6_NHA_ID 1

struct srv6_nl;

/* A callback that gets each netlink reply. It returns 0, or -1 with `err` set. */
typedef int srv6_nl_handler(const struct nlmsghdr *reply, void *arg, struct srv6_error *err);

/*
 * Opens a netlink socket. The socket stays in the caller's current network namespace, even if the
 * caller later enters another namespace.
 */
struct srv6_nl *srv6_nl_open(int protocol, struct srv6_error *err);
void srv6_nl_close(struct srv6_nl *nl);

/*
 * Allocates a request whose payload starts with `header`, such as a struct rtmsg. Returns NULL if
 * memory runs out.
 */
struct nl_msg *srv6_nl_request(int type, int flags, const void *header, size_t len);
/* Returns true if we have CAP_NET_ADMIN in the socket's network namespace. */
bool srv6_nl_is_privileged(struct srv6_nl *nl);
/* Returns true if the error's errno means that the object, or its device, does not exist. */
bool srv6_error_is_absence(const struct srv6_error *err);

/*
 * srv6_nl_ask() sends a request, frees it, and passes each reply to `handler`. The handler may be
 * NULL, and must not use the same socket. A NULL request is reported as a failed allocation. If the
 * handler fails with ECANCELED, the remaining replies are not read, and the caller must close the
 * socket.
 *
 * A dump is complete even while other programs make changes. The handler gets each unchanged object
 * exactly once, and gets a changed object as it was at some moment. If no complete dump can be read
 * within SRV6_DUMP_SECONDS, the call fails with EAGAIN, and the handler may already have seen some
 * objects. A dump opens more sockets, so the calling thread must be in the network namespace of
 * `nl`.
 */
#define SRV6_DUMP_SECONDS 30
int srv6_nl_ask(struct srv6_nl *nl, struct nl_msg *request, srv6_nl_handler *handler, void *arg,
		struct srv6_error *err);

/*
 * A list of netlink messages, copied back to back into one buffer. A zeroed struct is an empty
 * list. Adding a message may reallocate the buffer.
 */
struct srv6_messages {
	char *bytes;
	size_t used, size;
};

#define srv6_for_each_message(message, messages)                                                \
	for (const struct nlmsghdr *(message) = srv6_messages_after(messages, NULL); (message); \
	     (message) = srv6_messages_after(messages, message))

/* Appends a copy of the message to the struct srv6_messages that is passed as `arg`. */
srv6_nl_handler srv6_messages_add;
/*
 * Returns the message after `message`, or NULL at the end. If `message` is NULL, returns the first.
 */
const struct nlmsghdr *srv6_messages_after(const struct srv6_messages *messages,
					   const struct nlmsghdr *message);
int srv6_messages_visit(const struct srv6_messages *messages, srv6_nl_handler *handler, void *arg,
			struct srv6_error *err);
void srv6_messages_free(struct srv6_messages *messages);

/*
 * A journal stores the kernel's notifications about routes, nexthops and rules, from the moment
 * that it is opened.
 */
struct srv6_journal;

enum srv6_journal_kind {
	/*
	 * Records every change. The caller must read the journal every few hundred changes, or
	 * notifications are lost.
	 */
	SRV6_JOURNAL_ALL,
	/*
	 * Records only the changes that sockets other than `nl` requested, including changes to
	 * IPv4 addresses and neighbours. A background thread keeps reading the notifications.
	 */
	SRV6_JOURNAL_OTHERS,
};

struct srv6_journal *srv6_journal_open(const struct srv6_nl *nl, enum srv6_journal_kind kind,
				       struct srv6_error *err);
/*
 * Passes each unread notification to `handler`. Its nlmsg_seq is overwritten with the time at which
 * it was received, in whole srv6_seconds().
 */
int srv6_journal_read(struct srv6_journal *journal, srv6_nl_handler *handler, void *arg,
		      struct srv6_error *err);
/* Returns true if any notification was lost before the last srv6_journal_read(). */
bool srv6_journal_has_gap(struct srv6_journal *journal);
void srv6_journal_close(struct srv6_journal *journal);

/*
 * Opens a socket that receives notifications about links, addresses, neighbours, routes, rules,
 * nexthops and netconf settings. Returns the descriptor, or -1.
 */
int srv6_listener_open(struct srv6_error *err);
/*
 * Attaches a socket filter that discards two kinds of notification. The first is those caused by
 * requests on `nl`. The second is those about a new route with a protocol other than `proto`,
 * unless the route replaces another. A routing daemon can then load a full table at no cost to the
 * listener.
 */
int srv6_listener_filter(int listener, const struct srv6_nl *nl, uint8_t proto,
			 struct srv6_error *err);
/*
 * Passes a limited number of queued notifications to `handler`, without blocking. Sets `*lost` if
 * the kernel has dropped notifications because the socket's buffer was full.
 */
int srv6_listener_read(int listener, srv6_nl_handler *handler, void *arg, bool *lost,
		       struct srv6_error *err);

/*
 * A batch sends many requests in one system call, and the kernel replies only to the requests that
 * fail. The kernel runs the requests in order. A failure does not stop the other requests of the
 * same system call.
 */
struct srv6_batch;

/*
 * The maximum number of requests in one system call. It is small enough that their error replies
 * all fit in a default receive buffer, so that none is lost.
 */
#define SRV6_BATCH_REQUESTS 128

/*
 * A callback for each request that the kernel refuses. It gets the request's tag, and the error in
 * `err`. It returns 0 to continue the batch, or -1 to fail.
 */
typedef int srv6_batch_refusal(uint32_t tag, void *arg, struct srv6_error *err);

struct srv6_batch *srv6_batch_new(struct srv6_nl *nl, srv6_batch_refusal *refusal, void *arg,
				  struct srv6_error *err);
/* Queues a copy of the request, and sends the queue if it is full. */
int srv6_batch_add(struct srv6_batch *batch, const struct nlmsghdr *request, uint32_t tag,
		   struct srv6_error *err);
/*
 * These two functions split srv6_batch_add() so that the caller can modify the queued copy.
 * srv6_batch_next() returns the copy, or NULL on an error, and srv6_batch_commit() then queues it.
 */
struct nlmsghdr *srv6_batch_next(struct srv6_batch *batch, const struct nlmsghdr *request,
				 struct srv6_error *err);
int srv6_batch_commit(struct srv6_batch *batch, uint32_t tag, struct srv6_error *err);
/* Like srv6_batch_add(), but also frees the request. */
int srv6_batch_take(struct srv6_batch *batch, struct nl_msg *request, uint32_t tag,
		    struct srv6_error *err);
/* Sends the requests that are still queued. */
int srv6_batch_flush(struct srv6_batch *batch, struct srv6_error *err);
void srv6_batch_free(struct srv6_batch *batch);

#endif
