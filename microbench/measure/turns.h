/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Scenarios and kernels that are to be compared are measured in short alternating turns, so that a
 * change in the machine's speed affects them all alike.
 *
 * A side is one kernel's part in a measurement. An A/B comparison has two sides, and any other
 * measurement has one. A series is the measurement of one job on one side. In each round, every
 * series takes one turn. The series' kind decides what a turn is, and how many turns a run has.
 */
#ifndef MEASURE_TURNS_H
#define MEASURE_TURNS_H

#include "measure/instance.h"
#include "measure/kind.h"

struct series {
	const struct measure_kind *kind;
	const struct job *job;
	struct side *side;
	/* The reason, if the kernel lacks what the job needs; otherwise NULL. */
	const char *skipped;
	bool finished; /* the series has taken its last turn of the current run */
	bool is_settled; /* its result is certain enough, so it takes no more runs */
	uint32_t runs; /* the number of runs that it has started */
	void *state; /* private to the kind, and allocated in the pool; NULL before the first run */
};

/*
 * The pace (the time of a fixed reference loop) of each of a side's rounds so far; see
 * measure/disturbance.h.
 */
struct paces {
	struct numbers all;
	double good; /* the pace of the machine when it is quiet, cached from `all` */
	/* The number of items that `all` had when `good` was computed. */
	size_t judged;
};

struct side {
	const struct suite *suite;
	struct environment environment;
	struct series *series; /* in the order of the suite's jobs */
	size_t count;
	uint32_t run, round; /* the numbers of the current run and round, from 0 */

	/* These members are for the kinds of measurement that take samples. */
	struct machine *machine; /* the running machine; NULL between runs */
	/*
	 * The number of samples of each scenario in each run, unless the kind of measurement or a
	 * key such as cache=cold sets another number.
	 */
	uint32_t samples;
	uint32_t rounds; /* the number of rounds in each run, not counting repeats */
	const struct side *other; /* the side that this one takes turns with, or NULL */
	/*
	 * The first index is 1 if the kernel module does the timing. The second is 1 if other CPUs
	 * are busy too.
	 */
	struct paces paces[2][2];

	/* This member is for throughput measurements. */
	struct generator *generator;
};

/*
 * Initialises a side with a series for each of the suite's first `count` jobs. If `kind` is NULL,
 * each job is measured by the kind that its scenario belongs to.
 */
void side_init(struct side *side, const struct suite *suite, size_t count,
	       const struct measure_kind *kind);
/* Performs one run: takes rounds until every series of every side has finished. */
int take_turns(struct side *sides, size_t nsides, struct srv6_error *err);
/* Returns the results so far, for the jobs that the user asked for. */
struct result_set *side_summarise(struct side *side);
/*
 * Like side_summarise(), but for the final results. It prints a note for each skipped job, and
 * fails if all jobs were skipped.
 */
const struct result_set *side_results(struct side *side, struct srv6_error *err);

/*
 * Returns the values of the job's keys that are in `mask`, a set of KEY_BIT()s, followed by the
 * parameters of a scenario file.
 */
struct key_values job_key_values(const struct job *job, unsigned int mask);

static inline const struct series *series_of(const struct side *side, const struct job *job)
{
	return &side->series[job - side->suite->jobs];
}

/*
 * Returns the corresponding series of the other side. The caller must know that there are two
 * sides.
 */
static inline const struct series *series_opposite(const struct series *series)
{
	return &series->side->other->series[series - series->side->series];
}

#endif
