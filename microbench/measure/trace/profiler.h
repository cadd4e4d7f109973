/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes exact profiles of scenarios, by single-stepping through their operations in a debugger. */
#ifndef MEASURE_TRACE_PROFILER_H
#define MEASURE_TRACE_PROFILER_H

#include "lab/options.h"
#include "measure/instance.h"
#include "result/profile.h"

#define DEFAULT_MAX_STEPS 200000

enum line_wish {
	LINES_NONE,
	LINES_IF_THERE,
	LINES_NEEDED,
};

struct profiler_options {
	enum line_wish lines;
	bool shared; /* also trace on a second CPU, and list the cache lines that both CPUs use */
	/* Like `shared`, but only for look-up and packet scenarios that have cpus= above 1. */
	bool shared_if_crowded;
	uint32_t max_steps;
	/*
	 * Use the first trace of an operation, instead of tracing until two traces have the same
	 * length.
	 */
	bool is_hasty;
};

/* A list of indexes into a suite's jobs. */
struct job_list {
	size_t *items;
	size_t count;
};

/* Fails if the job cannot be traced on that machine. It does not boot the machine. */
int profiler_check(const struct job *job, const struct machine_options *machine,
		   const struct profiler_options *options, struct srv6_error *err);
/*
 * Returns true if the user has listed more frames or addresses than a profile traces. Those that
 * are not traced may take other paths through the code.
 */
bool profiler_sees_only_part(const struct job *job);
/*
 * Counts instructions without tracing, and appends to `lengths` the count of each operation that a
 * profile would trace. If the operations should all be alike, it appends only their median. The
 * instance must be installed, on a machine whose clock counts instructions.
 */
int profiler_read_clock(struct instance *instance, struct numbers *lengths, struct srv6_error *err);
/* Traces an installed instance, and fills in the profile except for its environment. */
int profiler_profile(struct instance *instance, const struct machine_options *machine,
		     const struct profiler_options *options, struct profile *profile,
		     struct srv6_error *err);
/* Boots the machine once, and adds a profile of each job. */
int profiler_run(const struct suite *suite, const struct job_list *jobs,
		 struct machine_options *machine, const struct profiler_options *options,
		 struct profiles *profiles, struct srv6_error *err);

#endif
