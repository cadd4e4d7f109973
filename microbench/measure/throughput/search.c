// SPDX-License-Identifier: GPL-2.0-only
/*
 * After MLRsearch. Loads lie on a grid of 0.5% steps from the MRR, and every trial serves both
 * goals. Short trials find the edge, and full ones vote on its two sides. A vote that overturns a
 * bound sends the search outward again, so one noisy trial cannot mislead it for good.
 */
#include <math.h>
#include <sys/param.h>

#include "base/statistics.h"
#include "measure/throughput/search.h"

#define STEP 1.005
#define MRR_TRIALS 3
#define VOTES 2 /* of three */
#define SHORT 0.25
#define LEAST_PPS 100
#define SRPERF_LEAST_PPS 100000
#define SRPERF_WIDTH 500

/* Unsent packets are lost ones. The count may be one out, by rounding. */
static bool is_good(const struct offer *trial, double loss)
{
	const uint64_t owed = MAX(trial->offered - !!trial->offered, trial->sent);

	return (double)(owed - MIN(owed, MIN(trial->received, trial->sent))) <= loss * (double)owed;
}

static bool forwarder_kept_up(const struct offer *trial, double loss)
{
	return (double)(trial->received + trial->tester_lost) >= (1 - loss) * (double)trial->sent;
}

static struct finding find_mrr(const struct search *search, size_t trials)
{
	struct finding found = { .generator_bound = true };
	double rates[MRR_TRIALS];

	for (size_t i = 0; i < trials; i++) {
		const struct offer *trial = &search->trials[i];

		rates[i] = (double)MIN(trial->received, trial->sent) / trial->seconds;
		found.generator_bound &= forwarder_kept_up(trial, search->loss);
	}
	found.pps = median(rates, trials);
	return found;
}

struct grid {
	const struct search *search;
	double anchor, loss;
	int bottom, top;
};

struct votes {
	int good, bad; /* of full trials */
	int hint; /* of short ones: good less bad */
	bool tried, forwarder_lost;
};

static double load_at(const struct grid *grid, int at)
{
	return fmin(round(grid->anchor * pow(STEP, at)), grid->search->line_rate);
}

static struct votes votes_at(const struct grid *grid, int at)
{
	const double load = load_at(grid, at);
	struct votes votes = {};

	for (size_t i = 0; i < grid->search->count; i++) {
		const struct offer *trial = &grid->search->trials[i];
		const bool good = is_good(trial, grid->loss);

		if (trial->pps != load)
			continue;
		votes.tried = true;
		votes.forwarder_lost |= !forwarder_kept_up(trial, grid->loss);
		if (trial->seconds < grid->search->seconds)
			votes.hint += good ? 1 : -1;
		else if (good)
			votes.good++;
		else
			votes.bad++;
	}
	return votes;
}

static bool seems_good(const struct votes *votes)
{
	return votes->good != votes->bad ? votes->good > votes->bad : votes->hint > 0;
}

static bool ask(const struct grid *grid, int at, double length, struct offer *next)
{
	*next = (struct offer){ load_at(grid, at), grid->search->seconds * length };
	return true;
}

struct bounds {
	int low, high; /* just off the grid if there is none */
	int below, above; /* loads tried up to low, and from high */
};

/* The least load that seems bad, and the greatest below it that seems good. */
static struct bounds find_bounds(const struct grid *grid)
{
	struct bounds bounds = { grid->bottom - 1, grid->top + 1 };

	for (int at = grid->bottom; at <= grid->top; at++) {
		const struct votes votes = votes_at(grid, at);

		if (!votes.tried)
			continue;
		if (bounds.above || !seems_good(&votes)) {
			bounds.high = bounds.above++ ? bounds.high : at;
		} else {
			bounds.low = at;
			bounds.below++;
		}
	}
	return bounds;
}

static int stride(int tried)
{
	return 1 << MIN(2 * MAX(tried - 1, 0), 7);
}

static bool pursue(const struct grid *grid, struct offer *next, struct finding *found)
{
	const struct bounds b = find_bounds(grid);
	const struct votes low = b.below ? votes_at(grid, b.low) : (struct votes){ VOTES };
	const struct votes high = b.above ? votes_at(grid, b.high) : (struct votes){ .bad = VOTES };
	const int middle = b.low + (b.high - b.low) / 2;

	*found = (struct finding){ b.below && low.good >= VOTES ? load_at(grid, b.low) : 0,
				   !high.forwarder_lost };
	if (b.low < 0 && b.high > 0 && !votes_at(grid, 0).tried)
		return ask(grid, 0, SHORT, next);
	/* Outward in growing strides, for as long as that is nearer than halving. */
	if (b.high - b.low > 1)
		return ask(grid,
			   b.below ? MIN(b.low + stride(b.below), middle) :
				     MAX(b.high - stride(b.above), middle),
			   SHORT, next);
	if (low.good < VOTES)
		return ask(grid, b.low, 1, next);
	return high.bad < VOTES && ask(grid, b.high, 1, next);
}

/* The greatest load that won its vote, with none below it that lost. */
static double settle_for(const struct grid *grid)
{
	double pps = 0;

	for (int at = grid->bottom; at <= grid->top && votes_at(grid, at).bad < VOTES; at++)
		if (votes_at(grid, at).good >= VOTES)
			pps = load_at(grid, at);
	return pps;
}

static bool mlr_next(const struct search *search, double loss, double mrr, struct offer *next,
		     struct finding *found)
{
	const double anchor = fmin(fmax(mrr, LEAST_PPS), search->line_rate);
	const struct grid grid = { search, anchor, loss,
				   (int)ceil(log(LEAST_PPS / anchor) / log(STEP)),
				   (int)ceil(log(search->line_rate / anchor) / log(STEP)) };

	if (!pursue(&grid, next, found))
		return false;
	if (search->count < SEARCH_MAX_TRIALS)
		return true;
	*found = (struct finding){ settle_for(&grid), .unsettled = true };
	return false;
}

/* One trial a load, believed for good. *used counts the trials that earlier goals took. */
static bool srperf_next(const struct search *search, double loss, size_t *used, struct offer *next,
			struct finding *found)
{
	double low = SRPERF_LEAST_PPS, high = search->line_rate;

	*found = (struct finding){ .generator_bound = true };
	while (high - low > SRPERF_WIDTH) {
		const double load = round((low + high) / 2);
		const struct offer *trial = &search->trials[*used];

		if ((*used)++ == search->count) {
			*next = (struct offer){ load, search->seconds };
			return true;
		}
		if (is_good(trial, loss)) {
			found->pps = low = load;
		} else {
			high = load;
			found->generator_bound = forwarder_kept_up(trial, loss);
		}
	}
	found->generator_bound &= found->pps > 0;
	return false;
}

bool search_next(const struct search *search, struct offer *next, struct finding found[NRATES])
{
	size_t used = search->method == SEARCH_MLR ? MRR_TRIALS : 1;

	if (search->count < used) {
		*next = (struct offer){ search->line_rate, search->seconds };
		return true;
	}
	found[RATE_MRR] = find_mrr(search, used);
	for (int kind = RATE_PDR; kind <= RATE_NDR; kind++) {
		const double loss = kind == RATE_PDR ? search->loss : 0;

		if (search->method == SEARCH_MLR ?
			    mlr_next(search, loss, found[RATE_MRR].pps, next, &found[kind]) :
			    srperf_next(search, loss, &used, next, &found[kind]))
			return true;
	}
	/* The later goal's trials may have overturned the earlier one's bound. */
	return search->method == SEARCH_MLR &&
	       mlr_next(search, search->loss, found[RATE_MRR].pps, next, &found[RATE_PDR]);
}
