// SPDX-License-Identifier: GPL-2.0-only
/*
 * Wraps utarray's macros in functions, so that running out of memory is reported as a normal error.
 */
#include <srv6/array.h>

int srv6_array_push(UT_array *array, const void *item, size_t size, struct srv6_error *err)
{
	const unsigned int room = array->n;

	array->icd.sz = size;
	utarray_push_back(array, item);
	return 0;

out_of_memory:
	array->n = room;
	return srv6_no_memory(err);
}

void srv6_array_sort(UT_array *array, int (*compare)(const void *a, const void *b))
{
	if (utarray_len(array) > 1)
		utarray_sort(array, compare);
}

void srv6_array_truncate(UT_array *array, size_t count)
{
	if (count < utarray_len(array))
		utarray_erase(array, count, utarray_len(array) - count);
}

void srv6_array_clear(UT_array *array)
{
	utarray_clear(array);
}

void srv6_array_free(UT_array *array)
{
	utarray_done(array);
	*array = (UT_array){};
}
