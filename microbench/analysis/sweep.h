/* SPDX-License-Identifier: GPL-2.0-only */
/* Measuring a suite at many points, each a kernel with its boot parameters. */
#ifndef ANALYSIS_SWEEP_H
#define ANALYSIS_SWEEP_H

#include "lab/options.h"
#include "measure/suite.h"
#include "result/sweep.h"

struct sweep_target {
	const char *label;
	struct machine_options machine;
};

/*
 * Measures each target that the file at `path` does not have, and saves after each; path may be
 * NULL. A point that fails holds its error. If the file cannot be written, this fails and still
 * gives the sweep. After any other failure *sweep is NULL.
 */
int sweep_run(const struct suite *suite, struct sweep_target *targets, size_t count, bool traces,
	      const char *path, const struct sweep **sweep, struct srv6_error *err);

#endif
