/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A user-space stand-in for kmemdup(), the only allocator that kmod/control.c calls. The harness
 * frees the memory with free().
 */
#ifndef TESTS_FUZZ_LINUX_SLAB_H
#define TESTS_FUZZ_LINUX_SLAB_H

#include <srv6/util.h>

#define GFP_KERNEL 0

static inline void *kmemdup(const void *from, size_t size, int flags)
{
	void *copy = malloc(size);

	if (copy)
		memcpy(copy, from, size);
	return copy;
}

#endif
