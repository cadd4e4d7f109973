/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interface to a kind of measurement, such as look-ups or packets. A kind provides its
 * scenarios, the way to measure them, and the form of its results. Code outside a kind's own file
 * tests the members of this struct, and never which kind it is. measure/kinds.c lists the kinds.
 */
#ifndef MEASURE_KIND_H
#define MEASURE_KIND_H

#include "result/result.h"
#include "scenario/catalogue.h"

struct sampler;
struct series;

struct measure_kind {
	struct result_kind result;
	const struct catalogue *catalogue; /* NULL if it measures the scenarios of another kind */

	/*
	 * The default number of runs in a comparison, for a kind whose figures vary on every
	 * machine, even one that counts instructions. It is 0 for other kinds.
	 */
	uint32_t least_compared_runs;

	/* The next five members are for kinds that take samples; see measure/sampling.h. */
	uint32_t round_samples; /* the number of samples to take in one round */
	uint32_t samples; /* the default number of samples in a run; 0 for the general default */
	/*
	 * The default number of samples on a machine that counts instructions exactly. If it is 0,
	 * the default is the same as on other machines.
	 */
	uint32_t exact_samples;
	const struct sampler *sampler;
	/*
	 * The number of operations to trace for a profile, if a scenario's operations differ. It is
	 * a power of two, so that the means have no rounding error and add up exactly.
	 */
	uint32_t traced_operations;

	/*
	 * Called before the first turn of each run. If it fails with EOPNOTSUPP, the scenario is
	 * skipped. May be NULL.
	 */
	int (*prepare)(struct series *series, struct srv6_error *err);
	/*
	 * Takes and verifies one short part of the measurement, such as a round of samples. Sets
	 * series->finished after the last turn of a run.
	 */
	int (*take_turn)(struct series *series, struct srv6_error *err);
	/* Fills in the result's unit, metrics and details, and adds to the side's environment. */
	void (*summarise)(const struct series *series, struct result *result);
};

/*
 * These enumerate the kinds for spec_parse() and document_load(). Each returns the item at `index`,
 * or NULL after the last item.
 */
const struct catalogue *all_catalogues(size_t index);
const struct result_kind *all_result_kinds(size_t index);

/* Returns the kind that the catalogue of scenarios belongs to. */
const struct measure_kind *measure_kind_of(const struct catalogue *catalogue);

#endif
