/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A set of pointers that tracepoints can use in any context, since it takes no lock and allocates nothing.
 * Zeroes are an empty set.
 */
#ifndef KMOD_POINTER_SET_H
#define KMOD_POINTER_SET_H

#include <linux/atomic.h>

#define POINTER_SET_BITS 13
/* A pointer is stored in one of so many slots, from that of its hash on. */
#define POINTER_SET_NEARBY 16

struct pointer_set {
	atomic_t count;
	const void *slots[(1 << POINTER_SET_BITS) + POINTER_SET_NEARBY];
};

/* Returns false if there is no room. Two CPUs must not add the same pointer at once. */
bool pointer_set_add(struct pointer_set *set, const void *pointer);
/* Returns whether the pointer was in the set. */
bool pointer_set_remove(struct pointer_set *set, const void *pointer);
bool pointer_set_has(struct pointer_set *set, const void *pointer);
void pointer_set_clear(struct pointer_set *set);

static inline bool pointer_set_is_empty(const struct pointer_set *set)
{
	return atomic_read(&set->count) <= 0;
}

#endif
