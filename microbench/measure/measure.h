/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes the samples of a suite on one machine, or on two that take turns. */
#ifndef MEASURE_MEASURE_H
#define MEASURE_MEASURE_H

#include "lab/options.h"
#include "measure/suite.h"
#include "result/result.h"

#define MAX_SIDES 2

/* When the runs of two sides may end before the suite's number. */
struct stop_rule {
	uint32_t least_runs;
	/* Adds the scenarios that need no further run, from the results so far. */
	void (*find_settled)(const struct result_set *const sets[MAX_SIDES], double threshold,
			     struct texts *settled);
	double threshold;
};

/* Refuses what such a machine cannot do, before its kernel is built. */
int measure_check(const struct suite *suite, struct machine_options *options,
		  struct srv6_error *err);
/* Gives a result set for each of the machines. `rule` may be NULL. */
int measure(const struct suite *suite, struct machine_options *const *machines, size_t count,
	    const struct stop_rule *rule, const struct result_set **sets, struct srv6_error *err);

#endif
