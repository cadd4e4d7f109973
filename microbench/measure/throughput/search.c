// SPDX-License-Identifier: GPL-2.0-only
/* The code that the search methods share: judging one trial, and finding the MRR. */
#include <math.h>
#include <sys/param.h>

#include "base/statistics.h"
#include "measure/throughput/search.h"

const struct search_method_info search_methods[NSEARCH_METHODS] = {
	[SEARCH_MLR] = { "mlr", .runs = 3, .seconds = 1, .mrr_trials = 3, mlr_next },
	[SEARCH_SRPERF] = { "srperf", .runs = 10, .seconds = 10, .mrr_trials = 1, srperf_next },
	[SEARCH_MRR_ONLY] = { "mrr", .runs = 3, .seconds = 1, .mrr_trials = 3 },
};

/*
 * A tester also counts unrelated frames, such as neighbour discovery. These two limit how many are
 * tolerated in a trial: a fixed number, plus a number for each second.
 */
#define STRAY_FRAMES 10
#define STRAY_FRAMES_A_SECOND 2
/*
 * A generator is always stopped a little late. It counts as having fallen behind only if it sent
 * for longer than the trial's duration * STOP_SHARE + STOP_SECONDS.
 */
#define STOP_SHARE 1.01
#define STOP_SECONDS 0.005
/*
 * A rate of at least this fraction of the link's capacity counts as limited by the link. That is
 * two of the default search's 0.5% steps below the capacity.
 */
#define NEAR_LINK_RATE 0.99

/*
 * Returns the packets received, but at most as many as were sent, since stray packets are counted
 * too.
 */
static uint64_t delivered(const struct trial *trial)
{
	return MIN(trial->received, trial->sent);
}

bool trial_has_surplus(const struct trial *trial)
{
	const double strays = STRAY_FRAMES + STRAY_FRAMES_A_SECOND * trial->seconds;

	return (double)(trial->received + trial->tester_lost) > (double)trial->sent + strays;
}

double trial_rate(const struct trial *trial)
{
	return (double)delivered(trial) / fmax(trial->seconds, trial->stopped_after);
}

bool trial_is_good(const struct trial *trial, double loss)
{
	/* The generator may round the number of packets down by one. */
	const uint64_t least_sent = trial->offered ? trial->offered - 1 : 0;
	const double overtime = trial->stopped_after / (trial->seconds * STOP_SHARE + STOP_SECONDS);
	const double owed = (double)MAX(least_sent, trial->sent) * fmax(overtime, 1);

	return owed - (double)delivered(trial) <= loss * owed;
}

bool forwarder_kept_up(const struct trial *trial, double loss)
{
	return (double)(trial->received + trial->tester_lost) >= (1 - loss) * (double)trial->sent;
}

static struct finding find_mrr(const struct search *search, size_t trials)
{
	struct finding found = { .generator_bound = true };
	double rates[SEARCH_MAX_TRIALS];

	for (size_t i = 0; i < trials; i++) {
		const struct trial *trial = &search->trials[i];

		rates[i] = trial_rate(trial);
		if (!forwarder_kept_up(trial, search->loss))
			found.generator_bound = false;
	}
	found.pps = median(rates, trials);
	return found;
}

/*
 * Returns true if the rate fills the outgoing link. Loss on a full link cannot be distinguished
 * from loss in the forwarder.
 */
static bool is_at_link_rate(const struct search *search, double pps)
{
	return search->link_rate > 0 && search->link_rate < search->line_rate &&
	       pps >= NEAR_LINK_RATE * search->link_rate;
}

bool search_next(const struct search *search, struct trial *next, struct finding found[NRATES])
{
	const struct search_method_info *method = &search_methods[search->method];

	if (search->count < method->mrr_trials) {
		*next = (struct trial){ search->line_rate, search->seconds };
		return true;
	}
	found[RATE_MRR] = find_mrr(search, method->mrr_trials);
	if (method->next && method->next(search, next, found))
		return true;
	for (int rate = 0; rate < NRATES; rate++) {
		found[rate].link_bound = is_at_link_rate(search, found[rate].pps);
		found[rate].generator_bound |= found[rate].link_bound;
	}
	return false;
}
