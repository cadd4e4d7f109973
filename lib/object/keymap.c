// SPDX-License-Identifier: GPL-2.0-only
/*
 * A hash table indexed by struct srv6_key. It wraps uthash's macros in functions, since each macro
 * expands to a great deal of code.
 */
#include <srv6/keymap.h>

void *srv6_keymap_find(const struct srv6_keymap *map, const struct srv6_key *key)
{
	struct srv6_keyed *entry;

	HASH_FIND(hh, map->first, key, sizeof(*key), entry);
	return entry;
}

void *srv6_keymap_add(struct srv6_keymap *map, const struct srv6_key *key, size_t size,
		      struct srv6_error *err)
{
	struct srv6_keyed *entry = srv6_keymap_find(map, key);

	if (entry)
		return entry;
	entry = calloc(1, size);
	if (entry) {
		entry->key = *key;
		HASH_ADD(hh, map->first, key, sizeof(*key), entry);
	}
	if (entry && entry->hh.tbl)
		return entry;
	free(entry);
	srv6_no_memory(err);
	return NULL;
}

int srv6_keymap_put(struct srv6_keymap *map, const struct srv6_key *key, struct srv6_error *err)
{
	return srv6_keymap_add(map, key, sizeof(struct srv6_keyed), err) ? 0 : -1;
}

void srv6_keymap_sort(struct srv6_keymap *map,
		      int (*compare)(const struct srv6_keyed *a, const struct srv6_keyed *b))
{
	HASH_SRT(hh, map->first, compare);
}

size_t srv6_keymap_count(const struct srv6_keymap *map)
{
	return HASH_COUNT(map->first);
}

void srv6_keymap_free(struct srv6_keymap *map)
{
	struct srv6_keyed *entry = map->first;

	HASH_CLEAR(hh, map->first);
	while (entry) {
		struct srv6_keyed *next = entry->hh.next;

		free(entry);
		entry = next;
	}
}
