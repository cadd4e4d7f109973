/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sweep measures the same scenarios at many points. A point is a kernel with its boot parameters.
 */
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
 * Measures each target, and saves the sweep to the file `path` after each one. A target that the
 * file already has is not measured again. `path` may be NULL. If a target fails, its point records
 * the error, and the sweep goes on.
 *
 * If the file cannot be written, this function fails but still sets *sweep. After any other failure
 * *sweep is NULL.
 */
int sweep_run(const struct suite *suite, struct sweep_target *targets, size_t count, bool traces,
	      const char *path, const struct sweep **sweep, struct srv6_error *err);

#endif
