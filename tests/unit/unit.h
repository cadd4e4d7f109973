/* SPDX-License-Identifier: GPL-2.0-only */
/* Includes cmocka, and defines the extra assertions that the unit tests share. */
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <srv6/error.h>

static inline void assert_contains(const char *text, const char *part)
{
	if (!strstr(text, part))
		fail_msg("'%s' is not in '%s'", part, text);
}

/* Compares two doubles. cmocka's own assertion has only float precision, and lets a NAN pass. */
#define assert_near(value, expected, tolerance)                                                    \
	do {                                                                                       \
		if (!(fabs((value) - (expected)) <= (tolerance)))                                  \
			fail_msg("%s is %g, not %g", #value, (double)(value), (double)(expected)); \
	} while (0)
#define assert_same(value, expected) assert_near(value, expected, 0)

#endif
