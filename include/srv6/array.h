/* SPDX-License-Identifier: GPL-2.0-only */
/* Growing arrays, from uthash's utarray. A zeroed UT_array is empty. Adding an item may move the others. */
#ifndef SRV6_ARRAY_H
#define SRV6_ARRAY_H

#include <srv6/error.h>

/* By default utarray exits when memory runs out. Only srv6_array_push() expands this. */
#define utarray_oom() goto out_of_memory
#include <utarray.h>

int srv6_array_push(UT_array *array, const void *item, size_t size, struct srv6_error *err);

/* Appends a copy of the variable `item`. Returns 0 or -1. */
#define srv6_push(array, item, err) srv6_array_push(array, &(item), sizeof(__typeof__(item)), err)

/* The first item, or NULL. */
static inline void *srv6_items(const UT_array *array)
{
	return utarray_len(array) ? array->d : NULL;
}

/* `at` points to each item in turn. The array must not grow meanwhile. */
#define srv6_for_each_item(type, at, array)              \
	for (__typeof__(type) *(at) = srv6_items(array); \
	     (at) && (at) < (__typeof__(type) *)srv6_items(array) + utarray_len(array); (at)++)

void srv6_array_sort(UT_array *array, int (*compare)(const void *a, const void *b));
/* Keeps the first so many items. */
void srv6_array_truncate(UT_array *array, size_t count);
void srv6_array_clear(UT_array *array);
void srv6_array_free(UT_array *array);

#endif
