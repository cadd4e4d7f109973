/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A suite is everything that one command is to measure, with a job for each scenario. Its files are
 * read and its scenarios are built before any machine starts, so that bad input fails at once. It
 * is allocated in the pool.
 */
#ifndef MEASURE_SUITE_H
#define MEASURE_SUITE_H

#include "lab/kind.h"
#include "scenario/file.h"

#define DEFAULT_SAMPLES 30000
/* The number of addresses that a look-up scenario gets if job_make() builds it. */
#define JOB_ADDRESSES 5000

struct suite_options {
	uint32_t samples; /* the samples of each scenario in each run; 0 for the default */
	uint32_t runs; /* the number of independent repeats; 0 for the default */
	bool is_compared; /* the command compares results, which can raise the default of `runs` */
	/* Runs may end once the verdict is clear; false if the user gave --runs. */
	bool may_stop_early;
	/*
	 * Measure only the scenarios' own cost, with no baseline scenarios and without the memory
	 * use of their tables.
	 */
	bool is_bare;
	uint32_t seed;
	const char *table; /* the file with the routing table; NULL to generate a table */
	const char *addresses; /* the file with the addresses to look up, or NULL */
	const char *setup; /* a shell command to run in each scenario's namespace, or NULL */
	bool allows_shell; /* --allow-shell: scenario files may run commands outside a guest */
	/* --output-differs: the two sides are meant to give different output. */
	bool output_differs;
	const char *output_pcap; /* the file in which to save the frames that come out, or NULL */
	struct texts command; /* the command line, which is recorded in the results */
	struct texts outputs; /* the files that the command will write; no scenario may read one */
};

struct job {
	struct spec spec;
	struct scenario scenario;
	const struct job *baseline; /* the job to compare with, such as plain forwarding, or NULL */
	/* If this job uses several CPUs, the same scenario on one CPU. Otherwise NULL. */
	const struct job *alone;
	const char *title; /* the name of its result; NULL to use the spec's name */
	bool allows_shell;
	/*
	 * Do not measure the memory use of the table. This avoids waiting for the kernel's memory
	 * counters to settle.
	 */
	bool is_unweighed;
	/*
	 * With --output-differs, a list that records how the output differed from what was
	 * expected. Without that option it is NULL, and any difference is an error.
	 */
	struct texts *differences;
};

struct suite {
	struct suite_options options;
	struct table table, addresses; /* the contents of the --table and --addresses files */
	struct job jobs[MAX_SCENARIOS];
	size_t count;
	/*
	 * The user asked for the first `named` jobs. The others are baselines and single-CPU
	 * variants, which are measured only for comparison.
	 */
	size_t named;
	/*
	 * The suite that the second side of a comparison measures instead, whose jobs correspond to
	 * these by index. It is NULL if both sides measure this suite.
	 */
	const struct suite *after;
	/* Each side has its own scenario file, so the two sides' output frames are not compared. */
	bool has_two_files;
	/*
	 * The minimum that suite_cpus() returns. It gives both sides the same kernel and machine,
	 * even if their scenarios use different numbers of CPUs.
	 */
	unsigned int least_cpus;
};

/* Builds a suite from the scenario names on a command line. `names` ends with NULL. */
const struct suite *suite_make(char *const *names, const struct suite_options *options,
			       struct srv6_error *err);

/* Returns the largest number of CPUs that any of the suite's scenarios keeps busy. */
unsigned int suite_cpus(const struct suite *suite);

/*
 * Both functions return a suite whose `after` is set. With suite_of_two_setups(), the second side
 * runs a different --setup command. With suite_of_two_jobs(), each side measures one of the suite's
 * two jobs.
 */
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

/*
 * Prefixes the error with the job's name, unless the error already starts with the job's file and a
 * line number. Always returns -1.
 */
int job_context(const struct job *job, struct srv6_error *err);
/*
 * Handles an error that says that a packet came out differently than expected. With
 * --output-differs, records the difference and returns 0. Otherwise returns -1.
 */
int job_accept_difference(const struct job *job, const struct srv6_error *difference);
/*
 * Fails if the job would run shell commands outside a guest without --allow-shell. `kind` is NULL
 * with --attach, which always uses a guest.
 */
int job_check_shell(const struct job *job, const struct machine_kind *kind, struct srv6_error *err);

/*
 * Builds a job that belongs to no suite. The caller needs to call scenario_free() only if the
 * scenario has a routing table.
 */
int job_make(const struct spec *spec, struct job *job, struct srv6_error *err);

#endif
