/* SPDX-License-Identifier: GPL-2.0-only */
/* A netlink socket that keeps errno and the kernel's own words, both of which libnl drops. */
#ifndef SRV6_NETLINK_H
#define SRV6_NETLINK_H

#include <netlink/attr.h>
#include <netlink/msg.h>

#include <srv6/error.h>

struct srv6_nl;

/* Called for each reply. Returns 0, or -1 with err set. */
typedef int srv6_nl_handler(const struct nlmsghdr *reply, void *arg, struct srv6_error *err);

/* The socket belongs to the caller's network namespace of this moment, for good. */
struct srv6_nl *srv6_nl_open(int protocol, struct srv6_error *err);
void srv6_nl_close(struct srv6_nl *nl);

/* A request that starts with its family's header. Returns NULL if memory is short. */
struct nl_msg *srv6_nl_request(int type, int flags, const void *header, size_t len);
/* Whether a refusal says that the object, or its device, is not there. */
bool srv6_error_is_absence(const struct srv6_error *err);

/*
 * Sends a request, frees it, and reads the answer to its end. The handler may be NULL, and must
 * not use the same socket. A NULL request is taken as a failed allocation.
 */
int srv6_nl_ask(struct srv6_nl *nl, struct nl_msg *request, srv6_nl_handler *handler, void *arg,
		struct srv6_error *err);

/*
 * Requests that need no reply, sent many to a system call. They run in order, and those that share
 * a send with a refused one still run.
 */
struct srv6_batch;

/* Told of a refusal, in err, with the request's tag. Returns 0 to go on, or -1. */
typedef int srv6_batch_refusal(uint32_t tag, void *arg, struct srv6_error *err);

struct srv6_batch *srv6_batch_new(struct srv6_nl *nl, srv6_batch_refusal *refusal, void *arg,
				  struct srv6_error *err);
/* Copies the request. */
int srv6_batch_add(struct srv6_batch *batch, const struct nlmsghdr *request, uint32_t tag,
		   struct srv6_error *err);
/* The same, and frees the request. */
int srv6_batch_take(struct srv6_batch *batch, struct nl_msg *request, uint32_t tag,
		    struct srv6_error *err);
/* Sends what is still queued. */
int srv6_batch_flush(struct srv6_batch *batch, struct srv6_error *err);
void srv6_batch_free(struct srv6_batch *batch);

#endif
