// SPDX-License-Identifier: GPL-2.0-only
/* Helpers that the text tables and their captions share. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/cpus.h"
#include "report/text.h"

void print_result_set(const struct result_set *set)
{
	switch (result_set_first(set)->kind->form) {
	case METRIC_SAMPLES:
		print_samples(set);
		break;
	case METRIC_RATE:
		print_rates(set);
		break;
	}
}

void print_number_cell(double number, int digits)
{
	if (is_known(number))
		printf(" %8.*g", digits, number);
	else
		printf(" %8s", "-");
}

int scenario_column_width(const struct result_set *set)
{
	size_t width = strlen("scenario");

	list_for_each(result, &set->results)
		width = MAX(width, strlen(result->scenario));
	return (int)width;
}

const char *disturbance_sentence(const struct result_set *set)
{
	struct disturbance sum = {};

	list_for_each(result, &set->results) {
		if (!result->disturbance)
			continue;
		sum.rounds += result->disturbance->rounds;
		sum.repeats += result->disturbance->repeats;
		sum.disturbed += result->disturbance->disturbed;
	}
	if (!sum.repeats && !sum.disturbed)
		return NULL;
	if (!sum.repeats)
		return pool_printf("The machine was busy during %" PRIu64 " of the %" PRIu64
				   " rounds.",
				   sum.disturbed, sum.rounds);
	return pool_printf("The machine was busy: disturbed rounds were repeated %" PRIu64
			   " times, and %" PRIu64 " of the %" PRIu64 " stayed disturbed.",
			   sum.repeats, sum.disturbed, sum.rounds);
}

const char *clock_sentence(const struct environment *environment)
{
	static const char sentence[] = "Cycles are ticks of the TSC";

	if (environment->clock_khz > 0)
		return pool_printf("%s, at %.0f MHz", sentence, environment->clock_khz / 1000);
	return sentence;
}

void print_clock_and_cpu(const struct environment *environment)
{
	const char *kind = environment->cpu_kind;

	printf("%s, whatever the core's own speed.\n", clock_sentence(environment));
	if (!is_known(environment->cpu))
		return;
	printf("Timed on CPU %.0f", environment->cpu);
	if (kind && !streq(kind, cpu_kind_name(CPU_UNIFORM)))
		printf(", one of the %s cores", kind);
	if (environment->governor)
		printf(", under the %s governor", environment->governor);
	puts(".");
	if (environment->shared_core == SWITCH_ON && is_known(environment->second_cpu))
		printf("warning: the second CPU, %.0f, is a thread of the same core.\n",
		       environment->second_cpu);
}
