/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Dynamic arrays, built on uthash's utarray. A zeroed UT_array is an empty array. Adding an item
 * may reallocate the array, which invalidates pointers to its items.
 */
#ifndef SRV6_ARRAY_H
#define SRV6_ARRAY_H

#include <srv6/error.h>

/*
 * By default utarray exits the program when memory runs out. This macro makes it jump to a label
 * instead. Only srv6_array_push() expands the macro, and that function has the label.
 */
#define utarray_oom() goto out_of_memory
#include <utarray.h>

int srv6_array_push(UT_array *array, const void *item, size_t size, struct srv6_error *err);

/* Appends a copy of the variable `item` to the array. Returns 0, or -1 if memory runs out. */
#define srv6_push(array, item, err) srv6_array_push(array, &(item), sizeof(__typeof__(item)), err)

/* Returns a pointer to the first item, or NULL if the array is empty. */
static inline void *srv6_items(const UT_array *array)
{
	return utarray_len(array) ? array->d : NULL;
}

/* Loops over the array, with `at` pointing to each item. Do not add items inside the loop. */
#define srv6_for_each_item(type, at, array)              \
	for (__typeof__(type) *(at) = srv6_items(array); \
	     (at) && (at) < (__typeof__(type) *)srv6_items(array) + utarray_len(array); (at)++)

void srv6_array_sort(UT_array *array, int (*compare)(const void *a, const void *b));
/* Keeps the first `count` items, and removes the rest. */
void srv6_array_truncate(UT_array *array, size_t count);
void srv6_array_clear(UT_array *array);
void srv6_array_free(UT_array *array);

#endif
