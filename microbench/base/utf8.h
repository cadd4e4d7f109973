/* SPDX-License-Identifier: GPL-2.0-only */
/* Helpers for truncating a string without splitting a UTF-8 character. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <srv6/util.h>

static inline bool utf8_is_continuation(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* Returns the largest offset, not above `offset`, at which a character starts. */
static inline size_t utf8_boundary(const char *text, size_t offset)
{
	while (offset && utf8_is_continuation(text[offset]))
		offset--;
	return offset;
}

#endif
