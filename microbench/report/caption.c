// SPDX-License-Identifier: GPL-2.0-only
/*
 * The caption under a comparison's table. It says what was measured, by which method, on which
 * machine and kernels, and why the figures might be misleading.
 */
#include "analysis/change.h"
#include "lab/kind.h"
#include "report/text.h"
#include "report/wrap.h"

const char *machine_in_words(const struct environment *environment)
{
	struct srv6_error ignored;
	const struct machine_kind *kind = machine_kind_find(environment->machine, &ignored);

	return kind ? kind->in_words : environment->machine;
}

const char *figures_in_words(const struct comparison *comparison)
{
	const struct result *first = result_set_first(comparison->before);
	const struct change *change = &comparison->changes.items[0];

	if (first->kind->form == METRIC_RATE)
		return pool_printf("Mean rates in %s", first->unit->name);
	if (change->figure != FIGURE_TYPICAL)
		return pool_printf("Mean %s an operation", first->unit->name);
	return pool_printf("%s %s an operation",
			   change->method == METHOD_PAIRED ? "Typical" : "Median",
			   first->unit->name);
}

static const char *figures_sentence(const struct comparison *comparison)
{
	const struct environment *environment = &comparison->before->environment;
	const char *where = "";

	if (result_set_first(comparison->before)->unit->is_tsc && environment->cpu_model)
		where = pool_printf(", on %s", environment->cpu_model);
	return pool_printf("%s, by srv6bench --on %s: %s%s", figures_in_words(comparison),
			   environment->machine, machine_in_words(environment), where);
}

/*
 * The number of boots can differ between scenarios, since disturbed boots are left out, and a
 * scenario stops early once its result is certain.
 */
const char *boots_text(const struct comparison *comparison)
{
	double least = INFINITY, most = 0;

	list_for_each(change, &comparison->changes) {
		const double before = fmin((double)change->before.runs, change->before.good_runs);
		const double after = fmin((double)change->after.runs, change->after.good_runs);

		least = fmin(least, fmin(before, after));
		most = fmax(most, fmax(before, after));
	}
	return least == most ? pool_printf("%.0f", most) : pool_printf("%.0f to %.0f", least, most);
}

static const char *figure_in_words(enum figure figure, enum method method)
{
	if (figure == FIGURE_CAPPED_MEAN)
		return "means of all samples, capped at the 99th percentile";
	if (figure == FIGURE_MEAN)
		return "means of all samples";
	return method == METHOD_PAIRED ? "means of the middle half of paired rounds" : "medians";
}

/*
 * Returns sentences that say which statistic the figures are, and then name the scenarios that use
 * another statistic.
 */
static const char *method_sentences(const struct comparison *comparison)
{
	const struct change *first = &comparison->changes.items[0];
	const char *usual = figure_in_words(first->figure, first->method), *text = "";

	if (first->method == METHOD_PAIRED)
		text = pool_printf(" The figures are %s, from %s boots a side.", usual,
				   boots_text(comparison));
	else if (first->figure != FIGURE_TYPICAL)
		text = pool_printf(" The figures are %s.", usual);
	if (first->method == METHOD_UNPAIRED)
		text = pool_printf(
			"%s %s geometric means of %s runs a side, which did not take turns.", text,
			*text ? "They are the" : "The figures are", boots_text(comparison));
	for (enum figure figure = 0; figure < NFIGURES; figure++) {
		const char *names = "", *words = NULL;

		list_for_each(change, &comparison->changes) {
			if (change->figure != figure || figure == first->figure)
				continue;
			names = pool_join(names, ", ", change->name);
			words = figure_in_words(figure, change->method);
		}
		if (words)
			text = pool_printf("%s The figures of %.200s are %s.", text, names, words);
	}
	return text;
}

static const char *comparison_method(const struct comparison *comparison)
{
	const struct result *first = result_set_first(comparison->before);
	const struct change *change = &comparison->changes.items[0];
	char text[1024] = "";

	srv6_append(text, sizeof(text), "%.400s.", figures_sentence(comparison));
	if (first->unit->is_tsc)
		srv6_append(text, sizeof(text), " %s.",
			    clock_sentence(&comparison->before->environment));
	if (first->kind->form == METRIC_RATE)
		srv6_append(text, sizeof(text), " A higher rate is faster.");
	srv6_append(text, sizeof(text), "%s", method_sentences(comparison));
	if (change->method != METHOD_NONE && comparison_has_fixed_layouts(comparison))
		srv6_append(text, sizeof(text),
			    " It allows %d%% for the layout of the two builds' code.",
			    LAYOUT_MARGIN_PERCENT);
	else if (comparison->before->environment.layouts > 1)
		srv6_append(text, sizeof(text), " They had %.0f layouts of the kernel's code.",
			    comparison->before->environment.layouts);
	if (!first->unit->is_real)
		srv6_append(text, sizeof(text), " These are not times on a real CPU.");
	return pool_printf("%s", text);
}

const char *kernel_text(const struct environment *environment)
{
	const char *text = environment->kernel;

	if (environment->source)
		text = pool_printf("%s from %s", text, environment->source);
	list_for_each(patch, &environment->patches)
		text = pool_printf("%.4000s + %s", text, *patch);
	if (environment->config_additions.count)
		text = pool_printf("%s, with %s", text,
				   texts_join(&environment->config_additions, ", "));
	if (environment->emulated_cpu)
		text = pool_printf("%s, on an emulated %s", text, environment->emulated_cpu);
	if (environment->append)
		text = pool_printf("%s, booted with %s", text, environment->append);
	if (environment->setup)
		text = pool_printf("%s, set up by: %s", text, environment->setup);
	return text;
}

static void print_side(const char *side, const struct environment *environment)
{
	print_wrapped("  ", pool_printf("%s: %s", side, kernel_text(environment)));
}

/*
 * Compares the minimum and the percentiles, but not the mean, which an occasional interrupt
 * changes.
 */
static bool counts_are_equal(const struct result *before, const struct result *after)
{
	const struct stats_summary *a = &result_whole(before)->stats.summary;
	const struct stats_summary *b = &result_whole(after)->stats.summary;

	return a->min == b->min && a->p50 == b->p50 && a->p90 == b->p90 && a->p95 == b->p95;
}

static void print_untouched(const struct comparison *comparison)
{
	const char *names = "";

	if (!comparison_is_of_builds(comparison))
		return;
	list_for_each(change, &comparison->changes) {
		const struct result *before = result_set_find(comparison->before, change->name);
		const struct result *after = result_set_find(comparison->after, change->name);

		if (change->method == METHOD_EXACT && change->verdict == VERDICT_SAME && before &&
		    after && counts_are_equal(before, after))
			names = pool_join(names, ", ", change->name);
	}
	if (*names)
		print_wrapped(
			"",
			pool_printf(
				"No instruction was added to or taken from the path of %s. A small change in time there is from the layout of code or data.",
				names));
}

void print_comparison_caption(const struct comparison *comparison)
{
	print_wrapped("", comparison_method(comparison));
	print_side("before", &comparison->before->environment);
	print_side("after", &comparison->after->environment);
	print_untouched(comparison);
}

static void add_disturbances(const char *side, const struct result_set *set,
			     struct texts *sentences)
{
	const char *sentence = disturbance_sentence(set);

	if (sentence)
		texts_add(sentences, "%s%s", side, sentence);
}

/*
 * If the sides were measured in alternation, they repeated the same rounds, so one sentence covers
 * both.
 */
static struct texts disturbance_sentences(const struct comparison *comparison)
{
	const bool is_paired = comparison->changes.items[0].method == METHOD_PAIRED;
	struct texts sentences = {};

	add_disturbances(is_paired ? "" : "Before: ", comparison->before, &sentences);
	if (!is_paired)
		add_disturbances("After: ", comparison->after, &sentences);
	return sentences;
}

void print_disturbances(const struct comparison *comparison)
{
	const struct texts sentences = disturbance_sentences(comparison);

	list_for_each(sentence, &sentences)
		print_wrapped("", *sentence);
}
