// SPDX-License-Identifier: GPL-2.0-only
/* What the methods of search share: the judging of one trial, and the MRR. */
#include <sys/param.h>

#include "base/statistics.h"
#include "measure/throughput/search.h"

const struct search_method_info search_methods[NSEARCH_METHODS] = {
	[SEARCH_MLR] = { "mlr", .runs = 3, .seconds = 1, .mrr_trials = 3, mlr_next },
	[SEARCH_SRPERF] = { "srperf", .runs = 10, .seconds = 10, .mrr_trials = 1, srperf_next },
};

/* Stray packets may add to what is received. */
static uint64_t delivered(const struct trial *trial)
{
	return MIN(trial->received, trial->sent);
}

bool trial_is_good(const struct trial *trial, double loss)
{
	/* The generator may round the number of packets down by one. */
	const uint64_t least_sent = trial->offered ? trial->offered - 1 : 0;
	const uint64_t owed = MAX(least_sent, trial->sent);
	const uint64_t lost = owed - delivered(trial);

	return (double)lost <= loss * (double)owed;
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

		rates[i] = (double)delivered(trial) / trial->seconds;
		if (!forwarder_kept_up(trial, search->loss))
			found.generator_bound = false;
	}
	found.pps = median(rates, trials);
	return found;
}

bool search_next(const struct search *search, struct trial *next, struct finding found[NRATES])
{
	const struct search_method_info *method = &search_methods[search->method];

	if (search->count < method->mrr_trials) {
		*next = (struct trial){ search->line_rate, search->seconds };
		return true;
	}
	found[RATE_MRR] = find_mrr(search, method->mrr_trials);
	return method->next(search, next, found);
}
