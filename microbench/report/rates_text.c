// SPDX-License-Identifier: GPL-2.0-only
/* A throughput result as text. */
#include "measure/throughput/rates.h"
#include "result/environment.h"
#include "result/fields.h"

struct marks {
	bool bound, unsettled, absent;
};

static void print_rate(const json_t *result, enum rate_kind kind, struct marks *marks)
{
	const json_t *figures = json_object_get(result, rate_names[kind].key),
		     *interval = json_object_get(figures, "interval");
	const bool bound = json_is_true(json_object_get(figures, "generator_bound")),
		   unsettled = json_is_true(json_object_get(figures, "unsettled"));
	const double pps = field_number(result, rate_names[kind].mean_key);
	char rate[32] = "-", margin[32] = "";

	if (pps > 0)
		snprintf(rate, sizeof(rate), "%.1f", pps / 1000);
	if (json_is_array(interval))
		snprintf(margin, sizeof(margin), "+-%.1f",
			 (json_number_value(json_array_get(interval, 1)) - pps) / 1000);
	srv6_append(margin, sizeof(margin), "%s%s", bound ? "*" : "", unsettled ? "?" : "");
	printf(" %8s %-9s", rate, margin);
	*marks = (struct marks){ marks->bound || bound, marks->unsettled || unsettled,
				 marks->absent || pps <= 0 };
}

static void print_number(const json_t *value)
{
	if (json_is_number(value))
		printf(" %8.6g", json_number_value(value));
	else
		printf(" %8s", "-");
}

void rates_print(const json_t *document)
{
	const json_t *results = json_object_get(document, "results"),
		     *environment = json_object_get(document, "environment"),
		     *first = json_array_get(results, 0), *entry;
	const bool emulated = !streq(field_text(first, "unit"), "pps");
	const int width = field_width(results, "scenario");
	struct marks marks = {};
	size_t i;

	printf("%-*s %8s %9s %8s %9s %8s %9s %8s %8s %8s\n", width, "scenario", "MRR", "", "PDR",
	       "", "NDR", "", emulated ? "ticks" : "cycles", "headroom", "reallocs");
	json_array_foreach(results, i, entry) {
		printf("%-*s", width, field_text(entry, "scenario"));
		for (int kind = 0; kind < NRATES; kind++)
			print_rate(entry, kind, &marks);
		print_number(json_object_get(entry,
					     emulated ? "ticks_per_packet" : "cycles_per_packet"));
		print_number(json_object_get(entry, "headroom"));
		print_number(json_object_get(entry, "reallocs_per_packet"));
		putchar('\n');
	}

	printf("\nIn kpps, with 95%% intervals over the runs, on %s (--on %s, --gen %s).\nPDR allows %g%% loss. Full trials last %g s.\n",
	       field_text(environment, "kernel"), field_text(environment, "machine"),
	       field_text(environment, "generator"), field_number(environment, "loss"),
	       field_number(environment, "trial_seconds"));
	if (!emulated)
		environment_print_cpu(environment);
	if (marks.bound)
		puts("* The generator was the limit, not the forwarder.");
	if (marks.unsettled)
		puts("? The trials disagreed to the end, so this is only a lower bound.");
	if (marks.absent)
		puts("- No run was finished, or one found no rate that was good.");
	if (emulated)
		puts("These are an emulator's rates: they rank scenarios, and say nothing of a real CPU.");
	json_array_foreach(json_object_get(environment, "hazards"), i, entry)
		printf("warning: %s\n", json_string_value(entry) ?: "");
}
