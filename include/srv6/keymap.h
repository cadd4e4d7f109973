/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A hash table that is indexed by struct srv6_key, built on uthash. Iteration visits the entries in
 * the order in which they were added.
 */
#ifndef SRV6_KEYMAP_H
#define SRV6_KEYMAP_H

#include <srv6/error.h>
#include <srv6/key.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* Every entry of a keymap must have this struct as its first member. */
struct srv6_keyed {
	struct srv6_key key;
	UT_hash_handle hh;
};

/* A zeroed struct is an empty keymap. */
struct srv6_keymap {
	struct srv6_keyed *first;
};

#define srv6_for_each_keyed(type, entry, map)                           \
	for (__typeof__(type) *(entry) = (void *)(map)->first; (entry); \
	     (entry) = ((struct srv6_keyed *)(entry))->hh.next)

/* Returns the entry with this key, or NULL if there is none. */
void *srv6_keymap_find(const struct srv6_keymap *map, const struct srv6_key *key);
/*
 * Returns the entry with this key. If there is none, it first adds a zeroed entry of `size` bytes.
 * Returns NULL if memory runs out.
 */
void *srv6_keymap_add(struct srv6_keymap *map, const struct srv6_key *key, size_t size,
		      struct srv6_error *err);
/*
 * Adds the key to a keymap that is used as a set, whose entries have no other data. Returns 0 or
 * -1.
 */
int srv6_keymap_put(struct srv6_keymap *map, const struct srv6_key *key, struct srv6_error *err);
/* Sorts the entries, which changes the order of iteration. */
void srv6_keymap_sort(struct srv6_keymap *map,
		      int (*compare)(const struct srv6_keyed *a, const struct srv6_keyed *b));
size_t srv6_keymap_count(const struct srv6_keymap *map);
void srv6_keymap_free(struct srv6_keymap *map);

#endif
