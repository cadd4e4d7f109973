/* SPDX-License-Identifier: GPL-2.0-only */
/* Small macros and string helpers that are used throughout the project. */
#ifndef SRV6_UTIL_H
#define SRV6_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
/* Expands a macro, and turns its value into a string literal. */
#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(text) #text
#define SRV6_PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

static inline bool streq(const char *a, const char *b)
{
	return !strcmp(a, b);
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Appends formatted text to the string in `buf`, and truncates the result to fit `size`. */
SRV6_PRINTF(3, 4) void srv6_append(char *buf, size_t size, const char *format, ...);

#define SRV6_DECIMAL_TEXT 21
/*
 * Writes `value` in decimal, and returns a pointer to the terminating NUL. It replaces printf(),
 * which would take most of the time of a large listing.
 */
char *srv6_decimal(char *text, uint64_t value);

/* Returns the time on the monotonic clock, in seconds. */
double srv6_seconds(void);

/* Appends one item to the comma-separated list in `buf`. */
void srv6_append_item(char *buf, size_t size, const char *item);

#endif
