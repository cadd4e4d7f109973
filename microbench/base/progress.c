// SPDX-License-Identifier: GPL-2.0-only
/* A progress line has no newline, so whatever is printed next must clear it first. */
#include <stdarg.h>

#include "base/progress.h"

static bool showing;

void progress_clear(void)
{
	if (showing)
		fputs("\r\033[K", stderr);
	showing = false;
}

void progress(const char *format, ...)
{
	char line[79];
	va_list args;

	if (!isatty(STDERR_FILENO))
		return;
	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	fprintf(stderr, "\r%s\033[K", line);
	showing = true;
}

void note(const char *format, ...)
{
	va_list args;

	progress_clear();
	fflush(stdout);
	fputs("srv6bench: ", stderr);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
}
