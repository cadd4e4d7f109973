/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Refusing a kernel that keeps memory for each operation. Every round reports how the kernel's memory
 * grew. Caches and other work grow it too, so that only raises a suspicion, and further rounds that
 * are long and wait for RCU then decide.
 */
#ifndef MEASURE_LEAK_H
#define MEASURE_LEAK_H

#include "measure/instance.h"

/* For a result's list of what was verified. */
#define NO_LEAK "no leak of memory"

/* In bytes, over so many samples. */
struct growth {
	int64_t slab, pages;
	uint64_t samples;
};

/* Starts as zeroes. */
struct leak_watch {
	struct growth growth; /* since the last suspicion */
	unsigned int false_alarms;
};

/* To be called after each round. */
int leak_watch(struct leak_watch *watch, const struct round *round, struct instance *instance,
	       round_taker *take_round, struct srv6_error *err);
/* Looks for a leak at once, with no suspicion. */
int leak_test(struct instance *instance, round_taker *take_round, struct srv6_error *err);

#endif
