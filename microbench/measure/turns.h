/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whatever is to be compared takes turns, so that a change in the machine's speed meets all alike.
 *
 * A side is one kernel's part in a measurement, and has a series for each job. `ab` has two sides,
 * and other commands one. In each round every series takes one turn. What a turn is, and how many
 * there are, is up to the series' kind.
 */
#ifndef MEASURE_TURNS_H
#define MEASURE_TURNS_H

#include "measure/instance.h"
#include "measure/kind.h"

struct series {
	const struct measure_kind *kind;
	const struct job *job;
	struct side *side;
	const char *skipped; /* why, if the kernel lacks what the job needs */
	bool finished; /* with this run */
	bool is_settled; /* its figure is sure enough, so it takes no further run */
	uint32_t runs; /* that it has begun */
	void *state; /* the kind's own, in the pool; NULL before the first run */
};

/* Of all of a side's rounds so far; see measure/disturbance.h. */
struct paces {
	struct numbers all;
	double good; /* as judged from so many of them */
	size_t judged;
};

struct side {
	const struct suite *suite;
	struct environment environment;
	struct series *series; /* in the order of the suite's jobs */
	size_t count;
	uint32_t run, round; /* that are under way */

	/* Of kinds that take samples. */
	struct machine *machine; /* during a run */
	uint32_t samples; /* of a scenario in a run, unless its kind or keys say otherwise */
	uint32_t rounds; /* in each run, before any is repeated */
	const struct side *other; /* that it takes turns with, or NULL */
	struct paces paces[2][2]; /* by whether the module times, and whether other CPUs work */

	/* Of throughput. */
	struct generator *generator;
};

/* Gives the side a series for each of the suite's first `count` jobs. NULL is each job's own kind. */
void side_init(struct side *side, const struct suite *suite, size_t count,
	       const struct measure_kind *kind);
/* One run, until every series of every side has finished. */
int take_turns(struct side *sides, size_t nsides, struct srv6_error *err);
/* The results so far of the jobs that were asked for. */
struct result_set *side_summarise(struct side *side);
/* The same at the end. It tells of the jobs that were skipped, and fails if all were. */
const struct result_set *side_results(struct side *side, struct srv6_error *err);

/* The values of those of a job's keys that are in the mask of KEY_BIT()s. */
struct key_values job_key_values(const struct job *job, unsigned int mask);

static inline const struct series *series_of(const struct side *side, const struct job *job)
{
	return &side->series[job - side->suite->jobs];
}

/* The series that takes its place on the other side, which there must be. */
static inline const struct series *series_opposite(const struct series *series)
{
	return &series->side->other->series[series - series->side->series];
}

#endif
