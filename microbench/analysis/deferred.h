/* SPDX-License-Identifier: GPL-2.0-only */
/* A comparison judges the sum of an operation's own cost and of the work that it defers. */
#ifndef ANALYSIS_DEFERRED_H
#define ANALYSIS_DEFERRED_H

#include "result/result.h"

/* The deferred work to add on each side. Both values are NAN if none is to be added. */
struct deferred_pair {
	struct deferred before, after;
	double margin; /* by how much it makes an instruction count uncertain, as a share */
};

/* `metric` is the one of `before` that is being compared. */
struct deferred_pair deferred_choose(const struct result *before, const struct result *after,
				     const struct metric *metric);
/* The metric with the deferred work of each run added to that run's figures. */
struct metric deferred_added(const struct metric *own, const struct deferred *deferred);

#endif
