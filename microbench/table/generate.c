// SPDX-License-Identifier: GPL-2.0-only
/* The synthetic shapes of the published studies. view.c makes the tables that are like the Internet's. */
#include "table/generate.h"
#include "table/random.h"

/* Both have room for the largest table: a private /8, and RFC 9637's /20 for documentation. */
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

/* The prefix at that place, counting from the base in strides. */
static struct srv6_prefix prefix_at(enum table_shape shape, int family, uint8_t len, uint64_t place)
{
	const address_t base = family == AF_INET ? BASE4 : BASE6;
	const address_t value = base + place * table_shape_stride(shape);

	return (struct srv6_prefix){ address_from_value(family, value), len };
}

/* In the study, 40,000 hosts lie in 24 bits. A table of another size keeps that density. */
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

		if (shape == SHAPE_48) /* every third place stays empty */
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
