// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generates routing tables. The regular shapes here are those of Vincent Bernat's study of Linux's
 * route look-ups (see docs/results.md). view.c draws the prefixes of the Internet-like tables.
 */
#include "table/generate.h"
#include "table/random.h"

/*
 * Generated prefixes start at 10.0.0.0/8 or at 3fff::/20, the documentation prefix of RFC 9637.
 * Both ranges have room for the largest table.
 */
#define BASE4 ((address_t)10 << 24)
#define BASE6 ((address_t)0x3fff << 112)

address_t table_shape_stride(enum table_shape shape)
{
	switch (shape) {
	case SHAPE_48:
		return (address_t)1 << (128 - 48);
	case SHAPE_128:
	case SHAPE_32:
		return 1;
	case SHAPE_VIEW:
	case SHAPE_VIEW_2017:
		break;
	}
	return 0;
}

/* Returns the prefix that starts `place` times table_shape_stride() above the base address. */
static struct srv6_prefix prefix_at(enum table_shape shape, int family, uint8_t len, uint64_t place)
{
	const address_t base = family == AF_INET ? BASE4 : BASE6;
	const address_t value = base + place * table_shape_stride(shape);

	return (struct srv6_prefix){ address_from_value(family, value), len };
}

/*
 * Returns the size of the address range for `count` random /128s. Bernat's study has 40,000 of them
 * in 2^24 addresses, and a table of any other size keeps that density.
 */
static uint64_t places_for_hosts(size_t count)
{
	return (uint64_t)count * (1 << 24) / 40000;
}

int table_generate(enum table_shape shape, int family, size_t count, uint64_t seed,
		   struct table *table, struct srv6_error *err)
{
	uint64_t state = ~seed;
	struct prefix_set made;
	int ret = prefix_set_init(&made, count, err);

	*table = (struct table){};
	while (!ret && table->count < count) {
		const size_t index = table->count;
		struct srv6_prefix prefix;

		if (shape == SHAPE_48) /* every third /48 is left out */
			prefix = prefix_at(shape, family, 48, index + index / 2);
		else if (shape == SHAPE_128)
			prefix = prefix_at(shape, family, 128,
					   random_below(&state, places_for_hosts(count)));
		else if (shape == SHAPE_32)
			prefix = prefix_at(shape, family, 32, index);
		else
			prefix = view_draw(shape, family, count, seed, &state);
		if (prefix_set_add(&made, &prefix))
			ret = table_add(table, &prefix, err);
	}
	prefix_set_free(&made);
	if (ret)
		return -1;
	return table_normalise(table, err);
}
