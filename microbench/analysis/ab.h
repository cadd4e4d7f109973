/* SPDX-License-Identifier: GPL-2.0-only */
/* An A/B run: two kernels boot side by side, take turns, and are compared. */
#ifndef ANALYSIS_AB_H
#define ANALYSIS_AB_H

#include "lab/options.h"
#include "measure/suite.h"
#include "result/comparison.h"

/* Checks and completes the options of one side, and gives the number of runs its default. */
int ab_check(struct machine_options *machine, struct suite_options *suite, struct srv6_error *err);
/* Checks the suite against the machine, and builds both kernels. ab_run() does so too. */
int ab_prepare(const struct suite *suite, struct machine_options *before,
	       struct machine_options *after, struct srv6_error *err);
const struct comparison *ab_run(const struct suite *suite, struct machine_options *before,
				struct machine_options *after, double threshold,
				struct srv6_error *err);

#endif
