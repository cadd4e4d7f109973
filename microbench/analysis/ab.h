/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An A/B run boots two kernels side by side, measures them in alternating rounds, and compares the
 * results. Each kernel is called a side.
 */
#ifndef ANALYSIS_AB_H
#define ANALYSIS_AB_H

#include "lab/options.h"
#include "measure/suite.h"
#include "result/comparison.h"

/*
 * Validates the machine options of one side, and fills in their defaults. If the user gave no
 * --runs, it also sets the default number of runs for a machine that measures time.
 */
int ab_check(struct machine_options *machine, struct suite_options *suite, struct srv6_error *err);
/*
 * Checks that both machines can run the suite, and builds both kernels. ab_run() calls this itself.
 */
int ab_prepare(const struct suite *suite, struct machine_options *before,
	       struct machine_options *after, struct srv6_error *err);
const struct comparison *ab_run(const struct suite *suite, struct machine_options *before,
				struct machine_options *after, double threshold,
				struct srv6_error *err);

#endif
