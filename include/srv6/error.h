/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Error reporting. A function that can fail takes a struct srv6_error. On failure it fills that
 * struct and returns -1 (or NULL). Its callers may add context to the text, and the program's
 * main() prints it.
 */
#ifndef SRV6_ERROR_H
#define SRV6_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#include <srv6/util.h>

/* The class of an outcome. These values are also the exit statuses of srv6ctl and srv6bench. */
enum srv6_status {
	SRV6_DONE = 0,
	SRV6_BAD_INPUT = 1,
	SRV6_REFUSED = 2,
	SRV6_FOUND = 3,
};

struct srv6_error {
	enum srv6_status status;
	int errnum; /* the errno from a system call or a netlink reply, or 0 */
	size_t cause_len; /* the length of `text` without the hints that were appended */
	bool has_kernels_words; /* `text` includes the kernel's extended ACK message */
	bool is_half_undone; /* a transaction failed, and part of its rollback failed too */
	char text[8192]; /* large enough to quote the end of a console log or a build log */
};

/* Fills in the error. Unless `errnum` is 0, ": " and strerror(errnum) are appended to the text. */
SRV6_PRINTF(4, 5)
void srv6_error_set(struct srv6_error *err, enum srv6_status status, int errnum, const char *format,
		    ...);
SRV6_PRINTF(2, 3) void srv6_error_prefix(struct srv6_error *err, const char *format, ...);

static inline int srv6_failed(void)
{
	return -1;
}

/*
 * Each of these sets the error and evaluates to -1. They are macros so that the compiler and the
 * static analyser can see that value.
 */
#define srv6_bad_input(err, ...) \
	(srv6_error_set(err, SRV6_BAD_INPUT, 0, __VA_ARGS__), srv6_failed())
#define srv6_refused(err, errnum, ...) \
	(srv6_error_set(err, SRV6_REFUSED, errnum, __VA_ARGS__), srv6_failed())
#define srv6_bad_file(err, errnum, ...) \
	(srv6_error_set(err, SRV6_BAD_INPUT, errnum, __VA_ARGS__), srv6_failed())
#define srv6_no_memory(err) srv6_refused(err, 0, "out of memory")

/*
 * srv6_context() puts "CONTEXT: " before the error's text, and srv6_hint() appends "; HINT". Both
 * evaluate to -1.
 */
#define srv6_context(err, ...) (srv6_error_prefix(err, __VA_ARGS__), srv6_failed())
#define srv6_hint(err, ...) \
	(srv6_append((err)->text, sizeof((err)->text), "; " __VA_ARGS__), srv6_failed())

#endif
