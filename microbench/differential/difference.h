/* SPDX-License-Identifier: GPL-2.0-only */
/* Compares what two kernels did with one sequence. */
#ifndef DIFFERENTIAL_DIFFERENCE_H
#define DIFFERENTIAL_DIFFERENCE_H

#include "differential/facts.h"

#define DIFFERENCE_TEXT 8192

/* A fault is wrong in any kernel: a leak, a report on the console, a write to a clone. */
enum difference_type {
	DIFFERENCE_CHANGE, /* the second kernel does something else than the first */
	DIFFERENCE_NEW_FAULT,
	DIFFERENCE_FIXED_FAULT,
	DIFFERENCE_SHARED_FAULT,
	NDIFFERENCE_TYPES,
};

struct difference {
	enum difference_type type;
	/* Its index. The sequence's count stands for the namespace's end, and for a kernel's death. */
	size_t step;
	bool is_fatal; /* a kernel did not live to answer */
	/* Its sentence without the values. Two differences with the same topic are reported once. */
	char topic[FACT_TEXT];
	char text[DIFFERENCE_TEXT]; /* a sentence; more lines may follow it */
};

/* What one kernel did. */
struct transcript {
	struct events events; /* from malloc() */
	/* If the kernel died, hung or reported trouble: the report, and its title. Else empty. */
	char report[DIFFERENCE_TEXT], title[FACT_TEXT];
};

/* Returns true to end the comparison. */
typedef bool difference_visitor(const struct difference *difference, void *arg);

/* Visits the differences in the order of the steps. Returns whether a visit ended it. */
bool differences_visit(const struct sequence *sequence, const struct transcript *first,
		       const struct transcript *second, difference_visitor *visit, void *arg);
/* Describes what the last step did. No step may have been left out. */
const char *transcript_last_step(const struct transcript *transcript,
				 const struct sequence *sequence);

#endif
