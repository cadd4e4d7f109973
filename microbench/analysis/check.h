/* SPDX-License-Identifier: GPL-2.0-only */
/* Regression checks: a kernel judged by exact counts and by packets' contents, never by time. */
#ifndef MICROBENCH_ANALYSIS_CHECK_H
#define MICROBENCH_ANALYSIS_CHECK_H

#include "lab/machine.h"

/* What a check asks of each of its scenarios. */
enum check_test {
	CHECK_OUTPUT, /* the frame that comes out is right */
	CHECK_COUNTER, /* a counter has the value wanted */
	CHECK_GUARD, /* the guard probe finds no stray write */
};

struct check {
	const char *name;
	const char *summary;
	enum check_test test;
	const char *counter, *counter_text; /* the module's word for it, and ours */
	unsigned int wanted;
	const char *const *scenarios; /* with lists of values; ends with NULL */
	const char *fix; /* NULL if no released kernel is known to fail */
};

extern const struct check checks[];
extern const size_t nchecks;

/* Returns {name, summary, status, evidence, failures, fixed_by}, or NULL if the machine is lost. */
json_t *check_run(const struct check *check, struct machine *machine, struct srv6_error *err);

#endif
