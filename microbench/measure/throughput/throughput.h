/* SPDX-License-Identifier: GPL-2.0-only */
/* The throughput kind: how many packets a second a scenario forwards, under a generator's load. */
#ifndef MEASURE_THROUGHPUT_THROUGHPUT_H
#define MEASURE_THROUGHPUT_THROUGHPUT_H

#include "measure/throughput/generator.h"
#include "measure/throughput/search.h"

struct throughput_options {
	enum search_method method;
	double seconds; /* of a full trial; 0 for the method's */
	double loss; /* that the PDR allows, in percent */
	uint32_t runs; /* 0 for the method's */
};

struct recorded_trial {
	uint64_t run; /* from 1 */
	struct trial trial;
	double stopped_after, held_back; /* as in the trial, but absent in place of 0 */
};

/* docs/formats.md explains these. All but the trials may be absent. */
struct throughput_details {
	double cycles_per_packet, ticks_per_packet;
	double headroom;
	double void_trials;
	LIST_OF(struct recorded_trial) trials;
};

/* After a signal or a failure, *set still has the runs that were finished, and every trial. */
int throughput_measure(struct generator *generator, const struct throughput_options *options,
		       const struct result_set **set, struct srv6_error *err);

#endif
