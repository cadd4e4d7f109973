// SPDX-License-Identifier: GPL-2.0-only
/*
 * Draws the addresses to look up. Generated addresses never repeat, since the look-up of a repeated
 * address would find its route already in the CPU's caches.
 */
#include <sys/param.h>

#include "table/draw.h"
#include "table/random.h"

/*
 * After this many addresses in a row that are repeats or special, assume that the table has no more
 * addresses to give.
 */
#define MAX_REPEATS 1000

struct span {
	address_t first, last;
};

struct drawer {
	const struct table *table;
	const struct draw_request *request;
	int family;
	struct prefix_set drawn;
	struct draw *draw;
};

bool address_is_special(const struct srv6_addr *addr, const struct srv6_addr *own)
{
	const uint8_t first = addr->bytes[0];

	if (first == 0 || srv6_addr_equal(addr, own))
		return true;
	if (addr->family == AF_INET6)
		return first >= 0xfe;
	return first == 127 || first >= 224;
}

/* Records an address as drawn. Returns false if it had been drawn before. */
static bool remember(struct drawer *drawer, const struct srv6_addr *addr)
{
	const struct srv6_prefix key = { *addr };

	if (!prefix_set_add(&drawer->drawn, &key))
		return false;
	drawer->draw->distinct++;
	return true;
}

static void append(struct drawer *drawer, const struct srv6_addr *addr)
{
	const size_t size = srv6_family_bytes(drawer->family);
	struct draw *draw = drawer->draw;

	memcpy(draw->addresses + size * draw->count, addr->bytes, size);
	draw->count++;
}

/* Appends the address to the draw. Returns false, and skips it, if it is special or a repeat. */
static bool try_address(struct drawer *drawer, address_t value)
{
	const struct srv6_addr addr = address_from_value(drawer->family, value);

	if (address_is_special(&addr, &drawer->request->own))
		return false;
	if (!remember(drawer, &addr))
		return false;
	append(drawer, &addr);
	return true;
}

/*
 * Returns the range of addresses that the table covers. A default route would extend that to the
 * whole address space, so it is ignored unless it is the only route.
 */
static struct span find_range(const struct table *table)
{
	const bool starts_with_default = table->prefixes[0].len == 0;
	const size_t start = starts_with_default && table->count > 1 ? 1 : 0;
	struct span range = { address_value(&table->prefixes[start].addr) };

	for (size_t i = start; i < table->count; i++)
		range.last = MAX(range.last, prefix_last(&table->prefixes[i]));
	return range;
}

static address_t random_in(uint64_t *state, struct span span)
{
	const address_t size = span.last - span.first + 1;
	address_t bits = (address_t)random_next(state) << 64;

	bits |= random_next(state);
	/* `size` overflows to 0 if the span is the whole IPv6 address space. */
	return span.first + (size ? bits % size : bits);
}

static void draw_at_random(struct drawer *drawer, const struct draw_request *request)
{
	const struct table *table = drawer->table;
	struct span span = find_range(table);
	uint64_t state = request->seed;
	unsigned int repeats = 0;

	while (drawer->draw->count < request->count && repeats < MAX_REPEATS) {
		if (request->pattern == PATTERN_PREFIX) {
			const struct srv6_prefix *prefix =
				&table->prefixes[random_below(&state, table->count)];

			span = (struct span){ address_value(&prefix->addr), prefix_last(prefix) };
		}
		if (try_address(drawer, random_in(&state, span)))
			repeats = 0;
		else
			repeats++;
	}
}

static void draw_ascending(struct drawer *drawer, const struct draw_request *request)
{
	const struct span range = find_range(drawer->table);
	const address_t stride = request->stride ?: (range.last - range.first) / request->count + 1;

	for (address_t at = range.first; drawer->draw->count < request->count; at += stride) {
		try_address(drawer, at);
		if (!stride || range.last - at < stride)
			break;
	}
}

static void take_list(struct drawer *drawer, const struct draw_request *request)
{
	for (size_t i = 0; i < request->list->count && drawer->draw->count < request->count; i++) {
		const struct srv6_addr *addr = &request->list->prefixes[i].addr;

		if (addr->family != drawer->family)
			continue;
		remember(drawer, addr);
		append(drawer, addr);
	}
}

int draw_addresses(const struct table *table, const struct draw_request *request, struct draw *draw,
		   struct srv6_error *err)
{
	struct drawer drawer = { table, request, table->prefixes[0].addr.family, .draw = draw };
	int ret = 0;

	*draw = (struct draw){ calloc(request->count, srv6_family_bytes(drawer.family)) };
	if (!draw->addresses || prefix_set_init(&drawer.drawn, request->count, err))
		ret = srv6_no_memory(err);
	else if (request->pattern == PATTERN_LIST)
		take_list(&drawer, request);
	else if (request->pattern == PATTERN_LINEAR)
		draw_ascending(&drawer, request);
	else
		draw_at_random(&drawer, request);

	prefix_set_free(&drawer.drawn);
	return ret;
}

void draw_free(struct draw *draw)
{
	free(draw->addresses);
}
