/* SPDX-License-Identifier: GPL-2.0-only */
/* Measures all scenarios of a suite on one machine, or on two machines that take turns. */
#ifndef MEASURE_MEASURE_H
#define MEASURE_MEASURE_H

#include "lab/options.h"
#include "measure/suite.h"
#include "result/result.h"

#define MAX_SIDES 2

/* Decides when a comparison of two sides may stop before it has taken all of the suite's runs. */
struct stop_rule {
	uint32_t least_runs;
	/*
	 * Adds to `settled` the names of the scenarios that need no more runs, judging by the
	 * results so far.
	 */
	void (*find_settled)(const struct result_set *const sets[MAX_SIDES], double threshold,
			     struct texts *settled);
	double threshold;
};

/*
 * Fails if the suite asks for something that this type of machine cannot do. It can be called
 * before the machine's kernel is built.
 */
int measure_check(const struct suite *suite, struct machine_options *options,
		  struct srv6_error *err);
/*
 * Measures the suite on `count` machines, and stores a result set for each machine in `sets`.
 * `rule` may be NULL.
 */
int measure(const struct suite *suite, struct machine_options *const *machines, size_t count,
	    const struct stop_rule *rule, const struct result_set **sets, struct srv6_error *err);

#endif
