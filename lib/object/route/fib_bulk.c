// SPDX-License-Identifier: GPL-2.0-only
/* Changing many routes, in batches. */
#include <errno.h>

#include <srv6/fib.h>

static int name_prefix(uint32_t index, void *arg, struct srv6_error *err)
{
	const struct srv6_prefix *prefixes = arg;
	char text[SRV6_ADDR_TEXT];

	return srv6_context(err, "cannot add %s", srv6_prefix_format(&prefixes[index], text));
}

int srv6_fib_load(struct srv6_nl *nl, struct srv6_route *model, const struct srv6_prefix *prefixes,
		  size_t count, struct srv6_error *err)
{
	struct srv6_batch *batch = srv6_batch_new(nl, name_prefix, (void *)prefixes, err);
	int ret = batch ? 0 : -1;

	for (size_t i = 0; !ret && i < count; i++) {
		struct nl_msg *request;

		model->dst = prefixes[i];
		request = srv6_route_encode(model, SRV6_ADD, err);
		ret = request ? srv6_batch_add(batch, nlmsg_hdr(request), i, err) : -1;
		nlmsg_free(request);
	}
	ret = ret ?: srv6_batch_flush(batch, err);
	srv6_batch_free(batch);
	return ret;
}

static int queue_delete(const struct srv6_route *route, void *queue, struct srv6_error *err)
{
	struct nl_msg *request = srv6_route_replay(route, SRV6_DEL, err);
	const struct nlmsghdr *header;
	size_t written;

	if (!request)
		return -1;
	header = nlmsg_hdr(request);
	written = fwrite(header, NLMSG_ALIGN(header->nlmsg_len), 1, queue);
	nlmsg_free(request);
	return written ? 0 : srv6_no_memory(err);
}

/* A route that went by itself, or with a sibling, is what was asked for. */
static int ignore_absent(uint32_t tag, void *arg, struct srv6_error *err)
{
	return err->errnum == ESRCH ? 0 : -1;
}

static int send_all(struct srv6_nl *nl, const char *requests, size_t size, struct srv6_error *err)
{
	struct srv6_batch *batch = srv6_batch_new(nl, ignore_absent, NULL, err);
	int ret = batch ? 0 : -1;

	for (size_t at = 0; !ret && at < size;) {
		const struct nlmsghdr *request = (const void *)(requests + at);

		ret = srv6_batch_add(batch, request, 0, err);
		at += NLMSG_ALIGN(request->nlmsg_len);
	}
	ret = ret ?: srv6_batch_flush(batch, err);
	srv6_batch_free(batch);
	return ret;
}

/* All is listed before anything is deleted: a change makes an IPv6 dump start again. */
int srv6_fib_flush(struct srv6_nl *nl, const struct srv6_route *selector, struct srv6_error *err)
{
	char *requests = NULL;
	size_t size = 0;
	FILE *queue = open_memstream(&requests, &size);
	int ret;

	if (!queue)
		return srv6_no_memory(err);
	ret = srv6_fib_list(nl, selector, queue_delete, queue, err);
	if (fclose(queue) && !ret)
		ret = srv6_no_memory(err);
	ret = ret ?: send_all(nl, requests, size, err);
	free(requests);
	return ret;
}
