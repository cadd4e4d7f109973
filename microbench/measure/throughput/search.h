/* SPDX-License-Identifier: GPL-2.0-only */
/* The search for MRR, PDR and NDR. It asks for one trial at a time, so that scenarios can take turns. */
#ifndef MICROBENCH_MEASURE_THROUGHPUT_SEARCH_H
#define MICROBENCH_MEASURE_THROUGHPUT_SEARCH_H

#include <srv6/util.h>

#define SEARCH_MAX_TRIALS 120

/* A trial: what was asked, then what came of it. */
struct offer {
	double pps, seconds;
	uint64_t offered; /* packets that should have been sent */
	uint64_t sent, received;
	uint64_t tester_lost; /* came back, but the tester dropped them */
	double busy; /* the forwarding CPU's clock, while it was at work */
};

enum search_method {
	SEARCH_MLR,
	SEARCH_SRPERF,
};

enum rate_kind {
	RATE_MRR,
	RATE_PDR,
	RATE_NDR,
	NRATES,
};

struct search {
	enum search_method method;
	double line_rate, seconds, loss; /* loss is PDR's, as a share */
	struct offer trials[SEARCH_MAX_TRIALS];
	size_t count;
};

struct finding {
	double pps; /* 0 if no rate was shown to be good */
	bool generator_bound; /* it is the generator's limit, and the forwarder's is higher */
	bool unsettled; /* the trials ran out, so it is only a lower bound */
};

/* Fills in the next trial's rate and time, or else returns false and the findings. */
bool search_next(const struct search *search, struct offer *next, struct finding found[NRATES]);

#endif
