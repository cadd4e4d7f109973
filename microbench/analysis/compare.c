// SPDX-License-Identifier: GPL-2.0-only
/*
 * Matches the scenarios of two result sets, and adds a row to the comparison for each metric that
 * both sides have.
 */
#include "analysis/change.h"
#include "analysis/compare.h"
#include "analysis/deferred.h"
#include "analysis/differences.h"

/*
 * When other load shares the core, a change of a few percent can have the opposite sign to that on
 * a quiet machine. So disturbed runs give a verdict only if the whole confidence interval is
 * further from 0 than this fraction.
 */
#define BEYOND_DISTURBANCE 0.05

/*
 * If a confidence interval extends more than this many percentage points beyond the threshold, it
 * could hide a large regression.
 */
#define BLIND_PERCENT 10

/* One metric of one scenario, as measured before and after. */
struct pair {
	const struct result *before_result, *after_result;
	const struct metric *before, *after;
	const char *name;
};

static bool took_turns(const struct comparison *comparison)
{
	const char *before = comparison->before->environment.pairing;
	const char *after = comparison->after->environment.pairing;

	return before && after && streq(before, after);
}

static double percent_of(double logarithm)
{
	return 100 * expm1(logarithm);
}

static enum verdict verdict_of(const struct log_change *change, enum direction better)
{
	const enum direction moved = change->estimate.mean < 0 ? LOWER_IS_BETTER : HIGHER_IS_BETTER;

	if (change->method == METHOD_NONE)
		return VERDICT_NONE;
	if (fabs(change->estimate.mean) <= change->estimate.margin)
		return VERDICT_SAME;
	return moved == better ? VERDICT_FASTER : VERDICT_SLOWER;
}

static void warn_of_limits(struct comparison *comparison, const struct pair *pair,
			   const struct change *change)
{
	const struct unit *unit = pair->before_result->unit;
	const uint32_t tail = pair->before->stats.summary.p90;
	const uint32_t new_tail = pair->after->stats.summary.p90;

	/*
	 * If the deferred work was not counted, a gain may only be work that is now deferred. That
	 * can happen in a result that was measured without the module, and such a result is
	 * recognised by having an empty_window of its own.
	 */
	if (change->verdict == VERDICT_FASTER && is_known(pair->after_result->empty_window) &&
	    !is_known(pair->after_result->deferred.value))
		texts_add(
			&comparison->warnings,
			"%s may only have moved work out of its samples, since its deferred work was not counted; on the host, load the module first",
			pair->name);
	if (unit->is_exact && change->method == METHOD_NONE)
		texts_add(
			&comparison->warnings,
			"%s: the counts differ from boot to boot, so one run a side gives no verdict; measure both with 'srv6bench run --runs 6', or use 'srv6bench ab'",
			pair->name);
	else if (result_is_exact(pair->before_result) && change->method != METHOD_EXACT)
		texts_add(&comparison->warnings,
			  "%s: the counts differ from boot to boot, so the change is not exact",
			  pair->name);
	if (change->method == METHOD_EXACT && change->verdict == VERDICT_SAME &&
	    change->figure == FIGURE_TYPICAL && tail != new_tail)
		texts_add(&comparison->warnings,
			  "%s: the median is the same, but the 90th percentile goes from %u to %u",
			  pair->name, tail, new_tail);
}

/*
 * Warns of changes that are smaller than the clock's step. One warning names all the scenarios,
 * since a small patch on a common path can affect every one of them.
 */
static void warn_of_clock(struct comparison *comparison)
{
	const double clock_step = comparison->before->environment.clock_step;
	const char *names = "";

	if (result_set_first(comparison->before)->unit->is_exact)
		return;
	list_for_each(change, &comparison->changes) {
		const double difference = fabs(change->percent) / 100 * change->before.value;

		if (change->verdict != VERDICT_SAME && difference > 0 && difference < clock_step)
			names = pool_join(names, ", ", change->name);
	}
	if (*names)
		texts_add(
			&comparison->warnings,
			"%s: the difference is less than the clock's step of %.0f, so single samples cannot show it",
			names, clock_step);
}

static void warn_of_deferred(struct comparison *comparison, const struct result *before,
			     const struct result *after)
{
	const double first = before->deferred.value, second = after->deferred.value;

	if (is_known(first) != is_known(second) && is_some_work(fmax(first, second)))
		texts_add(
			&comparison->warnings,
			"%s defers %.0f %s an operation %s, which is left out, since the other result has no such count",
			before->scenario, fmax(first, second), before->unit->name,
			is_known(first) ? "before" : "after");
}

static struct change_side side_of(const struct result *result, const struct metric *metric,
				  const struct deferred *deferred, double estimate,
				  size_t good_runs)
{
	return (struct change_side){
		.deferred = deferred->value,
		.scaling = result->scaling && metric == result_whole(result) ?
				   result->scaling->factor :
				   NAN,
		.value = metric->value,
		.runs = metric->runs.count,
		.counters = result->counters,
		.estimate = estimate,
		.good_runs = good_runs < metric->runs.count ? (double)good_runs : NAN,
	};
}

static struct change_basis basis_of(const struct comparison *comparison, const struct pair *pair,
				    double least_margin)
{
	const struct result *result = pair->before_result;
	const double step = fmax(comparison->before->environment.clock_step,
				 comparison->after->environment.clock_step);

	return (struct change_basis){
		.unit = result->unit,
		.is_exact = result_is_exact(result),
		.took_turns = took_turns(comparison),
		.is_mixture = pair->before_result->mixture == SWITCH_ON ||
			      pair->after_result->mixture == SWITCH_ON,
		.has_fixed_layouts = comparison_has_fixed_layouts(comparison),
		.layouts = fmin(comparison->before->environment.layouts,
				comparison->after->environment.layouts),
		.step = ceil(step / result_batch(result)),
		.least_margin = least_margin,
	};
}

/*
 * Warns if the change rests on disturbed runs. Returns false if they are too unreliable for a
 * verdict.
 */
static bool judge_disturbance(struct comparison *comparison, const char *name,
			      const struct log_change *change)
{
	const double least = fabs(change->estimate.mean) - change->estimate.margin;
	const bool is_clear = change->is_fair || least > BEYOND_DISTURBANCE;

	if (!change->is_disturbed || change->method == METHOD_NONE)
		return true;
	texts_add(
		&comparison->warnings, "%s has too few undisturbed runs %s", name,
		is_clear ?
			"for its figures to be those of a quiet machine" :
			"for a verdict; measure it again when the machine is less busy, or on another --cpu");
	return is_clear;
}

static int add_change(struct comparison *comparison, const struct pair *pair,
		      struct srv6_error *err)
{
	const struct deferred_pair deferred = deferred_choose(pair->before_result,
							      pair->after_result, pair->before);
	const struct change_basis basis = basis_of(comparison, pair, deferred.margin);
	const struct metric before = deferred_added(pair->before, &deferred.before);
	const struct metric after = deferred_added(pair->after, &deferred.after);
	const struct log_change found = estimate_change(&before, &after, &basis);
	const struct estimate *estimate = &found.estimate;
	struct change change = {
		.name = pair->name,
		.before = side_of(pair->before_result, pair->before, &deferred.before, found.before,
				  found.runs_before),
		.after = side_of(pair->after_result, pair->after, &deferred.after, found.after,
				 found.runs_after),
		.percent = percent_of(estimate->mean),
		.interval = { NAN, NAN },
		.method = found.method,
		.verdict = verdict_of(&found, pair->before->type->better),
		.figure = found.figure,
	};

	if (!isfinite(estimate->mean) || !isfinite(percent_of(estimate->mean + estimate->margin)))
		return srv6_bad_input(err, "%s has a median of 0, so it has no change in percent",
				      pair->name);
	if (!judge_disturbance(comparison, pair->name, &found)) {
		change.verdict = VERDICT_NONE;
	} else if (found.method != METHOD_NONE) {
		change.interval.low = percent_of(estimate->mean - estimate->margin);
		change.interval.high = percent_of(estimate->mean + estimate->margin);
	}
	change.regression = change.verdict == VERDICT_SLOWER &&
			    fabs(change.percent) > comparison->threshold;
	warn_of_limits(comparison, pair, &change);
	*list_append(&comparison->changes) = change;
	return 0;
}

static bool is_comparable(const struct metric *metric)
{
	return is_known(metric->value) && !metric->generator_bound;
}

static void leave_out(struct comparison *comparison, const struct pair *pair)
{
	/*
	 * If the "after" rate is the generator's limit, the true rate is even higher. So there is
	 * no regression if that limit is at least the "before" rate.
	 */
	const bool has_not_fallen = is_comparable(pair->before) &&
				    pair->after->value >= pair->before->value;

	if (!has_not_fallen)
		*list_append(&comparison->left_out) = pair->name;
	texts_add(
		&comparison->warnings,
		"%s is left out: one side found no rate, or only its generator's or its link's limit",
		pair->name);
}

static int compare_scenario(struct comparison *comparison, const struct result *before,
			    const struct result *after, struct srv6_error *err)
{
	if (before->unit != after->unit)
		return srv6_bad_input(err, "cannot compare %s with %s; measure both with one --on",
				      before->unit->name, after->unit->name);
	if (before->kind != after->kind)
		return srv6_bad_input(
			err, "cannot compare %s: it is a %s result before, and a %s result after",
			before->scenario, before->kind->name, after->kind->name);
	/*
	 * If the sides were measured in alternation, one command chose the inputs of both, so any
	 * difference is intended.
	 */
	if (!took_turns(comparison))
		warn_of_inputs(before, after, &comparison->warnings);
	warn_of_deferred(comparison, before, after);
	if (before->kind->warn)
		before->kind->warn(before, after, &comparison->warnings);

	list_for_each(metric, &before->metrics) {
		struct pair pair = { before, after, metric, result_metric(after, metric->type),
				     before->scenario };

		if (!pair.after || (!metric->runs.count && !pair.after->runs.count))
			continue;
		if (metric->type->name)
			pair.name = pool_printf("%s (%s)", before->scenario, metric->type->name);
		if (!is_comparable(pair.before) || !is_comparable(pair.after))
			leave_out(comparison, &pair);
		else if (add_change(comparison, &pair, err))
			return -1;
	}
	return 0;
}

/* Returns true if two names mean the same scenario, as `encap` and `encap:segs=1` do. */
static bool is_other_spelling(const struct result *a, const struct result *b)
{
	const size_t len = strcspn(a->scenario, ":");
	const bool same_entry = len == strcspn(b->scenario, ":") &&
				strncmp(a->scenario, b->scenario, len) == 0;

	return same_entry && a->keys.count && key_values_equal(&a->keys, &b->keys);
}

/*
 * Returns true if both results are of scenario files with the same base name, such as
 * `./edge.scenario` and `edge.scenario`. warn_of_inputs() later compares the hashes of their
 * contents.
 */
static bool is_other_path(const struct result *a, const struct result *b)
{
	return a->inputs_hash && b->inputs_hash &&
	       streq(basename(a->scenario), basename(b->scenario));
}

static const struct result *find_partner(const struct result *result,
					 const struct result_set *others)
{
	const struct result *namesake = result_set_find(others, result->scenario);

	if (namesake)
		return namesake;
	list_for_each(other, &others->results)
		if (is_other_spelling(result, other))
			return other;
	/*
	 * Match by base name only if there is one result. Among several, files with the same base
	 * name may be different files.
	 */
	if (others->results.count == 1 && is_other_path(result, result_set_first(others)))
		return result_set_first(others);
	return NULL;
}

static int compare_scenarios(struct comparison *comparison, struct srv6_error *err)
{
	list_for_each(before, &comparison->before->results) {
		const struct result *after = find_partner(before, comparison->after);

		if (!after)
			texts_add(&comparison->warnings, "%s was measured only before",
				  before->scenario);
		else if (compare_scenario(comparison, before, after, err))
			return -1;
	}
	list_for_each(after, &comparison->after->results)
		if (!find_partner(after, comparison->before))
			texts_add(&comparison->warnings, "%s was measured only after",
				  after->scenario);
	if (!comparison->changes.count)
		return srv6_bad_input(
			err,
			"the two results have no scenario in common with figures on both sides");
	return 0;
}

static void warn_of_method(struct comparison *comparison)
{
	const struct result *first = result_set_first(comparison->before);
	const bool ab_would_help = first->kind->can_take_turns;
	const enum method method = comparison->changes.items[0].method;

	if (first->unit->is_exact)
		return;
	if (method == METHOD_NONE)
		texts_add(&comparison->warnings,
			  "one timed run a side gives no verdict; use --runs%s",
			  ab_would_help ? ", or 'srv6bench ab'" : "");
	if (method == METHOD_UNPAIRED)
		texts_add(
			&comparison->warnings,
			"the two did not take turns, so a drift in the machine's speed can look like a change%s",
			ab_would_help ? "; 'srv6bench ab' avoids that" : "");
}

struct comparison *compare_results(const struct result_set *before, const struct result_set *after,
				   double threshold, bool of_kernels, struct srv6_error *err)
{
	struct comparison *comparison = pool_alloc(1, sizeof(*comparison));

	*comparison = (struct comparison){ threshold, .warnings = texts_present(), .before = before,
					   .after = after };
	warn_of_environments(&before->environment, &after->environment,
			     of_kernels || took_turns(comparison), &comparison->warnings);
	if (compare_scenarios(comparison, err))
		return NULL;
	warn_of_clock(comparison);
	warn_of_method(comparison);
	return comparison;
}

const struct comparison *compare_again(const struct comparison *saved, double threshold,
				       struct srv6_error *err)
{
	struct comparison *comparison = compare_results(saved->before, saved->after, threshold,
							false, err);

	if (!comparison)
		return NULL;
	comparison->omits_estimates = saved->omits_estimates;
	comparison->output_differences = saved->output_differences;
	comparison->causes = saved->causes;
	comparison->untraced = saved->untraced;
	return comparison;
}

struct texts comparison_regressions(const struct comparison *comparison)
{
	struct texts regressions = {};

	/* fabs() is needed because a rate that has become slower has a negative change. */
	list_for_each(change, &comparison->changes)
		if (change->regression)
			texts_add(&regressions, "%s is %.2f%% slower, beyond the threshold of %g%%",
				  change->name, fabs(change->percent), comparison->threshold);
	list_for_each(skipped, &comparison->after->skipped)
		if (result_set_find(comparison->before, skipped->scenario))
			texts_add(&regressions, "%s no longer runs: %s", skipped->scenario,
				  skipped->reason);
	return regressions;
}

/*
 * Returns true if the change looks like a regression, but the runs are too few or too noisy to
 * confirm it.
 */
static bool is_too_vague(const struct comparison *comparison, const struct change *change)
{
	const bool is_rate = result_set_first(comparison->before)->kind->form == METRIC_RATE;
	const double slower = is_rate ? -change->percent : change->percent;
	const double slowest = is_rate ? -change->interval.low : change->interval.high;

	return change->verdict == VERDICT_SAME && slower > comparison->threshold &&
	       slowest > comparison->threshold + BLIND_PERCENT;
}

struct texts comparison_unjudged(const struct comparison *comparison)
{
	struct texts names = {};

	list_for_each(change, &comparison->changes)
		if (change->verdict == VERDICT_NONE || is_too_vague(comparison, change))
			*list_append(&names) = change->name;
	list_for_each(name, &comparison->left_out)
		*list_append(&names) = *name;
	return names;
}
