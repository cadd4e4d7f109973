/* SPDX-License-Identifier: GPL-2.0-only */
/* A netlink socket that keeps errno and the kernel's own words, both of which libnl drops. */
#ifndef SRV6_NETLINK_H
#define SRV6_NETLINK_H

#include <netlink/attr.h>
#include <netlink/msg.h>

#include <srv6/error.h>

/* Headers before 5.3 lack these. */
#define SRV6_RTM_NEWNEXTHOP 104
#define SRV6_RTM_DELNEXTHOP 105
#define SRV6_RTM_GETNEXTHOP 106
#define SRV6_RTNLGRP_NEXTHOP 32
#define SRV6_NHA_ID 1

struct srv6_nl;

/* Called for each reply. Returns 0, or -1 with err set. */
typedef int srv6_nl_handler(const struct nlmsghdr *reply, void *arg, struct srv6_error *err);

/* The socket belongs to the caller's network namespace of this moment, for good. */
struct srv6_nl *srv6_nl_open(int protocol, struct srv6_error *err);
void srv6_nl_close(struct srv6_nl *nl);

/* A request that starts with its family's header. Returns NULL if memory is short. */
struct nl_msg *srv6_nl_request(int type, int flags, const void *header, size_t len);
/* Whether we have CAP_NET_ADMIN over the socket's namespace. */
bool srv6_nl_is_privileged(struct srv6_nl *nl);
/* Whether a refusal says that the object, or its device, is not there. */
bool srv6_error_is_absence(const struct srv6_error *err);

/*
 * Sends a request, frees it, and reads the answer to its end. The handler may be NULL, and must
 * not use the same socket. A NULL request is taken as a failed allocation. If the handler fails
 * with ECANCELED, the rest of the answer is not read, and the socket must then be closed.
 *
 * A dump is whole even while others make changes: the handler gets each object that nobody touched
 * exactly once, and one that changed as it was at some moment. If that cannot be had within
 * SRV6_DUMP_SECONDS, it fails with EAGAIN, and the handler may have had a part. It opens further
 * sockets, so the calling thread must be in the namespace of `nl`.
 */
#define SRV6_DUMP_SECONDS 30
int srv6_nl_ask(struct srv6_nl *nl, struct nl_msg *request, srv6_nl_handler *handler, void *arg,
		struct srv6_error *err);

/* Copies of messages, end to end. Zeroed, it is empty. Adding one may move the others. */
struct srv6_messages {
	char *bytes;
	size_t used, size;
};

#define srv6_for_each_message(message, messages)                                                \
	for (const struct nlmsghdr *(message) = srv6_messages_after(messages, NULL); (message); \
	     (message) = srv6_messages_after(messages, message))

/* A handler, whose argument is the list. */
srv6_nl_handler srv6_messages_add;
/* With NULL, the first. */
const struct nlmsghdr *srv6_messages_after(const struct srv6_messages *messages,
					   const struct nlmsghdr *message);
int srv6_messages_visit(const struct srv6_messages *messages, srv6_nl_handler *handler, void *arg,
			struct srv6_error *err);
void srv6_messages_free(struct srv6_messages *messages);

/* The kernel's notifications of changes to routes, nexthops and rules, from its opening on. */
struct srv6_journal;

enum srv6_journal_kind {
	/* Every change. It must be read every few hundred changes, or some are lost. */
	SRV6_JOURNAL_ALL,
	/* Only what other sockets than `nl` asked for, IPv4 addresses and neighbours too. A thread keeps up. */
	SRV6_JOURNAL_OTHERS,
};

struct srv6_journal *srv6_journal_open(const struct srv6_nl *nl, enum srv6_journal_kind kind,
				       struct srv6_error *err);
/* Hands over those not read yet. nlmsg_seq has the second of each, by srv6_seconds(). */
int srv6_journal_read(struct srv6_journal *journal, srv6_nl_handler *handler, void *arg,
		      struct srv6_error *err);
/* Whether any was lost before the last reading. */
bool srv6_journal_has_gap(struct srv6_journal *journal);
void srv6_journal_close(struct srv6_journal *journal);

/* A socket that gets the notifications of links and of all that depends on them; or -1. */
int srv6_listener_open(struct srv6_error *err);
/*
 * Has the kernel drop the notifications that `nl` has caused, and those of a new route of another
 * protocol that replaces none. A daemon's full table then costs the listener nothing.
 */
int srv6_listener_filter(int listener, const struct srv6_nl *nl, uint8_t proto,
			 struct srv6_error *err);
/* Hands over some of those that wait. Sets `lost` if the kernel has dropped any for want of room. */
int srv6_listener_read(int listener, srv6_nl_handler *handler, void *arg, bool *lost,
		       struct srv6_error *err);

/*
 * Requests that need no reply, sent many to a system call. They run in order, and those that share
 * a send with a refused one still run.
 */
struct srv6_batch;

/* In one send. Few enough that their refusals fit a default receive buffer; an overflow would lose some. */
#define SRV6_BATCH_REQUESTS 128

/* Told of a refusal, in err, with the request's tag. Returns 0 to go on, or -1. */
typedef int srv6_batch_refusal(uint32_t tag, void *arg, struct srv6_error *err);

struct srv6_batch *srv6_batch_new(struct srv6_nl *nl, srv6_batch_refusal *refusal, void *arg,
				  struct srv6_error *err);
/* Copies the request. */
int srv6_batch_add(struct srv6_batch *batch, const struct nlmsghdr *request, uint32_t tag,
		   struct srv6_error *err);
/* The same in two steps, between which the caller may alter the copy. The first returns it, or NULL. */
struct nlmsghdr *srv6_batch_next(struct srv6_batch *batch, const struct nlmsghdr *request,
				 struct srv6_error *err);
int srv6_batch_commit(struct srv6_batch *batch, uint32_t tag, struct srv6_error *err);
/* As srv6_batch_add(), and frees the request. */
int srv6_batch_take(struct srv6_batch *batch, struct nl_msg *request, uint32_t tag,
		    struct srv6_error *err);
/* Sends what is still queued. */
int srv6_batch_flush(struct srv6_batch *batch, struct srv6_error *err);
void srv6_batch_free(struct srv6_batch *batch);

#endif
