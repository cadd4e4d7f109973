/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Confirms that a difference between two kernels is real, and shrinks its sequence to the few steps
 * that cause it.
 */
#ifndef DIFFERENTIAL_SHRINK_H
#define DIFFERENTIAL_SHRINK_H

#include "differential/pair.h"

/*
 * Marks as many steps as left out as it can while the difference still appears, and updates
 * `*difference` to match. Then it confirms the result with confirm(), and returns what that
 * returns.
 */
int shrink(struct pair *pair, struct sequence *sequence, struct difference *difference,
	   struct srv6_error *err);

/*
 * Runs the sequence again on freshly booted kernels. The difference is real if it appears again.
 * For a change in behaviour, the first kernel must also do the same at that step in two different
 * boots. Returns 1 if the difference is real, 0 if it is not, or -1 on error.
 */
int confirm(struct pair *pair, const struct sequence *sequence, struct difference *difference,
	    struct srv6_error *err);

#endif
