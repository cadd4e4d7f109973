// SPDX-License-Identifier: GPL-2.0-only
/* What a reviewer asks about a comparison: what was measured, how, on what, and what speaks against it. */
#include "analysis/change.h"
#include "lab/kind.h"
#include "report/text.h"
#include "report/wrap.h"

static const char *machine_in_words(const struct environment *environment)
{
	struct srv6_error ignored;
	const struct machine_kind *kind = machine_kind_find(environment->machine, &ignored);

	return kind ? kind->in_words : environment->machine;
}

static const char *figures_sentence(const struct comparison *comparison)
{
	const struct environment *environment = &comparison->before->environment;
	const struct result *first = result_set_first(comparison->before);
	const bool is_paired = comparison->changes.items[0].method == METHOD_PAIRED;
	const char *what, *where = "";

	if (first->kind->form == METRIC_RATE)
		what = pool_printf("Mean rates in %s", first->unit->name);
	else if (comparison->changes.items[0].figure != FIGURE_TYPICAL)
		what = pool_printf("Mean %s an operation", first->unit->name);
	else
		what = pool_printf("%s %s an operation", is_paired ? "Typical" : "Median",
				   first->unit->name);
	if (first->unit->is_tsc && environment->cpu_model)
		where = pool_printf(", on %s", environment->cpu_model);
	return pool_printf("%s, by srv6bench --on %s: %s%s", what, environment->machine,
			   machine_in_words(environment), where);
}

static const char *figure_in_words(enum figure figure, enum method method)
{
	if (figure == FIGURE_CAPPED_MEAN)
		return "means of all samples, capped at the 99th percentile";
	if (figure == FIGURE_MEAN)
		return "means of all samples";
	return method == METHOD_PAIRED ? "means of the middle half of paired rounds" : "medians";
}

/* What the figures are, and then the exceptions. */
static const char *method_sentences(const struct comparison *comparison)
{
	const struct change *first = &comparison->changes.items[0];
	const unsigned long long runs_before = first->before.runs, runs_after = first->after.runs;
	const char *usual = figure_in_words(first->figure, first->method), *text = "";

	if (first->method == METHOD_PAIRED)
		text = pool_printf(" The figures are %s, from %llu boots a side.", usual,
				   runs_before);
	else if (first->figure != FIGURE_TYPICAL)
		text = pool_printf(" The figures are %s.", usual);
	if (first->method == METHOD_UNPAIRED)
		text = pool_printf(
			"%s %s geometric means of %llu and %llu runs, which did not take turns.",
			text, *text ? "They are the" : "The figures are", runs_before, runs_after);
	for (enum figure figure = 0; figure < NFIGURES; figure++) {
		const char *names = "";

		list_for_each(change, &comparison->changes)
			if (change->figure == figure && figure != first->figure)
				names = pool_join(names, ", ", change->name);
		if (*names)
			text = pool_printf("%s The figures of %.200s are %s.", text, names,
					   figure_in_words(figure, first->method));
	}
	return text;
}

static void print_method(const struct comparison *comparison)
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
	print_wrapped("", text);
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

/* The mean is left out, since the odd interrupt moves it. */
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
	print_method(comparison);
	print_side("before", &comparison->before->environment);
	print_side("after", &comparison->after->environment);
	print_untouched(comparison);
}

static const char *build_text(const struct environment *environment)
{
	const char *config = "the kernel's own configuration";

	if (environment->config && streq(environment->config, "small"))
		config = "srv6bench's small configuration (allnoconfig, with routing and SRv6)";
	else if (environment->config)
		config = pool_printf("the configuration %s", environment->config);
	if (environment->init_on_alloc != SWITCH_UNKNOWN)
		config = pool_printf("%s, init_on_alloc=%d", config,
				     environment->init_on_alloc == SWITCH_ON);
	return pool_join(environment->compiler ?: "", "; ", config);
}

static void print_builds(const struct comparison *comparison)
{
	const char *before = build_text(&comparison->before->environment);
	const char *after = build_text(&comparison->after->environment);

	if (streq(before, after)) {
		print_wrapped("  ", pool_printf("compiler and configuration: %s", before));
		return;
	}
	print_wrapped("  ", pool_printf("compiler and configuration before: %s", before));
	print_wrapped("  ", pool_printf("compiler and configuration after: %s", after));
}

static void print_commands(const struct comparison *comparison)
{
	const struct environment *before = &comparison->before->environment;
	const struct environment *after = &comparison->after->environment;
	const bool is_one_command = before->pairing && after->pairing &&
				    streq(before->pairing, after->pairing);

	if (before->command.count || after->command.count)
		putchar('\n');
	if (before->command.count)
		print_command(&before->command);
	if (after->command.count && !is_one_command)
		print_command(&after->command);
}

void print_comparison_setting(const struct comparison *comparison)
{
	print_builds(comparison);
	list_for_each(result, &comparison->before->results)
		if (result->kind->explain)
			print_wrapped("  ", pool_printf("%s: %s", result->scenario,
							result->kind->explain(result)));
	print_commands(comparison);
}

static void add_disturbances(const char *side, const struct result_set *set,
			     struct texts *sentences)
{
	const char *sentence = disturbance_sentence(set);

	if (sentence)
		texts_add(sentences, "%s%s", side, sentence);
}

/* Sides that took turns repeat the same rounds, so one sentence tells of both. */
static struct texts disturbance_sentences(const struct comparison *comparison)
{
	const bool is_paired = comparison->changes.items[0].method == METHOD_PAIRED;
	struct texts sentences = {};

	add_disturbances(is_paired ? "" : "Before: ", comparison->before, &sentences);
	if (!is_paired)
		add_disturbances("After: ", comparison->after, &sentences);
	list_for_each(change, &comparison->changes)
		if (is_known(change->before.good_runs) || is_known(change->after.good_runs))
			texts_add(&sentences,
				  "%s rests on %.0f boots a side; the others were disturbed.",
				  change->name,
				  fmin(change->before.good_runs, change->after.good_runs));
	return sentences;
}

void print_disturbances(const struct comparison *comparison)
{
	const struct texts sentences = disturbance_sentences(comparison);

	list_for_each(sentence, &sentences)
		print_wrapped("", *sentence);
}

void print_comparison_warnings(const struct comparison *comparison)
{
	if (comparison->warnings.count || disturbance_sentences(comparison).count)
		putchar('\n');
	print_disturbances(comparison);
	list_for_each(warning, &comparison->warnings)
		print_wrapped("", pool_printf("Warning: %s.", *warning));
}
