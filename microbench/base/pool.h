/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The pool is memory that is freed all at once, when the command ends. Results, comparisons and
 * their strings point into each other, so they are never freed individually. The agent (the process
 * that runs on the kernel under test) serves many commands, so it must not use the pool.
 *
 * These functions do not fail. If memory runs out, the program prints an error and exits with
 * status 2.
 */
#ifndef MICROBENCH_BASE_POOL_H
#define MICROBENCH_BASE_POOL_H

#include <srv6/util.h>

/* Allocates a zeroed array in the pool. */
__attribute__((returns_nonnull)) void *pool_alloc(size_t count, size_t size);
__attribute__((returns_nonnull)) SRV6_PRINTF(1, 2) char *pool_printf(const char *format, ...);
/* Like pool_alloc(), but the memory is not in the pool, and the caller frees it. */
__attribute__((returns_nonnull)) void *alloc_or_exit(size_t count, size_t size);
/* Checks the result of any other allocator: returns `memory`, or exits if it is NULL. */
__attribute__((returns_nonnull)) void *not_null_or_exit(void *memory);
/* Concatenates two strings in the pool, with the separator between them unless one is empty. */
const char *pool_join(const char *first, const char *separator, const char *second);
/* Makes the pool the owner of an object: pool_release() will call `release` on it. */
void pool_adopt(void *object, void (*release)(void *object));
void pool_release(void);

/*
 * A growable array in the pool. A zeroed list is empty. Appending may move the items, which
 * invalidates pointers to them.
 */
#define LIST_OF(type)         \
	struct {              \
		type *items;  \
		size_t count; \
	}

/* Appends a zeroed item to the list, and returns a pointer to the item. */
#define list_append(list)                                                                      \
	((list)->items = list_make_room((list)->items, (list)->count, sizeof(*(list)->items)), \
	 &(list)->items[(list)->count++])
#define list_for_each(item, list)                                  \
	for (const typeof(*(list)->items) *(item) = (list)->items; \
	     (item) && (item) < (list)->items + (list)->count; (item)++)

/* A helper of list_append(). Returns the items, in a larger array if the old one was full. */
__attribute__((returns_nonnull)) void *list_make_room(void *items, size_t count, size_t size);

struct numbers {
	double *items;
	size_t count;
};

struct texts {
	const char **items;
	size_t count;
};

/*
 * Returns an empty list that is saved to JSON as []. A zeroed list would count as absent (see
 * base/fields.h).
 */
struct texts texts_present(void);
const char *texts_join(const struct texts *texts, const char *separator);
SRV6_PRINTF(2, 3) void texts_add(struct texts *texts, const char *format, ...);

#endif
