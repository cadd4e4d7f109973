/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A survey traces many scenarios on one kernel. It uses up to four guests in parallel, each on a
 * different CPU. A scenario that fails does not spoil the results of the others.
 */
#ifndef REVIEW_SURVEY_H
#define REVIEW_SURVEY_H

#include "measure/trace/profiler.h"

struct survey_item {
	const struct job *job;
	double instructions; /* the mean over the operations that were traced */
	/*
	 * The instruction count of each traced operation, leaving out the calls whose cost varies
	 * from boot to boot.
	 */
	struct numbers lengths;
	struct profile *profile; /* set only by PASS_DETAILED */
	/* If the scenario has no figures, the next members say why. */
	const char *lack; /* the feature that the scenario needs and the kernel lacks, or NULL */
	const char *failure;
	bool is_untried; /* it was never run, because every guest had died */
	/* If the failure is that the kernel died or did not boot, this is the kernel's report. */
	const char *death;
};

enum survey_pass {
	PASS_FIRST,
	PASS_SECOND, /* repeats the first pass on fresh boots */
	PASS_DETAILED, /* also keeps a full profile, with source lines */
	NPASSES,
};

struct survey {
	LIST_OF(struct survey_item) items;
	enum survey_pass pass;
	size_t side; /* 0 for the parent's kernel, and 1 for the commit's */
};

/*
 * Fills in the results of the survey's items. The caller must have called machine_prepare(), and
 * set each item's job.
 */
void survey_run(struct survey *survey, const struct machine_options *machine);

#endif
