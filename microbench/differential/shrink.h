/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Confirms that a difference between two kernels is real, and shrinks its sequence to the few steps
 * that cause it.
 */
#ifndef DIFFERENTIAL_SHRINK_H
#define DIFFERENTIAL_SHRINK_H

#include "differential/pair.h"

/*
 * Removes as many steps as it can, by setting their `is_left_out`, while the difference still
 * appears. It updates `*difference` to match. Then it checks the result with confirm(), and returns
 * that function's result.
 */
int shrink(struct pair *pair, struct sequence *sequence, struct difference *difference,
	   struct srv6_error *err);

/*
 * Runs the sequence again on freshly booted kernels. The difference is real if it appears again. A
 * change in behaviour must pass a second test, to rule out chance: the first kernel must behave
 * identically at that step in two separate boots. Returns 1 if the difference is real, 0 if it is
 * not, or -1 on error.
 */
int confirm(struct pair *pair, const struct sequence *sequence, struct difference *difference,
	    struct srv6_error *err);

#endif
