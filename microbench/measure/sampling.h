/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the kinds share that time single operations. Each sample is the clock's count for one, a turn
 * is a round of samples, and a run has the same number of samples and rounds for every side.
 */
#ifndef MEASURE_SAMPLING_H
#define MEASURE_SAMPLING_H

#include "measure/arrivals.h"
#include "measure/leak.h"
#include "measure/turns.h"

/* Between rounds other scenarios have run and taken the caches, so this many go untimed first. */
#define REWARM_OPERATIONS 100

/* What a result has in place of a table's file. */
#define GENERATED_TABLE "generated"

/* What follows a scenario's name in a report. `table` is NULL if the scenario has none. */
static inline const char *table_remark(const char *table)
{
	return table && streq(table, GENERATED_TABLE) ? " (generated table)" : "";
}

/* The keys of the environment that a file of such results must have. Ends with NULL. */
extern const char *const sampling_environment_keys[];

/* What such a kind does itself. */
struct sampler {
	/* The untimed pass, before a run's first round and after its last. */
	int (*verify)(struct instance *instance, struct srv6_error *err);
	round_taker *take_round;
	/*
	 * Each round builds on the last, so none can be taken again, a long sample is no stall, and each
	 * round counts the work that its own samples defer.
	 */
	bool is_sequential;
};

struct round_record {
	bool has_deferred; /* it has counted that work */
	double deferred; /* of one sample */
	double sustained; /* likewise; see struct deferred. 0 if the module gave none. */
	/* These bear on whether it was disturbed; see measure/disturbance.h. */
	uint32_t pace; /* 0 where time is not real */
	bool stalled;
};

/* The state of such a series. */
struct sampling {
	struct instance instance; /* of the latest run */
	uint64_t leak_tested; /* operations that leaked nothing; 0 if that is not known */
	bool defers; /* the first round of this run has found deferred work */
	uint32_t count; /* of samples in a run */
	uint32_t *samples; /* run after run */
	struct round_record *rounds; /* likewise */
	/* One for each sample of the control plane, and otherwise NULL; see agent/runner.h. */
	uint32_t *overlaps;
	uint32_t repeats; /* of disturbed rounds, in all runs */
	uint32_t repeated, repeated_at; /* the latest such round, and the side's round then */
	struct case_tally cases; /* of a packet scenario, in the first run */
	struct frame_list
		output; /* of a scenario file, until the other side's is there to compare */
	bool has_same_output; /* as that side */
};

/* A look-up that missed has a mark on its sample. */
enum sample_set {
	SAMPLES_ALL,
	SAMPLES_HITS,
	SAMPLES_MISSES,
};

/* Installs and verifies the scenario for this run. */
int sampling_prepare(struct series *series, const struct sampler *sampler, struct srv6_error *err);
/* After the run's last round, it also verifies the scenario again, and removes it. */
int sampling_take_turn(struct series *series, const struct sampler *sampler,
		       struct srv6_error *err);
/* Where a round starts among the samples. The round after a run's last is where the run ends. */
size_t sampling_round_start(const struct series *series, uint32_t run, uint32_t round);

/* Sets the unit, the first metric, the deferred work, the baseline, the scaling, and the clock's part of the environment. */
void sampling_summarise(const struct series *series, struct result *result);
uint32_t sampling_count(const struct series *series, enum sample_set set);
/* Adds the kind's metric at that index, from a set of the samples that must not be empty. */
void sampling_add_metric(const struct series *series, enum sample_set set, struct result *result,
			 size_t index);

#endif
