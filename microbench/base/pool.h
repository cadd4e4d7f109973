/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Memory that lasts until the command ends. Results, comparisons and their texts point
 * into each other, so they are never freed one by one. The agent serves many commands, so it must
 * not use the pool.
 *
 * These functions do not fail. If memory runs out, the program says so and exits with status 2.
 */
#ifndef MICROBENCH_BASE_POOL_H
#define MICROBENCH_BASE_POOL_H

#include <srv6/util.h>

/* Filled with zeroes. */
__attribute__((returns_nonnull)) void *pool_alloc(size_t count, size_t size);
__attribute__((returns_nonnull)) SRV6_PRINTF(1, 2) char *pool_printf(const char *format, ...);
/* The same, but outside the pool, for the caller to free. */
__attribute__((returns_nonnull)) void *alloc_or_exit(size_t count, size_t size);
/* For memory from anywhere else. */
__attribute__((returns_nonnull)) void *not_null_or_exit(void *memory);
/* The separator stands between the two unless one of them is empty. */
const char *pool_join(const char *first, const char *separator, const char *second);
/* Has pool_release() call `release` on something that was made elsewhere. */
void pool_adopt(void *object, void (*release)(void *object));
void pool_release(void);

/* An array that grows in the pool. It starts as zeroes. Appending may move the items. */
#define LIST_OF(type)         \
	struct {              \
		type *items;  \
		size_t count; \
	}

/* Adds an item of zeroes, and gives its address. */
#define list_append(list)                                                                      \
	((list)->items = list_make_room((list)->items, (list)->count, sizeof(*(list)->items)), \
	 &(list)->items[(list)->count++])
#define list_for_each(item, list)                                  \
	for (const typeof(*(list)->items) *(item) = (list)->items; \
	     (item) && (item) < (list)->items + (list)->count; (item)++)

/* For list_append(). */
__attribute__((returns_nonnull)) void *list_make_room(void *items, size_t count, size_t size);

struct numbers {
	double *items;
	size_t count;
};

struct texts {
	const char **items;
	size_t count;
};

/* An empty list that a file has as [], where one of zeroes would be absent. */
struct texts texts_present(void);
const char *texts_join(const struct texts *texts, const char *separator);
SRV6_PRINTF(2, 3) void texts_add(struct texts *texts, const char *format, ...);

#endif
