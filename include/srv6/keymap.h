/* SPDX-License-Identifier: GPL-2.0-only */
/* Entries by the key of an object, in the order of their adding. */
#ifndef SRV6_KEYMAP_H
#define SRV6_KEYMAP_H

#include <srv6/object.h>

/* An entry starts with this. */
struct srv6_keyed {
	struct srv6_key key;
	void *next;
};

/* Zeroed, it is empty. */
struct srv6_keymap {
	void *first;
	struct srv6_keyed *last;
	void *index; /* a tsearch() tree */
};

#define srv6_for_each_keyed(type, entry, map)                   \
	for (__typeof__(type) *(entry) = (map)->first; (entry); \
	     (entry) = ((struct srv6_keyed *)(entry))->next)

/* NULL if there is none. */
void *srv6_keymap_find(const struct srv6_keymap *map, const struct srv6_key *key);
/* The entry that is there, or else a new one of that size, zeroed; or NULL. */
void *srv6_keymap_add(struct srv6_keymap *map, const struct srv6_key *key, size_t size,
		      struct srv6_error *err);
/* The same, for a set whose entries are only keys. Returns 0 or -1. */
int srv6_keymap_put(struct srv6_keymap *map, const struct srv6_key *key, struct srv6_error *err);
void srv6_keymap_free(struct srv6_keymap *map);

#endif
