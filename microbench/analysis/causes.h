/* SPDX-License-Identifier: GPL-2.0-only */
/* Why two sides differ: by function for `ab`, and by source line. */
#ifndef ANALYSIS_CAUSES_H
#define ANALYSIS_CAUSES_H

#include "measure/trace/profiler.h"
#include "result/comparison.h"

/* The instructions of a line, with those of the calls that it makes, on each side. */
struct line_change {
	const struct source_line *line; /* the later side's, if that has it */
	double before, after;
	double own_change;
};

struct line_changes {
	struct line_change *items;
	size_t count;
};

/* The largest change first. Lines that only pass a change on from what they call are left out. */
struct line_changes causes_by_line(const struct profile *before, const struct profile *after);

/* The difference of two profiles, with its largest changes by line if both have lines. */
struct cause causes_explain(const struct profile *before, const struct profile *after);
/* The machine on which that one's kernel is traced: itself, or for KVM an emulator. */
struct machine_options causes_machine(const struct machine_options *machine);

/*
 * Traces the scenarios that changed most, where they can be traced. The figures stand without
 * their cause, so a failure is only a warning.
 */
void causes_add(struct comparison *comparison, const struct suite *suite,
		const struct machine_options *before, const struct machine_options *after);
/* For a comparison of two saved results: if it shows a change, says why it names no cause. */
void causes_note_absence(struct comparison *comparison);

#endif
