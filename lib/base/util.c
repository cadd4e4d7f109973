// SPDX-License-Identifier: GPL-2.0-only
/* Small helpers that build strings in a caller's buffer, and read the monotonic clock. */
#include <stdarg.h>
#include <time.h>

#include <srv6/util.h>

void srv6_append(char *buf, size_t size, const char *format, ...)
{
	const size_t used = strlen(buf);
	va_list args;

	va_start(args, format);
	vsnprintf(buf + used, size - used, format, args);
	va_end(args);
}

char *srv6_decimal(char *text, uint64_t value)
{
	char *end = text + 1;

	for (uint64_t rest = value; rest >= 10; rest /= 10)
		end++;
	*end = '\0';
	for (char *digit = end; digit > text; digit--) {
		digit[-1] = (char)('0' + value % 10);
		value /= 10;
	}
	return end;
}

void srv6_append_item(char *buf, size_t size, const char *item)
{
	srv6_append(buf, size, "%s%s", *buf ? ", " : "", item);
}

double srv6_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
