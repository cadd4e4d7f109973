// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unit tests of the percentiles and histograms of kmod/stats.c. They are compared with known
 * values, and with the results of simply sorting the samples.
 */
#include <srv6bench/stats.h>

#include "table/random.h"
#include "unit.h"

static int compare(const void *a, const void *b)
{
	const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;

	return (x > y) - (x < y);
}

static void known_series(void **state)
{
	const struct stats_summary expected = {
		.count = 1000,
		.min = 1,
		.max = 1000,
		.average = 501,
		.p50 = 500,
		.p90 = 900,
		.p95 = 950,
		.p99 = 990,
		.p999 = 999,
		.mad = 250,
	};
	uint32_t samples[1000];
	struct stats stats;

	/*
	 * The samples run from 1000 down to 1. Every second one has the flag SRV6BENCH_SAMPLE_MISS,
	 * which must not affect the statistics.
	 */
	for (uint32_t i = 0; i < ARRAY_SIZE(samples); i++)
		samples[i] = (1000 - i) | (i % 2 ? SRV6BENCH_SAMPLE_MISS : 0);
	stats_compute(samples, ARRAY_SIZE(samples), 1, &stats);
	assert_memory_equal(&stats.summary, &expected, sizeof(expected));
	assert_int_equal(stats.histogram.width, 100);
	assert_int_equal(stats.histogram.counts[0], 99);
	assert_int_equal(stats.histogram.tail, 1);
}

/* Returns a percentile of sorted samples by the nearest-rank method. `permille` is 1 to 1000. */
static uint32_t percentile(const uint32_t *sorted, uint32_t count, uint32_t permille)
{
	return sorted[(count * permille + 999) / 1000 - 1];
}

/* Checks the summary against values that are found by sorting. This overwrites `samples`. */
static void check_summary(const struct stats_summary *summary, uint32_t *samples, uint32_t count)
{
	assert_int_equal(stats_median(samples, count), summary->p50);
	qsort(samples, count, sizeof(samples[0]), compare);
	assert_int_equal(summary->min, samples[0]);
	assert_int_equal(summary->p50, percentile(samples, count, 500));
	assert_int_equal(summary->p90, percentile(samples, count, 900));
	assert_int_equal(summary->p95, percentile(samples, count, 950));
	assert_int_equal(summary->p99, percentile(samples, count, 990));
	assert_int_equal(summary->p999, percentile(samples, count, 999));
	assert_int_equal(summary->max, samples[count - 1]);

	for (uint32_t i = 0; i < count; i++)
		samples[i] = llabs((int64_t)samples[i] - summary->p50);
	qsort(samples, count, sizeof(samples[0]), compare);
	assert_int_equal(summary->mad, percentile(samples, count, 500));
}

static uint32_t count_between(const uint32_t *samples, uint32_t count, uint64_t from,
			      uint64_t below)
{
	uint32_t found = 0;

	for (uint32_t i = 0; i < count; i++)
		if (samples[i] >= from && samples[i] < below)
			found++;
	return found;
}

static void check_histogram(const struct stats_histogram *histogram, const uint32_t *samples,
			    uint32_t count)
{
	uint64_t from = histogram->start;

	assert_in_range(histogram->rows, 1, STATS_MAX_ROWS);
	assert_int_equal(count_between(samples, count, 0, from), 0);
	for (uint32_t row = 0; row < histogram->rows; row++) {
		assert_int_equal(histogram->counts[row],
				 count_between(samples, count, from, from + histogram->width));
		from += histogram->width;
	}
	assert_int_equal(histogram->tail, count_between(samples, count, from, UINT64_MAX));
}

static void agrees_with_sorting(void **state)
{
	uint64_t seed = 1;

	for (unsigned int bits = 0; bits <= 31; bits++) {
		uint32_t samples[3000];
		const uint32_t count = 1 + random_below(&seed, ARRAY_SIZE(samples));
		char text[STATS_TEXT_SIZE];
		struct stats stats;

		for (uint32_t i = 0; i < count; i++)
			samples[i] = random_below(&seed, 1ULL << bits);
		stats_compute(samples, count, 1, &stats);
		check_histogram(&stats.histogram, samples, count);
		check_summary(&stats.summary, samples, count);
		/* A final newline shows that the text was not truncated. */
		stats_format(&stats, "instructions", text);
		assert_int_equal(text[strlen(text) - 1], '\n');
	}
}

static void bars_show_share_then_cumulative_share(void **state)
{
	const uint32_t samples[] = { 7, 8, 8, 8, 8, 8, 8, 8, 8, 9 };
	char text[STATS_TEXT_SIZE];
	struct stats stats;

	stats_compute(samples, ARRAY_SIZE(samples), 1, &stats);
	stats_format(&stats, "cycles", text);
	assert_contains(
		text,
		"min=7 max=9 count=10 average=8 99.9th=9 99th=9 95th=9 90th=8 50th=8 mad=0 unit=cycles\n");
	assert_contains(text, "7 │▒▒▒▒▒ ");
	assert_contains(text, "▒░░░░░             8\n");
	assert_contains(text, "9 │▒▒▒▒▒░");
}

static void rows_are_whole_steps_of_the_clock(void **state)
{
	uint32_t samples[400];
	struct stats stats;

	for (uint32_t steps = 1; steps <= 100; steps++) {
		for (uint32_t i = 0; i < ARRAY_SIZE(samples); i++)
			samples[i] = 26 * (30 + i % steps);
		stats_compute(samples, ARRAY_SIZE(samples), 26, &stats);
		assert_int_equal(stats.histogram.width % 26, 0);
		assert_in_range(stats.histogram.rows, 1, STATS_MAX_ROWS);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rows_are_whole_steps_of_the_clock),
		cmocka_unit_test(known_series),
		cmocka_unit_test(agrees_with_sorting),
		cmocka_unit_test(bars_show_share_then_cumulative_share),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
