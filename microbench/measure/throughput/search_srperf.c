// SPDX-License-Identifier: GPL-2.0-only
/*
 * SRPerf's search, as published: a bisection that tries each load once and never revises a
 * decision.
 */
#include <math.h>

#include "measure/throughput/search.h"

#define LEAST_PPS 100000
#define FINAL_WIDTH_PPS 500

/*
 * Replays the bisection over the recorded trials, starting at index *position. If they run out
 * before the bisection ends, stores the next trial in *next and returns true.
 */
static bool bisect(const struct search *search, double loss, size_t *position, struct trial *next,
		   struct finding *found)
{
	double low = LEAST_PPS, high = search->line_rate;
	bool forwarder_lost = false; /* the forwarder, not the tester, lost packets at `high` */

	*found = (struct finding){};
	while (high - low > FINAL_WIDTH_PPS) {
		const double load = round((low + high) / 2);
		const struct trial *trial = &search->trials[*position];

		if (*position == search->count) {
			*next = (struct trial){ load, search->seconds };
			return true;
		}
		++*position;
		if (trial_is_good(trial, loss)) {
			low = load;
			found->pps = load;
		} else {
			high = load;
			forwarder_lost = !forwarder_kept_up(trial, loss);
		}
	}
	found->generator_bound = found->pps > 0 && !forwarder_lost;
	return false;
}

bool srperf_next(const struct search *search, struct trial *next, struct finding found[NRATES])
{
	size_t position = search_methods[SEARCH_SRPERF].mrr_trials;

	if (bisect(search, search->loss, &position, next, &found[RATE_PDR]))
		return true;
	return bisect(search, 0, &position, next, &found[RATE_NDR]);
}
