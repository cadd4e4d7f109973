/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * User-space stand-ins for the kernel's types and parsers that kmod/control.c uses, so that
 * control.c can be compiled into a fuzzing harness.
 */
#ifndef TESTS_FUZZ_LINUX_INET_H
#define TESTS_FUZZ_LINUX_INET_H

#include <arpa/inet.h>
#include <errno.h>
#include <stdarg.h>
#include <srv6/util.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;

#define U32_MAX UINT32_MAX
#define BIT_ULL(number) (1ULL << (number))
#define __printf SRV6_PRINTF
#define in4_pton(text, len, address, end, rest) inet_pton(AF_INET, text, address)
#define in6_pton(text, len, address, end, rest) inet_pton(AF_INET6, text, address)

static inline ssize_t strscpy(char *to, const char *from, size_t size)
{
	const size_t len = snprintf(to, size, "%s", from);

	return len < size ? (ssize_t)len : -E2BIG;
}

static inline int kstrtou32(const char *text, int base, u32 *number)
{
	char *end;
	const unsigned long long value = strtoull(text, &end, base);

	if (end == text || *end || value > U32_MAX)
		return -EINVAL;
	*number = (u32)value;
	return 0;
}

#endif
