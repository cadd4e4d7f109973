/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A suite is all that one command is to measure. Its files are read and its scenarios made before
 * any machine starts, so that bad input fails at once. It lives in the pool.
 */
#ifndef MEASURE_SUITE_H
#define MEASURE_SUITE_H

#include "scenario/scenario.h"

#define DEFAULT_SAMPLES 30000
#define JOB_ADDRESSES 5000 /* of a job outside any suite */

struct suite_options {
	uint32_t samples; /* of each scenario in each run; 0 for the default */
	uint32_t runs; /* independent repeats; 0 for the default */
	uint32_t seed;
	const char *table; /* a file; NULL to generate */
	const char *addresses; /* a file of those to look up, or NULL */
	const char *setup; /* a shell command for each scenario's namespace, or NULL */
	struct texts command; /* that asked for it; results record it */
};

struct job {
	struct spec spec;
	struct scenario scenario;
	const struct job *baseline; /* may be NULL */
};

struct suite {
	struct suite_options options;
	struct table table, addresses; /* from the files */
	struct job jobs[MAX_SCENARIOS];
	size_t count;
	size_t named; /* the first so many jobs were asked for, and the rest are only baselines */
};

/* `names` ends with NULL. */
const struct suite *suite_make(char *const *names, const struct suite_options *options,
			       struct srv6_error *err);

/* A job outside any suite. Its scenario needs freeing only if it has a table. */
int job_make(const struct spec *spec, struct job *job, struct srv6_error *err);

#endif
