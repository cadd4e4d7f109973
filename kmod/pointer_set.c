// SPDX-License-Identifier: GPL-2.0-only
#include <linux/hash.h>
#include <linux/kernel.h>

#include "pointer_set.h"

/*
 * Searches the slots in which `key` may be stored, and returns the first that holds `value`, or
 * NULL.
 */
static const void **find_slot(struct pointer_set *set, const void *key, const void *value)
{
	const void **slots = &set->slots[hash_ptr(key, POINTER_SET_BITS)];

	for (size_t i = 0; i < POINTER_SET_NEARBY; i++)
		if (READ_ONCE(slots[i]) == value)
			return &slots[i];
	return NULL;
}

static const void **slot_of(struct pointer_set *set, const void *pointer)
{
	return pointer_set_is_empty(set) ? NULL : find_slot(set, pointer, pointer);
}

bool pointer_set_add(struct pointer_set *set, const void *pointer)
{
	const void **slot;

	if (slot_of(set, pointer))
		return true;
	while ((slot = find_slot(set, pointer, NULL)) && cmpxchg(slot, NULL, pointer))
		;
	if (slot)
		atomic_inc(&set->count);
	return slot;
}

bool pointer_set_remove(struct pointer_set *set, const void *pointer)
{
	const void **slot = slot_of(set, pointer);

	if (!slot || !xchg(slot, NULL))
		return false;
	atomic_dec(&set->count);
	return true;
}

bool pointer_set_has(struct pointer_set *set, const void *pointer)
{
	return slot_of(set, pointer);
}

void pointer_set_clear(struct pointer_set *set)
{
	for (size_t i = 0; !pointer_set_is_empty(set) && i < ARRAY_SIZE(set->slots); i++)
		if (xchg(&set->slots[i], NULL))
			atomic_dec(&set->count);
}
