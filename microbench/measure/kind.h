/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kinds of measurement. A kind brings its scenarios, the way to measure one, and the form of its
 * results. Code outside a kind's own file asks what it can do, and never which one it is.
 * measure/kinds.c has the table.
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

	uint32_t least_compared_runs; /* if its figures are exact on no machine; otherwise 0 */

	/* These five are for a kind that takes samples; see measure/sampling.h. */
	uint32_t round_samples; /* how many to take in one turn */
	uint32_t samples; /* the default in a run; 0 for the usual */
	uint32_t exact_samples; /* the default on a machine that counts exactly; 0 for the usual */
	const struct sampler *sampler;
	/* If its operations differ. A power of two, so that their means add up exactly. */
	uint32_t traced_operations;

	/* Before the first turn of each run. EOPNOTSUPP has the scenario skipped. May be NULL. */
	int (*prepare)(struct series *series, struct srv6_error *err);
	/* Measures a little, and verifies it. Sets series->finished after the last turn of a run. */
	int (*take_turn)(struct series *series, struct srv6_error *err);
	/* Gives the result its unit, metrics and details, and adds to the side's environment. */
	void (*summarise)(const struct series *series, struct result *result);
};

/* The table as spec_parse() and document_load() take it. */
const struct catalogue *all_catalogues(size_t index);
const struct result_kind *all_result_kinds(size_t index);

/* The kind that brought the catalogue. */
const struct measure_kind *measure_kind_of(const struct catalogue *catalogue);

#endif
