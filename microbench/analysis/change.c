// SPDX-License-Identifier: GPL-2.0-only
/*
 * Confidence intervals are computed over runs, where a run is one boot. The samples and rounds of
 * one boot share its memory layout, so they agree far better than separate boots do. An interval
 * over samples or rounds would be far too narrow.
 *
 * Every method gives a "before" and an "after" figure whose quotient is exactly the change, since
 * readers will divide the two figures themselves.
 */
#include "analysis/change.h"

#define LEAST_GOOD_RUNS 3
/* If at least this fraction of the runs is undisturbed, the disturbed runs are left out. */
#define AMPLE_SHARE 0.75
/*
 * A run is steady if it has at least LEAST_STEADY_PAIRS pairs of rounds, and the interquartile
 * range of the pairs' logarithmic changes is less than STEADY_SPREAD.
 */
#define LEAST_STEADY_PAIRS 8
#define STEADY_SPREAD 0.1
/*
 * The mean and the typical sample are taken to show the same change if the gap between their
 * confidence intervals is at most this fraction.
 */
#define SAME_STORY 0.005
/*
 * When instructions are counted, at most this fraction of the samples includes a timer interrupt.
 */
#define INTERRUPTED_SHARE 0.002
/*
 * In a short run, this many more samples than INTERRUPTED_SHARE allows may be interrupted by
 * chance.
 */
#define ODD_SAMPLES 3
/* An upper bound on the number of instructions in one timer interrupt. */
#define INTERRUPT_COST 10000

/* The logarithms of the "before" and the "after" figure of one round, or of one run. */
struct log_pair {
	double before, after;
};

struct log_pairs {
	struct log_pair *items;
	size_t count;
};

enum run_choice {
	GOOD_RUNS,
	FAIR_RUNS, /* the undisturbed runs, and disturbed runs that slowed both sides alike */
	ALL_RUNS,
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

static double change_of(const struct log_pair *pair)
{
	return pair->after - pair->before;
}

static int by_change(const void *a, const void *b)
{
	const double first = change_of(a), second = change_of(b);

	return (first > second) - (first < second);
}

/*
 * Sorts the pairs by their change, and returns the mean of each side over the middle half of the
 * pairs.
 */
static struct log_pair middle_half(struct log_pair *pairs, size_t count)
{
	const size_t quarter = count / 4, kept = count - 2 * quarter;
	struct log_pair average = {};

	qsort(pairs, count, sizeof(*pairs), by_change);
	for (size_t i = quarter; i < quarter + kept; i++) {
		average.before += pairs[i].before / (double)kept;
		average.after += pairs[i].after / (double)kept;
	}
	return average;
}

/*
 * Returns true if a run's pairs of rounds, which must be sorted, show about the same change. They
 * do not if other load on the machine slowed only one side of some pairs.
 */
static bool is_steady(const struct log_pair *rounds, size_t count)
{
	const struct log_pair *low = &rounds[count / 4], *high = &rounds[count - 1 - count / 4];

	return count >= LEAST_STEADY_PAIRS && change_of(high) - change_of(low) < STEADY_SPREAD;
}

/*
 * Returns a pair of figures for each run that `choice` selects, computed from the run's pairs of
 * rounds. The list is empty if the two sides have different numbers of runs or rounds.
 */
static struct log_pairs pair_runs(const struct metric *before, const struct metric *after,
				  enum run_choice choice)
{
	struct log_pair rounds[RESULT_MAX_SERIES];
	struct log_pairs runs = {};

	if (before->rounds.count != after->rounds.count)
		return runs;
	for (size_t run = 0; run < before->rounds.count; run++) {
		const struct numbers *first = &before->rounds.items[run];
		const struct numbers *second = &after->rounds.items[run];
		const bool is_good = !is_disturbed(before, run) && !is_disturbed(after, run);
		struct log_pair figures;

		if (first->count != second->count)
			return (struct log_pairs){};
		for (size_t i = 0; i < first->count; i++)
			rounds[i] = (struct log_pair){ log(first->items[i]),
						       log(second->items[i]) };
		figures = middle_half(rounds, first->count);
		if (is_good || choice == ALL_RUNS ||
		    (choice == FAIR_RUNS && is_steady(rounds, first->count)))
			*list_append(&runs) = figures;
	}
	return runs;
}

/*
 * Decides which runs to use. Each boot has a different code layout, so leaving out a slow run also
 * loses information about the layouts. Disturbed runs are therefore kept if they slowed both sides
 * alike, unless there are plenty of undisturbed runs.
 */
static enum run_choice choose_runs(const struct metric *before, const struct metric *after)
{
	const size_t all = before->rounds.count;
	const size_t good = pair_runs(before, after, GOOD_RUNS).count;
	const size_t fair = pair_runs(before, after, FAIR_RUNS).count;

	if (good == all)
		return GOOD_RUNS;
	if (fair < LEAST_GOOD_RUNS)
		return ALL_RUNS;
	if (good == fair || (good >= LEAST_GOOD_RUNS && (double)good >= AMPLE_SHARE * (double)all))
		return GOOD_RUNS;
	return FAIR_RUNS;
}

static struct log_change change_between(enum method method, struct log_pair figures, double margin)
{
	return (struct log_change){
		.method = method,
		.estimate = { change_of(&figures), margin },
		.before = exp(figures.before),
		.after = exp(figures.after),
	};
}

/*
 * Estimates the change from runs in which the two sides alternated. If each boot had its own code
 * layout, it uses the interquartile mean. Most layouts affect both sides alike, but a few give
 * outliers, which would distort a plain mean.
 */
static struct log_change paired_change(struct log_pairs *runs, bool has_layouts)
{
	struct numbers changes = {};
	struct log_pair figures = {};
	struct log_change change;
	struct estimate estimate;

	list_for_each(run, runs) {
		*list_append(&changes) = change_of(run);
		figures.before += run->before / (double)runs->count;
		figures.after += run->after / (double)runs->count;
	}
	if (has_layouts) {
		figures = middle_half(runs->items, runs->count);
		estimate = estimate_interquartile_mean(changes.items, changes.count);
	} else {
		estimate = estimate_mean(changes.items, changes.count);
	}
	change = change_between(METHOD_PAIRED, figures, estimate.margin);
	change.runs_before = runs->count;
	change.runs_after = runs->count;
	return change;
}

static struct log_change unpaired_change(const struct metric *before, const struct metric *after)
{
	const bool only_good = has_enough_good_runs(before) && has_enough_good_runs(after);
	const struct numbers first = run_logarithms(before, only_good);
	const struct numbers second = run_logarithms(after, only_good);
	const struct log_pair figures = { mean(first.items, first.count),
					  mean(second.items, second.count) };
	const struct estimate estimate = estimate_difference(first.items, first.count, second.items,
							     second.count);
	struct log_change change = change_between(METHOD_UNPAIRED, figures, estimate.margin);

	change.runs_before = first.count;
	change.runs_after = second.count;
	change.is_disturbed = !only_good;
	return change;
}

static bool runs_agree(const struct metric *metric, double tolerance)
{
	list_for_each(value, &metric->runs)
		if (fabs(*value - metric->value) > tolerance * metric->value)
			return false;
	return true;
}

/*
 * Returns true if most rounds have exactly the metric's value. That suggests that their samples all
 * read the same number of clock steps. A round's average then cannot resolve less than one step.
 */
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

/*
 * Widens the margin to at least one step of the clock. Figures that move only by whole steps may
 * agree perfectly, and still be one step away from the true cost.
 */
static void widen_to_step(struct log_change *change, double step)
{
	const double cost = fmin(change->before, change->after);

	if (is_known(step))
		change->estimate.margin = fmax(change->estimate.margin, log1p((step + 0.5) / cost));
}

/*
 * Widens the margin for the effect of code layout. Boots that have the same layout share its
 * effect, so they count as only one independent run.
 */
static void widen_for_layout(struct log_change *change, const struct change_basis *basis)
{
	const double runs = fmin((double)change->runs_before, (double)change->runs_after);
	double *margin = &change->estimate.margin;

	if (basis->has_fixed_layouts)
		*margin = hypot(*margin, LAYOUT_MARGIN_PERCENT / 100.0);
	else if (basis->layouts > 1 && runs > basis->layouts)
		*margin *= sqrt(runs / basis->layouts);
}

/*
 * Estimates the change by the best method that the data allows: exact, paired or unpaired. Counts
 * are treated as exact if every run is within `tolerance` of the metric's value. `tolerance` is a
 * fraction of that value.
 */
static struct log_change change_of_runs(const struct metric *before, const struct metric *after,
					const struct change_basis *basis, double tolerance)
{
	const enum run_choice choice = choose_runs(before, after);
	struct log_change change = {
		.method = METHOD_NONE,
		.estimate = { log(after->value / before->value) },
		.before = before->value,
		.after = after->value,
		.runs_before = before->runs.count,
		.runs_after = after->runs.count,
	};
	struct log_pairs runs = {};

	if (basis->is_exact && runs_agree(before, tolerance) && runs_agree(after, tolerance)) {
		change.method = METHOD_EXACT;
		change.estimate.margin = fmax(tolerance, basis->least_margin);
		return change;
	}
	if (basis->took_turns)
		runs = pair_runs(before, after, choice);
	if (runs.count > 1) {
		change = paired_change(&runs, basis->layouts > 1);
		change.is_disturbed = choice != GOOD_RUNS;
		change.is_fair = choice == FAIR_RUNS;
		if (rounds_stick_to_a_step(before) || rounds_stick_to_a_step(after))
			widen_to_step(&change, basis->step);
	} else if (before->runs.count > 1 && after->runs.count > 1) {
		change = unpaired_change(before, after);
		widen_to_step(&change, basis->step);
	}
	if (change.method != METHOD_NONE)
		widen_for_layout(&change, basis);
	return change;
}

/*
 * Returns a copy of the metric with means in place of its medians. `figure` selects the capped or
 * the plain mean. The copy has no runs if that mean is not available.
 */
static struct metric view_means(const struct metric *metric, enum figure figure,
				const struct change_basis *basis)
{
	struct metric view = *metric;

	view.runs = figure == FIGURE_CAPPED_MEAN ? metric->run_means : (struct numbers){};
	/*
	 * The plain mean is only for exact counts. In times, one stall would outweigh all other
	 * samples.
	 */
	if (figure == FIGURE_MEAN && basis->unit->is_exact)
		*list_append(&view.runs) = metric->stats.summary.average;
	if (!view.runs.count)
		return view;
	view.value = mean(view.runs.items, view.runs.count);
	if (!basis->is_mixture)
		view.rounds = metric->round_means;
	return view;
}

/*
 * Returns how far a mean of instruction counts can be wrong, as a fraction of the mean. The error
 * comes from timer interrupts, and from a few more outlying samples.
 */
static double uncertainty(const struct metric *view, enum figure figure)
{
	const struct stats_summary *summary = &view->stats.summary;
	const double range = (figure == FIGURE_MEAN ? summary->max : summary->p99) - summary->min;
	const double odd_samples = ODD_SAMPLES * range * (double)view->runs.count / summary->count;
	const double rounding = figure == FIGURE_MEAN ? 1 : 0;

	return (INTERRUPTED_SHARE * fmin(range, INTERRUPT_COST) + odd_samples + rounding) /
	       view->value;
}

/*
 * Returns the extra uncertainty when the two sides have different numbers of samples, as a fraction
 * of the mean. If a few samples are expensive, a mean depends on how many of those it happens to
 * include. The result is two standard errors of the difference, assuming the largest variance that
 * the range of the samples allows.
 */
static double effect_of_lengths(const struct metric *first, const struct metric *second)
{
	const struct stats_summary *a = &first->stats.summary, *b = &second->stats.summary;
	const double lengths =
		fabs((double)first->runs.count / a->count - (double)second->runs.count / b->count);
	const double variance = fmax(((double)a->average - a->min) * (a->max - a->min),
				     ((double)b->average - b->min) * (b->max - b->min));

	return 2 * sqrt(variance * lengths) / first->value;
}

/*
 * Returns true if `fuller`, a mean that covers more of the samples, shows a change that `steadier`
 * has missed: either a clearly larger change, or a change in the opposite direction.
 */
static bool shows_more(const struct log_change *fuller, const struct log_change *steadier)
{
	const struct estimate *a = &fuller->estimate, *b = &steadier->estimate;

	if (fuller->method == METHOD_NONE || fabs(a->mean) <= a->margin)
		return false;
	if (fabs(a->mean - b->mean) <= a->margin + b->margin + SAME_STORY)
		return false;
	return fabs(a->mean) > fabs(b->mean) || a->mean * b->mean < 0;
}

/*
 * There are three figures to choose from. The typical sample is the least noisy, but it misses a
 * change that affects only a minority of the samples. The mean capped at the 99th percentile misses
 * only a change to the rarest samples, and the plain mean misses nothing. So we use the typical
 * sample, or the capped mean if the samples inherently differ in cost. We switch to a later one of
 * the three only if it shows a change that the earlier one has missed.
 */
struct log_change estimate_change(const struct metric *before, const struct metric *after,
				  const struct change_basis *basis)
{
	struct log_change chosen = change_of_runs(before, after, basis, 0);

	for (enum figure figure = FIGURE_CAPPED_MEAN; figure < NFIGURES; figure++) {
		const struct metric first = view_means(before, figure, basis);
		const struct metric second = view_means(after, figure, basis);
		struct log_change fuller;

		if (!first.runs.count || !second.runs.count)
			continue;
		fuller = change_of_runs(&first, &second, basis,
					fmax(uncertainty(&first, figure),
					     uncertainty(&second, figure)) +
						effect_of_lengths(&first, &second));
		fuller.figure = figure;
		if ((basis->is_mixture && figure == FIGURE_CAPPED_MEAN) ||
		    shows_more(&fuller, &chosen))
			chosen = fuller;
	}
	return chosen;
}
