/* SPDX-License-Identifier: GPL-2.0-only */
/* Compares what two kernels did with the same sequence of steps (see sequence.h). */
#ifndef DIFFERENTIAL_DIFFERENCE_H
#define DIFFERENTIAL_DIFFERENCE_H

#include "differential/facts.h"

#define DIFFERENCE_TEXT 8192

/*
 * A change is any difference in behaviour. A fault is behaviour that is wrong in any kernel, such
 * as a memory leak, a report on the console, or a write to a cloned buffer. A fault is new if only
 * the second kernel has it, fixed if only the first has it, and shared if both do.
 */
enum difference_type {
	DIFFERENCE_CHANGE, /* the second kernel behaves differently from the first */
	DIFFERENCE_NEW_FAULT,
	DIFFERENCE_FIXED_FAULT,
	DIFFERENCE_SHARED_FAULT,
	NDIFFERENCE_TYPES,
};

struct difference {
	enum difference_type type;
	/*
	 * The index of the step that shows the difference. It equals the sequence's count if the
	 * difference appeared when the namespace was deleted, or if a kernel died.
	 */
	size_t step;
	bool is_fatal; /* a kernel crashed, hung or reported an error, so it returned no events */
	/*
	 * A short form of `text` without the particular values. Differences with the same topic are
	 * reported only once.
	 */
	char topic[FACT_TEXT];
	/* A sentence that describes the difference, possibly followed by more lines. */
	char text[DIFFERENCE_TEXT];
};

/* The record of what one kernel did with a sequence. */
struct transcript {
	struct events events; /* the bytes are allocated with malloc(); pair.c frees them */
	/*
	 * If the kernel crashed, hung or reported an error, these hold the report and its title.
	 * Otherwise both are empty.
	 */
	char report[DIFFERENCE_TEXT], title[FACT_TEXT];
};

/* A callback for each difference. It returns true to stop the comparison. */
typedef bool difference_visitor(const struct difference *difference, void *arg);

/*
 * Calls `visit` for each difference, in the order of the steps. Returns true if `visit` stopped the
 * comparison.
 */
bool differences_visit(const struct sequence *sequence, const struct transcript *first,
		       const struct transcript *second, difference_visitor *visit, void *arg);
/*
 * Returns a description of what the kernel did at the sequence's last step. The sequence must not
 * have any step that is left out.
 */
const char *transcript_last_step(const struct transcript *transcript,
				 const struct sequence *sequence);

#endif
