// SPDX-License-Identifier: GPL-2.0-only
/* Computes the order in which a table's prefixes are sent. The prefixes must already be sorted. */
#include "table/order.h"
#include "table/random.h"

static void shuffle(uint32_t *places, size_t count, uint64_t seed)
{
	for (size_t left = count; left > 1; left--) {
		const size_t other = random_below(&seed, left);
		const uint32_t kept = places[left - 1];

		places[left - 1] = places[other];
		places[other] = kept;
	}
}

static int by_length(const void *first, const void *second, void *arg)
{
	const struct srv6_prefix *prefixes = arg;
	const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;

	if (prefixes[a].len != prefixes[b].len)
		return prefixes[a].len < prefixes[b].len ? -1 : 1;
	return a < b ? -1 : 1;
}

uint32_t *order_make(enum table_order order, const struct srv6_prefix *prefixes, size_t count,
		     uint64_t seed)
{
	uint32_t *places = calloc(count, sizeof(*places));

	if (!places)
		return NULL;
	for (size_t i = 0; i < count; i++)
		places[i] = order == ORDER_REVERSED ? count - 1 - i : i;
	if (order == ORDER_SHUFFLED)
		shuffle(places, count, seed);
	if (order == ORDER_SHORTEST)
		qsort_r(places, count, sizeof(*places), by_length, (void *)prefixes);
	return places;
}
