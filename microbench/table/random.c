// SPDX-License-Identifier: GPL-2.0-only
/*
 * A pseudo-random generator, a hash function and a set of prefixes. Generated tables and the hashes
 * in stored results depend on the exact output of the first two, so that must never change.
 */
#include "table/random.h"

/* This is the SplitMix64 generator. */
uint64_t random_next(uint64_t *state)
{
	uint64_t mixed;

	*state += 0x9e3779b97f4a7c15;
	mixed = *state;
	mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
	return mixed ^ mixed >> 31;
}

uint64_t random_below(uint64_t *state, uint64_t bound)
{
	return random_next(state) % bound;
}

void random_bits(uint64_t *state, struct srv6_addr *addr, unsigned int first, unsigned int end)
{
	uint64_t bits = 0;

	for (unsigned int at = first; at < end; at++) {
		const uint8_t mask = 0x80 >> at % 8;

		if ((at - first) % 64 == 0)
			bits = random_next(state);
		if (bits & 1)
			addr->bytes[at / 8] |= mask;
		else
			addr->bytes[at / 8] &= ~mask;
		bits >>= 1;
	}
}

/* This is the 64-bit FNV-1a hash. */
uint64_t hash_bytes(const void *data, size_t len)
{
	const uint8_t *bytes = data;
	uint64_t hash = 0xcbf29ce484222325;

	for (size_t i = 0; i < len; i++)
		hash = (hash ^ bytes[i]) * 0x100000001b3;
	return hash;
}

/*
 * The set is a hash table with open addressing, sized so that `most` prefixes fill only half of it.
 * A slot whose family is 0 is free.
 */
int prefix_set_init(struct prefix_set *set, size_t most, struct srv6_error *err)
{
	set->size = 2 * most + 1;
	set->slots = calloc(set->size, sizeof(set->slots[0]));
	return set->slots ? 0 : srv6_no_memory(err);
}

bool prefix_set_add(struct prefix_set *set, const struct srv6_prefix *prefix)
{
	size_t at = hash_bytes(prefix, sizeof(*prefix)) % set->size;

	for (; set->slots[at].addr.family; at = (at + 1) % set->size)
		if (!memcmp(&set->slots[at], prefix, sizeof(*prefix)))
			return false;
	set->slots[at] = *prefix;
	return true;
}

void prefix_set_free(struct prefix_set *set)
{
	free(set->slots);
}
