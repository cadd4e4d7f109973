// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unit tests of how the trials of a throughput measurement are combined into a result. The device
 * under test is simulated, and has a different capacity in each run.
 */
#include "measure/throughput/throughput.h"
#include "unit.h"

#define LINE_RATE 1000000

static const double *capacities; /* the device's capacity in each run, in packets a second */
static size_t runs_begun;

/*
 * Simulates one trial. With SRPerf's method, only the first trial of a run is at the line rate. So
 * a trial at the line rate means that a new run has begun.
 */
static int run_trial(struct generator *generator, size_t job, struct trial *trial,
		     struct srv6_error *err)
{
	if (trial->pps == LINE_RATE)
		runs_begun++;
	trial->offered = (uint64_t)(trial->pps * trial->seconds);
	trial->sent = trial->offered;
	trial->received = (uint64_t)(fmin(trial->pps, capacities[runs_begun - 1]) * trial->seconds);
	trial->busy = 2500 * (double)trial->received;
	return 0;
}

static const struct result *measure_two_runs(const double capacity[2])
{
	static const struct generator_kind simulated = { "simulated", .run_trial = run_trial };
	const struct throughput_options options = { SEARCH_SRPERF, .runs = 2 };
	const struct suite_options defaults = {};
	char *const names[] = { "encap", NULL };
	struct stream stream = { LINE_RATE };
	const struct result_set *set;
	struct srv6_error err;
	struct generator generator = { &simulated, suite_make(names, &defaults, &err), &stream };

	capacities = capacity;
	runs_begun = 0;
	assert_int_equal(throughput_measure(&generator, &options, &set, &err), 0);
	return result_set_first(set);
}

static void a_rate_is_the_mean_of_its_runs(void **state)
{
	const struct result *result = measure_two_runs((const double[]){ 400000, 600000 });
	const struct metric *mrr = &result->metrics.items[RATE_MRR];

	assert_same(mrr->value, 500000);
	assert_same(mrr->deviation, 141421);
	/* Student's t for two values is 12.706. */
	assert_near(mrr->interval.high, 500000 + 12.706 * 100000, 200);
	assert_near(result->metrics.items[RATE_NDR].value, 500000, 500);
	assert_same(result_number(result, "cycles_per_packet"), 2500);
	assert_false(is_known(result_number(result, "ticks_per_packet")));
}

/* The second run finds no rate, since the bisection never tries a load below 100000 pps. */
static void one_run_without_a_rate_leaves_no_mean(void **state)
{
	const struct result *result = measure_two_runs((const double[]){ 400000, 50000 });
	const struct metric *ndr = &result->metrics.items[RATE_NDR];

	assert_near(ndr->runs.items[0], 400000, 500);
	assert_false(is_known(ndr->runs.items[1]));
	assert_false(is_known(ndr->value));
	assert_false(is_known(ndr->interval.low));
	assert_int_equal(ndr->runs.count, 2);
	assert_same(result->metrics.items[RATE_MRR].value, 225000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_rate_is_the_mean_of_its_runs),
		cmocka_unit_test(one_run_without_a_rate_leaves_no_mean),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
