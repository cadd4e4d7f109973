/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the kinds share that time single operations. Each sample is the clock's count for one, a turn
 * is a round of samples, and a run has the same number of samples and rounds for every side.
 */
#ifndef MEASURE_SAMPLING_H
#define MEASURE_SAMPLING_H

#include "measure/turns.h"

/* Between rounds other scenarios have run and taken the caches, so this many go untimed first. */
#define REWARM_OPERATIONS 100

/* The keys of the environment that a file of such results must have. Ends with NULL. */
extern const char *const sampling_environment_keys[];

/* The state of such a series. */
struct sampling {
	struct instance instance; /* of the latest run */
	uint32_t count; /* of samples in a run */
	uint32_t *samples; /* run after run */
	double hit_share; /* of a look-up's addresses */
};

/* A look-up that missed has a mark on its sample. */
enum sample_set {
	SAMPLES_ALL,
	SAMPLES_HITS,
	SAMPLES_MISSES,
};

/* Takes and verifies `count` samples. */
typedef int round_taker(struct instance *instance, uint32_t *samples, uint32_t count,
			struct srv6_error *err);

/* Installs the scenario for this run. */
int sampling_prepare(struct series *series, struct srv6_error *err);
/* After the run's last round, it also removes the scenario. */
int sampling_take_turn(struct series *series, round_taker *take_round, struct srv6_error *err);
/* Where a round starts among the samples. The round after a run's last is where the run ends. */
size_t sampling_round_start(const struct series *series, uint32_t run, uint32_t round);

/* Sets the unit, the first metric, the baseline, and the clock's part of the environment. */
void sampling_summarise(const struct series *series, struct result *result);
uint32_t sampling_count(const struct series *series, enum sample_set set);
/* Adds the kind's metric at that index, from a set of the samples that must not be empty. */
void sampling_add_metric(const struct series *series, enum sample_set set, struct result *result,
			 size_t index);

#endif
