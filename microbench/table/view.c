// SPDX-License-Identifier: GPL-2.0-only
/*
 * Draws prefixes for a table that resembles a full view of the Internet's routing table. The
 * prefixes have realistic lengths, and are clustered in address blocks, of which a few hold many
 * prefixes and most hold few. The weights of the lengths, in parts of 10,000, are those that RIPE
 * RIS saw in May 2026, and that RouteViews and CAIDA saw in 2017.
 */
#include "table/generate.h"
#include "table/random.h"

struct share {
	uint16_t value, weight;
};

struct shape {
	/* The distribution of prefix lengths, ended by a weight of 0. */
	const struct share *lengths;
	unsigned int block_len, routes_per_block;
	void (*make_block)(uint64_t *state, struct srv6_addr *block);
};

static unsigned int choose(uint64_t *state, const struct share *shares)
{
	uint64_t total = 0, point;

	for (const struct share *share = shares; share->weight; share++)
		total += share->weight;
	for (point = random_below(state, total); point >= shares->weight; shares++)
		point -= shares->weight;
	return shares->value;
}

/* Chooses a random IPv4 /16, avoiding 0/8, 10/8, 127/8 and everything from 224/8 up. */
static void make_block4(uint64_t *state, struct srv6_addr *block)
{
	do
		random_bits(state, block, 0, 16);
	while (!block->bytes[0] || block->bytes[0] == 10 || block->bytes[0] == 127 ||
	       block->bytes[0] > 223);
}

static void make_block6(uint64_t *state, struct srv6_addr *block)
{
	/*
	 * The /12s of the regional registries, with their weights. Blocks are drawn from the first
	 * half of a /12.
	 */
	static const struct share registries[] = {
		{ 0x240, 316 }, { 0x280, 202 }, { 0x2a0, 185 },
		{ 0x260, 128 }, { 0x200, 104 }, { 0x2a1, 35 },
		{ 0x2c0, 16 },	{ 0x262, 12 },	{},
	};
	const unsigned int registry = choose(state, registries);

	block->bytes[0] = registry >> 4;
	block->bytes[1] = registry << 4;
	random_bits(state, block, 13, 32);
}

/* clang-format off */
static const struct share lengths4[] = {
	{ 13, 6 }, { 14, 12 }, { 15, 20 }, { 16, 131 }, { 17, 80 }, { 18, 128 }, { 19, 245 },
	{ 20, 438 }, { 21, 503 }, { 22, 1091 }, { 23, 1035 }, { 24, 6307 }, {},
};

static const struct share lengths4_2017[] = {
	{ 13, 8 }, { 14, 15 }, { 15, 27 }, { 16, 193 }, { 17, 115 }, { 18, 201 }, { 19, 373 },
	{ 20, 582 }, { 21, 666 }, { 22, 1193 }, { 23, 999 }, { 24, 5455 }, { 25, 19 }, { 26, 18 },
	{ 27, 13 }, { 28, 12 }, { 29, 24 }, { 30, 8 }, { 31, 26 }, { 32, 46 }, {},
};

static const struct share lengths6[] = {
	{ 28, 7 }, { 29, 221 }, { 30, 34 }, { 31, 14 }, { 32, 1086 }, { 33, 220 }, { 34, 211 },
	{ 35, 75 }, { 36, 383 }, { 37, 49 }, { 38, 109 }, { 39, 74 }, { 40, 938 }, { 41, 69 },
	{ 42, 119 }, { 43, 59 }, { 44, 1010 }, { 45, 183 }, { 46, 229 }, { 47, 363 }, { 48, 4544 },
	{},
};

static const struct share lengths6_2017[] = {
	{ 28, 16 }, { 29, 391 }, { 30, 32 }, { 31, 27 }, { 32, 2021 }, { 33, 129 }, { 34, 91 },
	{ 35, 85 }, { 36, 338 }, { 37, 47 }, { 38, 142 }, { 39, 43 }, { 40, 491 }, { 41, 44 },
	{ 42, 79 }, { 43, 26 }, { 44, 485 }, { 45, 37 }, { 46, 314 }, { 47, 105 }, { 48, 4313 },
	{ 49, 11 }, { 52, 7 }, { 56, 63 }, { 64, 358 }, { 124, 5 }, { 126, 214 }, { 127, 12 },
	{ 128, 27 }, {},
};
/* clang-format on */

/* Each kind of table has two shapes: the first for IPv4, and the second for IPv6. */
static const struct shape shapes[][2] = {
	[SHAPE_VIEW] = { { lengths4, 16, 28, make_block4 }, { lengths6, 32, 6, make_block6 } },
	[SHAPE_VIEW_2017] = { { lengths4_2017, 16, 20, make_block4 },
			      { lengths6_2017, 32, 3, make_block6 } },
};

struct srv6_prefix view_draw(enum table_shape kind, int family, size_t count, uint64_t seed,
			     uint64_t *state)
{
	const struct shape *shape = &shapes[kind][family == AF_INET6];
	const size_t blocks = count / shape->routes_per_block + 1;
	struct srv6_prefix prefix = { { family }, choose(state, shape->lengths) };
	uint64_t block = random_below(state, blocks);
	uint64_t block_state;

	/* Bias the prefixes that are longer than a block towards the low-numbered blocks. */
	if (prefix.len > shape->block_len)
		block = random_below(state, block + 1);
	/*
	 * Seed a separate generator from the block's number, so that a block always gets the same
	 * address.
	 */
	block_state = block << 32 ^ seed;
	shape->make_block(&block_state, &prefix.addr);
	random_bits(state, &prefix.addr, shape->block_len, prefix.len);
	srv6_prefix_mask(&prefix);
	return prefix;
}
