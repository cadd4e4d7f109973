/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The search for three packet rates. The MRR (maximum receive rate) is the rate that is forwarded
 * when the line rate is offered. The PDR (partial drop rate) is the highest load that loses no more
 * than an allowed fraction. The NDR (no drop rate) is the highest load that loses nothing.
 *
 * The only state of a search is its list of trials so far. It asks for one trial at a time, so that
 * several scenarios can take turns.
 */
#ifndef MEASURE_THROUGHPUT_SEARCH_H
#define MEASURE_THROUGHPUT_SEARCH_H

#include "measure/throughput/trial.h"

/*
 * The most trials that a search may use to find the boundaries between good and bad loads. The long
 * trials that confirm the results are additional.
 */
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
	double seconds; /* the duration of a normal, full-length trial */
	double loss; /* the fraction of packets that may be lost at the PDR */
	/*
	 * How many of the forwarded frames the outgoing link can carry per second, or 0 if there is
	 * no limit.
	 */
	double link_rate;
	struct trial trials[SEARCH_MAX_TRIALS];
	size_t count;
};

struct finding {
	double pps; /* 0 if no load passed */
	/* The traffic generator limited the rate; the forwarder could do more. */
	bool generator_bound;
	bool unsettled; /* the search ran out of trials, so the rate is only a lower bound */
	bool link_bound; /* the outgoing link limited the rate; generator_bound is then set too */
	bool unconfirmed; /* the long trials failed at this rate and at the loads just below it */
};

struct search_method_info {
	const char *name;
	uint32_t runs; /* the default number of runs */
	double seconds; /* the default duration of a full-length trial */
	size_t mrr_trials; /* the number of trials at the line rate with which a search starts */
	/*
	 * Continues the search like search_next(), after the MRR has been stored in `found`. It is
	 * NULL if the method finds only the MRR.
	 */
	bool (*next)(const struct search *search, struct trial *next, struct finding found[NRATES]);
};

extern const struct search_method_info search_methods[NSEARCH_METHODS];

/*
 * Returns true if another trial is needed, and stores its rate and duration in *next. Returns false
 * when the search is over, and the rates are in `found`.
 */
bool search_next(const struct search *search, struct trial *next, struct finding found[NRATES]);

/*
 * Returns true if more packets came back than were sent. The extra ones may be late packets of an
 * earlier trial, which could hide this trial's loss.
 */
bool trial_has_surplus(const struct trial *trial);

/*
 * The remaining functions are for the search methods.
 *
 * Returns true if the trial lost at most the fraction `loss`. If the generator failed to send a
 * packet that was due, that packet counts as lost.
 */
bool trial_is_good(const struct trial *trial, double loss);
/* Returns the rate, in packets per second, at which the trial's packets were forwarded. */
double trial_rate(const struct trial *trial);
/*
 * Returns true if the forwarder lost at most the fraction `loss` of the packets that were really
 * sent. Packets that the tester failed to send or receive do not count.
 */
bool forwarder_kept_up(const struct trial *trial, double loss);
bool mlr_next(const struct search *search, struct trial *next, struct finding found[NRATES]);
bool srperf_next(const struct search *search, struct trial *next, struct finding found[NRATES]);

#endif
