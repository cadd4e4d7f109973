// SPDX-License-Identifier: GPL-2.0-only
/* Unit tests of the search for a device's throughput, on simulated devices of known capacity. */
#include <math.h>

#include "measure/throughput/search.h"
#include "table/random.h"
#include "unit.h"

#define LINE_RATE 12254901

struct device {
	double capacity, reach;
	double noise; /* the greatest random change of the capacity in a trial, as a fraction */
	double stalls; /* the fraction of trials in which a stall loses a further 3% of packets */
	double buffer; /* how many excess packets the device queues and sends after the trial */
};

struct outcome {
	struct finding found[NRATES];
	double seconds;
};

static double uniform(uint64_t *seed)
{
	return (double)random_below(seed, 1000000) / 1e6;
}

static struct outcome run(const struct device *device, enum search_method method, uint64_t seed)
{
	struct search search = { method, LINE_RATE, method == SEARCH_MLR ? 1 : 10, 0.005 };
	struct outcome outcome = {};
	struct trial trial;

	while (search_next(&search, &trial, outcome.found)) {
		const double capacity = device->capacity *
					(1 + device->noise * (2 * uniform(&seed) - 1));
		const double sent = fmin(trial.pps, device->reach ?: INFINITY);

		trial.offered = (uint64_t)(trial.pps * trial.seconds);
		trial.sent = (uint64_t)(sent * trial.seconds);
		trial.received = (uint64_t)(fmin(sent * trial.seconds,
						 capacity * trial.seconds + device->buffer) *
					    (uniform(&seed) < device->stalls ? 0.97 : 1));
		assert_true(search.count < SEARCH_MAX_TRIALS);
		search.trials[search.count++] = trial;
		outcome.seconds += trial.seconds;
	}
	return outcome;
}

static bool is_near(const struct outcome *outcome, double capacity)
{
	return fabs(outcome->found[RATE_MRR].pps / capacity - 1) < 0.01 &&
	       fabs(outcome->found[RATE_PDR].pps * 0.995 / capacity - 1) < 0.01 &&
	       fabs(outcome->found[RATE_NDR].pps / capacity - 1) < 0.01;
}

/*
 * The MLR search must find all three rates (MRR, PDR and NDR) in a third of the time that SRPerf's
 * bisection takes for the PDR alone.
 */
static void lands_within_a_percent_in_a_third_of_the_time(void **state)
{
	const double bisection = 10 * ceil(log2((LINE_RATE - 100000) / 500.0));
	double most = 0;

	for (uint64_t seed = 0; seed < 300; seed++) {
		const struct device device = { 150000 * pow(1.0145, (double)seed),
					       .noise = seed % 2 ? 0.003 : 0 };
		const struct outcome outcome = run(&device, SEARCH_MLR, seed);

		assert_true(is_near(&outcome, device.capacity));
		assert_false(outcome.found[RATE_PDR].generator_bound ||
			     outcome.found[RATE_NDR].unsettled);
		most = fmax(most, outcome.seconds);
	}
	print_message("at most %.2f s of traffic, against %.0f s\n", most, bisection);
	assert_true(most <= bisection / 3);
}

static void a_stall_misleads_the_bisection_far_more_often(void **state)
{
	const struct device device = { 976400, .noise = 0.003, .stalls = 0.05 };
	unsigned int ours = 0, theirs = 0;

	for (uint64_t seed = 0; seed < 200; seed++) {
		const struct outcome mlr = run(&device, SEARCH_MLR, seed),
				     srperf = run(&device, SEARCH_SRPERF, seed);

		ours += is_near(&mlr, device.capacity);
		theirs += is_near(&srperf, device.capacity);
	}
	print_message("within 1%% in %u of 200, against %u\n", ours, theirs);
	assert_true(ours >= 190 && theirs < 170);
}

static void unsent_packets_are_no_success(void **state)
{
	for (int method = SEARCH_MLR; method <= SEARCH_SRPERF; method++) {
		const struct outcome slow = run(&(struct device){ 1000000, 400000 }, method, 1),
				     fast = run(&(struct device){ 2e7 }, method, 1);

		assert_true(is_near(&slow, 400000) && is_near(&fast, LINE_RATE));
		for (int kind = 0; kind < NRATES; kind++)
			assert_true(slow.found[kind].generator_bound &&
				    fast.found[kind].generator_bound);
	}
}

static void a_device_that_always_loses_has_no_rate(void **state)
{
	const struct outcome outcome = run(&(struct device){ 1000000, .stalls = 1 }, SEARCH_MLR, 1);

	assert_true(outcome.found[RATE_MRR].pps > 0 && outcome.found[RATE_PDR].pps == 0 &&
		    outcome.found[RATE_NDR].pps == 0);
}

/*
 * The 512 KB buffer of an Intel 82599 NIC holds about 8700 small frames. At this capacity, that
 * could inflate the rate of a one-second trial by 0.9%.
 */
static void a_buffer_does_not_flatter_the_rates(void **state)
{
	const struct device device = { 976400, .buffer = 8700 };
	const struct outcome outcome = run(&device, SEARCH_MLR, 1);

	assert_true(is_near(&outcome, device.capacity));
	assert_true(outcome.found[RATE_MRR].pps < device.capacity * 1.002);
	assert_true(outcome.found[RATE_PDR].pps * 0.995 < device.capacity * 1.002);
	assert_true(outcome.found[RATE_NDR].pps < device.capacity * 1.002);
}

static void a_trial_is_judged_by_what_was_counted(void **state)
{
	const struct trial late = { 29679, 1, .offered = 29679, .sent = 29679, .received = 36080 };
	const struct trial stray = { 29679, 1, .offered = 29679, .sent = 29679, .received = 29682 };
	const struct trial two_unsent = {
		29679, 1, .offered = 29679, .sent = 29677, .received = 29677, .stopped_after = 1.007
	};
	const struct trial stopped_late = {
		29679, 1, .offered = 29679, .sent = 29670, .received = 29670, .stopped_after = 1.5
	};

	assert_true(trial_has_surplus(&late));
	assert_false(trial_has_surplus(&stray));
	assert_true(trial_is_good(&two_unsent, 0.0001));
	assert_false(trial_is_good(&stopped_late, 0.005));
	assert_true(fabs(trial_rate(&stopped_late) - 19780) < 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lands_within_a_percent_in_a_third_of_the_time),
		cmocka_unit_test(a_stall_misleads_the_bisection_far_more_often),
		cmocka_unit_test(a_buffer_does_not_flatter_the_rates),
		cmocka_unit_test(a_trial_is_judged_by_what_was_counted),
		cmocka_unit_test(unsent_packets_are_no_success),
		cmocka_unit_test(a_device_that_always_loses_has_no_rate),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
