/* SPDX-License-Identifier: GPL-2.0-only */
/* A routing table, held as an array of prefixes, and arithmetic on addresses. */
#ifndef MICROBENCH_TABLE_TABLE_H
#define MICROBENCH_TABLE_TABLE_H

#include <srv6/addr.h>

#define TABLE_MAX_PREFIXES 20000000
#define TABLE_MAX_GENERATED 2000000
#define TABLE_HASH_TEXT 17

/*
 * A table is "normalised" after table_normalise(): it is then sorted, with IPv4 first, and has no
 * duplicates. Its prefixes must have no host bits set.
 */
struct table {
	struct srv6_prefix *prefixes;
	size_t count, capacity;
	size_t duplicates; /* how many duplicates have been removed so far */
};

int table_add(struct table *table, const struct srv6_prefix *prefix, struct srv6_error *err);
int table_normalise(struct table *table, struct srv6_error *err);
/* Finds a prefix in a normalised table by exact match. Returns NULL if it is not there. */
const struct srv6_prefix *table_find(const struct table *table, const struct srv6_prefix *prefix);
void table_free(struct table *table);

/*
 * Returns the prefixes of one family in a normalised table. The result points into the memory of
 * `table`.
 */
struct table table_family(const struct table *table, int family);
/*
 * Writes a hash of the table's prefixes to `text`, and returns `text`. The same prefixes give the
 * same hash, whatever file they came from.
 */
const char *table_hash(const struct table *table, char text[TABLE_HASH_TEXT]);

/*
 * These two functions encode and decode a table for sending it to the agent. table_pack() returns a
 * buffer that the caller frees, or NULL if memory runs out.
 */
uint8_t *table_pack(const struct table *table, size_t *len);
int table_unpack(const uint8_t *packed, size_t len, struct table *table, struct srv6_error *err);

/* An IPv4 or IPv6 address as an integer. */
typedef unsigned __int128 address_t;

address_t address_value(const struct srv6_addr *addr);
struct srv6_addr address_from_value(int family, address_t value);
address_t prefix_last(const struct srv6_prefix *prefix);
/* Returns true if the prefixes are equal. Either may be NULL, which is equal only to NULL. */
bool prefixes_equal(const struct srv6_prefix *a, const struct srv6_prefix *b);

#endif
