/* SPDX-License-Identifier: GPL-2.0-only */
/* The figures of a series' samples, or of its hits or its misses. */
#ifndef MICROBENCH_RESULT_FIGURES_H
#define MICROBENCH_RESULT_FIGURES_H

#include "measure/measure.h"

enum part {
	PART_ALL,
	PART_HITS,
	PART_MISSES,
};

/* Percentiles, histogram, runs and rounds. NULL if there is no such sample, or no memory. */
json_t *figures_of(const struct plan *plan, const struct side *side, const struct series *series,
		   enum part part);
/* The midmean of a round, counting through all runs; NAN if it has no such sample. */
double figures_centre(const struct side *side, const struct series *series, enum part part,
		      size_t round);

#endif
