// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints sampled results as text: a histogram for each result, then one table of all results, and
 * then a caption.
 */
#include <inttypes.h>

#include "report/text.h"
#include "report/wrap.h"

/*
 * With more results than this, as from a range of values, no histograms are printed. They would
 * only bury the table.
 */
#define MAX_HISTOGRAMS 16
/*
 * Warn that the runs disagree if their largest median is more than this many times their smallest.
 */
#define RUNS_APART 1.1
/*
 * With --on count, an occasional interrupt lifts the mean slightly above all other samples. So the
 * mean may exceed the 95th percentile by this factor without a warning.
 */
#define MEAN_ABOVE 1.01
/*
 * A scaling factor of more than this many times the number of CPUs is not just noise, and gets a
 * note.
 */
#define SUPERLINEAR 1.1

static void print_verified(const struct texts *verified)
{
	const char *text = "";

	list_for_each(clause, verified)
		text = pool_join(text, "; ", *clause);
	if (verified->count)
		print_wrapped("", pool_printf("Verified: %s.", text));
}

/*
 * Prints a result's description and histograms. `side` is appended to the scenario's name, to say
 * which side of a comparison this is.
 */
static void print_histograms(const struct result *result, const char *side)
{
	printf("%s%s: ", result->scenario, side);
	if (result->kind->describe)
		result->kind->describe(result);
	else
		putchar('\n');
	print_verified(&result->verified);

	for (size_t i = result_first_part(result); i < result->metrics.count; i++) {
		const struct metric *metric = &result->metrics.items[i];
		char text[STATS_TEXT_SIZE];

		if (metric->type->name)
			printf("%s:\n", metric->type->name);
		stats_format(&metric->stats, result->unit->name, text);
		puts(text);
	}
}

static void print_percentiles(const struct metric *metric)
{
	const struct stats_summary *summary = &metric->stats.summary;

	printf(" %7u %7u %7u %5u", summary->p50, summary->p90, summary->p99, summary->mad);
	if (is_known(metric->p50_ns))
		printf(" %8.1f", metric->p50_ns);
}

static void print_rows(const struct result *result, int width)
{
	printf("%-*s", width, result->scenario);
	print_percentiles(result_whole(result));
	print_number_cell(result->counters.reallocs, 3);
	print_number_cell(result->counters.lookups, 3);
	if (result->baseline)
		printf("  %+6lld  %.2fx", llround(result->baseline->extra),
		       result->baseline->ratio);
	if (result_batch(result) > 1)
		printf("  (of means)");
	putchar('\n');

	for (size_t i = 1; i < result->metrics.count; i++) {
		const struct metric *part = &result->metrics.items[i];

		printf("  %-*s", width - 2, part->type->name);
		print_percentiles(part);
		putchar('\n');
	}
	if (is_some_work(result->deferred.value))
		printf("  %-*s %+7.0f\n", width - 2, "deferred", result->deferred.value);
}

static void print_unit_caveat(const struct environment *environment, const struct unit *unit)
{
	if (unit->is_tsc)
		print_clock_and_cpu(environment);
	else if (unit->is_exact)
		puts("Instruction counts find a change. They know no caches, so they are not times.");
	else if (unit->is_real)
		return;
	else if (unit != &unit_ticks)
		puts("This time is an emulator's, not a real CPU's.");
	else if (environment->clock_khz > 0)
		printf("The clock is a timer, not the CPU's cycles: it resolves only %.1f ns. See batch=.\n",
		       environment->clock_step * 1e6 / environment->clock_khz);
	else
		puts("Ticks are an emulator's, not CPU cycles.");
}

static void print_doubts(const struct result *result)
{
	const struct metric *whole = result_whole(result);
	const struct stats_summary *summary = &whole->stats.summary;
	const double mean_limit = summary->p95 * (result->unit->is_exact ? MEAN_ABOVE : 1);
	double least = INFINITY, most = 0;

	list_for_each(median, &whole->runs) {
		least = fmin(least, *median);
		most = fmax(most, *median);
	}
	if (most > least * (result_is_exact(result) ? 1 : RUNS_APART))
		printf("warning: %s: the medians of its runs range from %.0f to %.0f.\n",
		       result->scenario, least, most);
	if (result->disturbance && 2 * result->disturbance->disturbed > result->disturbance->rounds)
		printf("warning: %s: most rounds stayed disturbed, so its figures are too high.\n",
		       result->scenario);
	if (summary->average > mean_limit && result->mixture != SWITCH_ON)
		printf("warning: %s: the mean is above the 95th percentile, since a few samples were stalled, one for %u.\n",
		       result->scenario, summary->max);
}

static bool has_baseline(const struct result_set *set)
{
	list_for_each(result, &set->results)
		if (result->baseline)
			return true;
	return false;
}

static void print_empty_windows(const struct result_set *set)
{
	const struct environment *environment = &set->environment;
	size_t own = 0;

	list_for_each(result, &set->results) {
		if (!is_known(result->empty_window))
			continue;
		own++;
		if (set->results.count <= MAX_HISTOGRAMS)
			printf("Each window of %s includes an empty one of %.0f.\n",
			       result->scenario, result->empty_window);
	}
	if (own < set->results.count && is_known(environment->timer_overhead) &&
	    is_known(environment->clock_step))
		printf("Each %s includes an empty window of %.0f; the clock's step is %.0f.\n",
		       own ? "of the module's samples" : "sample", environment->timer_overhead,
		       environment->clock_step);
}

static void print_scaling(const struct result *result)
{
	const struct scaling *scaling = result->scaling;

	if (scaling && scaling->cpus > 1)
		print_wrapped(
			"",
			pool_printf(
				"%s: %" PRIu64
				" CPUs do %.2f times the work of one, whose 50th percentile is %.0f.",
				result->scenario, scaling->cpus, scaling->factor, scaling->alone));
	if (scaling && scaling->cpus > 1 && scaling->factor > SUPERLINEAR * (double)scaling->cpus)
		puts("That is more than their number. One possible cause is a cache that they share.");
	if (scaling && scaling->cpus == 1)
		print_wrapped(
			"",
			pool_printf(
				"%s: %.2f times the speed that it has while no route changes, when its 50th percentile is %.0f.",
				result->scenario, scaling->factor, scaling->alone));
}

static bool defers_work(const struct result_set *set)
{
	list_for_each(result, &set->results)
		if (is_some_work(result->deferred.value))
			return true;
	return false;
}

static void print_caption(const struct result_set *set)
{
	const struct environment *environment = &set->environment;
	const struct result *first = result_set_first(set);
	const char *disturbance = disturbance_sentence(set);
	const size_t runs = result_whole(first)->runs.count;

	printf("\nIn %s, on %s (--on %s), %zu run%s.\n", first->unit->name, environment->kernel,
	       environment->machine, runs, runs == 1 ? "" : "s");
	print_empty_windows(set);
	if (environment->setup)
		printf("After --setup: %s\n", environment->setup);
	print_unit_caveat(environment, first->unit);
	if (has_baseline(set) && !first->unit->is_exact)
		puts("A cost over plain is from rounds that took turns, and not from the medians.");
	if (defers_work(set))
		puts("Deferred work is done after the operation, and a comparison adds it to the cost.");
	list_for_each(result, &set->results)
		print_scaling(result);
	if (disturbance)
		puts(disturbance);
	list_for_each(result, &set->results)
		print_doubts(result);
}

void print_samples(const struct result_set *set)
{
	const bool has_nanoseconds = is_known(result_whole(result_set_first(set))->p50_ns);
	const int width = scenario_column_width(set);

	if (set->results.count <= MAX_HISTOGRAMS)
		list_for_each(result, &set->results)
			print_histograms(result, "");

	printf("%-*s %7s %7s %7s %5s%s %8s %8s  %s\n", width, "scenario", "50th", "90th", "99th",
	       "mad", has_nanoseconds ? "  50th ns" : "", "reallocs", "look-ups", "over plain");
	list_for_each(result, &set->results)
		print_rows(result, width);
	list_for_each(skipped, &set->skipped)
		printf("%-*s skipped: %s\n", width, skipped->scenario, skipped->reason);
	print_caption(set);
}

void print_comparison_histograms(const struct comparison *comparison)
{
	const struct result_set *before = comparison->before;

	if (result_set_first(before)->kind->form != METRIC_SAMPLES ||
	    before->results.count > MAX_HISTOGRAMS)
		return;
	list_for_each(result, &before->results) {
		const struct result *after = result_set_find(comparison->after, result->scenario);

		print_histograms(result, ", before");
		if (after)
			print_histograms(after, ", after");
	}
}
