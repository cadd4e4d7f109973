/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Compares two result sets, and gives a verdict on each change. docs/comparing.md explains the
 * statistics.
 */
#ifndef ANALYSIS_COMPARE_H
#define ANALYSIS_COMPARE_H

#include "result/comparison.h"

/*
 * Compares two result sets, or returns NULL on an error. A slowdown of more than `threshold`
 * percent is a regression. Set of_kernels if the two kernels are meant to differ. There is then no
 * warning that they differ.
 */
struct comparison *compare_results(const struct result_set *before, const struct result_set *after,
				   double threshold, bool of_kernels, struct srv6_error *err);
/*
 * Compares the two sides of a saved comparison again, since the user may have given another
 * threshold.
 */
const struct comparison *compare_again(const struct comparison *saved, double threshold,
				       struct srv6_error *err);
/*
 * Returns a sentence for each metric that is slower by more than the threshold, and for each
 * scenario that ran before and no longer runs.
 */
struct texts comparison_regressions(const struct comparison *comparison);
/*
 * Returns the names of the metrics that could not be judged, so that a regression may have been
 * missed.
 */
struct texts comparison_unjudged(const struct comparison *comparison);

#endif
