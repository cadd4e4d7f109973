/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The short differential check that `ab` runs before it measures. It gives both kernels the same
 * packets and compares what they do, because a kernel that skips work would otherwise look faster.
 */
#ifndef ANALYSIS_AB_PASS_H
#define ANALYSIS_AB_PASS_H

#include "differential/differential.h"
#include "measure/suite.h"

/*
 * Generates router configurations that use the seg6 modes and behaviours of the suite's scenarios,
 * and runs them on both kernels. The caller must have called machine_prepare() on both sides, and
 * zeroed the report. Returns 1 if the second kernel passes and may be measured, 0 if it fails, or
 * -1 on an error.
 */
int ab_pass_run(const struct suite *suite, const struct machine_options sides[2],
		struct differential_report *report, struct srv6_error *err);

/*
 * Returns a sentence for each difference between the output of the two kernels, whether it was seen
 * in the differential check or while the scenarios were measured.
 */
struct texts ab_pass_differences(const struct suite *suite,
				 const struct differential_report *report);

#endif
