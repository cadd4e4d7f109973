/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The search for three rates. The MRR is what comes through at the line rate, the PDR the highest
 * load that loses no more than an allowed share, and the NDR the highest that loses nothing.
 *
 * A search has no state but its trials so far. It asks for one more at a time, so that several
 * scenarios can take turns.
 */
#ifndef MEASURE_THROUGHPUT_SEARCH_H
#define MEASURE_THROUGHPUT_SEARCH_H

#include "measure/throughput/trial.h"

/* A search looks for its edges in at most so many trials. The long ones come on top. */
#define SEARCH_EDGE_TRIALS 120
#define SEARCH_MAX_TRIALS (SEARCH_EDGE_TRIALS + 16)

enum search_method {
	SEARCH_MLR,
	SEARCH_SRPERF,
	SEARCH_MRR_ONLY,
	NSEARCH_METHODS,
};

enum rate_kind {
	RATE_MRR,
	RATE_PDR,
	RATE_NDR,
	NRATES,
};

struct search {
	enum search_method method;
	double line_rate;
	double seconds; /* of a full trial */
	double loss; /* that the PDR allows, as a share */
	double link_rate; /* that the outgoing link can carry of the forwarded frames; 0 if it has no limit */
	struct trial trials[SEARCH_MAX_TRIALS];
	size_t count;
};

struct finding {
	double pps; /* 0 if no rate was shown to be good */
	bool generator_bound; /* it is the generator's limit, and the forwarder's is higher */
	bool unsettled; /* the trials ran out, so it is only a lower bound */
	bool link_bound; /* that limit is the outgoing link's; generator_bound is set too */
	bool unconfirmed; /* no long trial bore it out, nor any load near it */
};

struct search_method_info {
	const char *name;
	uint32_t runs; /* by default */
	double seconds; /* of a full trial, by default */
	size_t mrr_trials; /* which come first */
	/* As search_next(), once the MRR is in `found`. NULL if the method finds nothing more. */
	bool (*next)(const struct search *search, struct trial *next, struct finding found[NRATES]);
};

extern const struct search_method_info search_methods[NSEARCH_METHODS];

/* Returns true with the next trial's rate and length, or false with the findings. */
bool search_next(const struct search *search, struct trial *next, struct finding found[NRATES]);

/* More came back than was sent: late packets of an earlier trial, which could hide this one's loss. */
bool trial_has_surplus(const struct trial *trial);

/* The rest is for the methods. A packet that was offered and not sent counts as lost. */
bool trial_is_good(const struct trial *trial, double loss);
/* At which packets came through. */
double trial_rate(const struct trial *trial);
/* Whether the forwarder passed on what it was sent, whatever the tester did. */
bool forwarder_kept_up(const struct trial *trial, double loss);
bool mlr_next(const struct search *search, struct trial *next, struct finding found[NRATES]);
bool srperf_next(const struct search *search, struct trial *next, struct finding found[NRATES]);

#endif
