// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints progress lines and notes. A progress line has no newline, so it must be cleared before
 * anything else is printed.
 */
#include <stdarg.h>

#include "base/progress.h"

#define LOG_SECONDS 30

static bool showing;
static const char *line_prefix;
static double logged_at;
static struct {
	double started_at, ends_at; /* ends_at is an estimate, and 0 until there is one */
} step;

void progress_clear(void)
{
	if (showing)
		fputs("\r\033[K", stderr);
	showing = false;
}

void progress_count(size_t done, size_t total)
{
	const double now = srv6_seconds();

	if (!done || !total) {
		step.started_at = now;
		step.ends_at = 0;
	} else {
		step.ends_at = step.started_at +
			       (now - step.started_at) * (double)total / (double)done;
	}
}

void progress_set_prefix(const char *prefix)
{
	line_prefix = prefix;
	logged_at = srv6_seconds();
}

const char *duration_text(double seconds, char text[32])
{
	if (seconds < 100)
		snprintf(text, 32, "about %.0f s", seconds < 1 ? 1 : seconds);
	else
		snprintf(text, 32, "about %.0f min", seconds / 60);
	return text;
}

void progress(const char *format, ...)
{
	const bool is_terminal = isatty(STDERR_FILENO);
	const double now = srv6_seconds();
	char what[52], line[79], left[32];
	va_list args;

	if (!is_terminal && (!line_prefix || !step.ends_at || now - logged_at < LOG_SECONDS))
		return;
	va_start(args, format);
	vsnprintf(what, sizeof(what), format, args);
	va_end(args);
	*line = '\0';
	srv6_append(line, sizeof(line), "%s%s", line_prefix ?: "", what);
	if (step.ends_at)
		srv6_append(line, sizeof(line), ", %s left",
			    duration_text(step.ends_at - now, left));
	logged_at = now;
	if (!is_terminal) {
		note("%s", line);
		return;
	}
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
