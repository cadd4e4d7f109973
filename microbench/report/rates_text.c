// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints throughput results: one table of packet rates, and a caption that explains the marks in
 * the table.
 */
#include "measure/throughput/search.h"
#include "report/text.h"

/* Records which footnote marks appear in the table, so that the caption explains only those. */
struct marks {
	bool generator_bound, link_bound, unsettled, unconfirmed, absent;
};

static void print_rate(const struct metric *rate, struct marks *marks)
{
	const char *kpps = "-", *margin = "";

	if (is_known(rate->value))
		kpps = pool_printf("%.1f", rate->value / 1000);
	if (is_known(rate->value) && is_known(rate->interval.high))
		margin = pool_printf("+-%.1f", (rate->interval.high - rate->value) / 1000);
	if (rate->generator_bound)
		margin = pool_printf("%s%s", margin, rate->link_bound ? "=" : "*");
	margin = pool_printf("%s%s%s", margin, rate->unsettled ? "?" : "",
			     rate->unconfirmed ? "!" : "");
	printf(" %8s %-9s", kpps, margin);

	marks->generator_bound |= rate->generator_bound && !rate->link_bound;
	marks->link_bound |= rate->link_bound;
	marks->unconfirmed |= rate->unconfirmed;
	marks->unsettled |= rate->unsettled;
	marks->absent |= !is_known(rate->value);
}

static bool has_only_mrr(const struct result_set *set)
{
	return streq(set->environment.method, search_methods[SEARCH_MRR_ONLY].name);
}

static void print_table(const struct result_set *set, struct marks *marks)
{
	const struct result *first = result_set_first(set);
	const char *cost_unit = first->unit->is_real ? "cycles" : "ticks";
	const char *cost_key = pool_printf("%s_per_packet", cost_unit);
	const int width = scenario_column_width(set);
	const size_t rates = has_only_mrr(set) ? 1 : first->metrics.count;

	printf("%-*s", width, "scenario");
	for (size_t i = 0; i < rates; i++)
		printf(" %8s %9s", first->metrics.items[i].type->name, "");
	printf(" %8s %8s %8s\n", cost_unit, "headroom", "reallocs");

	list_for_each(result, &set->results) {
		printf("%-*s", width, result->scenario);
		for (size_t i = 0; i < rates; i++)
			print_rate(&result->metrics.items[i], marks);
		print_number_cell(result_number(result, cost_key), 6);
		print_number_cell(result_number(result, "headroom"), 6);
		print_number_cell(result->counters.reallocs, 6);
		putchar('\n');
	}
}

static void print_caption(const struct result_set *set, const struct marks *marks)
{
	const struct environment *environment = &set->environment;
	const bool is_real = result_set_first(set)->unit->is_real;

	printf("\nIn kpps, with 95%% intervals over the runs, on %s (--on %s, --gen %s).\n",
	       environment->kernel, environment->machine, environment->generator);
	if (has_only_mrr(set))
		printf("--method mlr finds the PDR and NDR too. ");
	else
		printf("PDR allows %g%% loss. ", environment->loss);
	printf("Full trials last %g s.\n", environment->trial_seconds);
	if (environment->setup)
		printf("After --setup: %s\n", environment->setup);
	if (is_real)
		print_clock_and_cpu(environment);
	if (marks->generator_bound)
		puts("* The generator was the limit, not the forwarder.");
	if (marks->link_bound)
		puts("= The outgoing link was full, so this is its limit and not the forwarder's.");
	if (marks->unconfirmed)
		puts("! Long trials lost more than this allows, also 4% below it.");
	if (marks->unsettled)
		puts("? The trials disagreed to the end, so this is only a lower bound.");
	if (marks->absent)
		puts("- No run was finished, or one found no rate that was good.");
	if (!is_real)
		puts("These are an emulator's rates: they rank scenarios, and say nothing of a real CPU.");
	list_for_each(result, &set->results)
		if (result_number(result, "void_trials") > 0)
			printf("warning: %s: %.0f trials got back more than they sent, and were repeated.\n",
			       result->scenario, result_number(result, "void_trials"));
	list_for_each(hazard, &environment->hazards)
		printf("warning: %s\n", *hazard);
}

void print_rates(const struct result_set *set)
{
	struct marks marks = {};

	print_table(set, &marks);
	print_caption(set, &marks);
}
