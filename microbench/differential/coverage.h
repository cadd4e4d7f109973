/* SPDX-License-Identifier: GPL-2.0-only */
/* Which lines of some files the steps have run, by gcov, over all boots of one sanitized kernel. */
#ifndef DIFFERENTIAL_COVERAGE_H
#define DIFFERENTIAL_COVERAGE_H

#include "lab/machine.h"

struct covered_line {
	const char *function; /* NULL if the line has no code */
	bool has_run;
	bool is_changed; /* by the patch */
};

struct covered_file {
	const char *path; /* in the kernel's tree */
	LIST_OF(struct covered_line) lines; /* by their numbers */
	bool is_measured; /* gcov knows it: it is built, and is part of the network stack */
};

struct snapshot {
	pid_t guest;
	struct message tar;
};

struct coverage {
	LIST_OF(struct covered_file) files;
	bool is_limited; /* the kernels differ in so many files that it has only those of SRv6 */
	LIST_OF(struct snapshot) snapshots; /* the last of each boot */
};

/* Chooses the C files and headers in which two kernels that we built differ. */
int coverage_choose_changed(struct coverage *coverage, const struct machine_options sides[2],
			    struct srv6_error *err);
struct covered_file *coverage_choose_file(struct coverage *coverage, const char *path);
/* Takes the counters of a running guest. If that fails, its lines count as not run. */
void coverage_fetch(struct coverage *coverage, struct machine *machine);
/* Fills in the lines. */
int coverage_finish(struct coverage *coverage, const struct machine_options *sanitized,
		    struct srv6_error *err);

#endif
