/* SPDX-License-Identifier: GPL-2.0-only */
/* A trial offers traffic at one rate for some time, and counts what comes through. */
#ifndef MEASURE_THROUGHPUT_TRIAL_H
#define MEASURE_THROUGHPUT_TRIAL_H

#include <srv6/util.h>

struct trial {
	double pps, seconds; /* what was asked for */
	uint64_t offered; /* packets that should have been sent */
	uint64_t sent, received;
	/* The generator was behind and was stopped, so it sent for this long; 0 if it kept up. */
	double stopped_after;
	/* Of `sent`: due, but kept by a generator that had found the queue full. */
	uint64_t held_back;
	uint64_t tester_lost; /* came back, but the tester dropped them */
	double busy; /* the forwarding CPU's clock, while it was at work */
};

#endif
