/* SPDX-License-Identifier: GPL-2.0-only */
/* How far one metric moved from before to after, and how sure that is. */
#ifndef ANALYSIS_CHANGE_H
#define ANALYSIS_CHANGE_H

#include "base/statistics.h"
#include "result/comparison.h"

/* What the layout of two builds can add to their difference; docs/comparing.md has the measurement. */
#define LAYOUT_MARGIN_PERCENT 4

/* The estimate is of the logarithm of after over before, which treats a gain and a loss alike. */
struct log_change {
	enum method method;
	struct estimate estimate;
	double before, after; /* in the unit; their quotient is the change */
	size_t runs_before, runs_after; /* that it rests on */
	bool is_disturbed; /* too few runs were good, so it rests on the disturbed ones too */
	bool is_fair; /* but only on those where both sides were slowed alike */
	enum figure figure;
};

struct change_basis {
	const struct unit *unit;
	bool is_exact; /* see result_is_exact() */
	bool took_turns;
	bool is_mixture; /* its samples differ in cost by nature */
	bool has_fixed_layouts; /* the sides are two builds, and one was booted in a single layout */
	double layouts; /* of the side with fewer; NAN if that is not known */
	double step; /* by which a sample can move; NAN for a rate */
	double least_margin; /* of an exact count, as a share of it */
};

/* No figure of either may be 0. */
struct log_change estimate_change(const struct metric *before, const struct metric *after,
				  const struct change_basis *basis);

#endif
