/* SPDX-License-Identifier: GPL-2.0-only */
/* A trial offers traffic at one rate for some time, and counts what comes through. */
#ifndef MEASURE_THROUGHPUT_TRIAL_H
#define MEASURE_THROUGHPUT_TRIAL_H

#include <srv6/util.h>

struct trial {
	double pps, seconds; /* the requested rate and duration */
	uint64_t offered; /* the number of packets that should have been sent */
	uint64_t sent, received;
	/*
	 * If the generator fell behind and had to be stopped, the seconds for which it sent. It is
	 * 0 if the generator kept up.
	 */
	double stopped_after;
	/*
	 * The packets that the generator left out because the queue was full. They are included in
	 * `sent`.
	 */
	uint64_t held_back;
	uint64_t tester_lost; /* packets that came back, but that the tester itself dropped */
	double busy; /* the clock ticks for which the forwarding CPU was busy */
};

#endif
