// SPDX-License-Identifier: GPL-2.0-only
/*
 * The pool is a linked list of the objects to free when the command ends. Several threads may add
 * to it at the same time.
 */
#include <stdarg.h>
#include <stdatomic.h>

#include <srv6/error.h>

#include "base/pool.h"
#include "base/progress.h"

struct entry {
	struct entry *next;
	void *object;
	void (*release)(void *object);
};

static struct entry *_Atomic entries;

void *not_null_or_exit(void *memory)
{
	if (memory)
		return memory;
	note("out of memory");
	exit(SRV6_REFUSED);
}

void pool_adopt(void *object, void (*release)(void *object))
{
	struct entry *entry = not_null_or_exit(malloc(sizeof(*entry)));

	*entry = (struct entry){ NULL, not_null_or_exit(object), release };
	entry->next = atomic_exchange(&entries, entry);
}

void *alloc_or_exit(size_t count, size_t size)
{
	return not_null_or_exit(calloc(count ?: 1, size ?: 1));
}

void *pool_alloc(size_t count, size_t size)
{
	void *memory = alloc_or_exit(count, size);

	pool_adopt(memory, free);
	return memory;
}

SRV6_PRINTF(1, 0) static char *pool_vprintf(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	pool_adopt(text, free);
	return text;
}

char *pool_printf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = pool_vprintf(format, args);
	va_end(args);
	return text;
}

const char *pool_join(const char *first, const char *separator, const char *second)
{
	return pool_printf("%s%s%s", first, *first && *second ? separator : "", second);
}

void pool_release(void)
{
	while (entries) {
		struct entry *entry = entries;

		entries = entry->next;
		entry->release(entry->object);
		free(entry);
	}
}

/* The capacity doubles, so a list is full exactly when its count is 0 or a power of two. */
void *list_make_room(void *items, size_t count, size_t size)
{
	const bool is_full = (count & (count - 1)) == 0;
	void *larger;

	if (!is_full)
		return items;
	larger = pool_alloc(2 * count, size);
	if (count)
		memcpy(larger, items, count * size);
	return larger;
}

struct texts texts_present(void)
{
	return (struct texts){ pool_alloc(1, sizeof(const char *)) };
}

void texts_add(struct texts *texts, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	*list_append(texts) = pool_vprintf(format, args);
	va_end(args);
}

const char *texts_join(const struct texts *texts, const char *separator)
{
	const char *joined = "";

	list_for_each(text, texts)
		joined = pool_join(joined, separator, *text);
	return joined;
}
