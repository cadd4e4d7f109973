/* SPDX-License-Identifier: GPL-2.0-only */
/* Traces many scenarios on one kernel, in as many guests as there are CPUs. One that fails spoils no other. */
#ifndef REVIEW_SURVEY_H
#define REVIEW_SURVEY_H

#include "measure/trace/profiler.h"

struct survey_item {
	const struct job *job;
	double instructions; /* the mean of the operations that were traced */
	/* The instructions of each of those operations, less any that vary from boot to boot. */
	struct numbers lengths;
	struct profile *profile; /* of a detailed pass */
	/* In place of those: */
	const char *lack; /* what the kernel lacks to run it */
	const char *failure;
	bool is_untried; /* since every guest had died */
	/* With a failure, the report of a kernel that has died or does not boot. */
	const char *death;
};

enum survey_pass {
	PASS_FIRST,
	PASS_SECOND, /* the same, on fresh boots */
	PASS_DETAILED, /* with a profile and its lines */
	NPASSES,
};

struct survey {
	LIST_OF(struct survey_item) items;
	enum survey_pass pass;
	size_t side; /* 0 for the parent, and 1 for the commit */
};

/* The machine is prepared, and the items have their jobs. */
void survey_run(struct survey *survey, const struct machine_options *machine);

#endif
