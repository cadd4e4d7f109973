/* SPDX-License-Identifier: GPL-2.0-only */
/* Routing tables for the look-up scenarios. */
#ifndef MICROBENCH_TABLE_TABLE_H
#define MICROBENCH_TABLE_TABLE_H

#include <srv6/addr.h>

#define TABLE_MAX_PREFIXES 20000000
#define TABLE_MAX_GENERATED 2000000
#define TABLE_HASH_TEXT 17

/* Once normalised: sorted, IPv4 first, with no host bits and no duplicates. */
struct table {
	struct srv6_prefix *prefixes;
	size_t count, capacity;
	size_t duplicates; /* removed so far */
};

int table_add(struct table *table, const struct srv6_prefix *prefix, struct srv6_error *err);
int table_normalise(struct table *table, struct srv6_error *err);
/* In a normalised table. NULL if it is not there. */
const struct srv6_prefix *table_find(const struct table *table, const struct srv6_prefix *prefix);
void table_free(struct table *table);

/* The part of a normalised table that is of one family. It shares the memory. */
struct table table_family(const struct table *table, int family);
/* The same for the same prefixes, whatever file they came from. */
const char *table_hash(const struct table *table, char text[TABLE_HASH_TEXT]);

/* For the way to the agent. The first returns a new buffer, or NULL. */
uint8_t *table_pack(const struct table *table, size_t *len);
int table_unpack(const uint8_t *packed, size_t len, struct table *table, struct srv6_error *err);

/* An address as a number. */
typedef unsigned __int128 address_t;

address_t address_value(const struct srv6_addr *addr);
struct srv6_addr address_from_value(int family, address_t value);
address_t prefix_last(const struct srv6_prefix *prefix);
/* Either may be NULL, which equals only itself. */
bool prefixes_equal(const struct srv6_prefix *a, const struct srv6_prefix *b);

#endif
