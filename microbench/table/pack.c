// SPDX-License-Identifier: GPL-2.0-only
/*
 * Encodes a table compactly, because the channel to a UML guest is slow. Each prefix is sent as its
 * family, its length, and only the address bytes that the length covers.
 */
#include "table/table.h"

static size_t significant_bytes(const struct srv6_prefix *prefix)
{
	return (prefix->len + 7U) / 8;
}

uint8_t *table_pack(const struct table *table, size_t *len)
{
	uint8_t *packed = malloc(table->count * sizeof(struct srv6_prefix) + 1);
	uint8_t *at = packed;

	if (!packed)
		return NULL;
	for (size_t i = 0; i < table->count; i++) {
		const struct srv6_prefix *prefix = &table->prefixes[i];

		*at++ = prefix->addr.family;
		*at++ = prefix->len;
		at = mempcpy(at, prefix->addr.bytes, significant_bytes(prefix));
	}
	*len = at - packed;
	return packed;
}

int table_unpack(const uint8_t *packed, size_t len, struct table *table, struct srv6_error *err)
{
	*table = (struct table){};
	for (size_t at = 0; at + 2 <= len;) {
		struct srv6_prefix prefix = { { packed[at] }, packed[at + 1] };
		const size_t bytes = significant_bytes(&prefix);

		at += 2;
		if (bytes > sizeof(prefix.addr.bytes) || bytes > len - at)
			return srv6_refused(err, 0, "the table came damaged");
		memcpy(prefix.addr.bytes, packed + at, bytes);
		at += bytes;
		if (table_add(table, &prefix, err))
			return -1;
	}
	return 0;
}
