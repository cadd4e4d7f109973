/* SPDX-License-Identifier: GPL-2.0-only */
/* Exact profiles of scenarios, by stepping through their operations. */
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
	bool shared; /* also trace on a second CPU, and list the lines that the two share */
	bool shared_if_crowded; /* the same, but only for a look-up or a packet with cpus= */
	uint32_t max_steps;
	bool is_hasty; /* take the first trace of an operation, and not one whose length repeats */
};

/* Places among a suite's jobs. */
struct job_list {
	size_t *items;
	size_t count;
};

/* Fails if the job cannot be traced there. It boots nothing. */
int profiler_check(const struct job *job, const struct machine_options *machine,
		   const struct profiler_options *options, struct srv6_error *err);
/* Whether the user has listed more frames or addresses than a trace takes. The others may take other paths. */
bool profiler_sees_only_part(const struct job *job);
/*
 * These two are for a job that is installed. This one needs a clock that counts instructions, and gives
 * those of each operation that a trace would take, or their median if they should be alike.
 */
int profiler_read_clock(struct instance *instance, struct numbers *lengths, struct srv6_error *err);
/* The caller gives the profile its environment. */
int profiler_profile(struct instance *instance, const struct machine_options *machine,
		     const struct profiler_options *options, struct profile *profile,
		     struct srv6_error *err);
/* Boots the machine once, and adds a profile of each job. */
int profiler_run(const struct suite *suite, const struct job_list *jobs,
		 struct machine_options *machine, const struct profiler_options *options,
		 struct profiles *profiles, struct srv6_error *err);

#endif
