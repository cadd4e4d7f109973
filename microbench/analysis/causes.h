/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Explains a change in cost between two kernels. It compares their instruction traces, to find the
 * functions and the source lines whose instruction counts have changed.
 */
#ifndef ANALYSIS_CAUSES_H
#define ANALYSIS_CAUSES_H

#include "measure/trace/profiler.h"
#include "result/comparison.h"

/*
 * The instruction count of one source line before and after, including the functions that it calls.
 */
struct line_change {
	const struct source_line *line; /* from the "after" profile, if that has the line */
	double before, after;
	double own_change;
};

struct line_changes {
	struct line_change *items;
	size_t count;
};

/*
 * Returns the source lines whose instruction counts differ, the largest change first. A line is
 * left out if only the functions that it calls have changed.
 */
struct line_changes causes_by_line(const struct profile *before, const struct profile *after);

/*
 * Returns the difference of two profiles by function. If both profiles have source lines, it also
 * lists the lines that changed most.
 */
struct cause causes_explain(const struct profile *before, const struct profile *after);
/*
 * Returns the options for tracing this machine's kernel. They are the same options, unless the
 * machine cannot be single-stepped, as with KVM. An emulated CPU is then used instead.
 */
struct machine_options causes_machine(const struct machine_options *machine);

/*
 * Traces the scenarios that changed most on both kernels, and adds the differences to the
 * comparison. The measured figures are valid without a trace, so a failure only adds a warning.
 */
void causes_add(struct comparison *comparison, const struct suite *suite,
		const struct machine_options *before, const struct machine_options *after);
/*
 * Adds a note to a comparison of two saved results, if it shows a change. The note tells the user
 * why no cause is given for the change.
 */
void causes_note_absence(struct comparison *comparison);

#endif
