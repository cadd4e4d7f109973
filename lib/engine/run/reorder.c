// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds a faster order in which to send a long stretch of new IPv4 routes. The outcome is the same
 * as in the file's order. The kernel's answer to a new route depends on other routes in only two
 * ways:
 *
 *  - It depends on routes with the same prefix. These keep their relative order, since the sort is
 *    stable and its key is computed from the address.
 *  - It depends on routes that cover its gateways or its source address, which the kernel looks up.
 *    A route that covers any such address in the stretch is a "fence": no route is moved across it.
 *
 * Only operations that add a unicast route are moved. An operation that replaces or deletes a
 * route, or adds a route that discards packets, takes traffic off a path, and the file's author may
 * have chosen its position deliberately.
 */
#include <arpa/inet.h>
#include <stdlib.h>

#include <linux/rtnetlink.h>

#include <srv6/fib.h>

#include "run/run.h"

/* Sorting fewer routes than this would save no noticeable time. */
#define LEAST_OPS 4096
#define RECENT_BODIES 64

static bool is_movable(const struct entry *op)
{
	const struct rtmsg *header = NLMSG_DATA(&op->body->message);

	if (!entry_is_route(op) || op->is_exact)
		return false;
	if (op->verb != SRV6_ADD && op->verb != SRV6_APPEND && op->verb != SRV6_PREPEND)
		return false;
	return header->rtm_family == AF_INET && header->rtm_type == RTN_UNICAST;
}

static uint32_t host_order(const uint8_t *bytes)
{
	uint32_t address;

	/* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): callers pass valid entries. */
	memcpy(&address, bytes, sizeof(address));
	return ntohl(address);
}

static int add_address(UT_array *addresses, const struct srv6_addr *addr, struct srv6_error *err)
{
	const uint32_t address = host_order(addr->bytes);

	return addr->family == AF_INET ? srv6_push(addresses, address, err) : 0;
}

static __attribute__((noinline)) int add_looked_up(UT_array *addresses, const struct entry *op)
{
	struct srv6_change change;
	struct srv6_error unused;

	entry_unpack(op, &change);
	for (unsigned int i = 0; i < change.route.npaths; i++)
		if (add_address(addresses, &change.route.paths[i].via, &unused))
			return -1;
	return add_address(addresses, &change.route.src, &unused);
}

static int by_address(const void *first, const void *second)
{
	const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;

	return (a > b) - (a < b);
}

/*
 * Fills a sorted array with the gateways and source addresses of the routes from `start` to `end`.
 * The kernel looks these addresses up when it adds the routes.
 */
static int find_looked_up(const struct store *ops, uint32_t start, uint32_t end,
			  UT_array *addresses)
{
	const struct body *recent[RECENT_BODIES] = {};

	for (uint32_t position = start; position < end; position++) {
		const struct entry *op = store_at(ops, position);
		const struct body **slot =
			&recent[hash_mix(0, (uintptr_t)op->body) % RECENT_BODIES];

		if (*slot != op->body && add_looked_up(addresses, op))
			return -1;
		*slot = op->body;
	}
	srv6_array_sort(addresses, by_address);
	return 0;
}

static int against_prefix(const void *key, const void *item)
{
	const struct entry *op = key;
	const uint32_t mask = op->prefix_len ? UINT32_MAX << (32 - op->prefix_len) : 0;
	const uint32_t address = host_order(op->prefix), network = *(const uint32_t *)item & mask;

	return by_address(&address, &network);
}

static bool is_fence(const struct entry *op, const UT_array *addresses)
{
	return utarray_len(addresses) && bsearch(op, srv6_items(addresses), utarray_len(addresses),
						 sizeof(uint32_t), against_prefix);
}

static unsigned int rank_at(const struct store *ops, uint32_t position)
{
	return srv6_fib_load_rank(host_order(store_at(ops, position)->prefix));
}

/*
 * Writes the positions from `start` to `end` into `order`, sorted by srv6_fib_load_rank(). This is
 * a counting sort, which is stable. `order[0]` thus becomes the position of the operation
 * that is to be sent first.
 */
static void sort_by_rank(const struct store *ops, uint32_t start, uint32_t end, uint32_t *order)
{
	uint32_t starts[SRV6_LOAD_RANKS + 1] = {};

	for (uint32_t position = start; position < end; position++)
		starts[rank_at(ops, position) + 1]++;
	for (size_t rank = 1; rank < SRV6_LOAD_RANKS; rank++)
		starts[rank] += starts[rank - 1];
	for (uint32_t position = start; position < end; position++)
		order[starts[rank_at(ops, position)]++] = position;
}

/*
 * Sorts the routes between the fences of one stretch. If memory is short, the stretch keeps the
 * file's order, which is slower but equally correct.
 */
static void sort_stretch(struct store *ops, uint32_t start, uint32_t end, uint32_t *order)
{
	UT_array addresses = {};
	const bool can_sort = !find_looked_up(ops, start, end, &addresses);

	for (uint32_t from = start, position = start; can_sort && position <= end; position++) {
		struct entry *op = position < end ? store_at(ops, position) : NULL;

		if (op)
			op->is_reordered = true;
		if (op && !is_fence(op, &addresses))
			continue;
		if (position - from >= LEAST_OPS)
			sort_by_rank(ops, from, position, order + from - start);
		from = position + 1;
	}
	srv6_array_free(&addresses);
}

static uint32_t *natural_order(uint32_t first, uint32_t count)
{
	uint32_t *order = calloc(count - first, sizeof(*order));

	for (uint32_t position = first; order && position < count; position++)
		order[position - first] = position;
	return order;
}

uint32_t *plan_quicker_order(struct store *ops, uint32_t first)
{
	uint32_t *order = NULL;

	for (uint32_t start = first, end; start < ops->count; start = end + (end == start)) {
		/*
		 * An operation with `is_barrier` ends the stretch and is not moved itself, so no
		 * route crosses it.
		 */
		for (end = start; end < ops->count; end++)
			if (!is_movable(store_at(ops, end)) || store_at(ops, end)->is_barrier)
				break;
		if (end - start < LEAST_OPS)
			continue;
		order = order ?: natural_order(first, ops->count);
		if (order)
			sort_stretch(ops, start, end, order + start - first);
	}
	return order;
}
