/* SPDX-License-Identifier: GPL-2.0-only */
/* The short differential pass of `ab`. A kernel that does less than the other is faster for that. */
#ifndef ANALYSIS_AB_PASS_H
#define ANALYSIS_AB_PASS_H

#include "differential/differential.h"
#include "measure/suite.h"

/*
 * Tries routers that have the modes and behaviours of the suite's scenarios on both kernels, which are
 * prepared. Returns whether the second may be measured, or -1. The report starts as zeroes.
 */
int ab_pass_run(const struct suite *suite, const struct machine_options sides[2],
		struct differential_report *report, struct srv6_error *err);

/* A sentence for each way in which the two sides' output has differed, in the pass or when timed. */
struct texts ab_pass_differences(const struct suite *suite,
				 const struct differential_report *report);

#endif
