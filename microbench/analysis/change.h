/* SPDX-License-Identifier: GPL-2.0-only */
/* Estimates how much one metric changed from before to after, with a confidence interval. */
#ifndef ANALYSIS_CHANGE_H
#define ANALYSIS_CHANGE_H

#include "base/statistics.h"
#include "result/comparison.h"

/*
 * Two builds can differ in speed merely because the linker placed their code differently. If the
 * layout was not varied between boots, the confidence interval is widened with this margin.
 * docs/comparing.md has the measurement behind it.
 */
#define LAYOUT_MARGIN_PERCENT 4

/* A change, estimated as log(after / before). The logarithm treats a gain and a loss alike. */
struct log_change {
	enum method method;
	struct estimate estimate;
	double before, after; /* in the metric's unit; after / before is the change */
	size_t runs_before, runs_after; /* the number of runs that the estimate uses */
	/*
	 * True if too few runs were undisturbed by other load, so the estimate uses disturbed runs
	 * too.
	 */
	bool is_disturbed;
	/* True if every disturbed run that the estimate uses has slowed both sides alike. */
	bool is_fair;
	enum figure figure;
};

/* What estimate_change() needs to know about how the two metrics were measured. */
struct change_basis {
	const struct unit *unit;
	bool is_exact; /* the counts should repeat on every boot; see result_is_exact() */
	bool took_turns;
	bool is_mixture; /* the samples differ in cost by nature, as with several flows */
	/*
	 * True if the sides are different builds, and at least one was timed in only one code
	 * layout (see lab/layout.h).
	 */
	bool has_fixed_layouts;
	/* The number of code layouts of the side that had fewer, or NAN if it is unknown. */
	double layouts;
	double step; /* the resolution of a sample, from the clock's step; NAN for a rate */
	/* The smallest margin of error that a change of exact counts gets, as a fraction. */
	double least_margin;
};

/*
 * Estimates the change between two metrics. It takes logarithms, so none of their figures may be 0.
 */
struct log_change estimate_change(const struct metric *before, const struct metric *after,
				  const struct change_basis *basis);

#endif
