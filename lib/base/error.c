// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fills in a struct srv6_error, and lets callers add context to it. Text that does not fit is
 * truncated.
 */
#include <stdarg.h>

#include <srv6/error.h>

void srv6_error_set(struct srv6_error *err, enum srv6_status status, int errnum, const char *format,
		    ...)
{
	va_list args;

	err->status = status;
	err->errnum = errnum;
	err->has_kernels_words = err->is_half_undone = false;
	va_start(args, format);
	vsnprintf(err->text, sizeof(err->text), format, args);
	va_end(args);
	if (errnum)
		srv6_append(err->text, sizeof(err->text), ": %s", strerror(errnum));
	err->cause_len = strlen(err->text);
}

void srv6_error_prefix(struct srv6_error *err, const char *format, ...)
{
	char text[sizeof(err->text)];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	err->cause_len += strlen(text) + strlen(": ");
	srv6_append(text, sizeof(text), ": %s", err->text);
	memcpy(err->text, text, sizeof(text));
}
