/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the first error when later steps, such as a clean-up, must run even after a failure. */
#ifndef BASE_ERRORS_H
#define BASE_ERRORS_H

#include <srv6/error.h>

/*
 * Returns the error argument to pass to the next step. `ret` is the return value of the earlier
 * steps. If they have failed, the next step gets a scratch error, so that it cannot overwrite
 * `err`.
 */
static inline struct srv6_error *first_error(int ret, struct srv6_error *err)
{
	static struct srv6_error discarded;

	return ret ? &discarded : err;
}

#endif
