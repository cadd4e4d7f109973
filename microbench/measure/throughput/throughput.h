/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kind of measurement that finds how many packets per second a scenario can forward, under load
 * from a traffic generator.
 */
#ifndef MEASURE_THROUGHPUT_THROUGHPUT_H
#define MEASURE_THROUGHPUT_THROUGHPUT_H

#include "measure/throughput/generator.h"
#include "measure/throughput/search.h"

struct throughput_options {
	enum search_method method;
	double seconds; /* the duration of a full-length trial; 0 for the method's default */
	double loss; /* the percentage of packets that may be lost at the PDR */
	uint32_t runs; /* 0 for the method's default */
};

struct recorded_trial {
	uint64_t run; /* the number of the run, from 1 */
	struct trial trial;
	/*
	 * Copies of the trial's members, with NAN in place of 0 so that the JSON leaves them out.
	 */
	double stopped_after, held_back;
};

/*
 * The `details` of a throughput result, which docs/formats.md explains. Every member but `trials`
 * may be absent (NAN).
 */
struct throughput_details {
	double cycles_per_packet, ticks_per_packet;
	double headroom;
	double void_trials;
	LIST_OF(struct recorded_trial) trials;
};

/*
 * Measures the rates of the generator's jobs. Even after a signal or a failure, *set has the runs
 * that were finished, and every trial.
 */
int throughput_measure(struct generator *generator, const struct throughput_options *options,
		       const struct result_set **set, struct srv6_error *err);

#endif
