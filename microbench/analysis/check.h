/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Regression checks. They judge a kernel by exact counts and by the contents of packets, and never
 * by time. When two kernels are given, only the second is judged, and a failure that both have does
 * not count against it.
 */
#ifndef ANALYSIS_CHECK_H
#define ANALYSIS_CHECK_H

#include "differential/differential.h"
#include "measure/instance.h"
#include "result/result.h"

/* The result of a whole check, or of one of its test cases. */
enum check_status {
	CHECK_PASS,
	CHECK_FAIL,
	CHECK_SKIP,
};

/* The name of each status. The array ends with NULL. */
extern const char *const check_status_names[];

/* The one or two kernels that a command checks. */
struct check_subjects {
	struct machine_options sides[2];
	size_t count;
	struct machine *machines[2]; /* NULL while that kernel is not running */
	/*
	 * If a kernel hung or did not boot, this is the reason, and the kernel is not booted again.
	 * Otherwise it is NULL.
	 */
	const char *lost[2];
	struct differential_options differential;
};

struct check_outcome {
	const char *name, *summary, *fixed_by;
	enum check_status status;
	const char *evidence;
	struct texts failures, skipped; /* a sentence for each case that failed or was skipped */
	struct texts known_failures; /* those of the failures that released kernels have too */

	/* The remaining members are absent if only one kernel was checked. */
	struct texts fixes; /* failures that only the first kernel has */
	struct texts shared_failures; /* failures of both kernels, which do not fail the check */
	struct texts differences; /* differences in output that --output-differs has accepted */
	/*
	 * Details of the entries in the lists above, where there are steps to reproduce them or a
	 * report from the kernel.
	 */
	struct findings findings;
	struct texts untested_lines;
	/*
	 * The number of added or changed source lines that contain code, or NAN if it is unknown.
	 */
	double changed_lines;
};

struct check {
	const char *name;
	const char *summary;
	/*
	 * Runs the check, and records in `outcome` whether the kernel passes. It returns an error
	 * only if the first of two kernels, or the only kernel, cannot be used.
	 */
	int (*run)(const struct check *check, struct check_subjects *subjects,
		   struct check_outcome *outcome, struct srv6_error *err);
	bool needs_two_kernels;
	bool is_of_cost; /* a kernel that fails this check is only slower, and not incorrect */

	/*
	 * The remaining members are for check_cases(), which applies one test to several scenarios.
	 */
	/*
	 * Judges one case, whose scenario is installed. If the case does not pass, `why` gets the
	 * reason.
	 */
	enum check_status (*judge)(const struct check *check, struct instance *instance,
				   struct srv6_error *why);
	/*
	 * An argument for judge(), if it needs one: the expected value of a counter, or the
	 * group of test packets to send.
	 */
	unsigned int wanted;
	/*
	 * The scenarios to test, ending with NULL. A key with a list of values gives a case for
	 * each value.
	 */
	const char *const *scenarios;
	/*
	 * known_cases lists the cases that released kernels fail, or is NULL. known_symptom is a
	 * text that appears in each of those failures. Such a failure still fails the check, and is
	 * only labelled as known.
	 */
	const char *const *known_cases;
	const char *known_symptom;
	/*
	 * The kernel commit that fixes a failure of this check, or NULL if there is none to name.
	 */
	const char *fix;
};

struct check_report {
	LIST_OF(struct check_outcome) outcomes;
	struct environment environment; /* describes the kernel that is judged */
	struct environment before; /* describes the first kernel, if there are two */
};

extern const struct check checks[];
extern const size_t nchecks;
extern const struct field check_outcome_fields[];
/* The JSON fields of a struct check_report: for one kernel, and for a pair of kernels. */
extern const struct field check_report_fields[], check_pair_report_fields[];

/* Boots the kernels, and fills in the report's environments. */
int check_subjects_start(struct check_subjects *subjects, struct check_report *report,
			 struct srv6_error *err);
/*
 * Stops the kernels. `ret` is the caller's result so far, which is returned if it is a failure, as
 * with machine_stop().
 */
int check_subjects_stop(struct check_subjects *subjects, int ret, struct srv6_error *err);
/*
 * Returns the running machine of one side, and boots it again if it has died. Returns NULL if it
 * cannot be booted; subjects->lost[side] then has the reason.
 */
struct machine *check_subjects_machine(struct check_subjects *subjects, size_t side);

int check_run(const struct check *check, struct check_subjects *subjects,
	      struct check_outcome *outcome, struct srv6_error *err);

/* The two functions that a check can have as its `run` member. */
int check_cases(const struct check *check, struct check_subjects *subjects,
		struct check_outcome *outcome, struct srv6_error *err);
int check_differential(const struct check *check, struct check_subjects *subjects,
		       struct check_outcome *outcome, struct srv6_error *err);

#endif
