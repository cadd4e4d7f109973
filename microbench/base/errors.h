/* SPDX-License-Identifier: GPL-2.0-only */
/* For steps that must be taken even after a failure, such as cleaning up or saving what there is. */
#ifndef BASE_ERRORS_H
#define BASE_ERRORS_H

#include <srv6/error.h>

/* Where the next step puts its error, so that the first one is kept. `ret` is the outcome so far. */
static inline struct srv6_error *first_error(int ret, struct srv6_error *err)
{
	static struct srv6_error discarded;

	return ret ? &discarded : err;
}

#endif
