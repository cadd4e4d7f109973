/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Uses gcov to find which lines of chosen kernel source files ran during the differential check. It
 * combines the counters from all boots of one kernel that was built with sanitizers.
 */
#ifndef DIFFERENTIAL_COVERAGE_H
#define DIFFERENTIAL_COVERAGE_H

#include "lab/machine.h"

struct covered_line {
	const char *function; /* NULL if the line has no code */
	bool has_run;
	bool is_changed; /* the patch adds or changes this line */
};

struct covered_file {
	const char *path; /* relative to the root of the kernel's source tree */
	LIST_OF(struct covered_line) lines; /* indexed by line number */
	/*
	 * True if gcov has data for the file, which means that the file was compiled and is part of
	 * the network stack.
	 */
	bool is_measured;
};

struct snapshot {
	pid_t guest;
	struct message tar;
};

struct coverage {
	LIST_OF(struct covered_file) files;
	/* True if the kernels differ in so many files that `files` lists only those of SRv6. */
	bool is_limited;
	LIST_OF(struct snapshot) snapshots; /* the latest gcov counters from each boot */
};

/*
 * Selects the C files and headers that differ between the two kernels, and marks their changed
 * lines. Both kernels must have been built by srv6bench.
 */
int coverage_choose_changed(struct coverage *coverage, const struct machine_options sides[2],
			    struct srv6_error *err);
struct covered_file *coverage_choose_file(struct coverage *coverage, const char *path);
/*
 * Fetches the gcov counters from a running guest. A failure is ignored, and the lines that ran
 * since the last fetch then count as not run.
 */
void coverage_fetch(struct coverage *coverage, struct machine *machine);
/* Runs gcov on the fetched counters, and fills in the `lines` of each selected file. */
int coverage_finish(struct coverage *coverage, const struct machine_options *sanitized,
		    struct srv6_error *err);

#endif
