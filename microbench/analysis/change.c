// SPDX-License-Identifier: GPL-2.0-only
/*
 * The unit of evidence is a run, which is one boot. The samples and rounds of a boot share its layout
 * of memory, and so agree far better than boots do. An interval from them would be far too narrow.
 *
 * Every method gives a figure for each side whose quotient is the change, since readers divide them.
 */
#include "analysis/change.h"

#define LEAST_GOOD_RUNS 3
/* What the layout of two builds can add to their difference; docs/comparing.md has the measurement. */
#define LAYOUT_MARGIN 0.02

/* The logarithms of both sides' figures: of a round, or of a run. */
struct log_pair {
	double before, after;
};

struct log_pairs {
	struct numbers before, after;
};

static bool is_disturbed(const struct metric *metric, size_t run)
{
	list_for_each(disturbed, &metric->disturbed_runs)
		if (*disturbed == (double)run)
			return true;
	return false;
}

static bool has_enough_good_runs(const struct metric *metric)
{
	size_t good = 0;

	for (size_t run = 0; run < metric->runs.count; run++)
		good += !is_disturbed(metric, run);
	return good == metric->runs.count || good >= LEAST_GOOD_RUNS;
}

static struct numbers run_logarithms(const struct metric *metric, bool only_good)
{
	struct numbers logs = {};

	for (size_t run = 0; run < metric->runs.count; run++)
		if (!only_good || !is_disturbed(metric, run))
			*list_append(&logs) = log(metric->runs.items[run]);
	return logs;
}

static int by_change(const void *a, const void *b)
{
	const struct log_pair *x = a, *y = b;
	const double first = x->after - x->before, second = y->after - y->before;

	return (first > second) - (first < second);
}

/* The mean of each side, over the half of the rounds whose changes are in the middle. */
static struct log_pair middle_half(const struct numbers *before, const struct numbers *after)
{
	const size_t quarter = before->count / 4, kept = before->count - 2 * quarter;
	struct log_pair rounds[RESULT_MAX_SERIES], average = {};

	for (size_t i = 0; i < before->count; i++)
		rounds[i] = (struct log_pair){ log(before->items[i]), log(after->items[i]) };
	qsort(rounds, before->count, sizeof(*rounds), by_change);
	for (size_t i = quarter; i < quarter + kept; i++) {
		average.before += rounds[i].before / (double)kept;
		average.after += rounds[i].after / (double)kept;
	}
	return average;
}

/* Each run's figures, from its pairs of rounds. Empty if the rounds do not pair up. */
static struct log_pairs pair_runs(const struct metric *before, const struct metric *after,
				  bool only_good)
{
	struct log_pairs runs = {};

	if (before->rounds.count != after->rounds.count)
		return runs;
	for (size_t run = 0; run < before->rounds.count; run++) {
		const struct numbers *first = &before->rounds.items[run];
		const struct numbers *second = &after->rounds.items[run];
		struct log_pair figures;

		if (first->count != second->count)
			return (struct log_pairs){};
		if (only_good && (is_disturbed(before, run) || is_disturbed(after, run)))
			continue;
		figures = middle_half(first, second);
		*list_append(&runs.before) = figures.before;
		*list_append(&runs.after) = figures.after;
	}
	return runs;
}

static struct log_change from_runs(enum method method, const struct log_pairs *runs, double margin)
{
	const double before = mean(runs->before.items, runs->before.count);
	const double after = mean(runs->after.items, runs->after.count);

	return (struct log_change){ method,	{ after - before, margin }, exp(before),
				    exp(after), runs->before.count,	    runs->after.count };
}

static struct log_change paired_change(const struct log_pairs *runs)
{
	struct numbers changes = {};

	for (size_t run = 0; run < runs->before.count; run++)
		*list_append(&changes) = runs->after.items[run] - runs->before.items[run];
	return from_runs(METHOD_PAIRED, runs, estimate_mean(changes.items, changes.count).margin);
}

static struct log_change unpaired_change(const struct metric *before, const struct metric *after,
					 bool only_good)
{
	const struct log_pairs runs = { run_logarithms(before, only_good),
					run_logarithms(after, only_good) };
	const struct estimate estimate = estimate_difference(runs.before.items, runs.before.count,
							     runs.after.items, runs.after.count);

	return from_runs(METHOD_UNPAIRED, &runs, estimate.margin);
}

static bool runs_agree(const struct metric *metric)
{
	list_for_each(value, &metric->runs)
		if (*value != metric->value)
			return false;
	return true;
}

/* A round's figure is finer than the clock only if its samples fall on several steps. */
static bool rounds_stick_to_a_step(const struct metric *metric)
{
	size_t all = 0, stuck = 0;

	list_for_each(rounds, &metric->rounds) {
		list_for_each(round, rounds) {
			all++;
			stuck += *round == metric->value;
		}
	}
	return 2 * stuck > all;
}

/* Figures that move only by whole steps may agree perfectly, and yet be a step from the truth. */
static void widen_to_step(struct log_change *change, double step)
{
	const double cost = fmin(change->before, change->after);

	if (is_known(step))
		change->estimate.margin = fmax(change->estimate.margin, log1p((step + 0.5) / cost));
}

struct log_change estimate_change(const struct metric *before, const struct metric *after,
				  const struct change_basis *basis)
{
	const bool only_good = has_enough_good_runs(before) && has_enough_good_runs(after);
	struct log_change change = {
		.method = METHOD_NONE,
		.estimate = { log(after->value / before->value) },
		.before = before->value,
		.after = after->value,
		.runs_before = before->runs.count,
		.runs_after = after->runs.count,
	};
	struct log_pairs runs = {};

	if (basis->unit->is_exact && runs_agree(before) && runs_agree(after)) {
		change.method = METHOD_EXACT;
		return change;
	}
	if (basis->took_turns)
		runs = pair_runs(before, after, only_good);
	if (runs.before.count > 1) {
		change = paired_change(&runs);
		if (rounds_stick_to_a_step(before) || rounds_stick_to_a_step(after))
			widen_to_step(&change, basis->step);
	} else if (before->runs.count > 1 && after->runs.count > 1) {
		change = unpaired_change(before, after, only_good);
		widen_to_step(&change, basis->step);
	}
	if (basis->has_fixed_layouts && change.method != METHOD_NONE)
		change.estimate.margin = hypot(change.estimate.margin, LAYOUT_MARGIN);
	change.is_disturbed = !only_good;
	return change;
}
