// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds, sorts and searches tables of prefixes. A struct srv6_prefix has no padding, so prefixes
 * are sorted, compared and hashed as plain bytes.
 */
#include <inttypes.h>

#include "table/random.h"
#include "table/table.h"

#define KEY_BYTES sizeof(struct srv6_prefix)

int table_add(struct table *table, const struct srv6_prefix *prefix, struct srv6_error *err)
{
	if (table->count == table->capacity) {
		const size_t capacity = table->capacity ? table->capacity * 3 / 2 : 1024;
		struct srv6_prefix *grown = reallocarray(table->prefixes, capacity, sizeof(*grown));

		if (!grown)
			return srv6_no_memory(err);
		table->prefixes = grown;
		table->capacity = capacity;
	}
	table->prefixes[table->count++] = *prefix;
	return 0;
}

static uint8_t key_byte(const struct srv6_prefix *prefix, size_t at)
{
	return ((const uint8_t *)prefix)[at];
}

/*
 * Sorts the prefixes into memcmp() order with a radix sort, which takes linear time. It skips the
 * pass for each byte that is the same in all prefixes.
 */
static int sort(struct table *table, struct srv6_error *err)
{
	struct srv6_prefix *from = table->prefixes;
	struct srv6_prefix *to = reallocarray(NULL, table->count, KEY_BYTES);
	uint32_t counts[KEY_BYTES][256] = {};

	if (!to)
		return srv6_no_memory(err);
	for (size_t i = 0; i < table->count; i++)
		for (size_t at = 0; at < KEY_BYTES; at++)
			counts[at][key_byte(&from[i], at)]++;

	for (int at = KEY_BYTES - 1; at >= 0; at--) {
		/* For each value of the byte, where the next prefix with that value goes. */
		struct srv6_prefix *next[256] = { to };
		struct srv6_prefix *sorted = to;

		if (counts[at][key_byte(from, at)] == table->count)
			continue;
		for (size_t value = 1; value < 256; value++)
			next[value] = next[value - 1] + counts[at][value - 1];
		for (size_t i = 0; i < table->count; i++)
			*next[key_byte(&from[i], at)]++ = from[i];
		to = from;
		from = sorted;
	}
	free(to);
	table->prefixes = from;
	table->capacity = table->count;
	return 0;
}

int table_normalise(struct table *table, struct srv6_error *err)
{
	const size_t before = table->count;

	if (!before)
		return 0;
	if (sort(table, err))
		return -1;
	table->count = 1;
	for (size_t i = 1; i < before; i++)
		if (memcmp(&table->prefixes[i], &table->prefixes[table->count - 1], KEY_BYTES) != 0)
			table->prefixes[table->count++] = table->prefixes[i];
	table->duplicates += before - table->count;
	return 0;
}

static int compare_prefixes(const void *a, const void *b)
{
	return memcmp(a, b, KEY_BYTES);
}

const struct srv6_prefix *table_find(const struct table *table, const struct srv6_prefix *prefix)
{
	if (!table->count)
		return NULL;
	return bsearch(prefix, table->prefixes, table->count, KEY_BYTES, compare_prefixes);
}

void table_free(struct table *table)
{
	/* A table from table_family() borrows its memory, and is marked by a capacity of 0. */
	if (table->capacity)
		free(table->prefixes);
	*table = (struct table){};
}

struct table table_family(const struct table *table, int family)
{
	size_t ipv4 = 0;

	while (ipv4 < table->count && table->prefixes[ipv4].addr.family == AF_INET)
		ipv4++;
	if (family == AF_INET)
		return (struct table){ table->prefixes, ipv4 };
	return (struct table){ table->prefixes + ipv4, table->count - ipv4 };
}

const char *table_hash(const struct table *table, char text[TABLE_HASH_TEXT])
{
	snprintf(text, TABLE_HASH_TEXT, "%016" PRIx64,
		 hash_bytes(table->prefixes, table->count * KEY_BYTES));
	return text;
}

address_t address_value(const struct srv6_addr *addr)
{
	address_t value = 0;

	for (unsigned int i = 0; i < srv6_family_bytes(addr->family); i++)
		value = value << 8 | addr->bytes[i];
	return value;
}

struct srv6_addr address_from_value(int family, address_t value)
{
	struct srv6_addr addr = { .family = family };

	for (unsigned int i = srv6_family_bytes(family); i > 0; i--) {
		addr.bytes[i - 1] = (uint8_t)value;
		value >>= 8;
	}
	return addr;
}

address_t prefix_last(const struct srv6_prefix *prefix)
{
	const unsigned int host_bits = srv6_family_bits(prefix->addr.family) - prefix->len;
	const address_t host_mask = host_bits ? ~(address_t)0 >> (128 - host_bits) : 0;

	return address_value(&prefix->addr) | host_mask;
}

bool prefixes_equal(const struct srv6_prefix *a, const struct srv6_prefix *b)
{
	if (!a || !b)
		return a == b;
	return compare_prefixes(a, b) == 0;
}
