/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Errors are values. A function that can fail takes a struct srv6_error, fills it and returns -1
 * (or NULL). Callers add what they know, and only a program's main() prints.
 */
#ifndef SRV6_ERROR_H
#define SRV6_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#include <srv6/util.h>

/* Also the exit statuses of both programs. */
enum srv6_status {
	SRV6_DONE = 0,
	SRV6_BAD_INPUT = 1,
	SRV6_REFUSED = 2,
	SRV6_FOUND = 3,
};

struct srv6_error {
	enum srv6_status status;
	int errnum; /* 0 unless a system call or the kernel gave one */
	size_t cause_len; /* how much of the text comes before any hint */
	bool has_kernels_words; /* the text has the reason that the kernel gave beside errnum */
	bool is_half_undone; /* a transaction has failed, and so has a part of its undo */
	char text[8192]; /* room for the end of a console or a build log */
};

/* Appends ": " and errnum's text unless errnum is 0. */
SRV6_PRINTF(4, 5)
void srv6_error_set(struct srv6_error *err, enum srv6_status status, int errnum, const char *format,
		    ...);
SRV6_PRINTF(2, 3) void srv6_error_prefix(struct srv6_error *err, const char *format, ...);

static inline int srv6_failed(void)
{
	return -1;
}

/* Macros, so that the compiler and the analyser see the -1. */
#define srv6_bad_input(err, ...) \
	(srv6_error_set(err, SRV6_BAD_INPUT, 0, __VA_ARGS__), srv6_failed())
#define srv6_refused(err, errnum, ...) \
	(srv6_error_set(err, SRV6_REFUSED, errnum, __VA_ARGS__), srv6_failed())
#define srv6_bad_file(err, errnum, ...) \
	(srv6_error_set(err, SRV6_BAD_INPUT, errnum, __VA_ARGS__), srv6_failed())
#define srv6_no_memory(err) srv6_refused(err, 0, "out of memory")

/* Put "context: " before an error's text, or "; hint" after it. */
#define srv6_context(err, ...) (srv6_error_prefix(err, __VA_ARGS__), srv6_failed())
#define srv6_hint(err, ...) \
	(srv6_append((err)->text, sizeof((err)->text), "; " __VA_ARGS__), srv6_failed())

#endif
