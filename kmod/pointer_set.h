/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A hash set of pointers. It takes no lock and allocates nothing, so tracepoint hooks can use it in
 * any context. A zeroed struct is an empty set.
 */
#ifndef KMOD_POINTER_SET_H
#define KMOD_POINTER_SET_H

#include <linux/atomic.h>

#define POINTER_SET_BITS 13
/* A pointer is stored in one of this many consecutive slots, starting at the slot of its hash. */
#define POINTER_SET_NEARBY 16

struct pointer_set {
	atomic_t count;
	const void *slots[(1 << POINTER_SET_BITS) + POINTER_SET_NEARBY];
};

/*
 * Adds a pointer, and returns false if there is no room. Two CPUs must not add the same pointer at
 * once.
 */
bool pointer_set_add(struct pointer_set *set, const void *pointer);
/* Removes a pointer, and returns true if it was in the set. */
bool pointer_set_remove(struct pointer_set *set, const void *pointer);
bool pointer_set_has(struct pointer_set *set, const void *pointer);
void pointer_set_clear(struct pointer_set *set);

static inline bool pointer_set_is_empty(const struct pointer_set *set)
{
	return atomic_read(&set->count) <= 0;
}

#endif
