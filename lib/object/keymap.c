// SPDX-License-Identifier: GPL-2.0-only
/* A tree finds an entry, and a list keeps their order. */
#include <search.h>
#include <srv6/keymap.h>

static int compare_keys(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct srv6_key));
}

void *srv6_keymap_find(const struct srv6_keymap *map, const struct srv6_key *key)
{
	void **node = tfind(key, &map->index, compare_keys);

	return node ? *node : NULL;
}

void *srv6_keymap_add(struct srv6_keymap *map, const struct srv6_key *key, size_t size,
		      struct srv6_error *err)
{
	struct srv6_keyed *entry = srv6_keymap_find(map, key);

	if (entry)
		return entry;
	entry = calloc(1, size);
	if (entry)
		entry->key = *key;
	if (!entry || !tsearch(entry, &map->index, compare_keys)) {
		free(entry);
		srv6_no_memory(err);
		return NULL;
	}
	*(map->last ? &map->last->next : &map->first) = entry;
	map->last = entry;
	return entry;
}

int srv6_keymap_put(struct srv6_keymap *map, const struct srv6_key *key, struct srv6_error *err)
{
	return srv6_keymap_add(map, key, sizeof(struct srv6_keyed), err) ? 0 : -1;
}

void srv6_keymap_free(struct srv6_keymap *map)
{
	tdestroy(map->index, free);
	*map = (struct srv6_keymap){};
}
