/* SPDX-License-Identifier: GPL-2.0-only */
/* How far one metric moved from before to after, and how sure that is. */
#ifndef ANALYSIS_CHANGE_H
#define ANALYSIS_CHANGE_H

#include "base/statistics.h"
#include "result/comparison.h"

/* The estimate is of the logarithm of after over before, which treats a gain and a loss alike. */
struct log_change {
	enum method method;
	struct estimate estimate;
};

/* With `paired`, the two took turns. No figure of either may be 0. */
struct log_change estimate_change(const struct metric *before, const struct metric *after,
				  const struct unit *unit, bool paired);

#endif
