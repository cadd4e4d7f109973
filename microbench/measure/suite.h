/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A suite is all that one command is to measure. Its files are read and its scenarios made before
 * any machine starts, so that bad input fails at once. It lives in the pool.
 */
#ifndef MEASURE_SUITE_H
#define MEASURE_SUITE_H

#include "lab/kind.h"
#include "scenario/file.h"

#define DEFAULT_SAMPLES 30000
#define JOB_ADDRESSES 5000 /* of a job outside any suite */

struct suite_options {
	uint32_t samples; /* of each scenario in each run; 0 for the default */
	uint32_t runs; /* independent repeats; 0 for the default */
	bool is_compared; /* by the command itself, which bears on that default */
	bool may_stop_early; /* since the user has not chosen the number of runs */
	bool is_bare; /* only the cost is wanted: no baseline is measured, and no table weighed */
	uint32_t seed;
	const char *table; /* a file; NULL to generate */
	const char *addresses; /* a file of those to look up, or NULL */
	const char *setup; /* a shell command for each scenario's namespace, or NULL */
	bool allows_shell; /* lines of scenario files, on a machine that is no guest */
	bool output_differs; /* between two sides, as it should */
	const char *output_pcap; /* a file for the frames that come out, or NULL */
	struct texts command; /* that asked for it; results record it */
};

struct job {
	struct spec spec;
	struct scenario scenario;
	const struct job *baseline; /* may be NULL */
	const struct job *alone; /* the same on one CPU, if it has several; otherwise NULL */
	const char *title; /* of its result, where that is not the spec's name */
	bool allows_shell;
	bool is_unweighed; /* which saves the wait for the kernel's memory to settle */
	/* With --output-differs, the ways in which its output was not as expected. Otherwise NULL. */
	struct texts *differences;
};

struct suite {
	struct suite_options options;
	struct table table, addresses; /* from the files */
	struct job jobs[MAX_SCENARIOS];
	size_t count;
	size_t named; /* the first so many jobs were asked for, and the rest are only for comparison */
	/* What a second side measures in its place, job for job; NULL if that is the same. */
	const struct suite *after;
	bool has_two_files; /* one for each side, so their output is not compared */
	unsigned int least_cpus; /* so that both sides get the same kernel and machine */
};

/* `names` ends with NULL. */
const struct suite *suite_make(char *const *names, const struct suite_options *options,
			       struct srv6_error *err);

/* The most CPUs that one of its scenarios keeps busy. */
unsigned int suite_cpus(const struct suite *suite);

/* Fails if saving to the path, which may be NULL, would overwrite a scenario's own file. */
int suite_check_output(const struct suite *suite, const char *path, struct srv6_error *err);

/* These two give the suite a second side: with another --setup, or with the second of its two jobs. */
const struct suite *suite_of_two_setups(const struct suite *suite, const char *second_setup);
const struct suite *suite_of_two_jobs(const struct suite *suite);

static inline const struct suite *suite_of_side(const struct suite *suite, size_t side)
{
	return side && suite->after ? suite->after : suite;
}

static inline const char *job_title(const struct job *job)
{
	return job->title ?: job->spec.name;
}

/* Puts the job's name before an error, unless that starts with its file and a line. Returns -1. */
int job_context(const struct job *job, struct srv6_error *err);
/* For an error that tells how a packet came out otherwise. Returns -1, unless the job accepts that. */
int job_accept_difference(const struct job *job, const struct srv6_error *difference);
/* Fails if the job has shell commands, and may not run them on that kind of machine, which may be NULL. */
int job_check_shell(const struct job *job, const struct machine_kind *kind, struct srv6_error *err);

/* A job outside any suite. Its scenario needs freeing only if it has a table. */
int job_make(const struct spec *spec, struct job *job, struct srv6_error *err);

#endif
