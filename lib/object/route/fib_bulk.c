// SPDX-License-Identifier: GPL-2.0-only
/* Adds or flushes many routes at once. This runs outside a transaction, so nothing is undone. */
#include <errno.h>
#include <srv6/fib.h>
#include <srv6/file.h>
#include <srv6/netns.h>

struct loading {
	struct srv6_route *model;
	srv6_route_adapter *adapt;
	const struct srv6_prefix *prefixes;
	size_t count;
	bool *lacked_memory; /* for each prefix, whether adding it failed with ENOMEM */
};

static int name_prefix(const struct loading *loading, size_t index, struct srv6_error *err)
{
	char text[SRV6_ADDR_TEXT];

	return srv6_context(err, "cannot add %s",
			    srv6_prefix_format(&loading->prefixes[index], text));
}

/*
 * Notes a route that failed with ENOMEM, to be retried later; any other error is fatal. The kernel
 * allocates a seg6 route's caches from a small reserve of memory. A batch can add routes faster
 * than the kernel refills that reserve.
 */
static int note_refusal(uint32_t index, void *arg, struct srv6_error *err)
{
	const struct loading *loading = arg;

	if (err->errnum != ENOMEM)
		return name_prefix(loading, index, err);
	loading->lacked_memory[index] = true;
	return 0;
}

static const struct srv6_route *route_at(const struct loading *loading, size_t index)
{
	loading->model->dst = loading->prefixes[index];
	if (loading->adapt)
		loading->adapt(loading->model);
	return loading->model;
}

static int add_all(struct srv6_batch *batch, const struct loading *loading, struct srv6_error *err)
{
	for (size_t i = 0; i < loading->count; i++) {
		struct nl_msg *request = srv6_route_encode(route_at(loading, i), SRV6_ADD, err);

		if (!request)
			return -1;
		if (srv6_batch_take(batch, request, i, err))
			return -1;
	}
	return srv6_batch_flush(batch, err);
}

/* Retries the routes that failed with ENOMEM one by one, as srv6_fib_change() waits for memory. */
static int add_again(struct srv6_nl *nl, const struct loading *loading, struct srv6_error *err)
{
	for (size_t i = 0; i < loading->count; i++)
		if (loading->lacked_memory[i] &&
		    srv6_fib_change(nl, SRV6_ADD, route_at(loading, i), err))
			return name_prefix(loading, i, err);
	return 0;
}

int srv6_fib_load(struct srv6_nl *nl, struct srv6_route *model, srv6_route_adapter *adapt,
		  const struct srv6_prefix *prefixes, size_t count, struct srv6_error *err)
{
	struct loading loading = { model, adapt, prefixes, count, calloc(count + 1, sizeof(bool)) };
	struct srv6_batch *batch;
	int ret;

	if (!loading.lacked_memory)
		return srv6_no_memory(err);
	batch = srv6_batch_new(nl, note_refusal, &loading, err);
	ret = batch ? add_all(batch, &loading, err) : -1;
	srv6_batch_free(batch);
	if (!ret)
		ret = add_again(nl, &loading, err);
	free(loading.lacked_memory);
	return ret;
}

/* Ignores ESRCH: the route may have expired, or been deleted along with a multipath sibling. */
static int allow_absence(uint32_t tag, void *arg, struct srv6_error *err)
{
	return err->errnum == ESRCH ? 0 : -1;
}

static int note_delete(const struct srv6_route *route, void *requests, struct srv6_error *err)
{
	struct nl_msg *request = srv6_route_replay(route, SRV6_DEL, err);
	const int ret = request ? srv6_messages_add(nlmsg_hdr(request), requests, err) : -1;

	nlmsg_free(request);
	return ret;
}

/* Lists all the selected routes before it deletes any, since a change restarts an IPv6 dump. */
static int delete_listed(struct srv6_nl *nl, const struct srv6_route *selector,
			 struct srv6_error *err)
{
	struct srv6_batch *batch = srv6_batch_new(nl, allow_absence, NULL, err);
	struct srv6_messages requests = {};
	int ret = batch ? srv6_fib_list(nl, selector, note_delete, &requests, err) : -1;

	srv6_for_each_message(request, &requests)
		ret = ret ?: srv6_batch_add(batch, request, 0, err);
	ret = ret ?: srv6_batch_flush(batch, err);
	srv6_batch_free(batch);
	srv6_messages_free(&requests);
	return ret;
}

/* IPv4's cached routes cannot be deleted singly, so `flush cache` drops them all with a sysctl. */
int srv6_fib_flush(struct srv6_nl *nl, const struct srv6_route *selector, struct srv6_error *err)
{
	struct srv6_route cached6;

	if (!selector->is_cached)
		return srv6_fib_refuse_twins(nl, selector, SRV6_FLUSH, err) ?:
			       delete_listed(nl, selector, err);
	if (selector->family != AF_INET6 && srv6_sysctl_set("net/ipv4/route/flush", "1", err))
		return -1;
	if (selector->family == AF_INET)
		return 0;
	srv6_route_copy(&cached6, selector);
	cached6.family = AF_INET6;
	return delete_listed(nl, &cached6, err);
}

/*
 * The kernel's IPv4 trie doubles a node when half of its children are in use, and halves it when
 * few are. Adding addresses in ascending order fills one corner of a node after another, so the
 * node is rebuilt again and again.
 *
 * This rank fills the trie evenly. Addresses with more trailing zero bits come first. Among those
 * with equally many, the order is that of the bit-reversed first octet, which alternates between
 * distant parts of the address space.
 */
unsigned int srv6_fib_load_rank(uint32_t address)
{
	const unsigned int zeros = __builtin_ctz(address | 1U << 24);
	unsigned int mirrored_octet = 0;

	for (unsigned int bit = 0; bit < 8; bit++)
		mirrored_octet |= (address >> (31 - bit) & 1) << bit;
	return (24 - zeros) * 256 + mirrored_octet;
}
