/* SPDX-License-Identifier: GPL-2.0-only */
/* Regression checks: a kernel judged by exact counts and by packets' contents, never by time. */
#ifndef ANALYSIS_CHECK_H
#define ANALYSIS_CHECK_H

#include "measure/instance.h"
#include "result/result.h"

/* Of a whole check, and of each of its cases. */
enum check_status {
	CHECK_PASS,
	CHECK_FAIL,
	CHECK_SKIP,
};

/* Ends with NULL. */
extern const char *const check_status_names[];

/* A check tries one thing on several scenarios, which are its cases. */
struct check {
	const char *name;
	const char *summary;
	/* Judges an installed case. Unless it passes, `why` has the reason. */
	enum check_status (*judge)(const struct check *check, struct instance *instance,
				   struct srv6_error *why);
	unsigned int
		wanted; /* the value of a counter, or a group of cases, if the judge takes one */
	const char *const *scenarios; /* with lists of values; ends with NULL */
	/*
	 * Or NULL: the cases that released kernels fail, and a text that is in each such failure. They
	 * count like any other, and are only labelled as known.
	 */
	const char *const *known_cases;
	const char *known_symptom;
	const char *fix; /* the commit that fixes it; NULL if there is none, or no need */
};

struct check_outcome {
	const char *name, *summary, *fixed_by;
	enum check_status status;
	const char *evidence;
	struct texts failures, skipped; /* a sentence for each such case */
	struct texts known_failures; /* those of the failures that released kernels have too */
};

struct check_report {
	LIST_OF(struct check_outcome) outcomes;
	struct environment environment;
};

extern const struct check checks[];
extern const size_t nchecks;
extern const struct field check_report_fields[];

/* Fails only if the machine is lost, or cannot load the module. */
int check_run(const struct check *check, struct machine *machine, struct check_outcome *outcome,
	      struct srv6_error *err);

#endif
