/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Regression checks: a kernel judged by exact counts and by packets' contents, never by time. With two
 * kernels the second is judged, and only by what it does otherwise than the first.
 */
#ifndef ANALYSIS_CHECK_H
#define ANALYSIS_CHECK_H

#include "differential/differential.h"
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

/* The kernels of one command. */
struct check_subjects {
	struct machine_options sides[2];
	size_t count;
	struct machine *machines[2]; /* NULL while one is not running */
	const char *lost[2]; /* why that kernel is not booted again, or NULL */
	struct differential_options differential;
};

struct check_outcome {
	const char *name, *summary, *fixed_by;
	enum check_status status;
	const char *evidence;
	struct texts failures, skipped; /* a sentence for each such case */
	struct texts known_failures; /* those of the failures that released kernels have too */

	/* The rest is absent with one kernel. */
	struct texts fixes; /* failures of the first kernel alone */
	struct texts shared_failures; /* of both, which do not count */
	struct texts differences; /* that --output-differs has accepted */
	struct findings findings; /* those of all these that have steps or a report */
	struct texts untested_lines;
	double changed_lines; /* the added or changed lines that have code; NAN if unknown */
};

struct check {
	const char *name;
	const char *summary;
	/* Fails only if the first of two kernels, or the only one, cannot be used. */
	int (*run)(const struct check *check, struct check_subjects *subjects,
		   struct check_outcome *outcome, struct srv6_error *err);
	bool needs_two_kernels;
	bool is_of_cost; /* a kernel that fails it is slower, and not wrong */

	/* The rest is for check_cases(), which tries one thing on several scenarios. */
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

struct check_report {
	LIST_OF(struct check_outcome) outcomes;
	struct environment environment; /* of the kernel that is judged */
	struct environment before; /* of the first of two */
};

extern const struct check checks[];
extern const size_t nchecks;
extern const struct field check_outcome_fields[];
/* For one kernel, and for two. */
extern const struct field check_report_fields[], check_pair_report_fields[];

/* Boots the kernels, and fills in the report's environments. */
int check_subjects_start(struct check_subjects *subjects, struct check_report *report,
			 struct srv6_error *err);
/* Returns `ret`, as machine_stop() does. */
int check_subjects_stop(struct check_subjects *subjects, int ret, struct srv6_error *err);
/* Boots one of two again after its loss. Returns NULL if it stays lost. */
struct machine *check_subjects_machine(struct check_subjects *subjects, size_t side);

int check_run(const struct check *check, struct check_subjects *subjects,
	      struct check_outcome *outcome, struct srv6_error *err);

/* The two ways to run one. */
int check_cases(const struct check *check, struct check_subjects *subjects,
		struct check_outcome *outcome, struct srv6_error *err);
int check_differential(const struct check *check, struct check_subjects *subjects,
		       struct check_outcome *outcome, struct srv6_error *err);

#endif
