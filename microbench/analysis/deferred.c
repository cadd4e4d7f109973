// SPDX-License-Identifier: GPL-2.0-only
/* Chooses a count of deferred work for a comparison, and adds it to a metric's figures. */
#include <srv6bench/abi.h>

#include "analysis/deferred.h"

/*
 * The margin of error of a sustained count, as a fraction of the whole cost. A sustained count is
 * the mean of the deferred instructions over a long series of operations. It varies with the state
 * of the allocators, by up to 0.3% of the whole cost in the case of End.X.
 */
#define SUSTAINED_MARGIN 0.005

/*
 * Returns true if deferred->value is an exact count. The module reports a sustained count only
 * together with an exact count, and a count of 0 is exact too.
 */
static bool repeats_exactly(const struct deferred *deferred)
{
	return is_known(deferred->sustained) || deferred->value == 0;
}

static struct deferred as_sustained(const struct deferred *deferred)
{
	struct deferred sustained = *deferred;

	if (!is_known(deferred->sustained))
		return sustained;
	sustained.value = deferred->sustained;
	sustained.runs = (struct numbers){};
	while (sustained.runs.count < deferred->runs.count)
		*list_append(&sustained.runs) = deferred->sustained;
	return sustained;
}

static double change_in(const struct deferred_pair *pair)
{
	return pair->after.value - pair->before.value;
}

/*
 * The exact count takes operations one at a time, so it misses work that the kernel defers in
 * batches. The sustained count includes such work, but has a margin of error. So the exact counts
 * are used, unless the sustained counts show a different change.
 */
struct deferred_pair deferred_choose(const struct result *before, const struct result *after,
				     const struct metric *metric)
{
	const struct deferred_pair usual = { before->deferred, after->deferred };
	const struct deferred_pair sustained = { as_sustained(&before->deferred),
						 as_sustained(&after->deferred), SUSTAINED_MARGIN };
	const double margin = SUSTAINED_MARGIN * (metric->value + before->deferred.value);

	/*
	 * Deferred work is counted only for a scenario as a whole, and older result files lack the
	 * count.
	 */
	if (metric != result_whole(before) || !is_known(change_in(&usual)))
		return (struct deferred_pair){ DEFERRED_UNKNOWN, DEFERRED_UNKNOWN };
	if (!before->unit->is_exact)
		return usual;
	if (repeats_exactly(&usual.before) && repeats_exactly(&usual.after) &&
	    fabs(change_in(&sustained) - change_in(&usual)) <= margin)
		return usual;
	return sustained;
}

/* Returns the part of a run's deferred work that is not already included in the run's samples. */
static double missing_in_run(const struct deferred *deferred, size_t run)
{
	return deferred->runs.items[run] -
	       (deferred->overlap_runs.count ? deferred->overlap_runs.items[run] : 0);
}

static struct numbers added_by_run(const struct numbers *figures, const struct deferred *deferred)
{
	struct numbers sums = {};

	for (size_t run = 0; run < figures->count; run++)
		*list_append(&sums) = figures->items[run] + missing_in_run(deferred, run);
	return sums;
}

static struct round_figures added_to_rounds(const struct round_figures *figures,
					    const struct deferred *deferred)
{
	struct round_figures sums = {};

	for (size_t run = 0; run < figures->count; run++) {
		struct numbers *rounds = list_append(&sums);

		list_for_each(round, &figures->items[run])
			*list_append(rounds) = *round + missing_in_run(deferred, run);
	}
	return sums;
}

/* Adds `amount` to the members of the summary that change.c uses for the interval of a mean. */
static void shift_summary(struct stats_summary *summary, int64_t amount)
{
	summary->min += amount;
	summary->average += amount;
	summary->p99 += amount;
	summary->max += amount;
}

struct metric deferred_added(const struct metric *own, const struct deferred *deferred)
{
	const double missing = deferred->value - fmax(deferred->overlap, 0);
	struct metric sum = *own;

	if (!is_known(deferred->value))
		return sum;
	sum.value += missing;
	shift_summary(&sum.stats.summary, llround(fmin(missing, SRV6BENCH_SAMPLE_MAX)));
	sum.runs = added_by_run(&own->runs, deferred);
	sum.run_means = added_by_run(&own->run_means, deferred);
	sum.rounds = added_to_rounds(&own->rounds, deferred);
	sum.round_means = added_to_rounds(&own->round_means, deferred);
	return sum;
}
