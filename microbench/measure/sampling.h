/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The code shared by the kinds of measurement that time single operations. A sample is the clock's
 * count for one operation. In each turn (see measure/turns.h), a scenario takes one round of
 * samples. A run has the same number of samples and rounds on every side.
 */
#ifndef MEASURE_SAMPLING_H
#define MEASURE_SAMPLING_H

#include "measure/arrivals.h"
#include "measure/leak.h"
#include "measure/turns.h"

/*
 * The number of untimed operations before each round. They warm the caches again, which other
 * scenarios have used since the previous round.
 */
#define REWARM_OPERATIONS 100

/* A result has this in place of a file name if its routing table was generated. */
#define GENERATED_TABLE "generated"

/*
 * Returns the remark that follows a scenario's name in a report if its table was generated, or else
 * "". `table` is NULL if the scenario has no table.
 */
static inline const char *table_remark(const char *table)
{
	return table && streq(table, GENERATED_TABLE) ? " (generated table)" : "";
}

/* The environment keys that a file with sampled results must have. The list ends with NULL. */
extern const char *const sampling_environment_keys[];

/* The operations that each sampling kind of measurement implements itself. */
struct sampler {
	/*
	 * Verifies the scenario untimed. It is called before a run's first round and after its
	 * last.
	 */
	int (*verify)(struct instance *instance, struct srv6_error *err);
	round_taker *take_round;
	/*
	 * True if each round builds on the state that the previous round left, as when routes are
	 * added. A round then cannot be repeated, an unusually long sample does not count as a
	 * disturbance, and each round counts the work that its own samples defer.
	 */
	bool is_sequential;
};

struct round_record {
	bool has_deferred; /* this round has counted deferred work */
	double deferred; /* the deferred work per sample */
	/*
	 * The deferred work per sample in a long sequence (see struct deferred), or 0 if the module
	 * did not report it.
	 */
	double sustained;
	/* These two decide whether the round was disturbed; see measure/disturbance.h. */
	/* The time of the reference loop; 0 if the machine does not measure real time. */
	uint32_t pace;
	bool stalled;
};

/* The `state` of a struct series whose kind takes samples. */
struct sampling {
	struct instance instance; /* the installed scenario of the latest run */
	/* The number of operations that passed the leak test; 0 if none ran. */
	uint64_t leak_tested;
	bool defers; /* the first round of this run has found deferred work */
	uint32_t count; /* the number of samples in one run */
	uint32_t *samples; /* the samples of all runs, one run after another */
	struct round_record *rounds; /* the rounds of all runs, one run after another */
	/*
	 * For each sample, the deferred work that ran within it; see agent/runner.h. It is NULL
	 * unless the sampler is sequential.
	 */
	uint32_t *overlaps;
	uint32_t repeats; /* how many times a disturbed round was repeated, over all runs */
	/*
	 * The index of the round that was repeated last, and the value of side->round at that time.
	 */
	uint32_t repeated, repeated_at;
	/* The extra test packets that a packet scenario's first run sent. */
	struct case_tally cases;
	/* The output of a scenario file, kept until it can be compared with the other side's. */
	struct frame_list output;
	bool has_same_output; /* that comparison found the outputs of both sides equal */
};

/* Selects samples by the mark SRV6BENCH_SAMPLE_MISS, which is set if a look-up found no route. */
enum sample_set {
	SAMPLES_ALL,
	SAMPLES_HITS,
	SAMPLES_MISSES,
};

/* Installs and verifies the scenario for this run. */
int sampling_prepare(struct series *series, const struct sampler *sampler, struct srv6_error *err);
/*
 * Takes the next round, or repeats a disturbed round. After the run's last round, it verifies the
 * scenario again and removes it.
 */
int sampling_take_turn(struct series *series, const struct sampler *sampler,
		       struct srv6_error *err);
/*
 * Returns the index in sampling->samples of a round's first sample. If `round` equals the number of
 * rounds, returns the end of the run.
 */
size_t sampling_round_start(const struct series *series, uint32_t run, uint32_t round);

/*
 * Sets the result's unit, first metric, deferred work, baseline and scaling. It also records the
 * clock's properties in the side's environment.
 */
void sampling_summarise(const struct series *series, struct result *result);
uint32_t sampling_count(const struct series *series, enum sample_set set);
/*
 * Adds the metric at `index` in the kind's table to the result, computed from the samples in `set`.
 * The set must not be empty.
 */
void sampling_add_metric(const struct series *series, enum sample_set set, struct result *result,
			 size_t index);

#endif
