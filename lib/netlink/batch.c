// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends many netlink requests in one system call. The requests ask for no ACK, so the kernel
 * replies only to those that fail. rtnetlink processes the requests inside send(), so all error
 * replies are already queued when send() returns.
 */
#include <libmnl/libmnl.h>

#include "socket.h"

struct srv6_batch {
	struct srv6_nl *nl;
	struct mnl_nlmsg_batch *queue;
	srv6_batch_refusal *refusal;
	void *arg;
	unsigned int queued;
	/*
	 * The buffer is twice the batch limit, because libmnl writes one message beyond that limit.
	 */
	char buffer[2 * SRV6_NL_MESSAGE_MAX] __attribute__((aligned(8)));
};

struct srv6_batch *srv6_batch_new(struct srv6_nl *nl, srv6_batch_refusal *refusal, void *arg,
				  struct srv6_error *err)
{
	struct srv6_batch *batch = calloc(1, sizeof(*batch));

	if (batch)
		batch->queue = mnl_nlmsg_batch_start(batch->buffer, SRV6_NL_MESSAGE_MAX);
	if (!batch || !batch->queue) {
		free(batch);
		srv6_no_memory(err);
		return NULL;
	}
	batch->nl = nl;
	batch->refusal = refusal;
	batch->arg = arg;
	return batch;
}

/*
 * Passes each error reply to the batch's `refusal` callback. It keeps reading after the callback
 * has failed, so that no reply is left in the socket.
 */
static int read_refusals(struct srv6_batch *batch, struct srv6_error *err)
{
	const struct nlmsghdr *reply = (const void *)batch->nl->buffer;
	int ret = 0;

	for (;;) {
		const int len = srv6_nl_receive(batch->nl, MSG_DONTWAIT, err);

		if (len < 0)
			return -1;
		if (len == 0)
			return ret;
		if (ret || !nlmsg_ok(reply, len))
			continue;
		if (srv6_nl_outcome(reply, err))
			ret = batch->refusal(reply->nlmsg_seq, batch->arg, err);
	}
}

int srv6_batch_flush(struct srv6_batch *batch, struct srv6_error *err)
{
	int ret;

	if (mnl_nlmsg_batch_is_empty(batch->queue))
		return 0;
	ret = srv6_nl_send(batch->nl, mnl_nlmsg_batch_head(batch->queue),
			   mnl_nlmsg_batch_size(batch->queue), err);
	mnl_nlmsg_batch_reset(batch->queue);
	batch->queued = 0;
	if (ret)
		return -1;
	return read_refusals(batch, err);
}

struct nlmsghdr *srv6_batch_next(struct srv6_batch *batch, const struct nlmsghdr *request,
				 struct srv6_error *err)
{
	if (request->nlmsg_len <= SRV6_NL_MESSAGE_MAX)
		return memcpy(mnl_nlmsg_batch_current(batch->queue), request, request->nlmsg_len);
	srv6_bad_input(err, "a request of %u bytes is too long", request->nlmsg_len);
	return NULL;
}

int srv6_batch_commit(struct srv6_batch *batch, uint32_t tag, struct srv6_error *err)
{
	struct nlmsghdr *copy = mnl_nlmsg_batch_current(batch->queue);
	bool fits;

	copy->nlmsg_flags |= NLM_F_REQUEST;
	copy->nlmsg_seq = tag;
	/* If the request does not fit, libmnl keeps it queued for the next send. */
	fits = mnl_nlmsg_batch_next(batch->queue);
	batch->queued++;
	if (fits && batch->queued < SRV6_BATCH_REQUESTS)
		return 0;
	return srv6_batch_flush(batch, err);
}

int srv6_batch_add(struct srv6_batch *batch, const struct nlmsghdr *request, uint32_t tag,
		   struct srv6_error *err)
{
	return srv6_batch_next(batch, request, err) ? srv6_batch_commit(batch, tag, err) : -1;
}

int srv6_batch_take(struct srv6_batch *batch, struct nl_msg *request, uint32_t tag,
		    struct srv6_error *err)
{
	const int ret = srv6_batch_add(batch, nlmsg_hdr(request), tag, err);

	nlmsg_free(request);
	return ret;
}

void srv6_batch_free(struct srv6_batch *batch)
{
	if (batch)
		mnl_nlmsg_batch_stop(batch->queue);
	free(batch);
}
