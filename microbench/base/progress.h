/* SPDX-License-Identifier: GPL-2.0-only */
/* Progress lines and notes, which srv6bench prints on stderr while it works. */
#ifndef MICROBENCH_BASE_PROGRESS_H
#define MICROBENCH_BASE_PROGRESS_H

#include <srv6/util.h>

/*
 * Prints a progress line, which the next line overwrites. It appears only if stderr is a terminal,
 * but see progress_set_prefix().
 */
SRV6_PRINTF(1, 2) void progress(const char *format, ...);
void progress_clear(void);
/*
 * Records that `done` of the `total` parts of a long task are finished. Progress lines then end
 * with an estimate of the time left. A call with a total of 0 removes the estimate.
 */
void progress_count(size_t done, size_t total);
/*
 * Sets the text that progress lines start with. While a prefix is set and the time left is known, a
 * progress line is also printed now and then if stderr is not a terminal.
 */
void progress_set_prefix(const char *prefix);
/* Formats a duration into `text`, for example as "about 3 min", and returns `text`. */
const char *duration_text(double seconds, char text[32]);
/* Prints a line on stderr that, unlike a progress line, is not overwritten. */
SRV6_PRINTF(1, 2) void note(const char *format, ...);

#endif
