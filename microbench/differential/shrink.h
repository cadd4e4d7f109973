/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes sure of a difference, and finds the few steps that it needs. */
#ifndef DIFFERENTIAL_SHRINK_H
#define DIFFERENTIAL_SHRINK_H

#include "differential/pair.h"

/*
 * Leaves steps out of the sequence for as long as the difference stays, and updates the difference.
 * Then it does, and returns, what confirm() does.
 */
int shrink(struct pair *pair, struct sequence *sequence, struct difference *difference,
	   struct srv6_error *err);

/*
 * Runs the sequence on fresh boots. The difference is real if it shows there, and if the first kernel
 * does the same at that step in two boots. Returns whether it is, or -1.
 */
int confirm(struct pair *pair, const struct sequence *sequence, struct difference *difference,
	    struct srv6_error *err);

#endif
