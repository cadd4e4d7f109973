// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel's answer to a new IPv4 route depends on other routes in two ways:
 *
 *  - on those of the same prefix. The order is a stable sort by a rank of the address, so these keep theirs.
 *  - on those that cover its gateways or its source address, which the kernel looks up. A route that
 *    covers any such address of the stretch is a barrier: nothing is moved across it.
 *
 * Only steps that make a unicast route beside the others are moved. One that replaces, deletes or
 * discards takes traffic off a path, and its author may have chosen the moment.
 */
#include <srv6/fib.h>

#include "reorder.h"

/* A shorter stretch gains nothing that anyone would notice. */
#define LEAST_STEPS 4096

/* A step of the stretch. */
struct member {
	uint32_t tag;
	uint32_t address; /* of its prefix, in host order */
	uint8_t len;
};

/* The addresses that the kernel will look up, in host order. Sorted, once all are there. */
struct addresses {
	uint32_t *items;
	size_t count, capacity;
	bool is_incomplete; /* memory ran out */
};

static bool is_movable(const struct step *step, unsigned int features)
{
	const struct rtmsg *header = NLMSG_DATA(&step->message);

	if (!step_object(step)->bulk || step->purpose != STEP_ASKED_FOR ||
	    (step->features & ~features))
		return false;
	if (step->verb != SRV6_ADD && step->verb != SRV6_APPEND && step->verb != SRV6_PREPEND)
		return false;
	return header->rtm_family == AF_INET && header->rtm_type == RTN_UNICAST;
}

static uint32_t address_in(const struct rtattr *attr)
{
	uint32_t address;

	memcpy(&address, RTA_DATA(attr), sizeof(address));
	return ntohl(address);
}

static void add_address(struct addresses *addresses, uint32_t address)
{
	if (addresses->count && addresses->items[addresses->count - 1] == address)
		return;
	if (addresses->count == addresses->capacity) {
		uint32_t *items = reallocarray(addresses->items, 2 * addresses->capacity + 1,
					       sizeof(*items));

		if (!items) {
			addresses->is_incomplete = true;
			return;
		}
		addresses->items = items;
		addresses->capacity = 2 * addresses->capacity + 1;
	}
	addresses->items[addresses->count++] = address;
}

static void add_gateways(struct addresses *addresses, const struct rtattr *multipath)
{
	const struct rtnexthop *hop = RTA_DATA(multipath);

	for (int left = RTA_PAYLOAD(multipath); left > 0;
	     left -= RTNH_ALIGN(hop->rtnh_len), hop = RTNH_NEXT(hop)) {
		int len = hop->rtnh_len - (int)sizeof(*hop);

		for (const struct rtattr *attr = RTNH_DATA(hop); RTA_OK(attr, len);
		     attr = RTA_NEXT(attr, len))
			if (attr->rta_type == RTA_GATEWAY)
				add_address(addresses, address_in(attr));
	}
}

/* The message is one that was encoded here, so it is well formed. */
static struct member survey(const struct steps *steps, const struct step *step,
			    struct addresses *addresses)
{
	const struct rtmsg *header = NLMSG_DATA(&step->message);
	struct member member = { steps_tag(steps, step), .len = header->rtm_dst_len };
	int left = RTM_PAYLOAD(&step->message);

	for (const struct rtattr *attr = RTM_RTA(header); RTA_OK(attr, left);
	     attr = RTA_NEXT(attr, left)) {
		if (attr->rta_type == RTA_DST)
			member.address = address_in(attr);
		else if (attr->rta_type == RTA_GATEWAY || attr->rta_type == RTA_PREFSRC)
			add_address(addresses, address_in(attr));
		else if (attr->rta_type == RTA_MULTIPATH)
			add_gateways(addresses, attr);
	}
	return member;
}

static int by_address(const void *first, const void *second)
{
	const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;

	return (a > b) - (a < b);
}

static int against_prefix(const void *key, const void *item)
{
	const struct member *member = key;
	const uint32_t mask = member->len ? UINT32_MAX << (32 - member->len) : 0;
	const uint32_t network = *(const uint32_t *)item & mask;

	return by_address(&member->address, &network);
}

static bool is_barrier(const struct member *member, const struct addresses *addresses)
{
	return addresses->count && bsearch(member, addresses->items, addresses->count,
					   sizeof(*addresses->items), against_prefix);
}

/* A counting sort, which is stable. */
static void sort_by_rank(const struct member *members, size_t count, uint32_t *tags)
{
	uint32_t starts[SRV6_LOAD_RANKS + 1] = {};

	for (size_t i = 0; i < count; i++)
		starts[srv6_fib_load_rank(members[i].address) + 1]++;
	for (size_t rank = 1; rank < SRV6_LOAD_RANKS; rank++)
		starts[rank] += starts[rank - 1];
	for (size_t i = 0; i < count; i++)
		tags[starts[srv6_fib_load_rank(members[i].address)]++] = members[i].tag;
}

static void sort_between_barriers(const struct member *members, size_t count,
				  const struct addresses *addresses, uint32_t *tags)
{
	size_t start = 0;

	for (size_t i = 0; i < count; i++)
		tags[i] = members[i].tag;
	for (size_t end = 0; end <= count; end++) {
		if (end < count && !is_barrier(&members[end], addresses))
			continue;
		if (end - start >= LEAST_STEPS)
			sort_by_rank(members + start, end - start, tags + start);
		start = end + 1;
	}
}

/* Returns NULL if memory is short, and the file's order then does as well. */
static uint32_t *order_steps(const struct steps *steps, const struct step *step, size_t count)
{
	struct member *members = calloc(count, sizeof(*members));
	struct addresses addresses = {};
	uint32_t *tags = NULL;

	for (size_t i = 0; members && i < count; i++, step = steps_after(steps, step))
		members[i] = survey(steps, step, &addresses);
	if (addresses.count)
		qsort(addresses.items, addresses.count, sizeof(*addresses.items), by_address);
	if (members && !addresses.is_incomplete)
		tags = calloc(count, sizeof(*tags));
	if (tags)
		sort_between_barriers(members, count, &addresses, tags);
	free(addresses.items);
	free(members);
	return tags;
}

struct stretch stretch_plan(const struct steps *steps, struct step *first, unsigned int features)
{
	struct stretch stretch = { 1, first };

	if (!is_movable(first, features))
		return stretch;
	for (struct step *next = steps_after(steps, first); next && is_movable(next, features);
	     next = steps_after(steps, next)) {
		stretch.last = next;
		stretch.count++;
	}
	if (stretch.count >= LEAST_STEPS)
		stretch.tags = order_steps(steps, first, stretch.count);
	return stretch;
}
