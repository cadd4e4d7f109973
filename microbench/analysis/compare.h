/* SPDX-License-Identifier: GPL-2.0-only */
/* Judging the change between two result sets. docs/comparing.md has the statistics. */
#ifndef ANALYSIS_COMPARE_H
#define ANALYSIS_COMPARE_H

#include "result/comparison.h"

/* `threshold` is in percent. With of_kernels, it is no warning that the two kernels differ. */
struct comparison *compare_results(const struct result_set *before, const struct result_set *after,
				   double threshold, bool of_kernels, struct srv6_error *err);
/* Judges the two sides of a saved comparison anew, since the threshold may be another. */
const struct comparison *compare_again(const struct comparison *saved, double threshold,
				       struct srv6_error *err);
/* A sentence for each metric that is slower by more than the threshold, and each scenario lost. */
struct texts comparison_regressions(const struct comparison *comparison);
/* The names of the metrics in which a regression could have gone unseen. */
struct texts comparison_unjudged(const struct comparison *comparison);

#endif
