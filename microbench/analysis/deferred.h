/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Deferred work is what an operation leaves for later, such as RCU callbacks, softirqs and work
 * items. These functions add it to the operation's own cost, so that a comparison judges the sum.
 */
#ifndef ANALYSIS_DEFERRED_H
#define ANALYSIS_DEFERRED_H

#include "result/result.h"

/*
 * The deferred work to add to each side of a comparison. Both values are NAN if none is to be
 * added.
 */
struct deferred_pair {
	struct deferred before, after;
	double margin; /* the uncertainty that it adds to an instruction count, as a fraction */
};

/*
 * Chooses the deferred work to add to each side. `metric` is the metric of `before` that is being
 * compared.
 */
struct deferred_pair deferred_choose(const struct result *before, const struct result *after,
				     const struct metric *metric);
/* Returns a copy of the metric, with each run's deferred work added to the figures of that run. */
struct metric deferred_added(const struct metric *own, const struct deferred *deferred);

#endif
