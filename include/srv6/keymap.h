/* SPDX-License-Identifier: GPL-2.0-only */
/* A hash table of entries by key, on uthash. It is walked in the order in which they were added. */
#ifndef SRV6_KEYMAP_H
#define SRV6_KEYMAP_H

#include <srv6/error.h>
#include <srv6/key.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* An entry starts with this. */
struct srv6_keyed {
	struct srv6_key key;
	UT_hash_handle hh;
};

/* Zeroed, it is empty. */
struct srv6_keymap {
	struct srv6_keyed *first;
};

#define srv6_for_each_keyed(type, entry, map)                           \
	for (__typeof__(type) *(entry) = (void *)(map)->first; (entry); \
	     (entry) = ((struct srv6_keyed *)(entry))->hh.next)

/* Returns the entry, or NULL if there is none. */
void *srv6_keymap_find(const struct srv6_keymap *map, const struct srv6_key *key);
/* Returns the entry with that key. If there is none, it adds a zeroed one of that size. NULL is a failure. */
void *srv6_keymap_add(struct srv6_keymap *map, const struct srv6_key *key, size_t size,
		      struct srv6_error *err);
/* The same, for a set whose entries are only keys. Returns 0 or -1. */
int srv6_keymap_put(struct srv6_keymap *map, const struct srv6_key *key, struct srv6_error *err);
/* Changes the order in which it is walked. */
void srv6_keymap_sort(struct srv6_keymap *map,
		      int (*compare)(const struct srv6_keyed *a, const struct srv6_keyed *b));
size_t srv6_keymap_count(const struct srv6_keymap *map);
void srv6_keymap_free(struct srv6_keymap *map);

#endif
