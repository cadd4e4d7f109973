// SPDX-License-Identifier: GPL-2.0-only
/*
 * The default search, modelled on MLRsearch. The loads lie on a grid with steps of 0.5%, and point
 * 0 of the grid is the MRR. A "goal" is the PDR or the NDR. For each goal, the search looks for the
 * "edge": two adjacent points, of which the lower passes and the higher fails.
 *
 * Short trials locate the edge, and full-length trials then vote on each of its two points. If a
 * vote overturns a point, the search moves outwards again, so one noisy trial cannot mislead it
 * permanently. Every trial counts for both goals.
 *
 * Buffers hide a small overload, because they hold the excess packets and deliver them after the
 * trial. For example, the 512 KB buffer of an Intel 82599 NIC holds about 0.9% of a one-second
 * trial's packets. So each result must finally pass a long trial, and is lowered until it does.
 */
#include <math.h>
#include <sys/param.h>

#include "measure/throughput/search.h"

#define GRID_STEP 1.005
#define LEAST_PPS 100
#define VOTES_TO_WIN 2 /* the best of three full-length trials */
#define SHORT_TRIAL 0.25 /* these three are durations, as multiples of a full trial's */
#define FULL_TRIAL 1.0
#define LONG_TRIAL 5.0
#define MAX_STRIDE_LOG2 7
#define LONG_TRIALS_A_GOAL 5
#define LONG_TRIALS_OF_MRR 2
#define MRR_TOLERANCE 0.997

struct goal {
	const struct search *search;
	double loss;
	double anchor; /* the load at point 0 */
	int bottom, top; /* the lowest and the highest point of the grid */
};

/* The outcomes of the trials at one point of the grid. */
struct votes {
	bool tried;
	int good, bad; /* the numbers of full-length trials that passed and failed */
	int short_balance; /* the number of short trials that passed, minus those that failed */
	bool forwarder_lost;
};

/*
 * `high` is the lowest point that seems to fail, and `low` is the highest point below it that seems
 * to pass.
 */
struct edge {
	int low, high; /* each is one step outside the grid if there is no such point */
	/* The numbers of points tried at or below `low`, and at or above `high`. */
	int tried_below, tried_above;
};

static double load_at(const struct goal *goal, int point)
{
	return fmin(round(goal->anchor * pow(GRID_STEP, point)), goal->search->line_rate);
}

static bool is_long(const struct search *search, const struct trial *trial)
{
	return trial->seconds > search->seconds;
}

static struct votes votes_at(const struct goal *goal, int point)
{
	const double load = load_at(goal, point);
	struct votes votes = {};

	for (size_t i = 0; i < goal->search->count; i++) {
		const struct trial *trial = &goal->search->trials[i];
		const bool good = trial_is_good(trial, goal->loss);

		if (trial->pps != load || is_long(goal->search, trial))
			continue;
		votes.tried = true;
		votes.forwarder_lost |= !forwarder_kept_up(trial, goal->loss);
		if (trial->seconds < goal->search->seconds)
			votes.short_balance += good ? 1 : -1;
		else if (good)
			votes.good++;
		else
			votes.bad++;
	}
	return votes;
}

/* Returns true if the point seems to pass. Short trials decide only if the full ones are tied. */
static bool seems_good(const struct votes *votes)
{
	if (votes->good != votes->bad)
		return votes->good > votes->bad;
	return votes->short_balance > 0;
}

static struct edge find_edge(const struct goal *goal)
{
	struct edge edge = { .low = goal->bottom - 1, .high = goal->top + 1 };

	for (int point = goal->bottom; point <= goal->top; point++) {
		const struct votes votes = votes_at(goal, point);

		if (!votes.tried)
			continue;
		if (edge.tried_above) {
			edge.tried_above++;
		} else if (seems_good(&votes)) {
			edge.low = point;
			edge.tried_below++;
		} else {
			edge.high = point;
			edge.tried_above = 1;
		}
	}
	return edge;
}

/*
 * Returns how many points to move, after `tried` points on one side have not found the edge: 1, 4,
 * 16 and so on.
 */
static int stride_after(int tried)
{
	return 1 << MIN(2 * MAX(tried - 1, 0), MAX_STRIDE_LOG2);
}

/*
 * Returns the next point to try between `low` and `high`. It moves away from the tried points in
 * growing strides, but never beyond the middle of the gap.
 */
static int point_in_gap(const struct edge *edge)
{
	const int middle = edge->low + (edge->high - edge->low) / 2;

	if (edge->tried_below)
		return MIN(edge->low + stride_after(edge->tried_below), middle);
	return MAX(edge->high - stride_after(edge->tried_above), middle);
}

/*
 * Stores a trial at that point in *next. Always returns true, which means "there is another trial".
 */
static bool ask_for(const struct goal *goal, int point, double length, struct trial *next)
{
	*next = (struct trial){ load_at(goal, point), goal->search->seconds * length };
	return true;
}

/*
 * Narrows down the edge. Returns true with the next trial in *next, or false with the result in
 * *found.
 */
static bool narrow(const struct goal *goal, struct trial *next, struct finding *found)
{
	const struct edge edge = find_edge(goal);
	/* If `low` or `high` is outside the grid, it needs no vote, so treat it as decided. */
	struct votes low = { .good = VOTES_TO_WIN }, high = { .bad = VOTES_TO_WIN };

	if (edge.tried_below)
		low = votes_at(goal, edge.low);
	if (edge.tried_above)
		high = votes_at(goal, edge.high);

	if (edge.low < 0 && edge.high > 0 && !votes_at(goal, 0).tried)
		return ask_for(goal, 0, SHORT_TRIAL, next);
	if (edge.high - edge.low > 1)
		return ask_for(goal, point_in_gap(&edge), SHORT_TRIAL, next);
	if (low.good < VOTES_TO_WIN)
		return ask_for(goal, edge.low, FULL_TRIAL, next);
	if (high.bad < VOTES_TO_WIN)
		return ask_for(goal, edge.high, FULL_TRIAL, next);

	*found = (struct finding){ .generator_bound = !high.forwarder_lost };
	if (edge.tried_below)
		found->pps = load_at(goal, edge.low);
	return false;
}

/*
 * Returns the highest load that has passed its vote of full-length trials, and is below every load
 * that has failed its vote. Returns 0 if there is none.
 */
static double best_so_far(const struct goal *goal)
{
	double pps = 0;

	for (int point = goal->bottom; point <= goal->top; point++) {
		const struct votes votes = votes_at(goal, point);

		if (votes.bad >= VOTES_TO_WIN)
			break;
		if (votes.good >= VOTES_TO_WIN)
			pps = load_at(goal, point);
	}
	return pps;
}

static int first_point_from(double load, double anchor)
{
	return (int)ceil(log(load / anchor) / log(GRID_STEP));
}

static bool pursue(const struct search *search, double loss, double mrr, struct trial *next,
		   struct finding *found)
{
	const double anchor = fmin(fmax(mrr, LEAST_PPS), search->line_rate);
	const struct goal goal = { search, loss, anchor, first_point_from(LEAST_PPS, anchor),
				   first_point_from(search->line_rate, anchor) };

	if (!narrow(&goal, next, found))
		return false;
	if (search->count < SEARCH_EDGE_TRIALS)
		return true;
	*found = (struct finding){ best_so_far(&goal), .unsettled = true };
	return false;
}

/* Returns the long trial number `skip` (from 0) among those at this load, or NULL. */
static const struct trial *find_long(const struct search *search, double load, int skip)
{
	for (size_t i = 0; i < search->count; i++) {
		const struct trial *trial = &search->trials[i];

		if (!is_long(search, trial) || trial->pps != load)
			continue;
		if (!skip)
			return trial;
		skip--;
	}
	return NULL;
}

static bool ask_for_long(const struct search *search, double load, struct trial *next)
{
	*next = (struct trial){ load, search->seconds * LONG_TRIAL };
	return true;
}

/*
 * Confirms a result with a long trial. If that fails, tries loads 1, 2, 4 and 8 steps lower.
 * Returns true if another trial is needed, and stores it in *next.
 */
static bool confirm(const struct search *search, double loss, struct trial *next,
		    struct finding *found)
{
	if (found->pps == 0 || found->unsettled)
		return false;
	for (int tries = 0; tries < LONG_TRIALS_A_GOAL; tries++) {
		const int steps = (1 << tries) / 2;
		const double load = round(found->pps / pow(GRID_STEP, steps));
		const struct trial *trial = find_long(search, load, 0);

		if (!trial)
			return ask_for_long(search, load, next);
		if (trial_is_good(trial, loss)) {
			found->pps = load;
			return false;
		}
		if (!forwarder_kept_up(trial, loss))
			found->generator_bound = false;
	}
	found->unconfirmed = true;
	return false;
}

/*
 * Confirms the MRR with a long trial, and lowers it to that trial's rate. A long trial with a lower
 * rate may have had a stall, so it is repeated once and the better rate counts.
 */
static bool confirm_mrr(const struct search *search, struct trial *next, struct finding *found)
{
	double best = 0;

	for (int tries = 0; tries < LONG_TRIALS_OF_MRR && best < MRR_TOLERANCE * found->pps;
	     tries++) {
		const struct trial *trial = find_long(search, search->line_rate, tries);

		if (!trial)
			return ask_for_long(search, search->line_rate, next);
		best = fmax(best, trial_rate(trial));
	}
	found->pps = fmin(found->pps, best);
	return false;
}

/*
 * Both goals are evaluated again after every trial, since a trial for one goal may overturn the
 * other goal's edge.
 */
bool mlr_next(const struct search *search, struct trial *next, struct finding found[NRATES])
{
	const double mrr = found[RATE_MRR].pps;

	if (pursue(search, search->loss, mrr, next, &found[RATE_PDR]))
		return true;
	if (pursue(search, 0, mrr, next, &found[RATE_NDR]))
		return true;
	if (confirm(search, search->loss, next, &found[RATE_PDR]))
		return true;
	if (confirm(search, 0, next, &found[RATE_NDR]))
		return true;
	/* A load with no loss also meets the PDR's limit, so the PDR is at least the NDR. */
	if (!found[RATE_NDR].unconfirmed && found[RATE_NDR].pps > found[RATE_PDR].pps)
		found[RATE_PDR] = found[RATE_NDR];
	return confirm_mrr(search, next, &found[RATE_MRR]);
}
