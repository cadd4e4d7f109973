// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks that srv6bench can still read the stored sample files of its JSON formats. Each sample is
 * loaded into the result structs, whose fields must have the values that are in the file.
 *
 * Usage: samples DIRECTORY
 */
#include "measure/kind.h"
#include "measure/lookup.h"
#include "measure/packet.h"
#include "measure/throughput/throughput.h"
#include "result/document.h"
#include "unit.h"

static const char *directory;

static struct document load(const char *name)
{
	struct document document;
	struct srv6_error err;

	if (document_load(pool_printf("%s/%s", directory, name), all_result_kinds, &document, &err))
		fail_msg("%s", err.text);
	return document;
}

static void assert_numbers(const struct numbers *numbers, const double *wanted, size_t count)
{
	assert_int_equal(numbers->count, count);
	for (size_t i = 0; i < count; i++)
		assert_same(numbers->items[i], wanted[i]);
}

#define NUMBERS(...) (const double[]){ __VA_ARGS__ }, ARRAY_SIZE(((const double[]){ __VA_ARGS__ }))

static void a_result_has_its_environment(void **state)
{
	const struct environment *environment = &load("result-1.json").set->environment;

	assert_string_equal(environment->version, "0.1.0");
	assert_string_equal(environment->machine, "count");
	assert_string_equal(environment->kernel, "6.12.122+deb12-amd64");
	assert_contains(environment->kernel_build, "#1 SMP PREEMPT_DYNAMIC");
	assert_contains(environment->boot_parameters, "no_timer_check");
	assert_contains(environment->compiler, "gcc-12");
	assert_string_equal(environment->cpu_model, "QEMU Virtual CPU version 2.5+");
	assert_int_equal(environment->vulnerabilities.count, 17);
	assert_string_equal(environment->vulnerabilities.items[12].name, "spectre_v2");
	assert_contains(environment->vulnerabilities.items[12].state, "Retpolines");
	assert_int_equal(environment->init_on_alloc, SWITCH_ON);
	assert_same(environment->cpus, 1);
	assert_same(environment->timer_overhead, 5);
	assert_same(environment->clock_step, 1);
	assert_same(environment->seed, 1);

	/* These fields are null or missing in the file. */
	assert_int_equal(environment->turbo, SWITCH_UNKNOWN);
	assert_null(environment->setup);
	assert_null(environment->pairing);
	assert_false(is_known(environment->cpu));
	assert_false(is_known(environment->clock_khz));
}

static void a_look_up_result_has_its_figures(void **state)
{
	static const struct stats wanted = {
		{ .count = 30000,
		  .min = 1095,
		  .max = 4543,
		  .average = 1231,
		  .p50 = 1235,
		  .p90 = 1275,
		  .p95 = 1281,
		  .p99 = 1314,
		  .p999 = 1364,
		  .mad = 26 },
		{ .start = 1080,
		  .width = 20,
		  .rows = 11,
		  .tail = 683,
		  .counts = { 6, 16, 152, 294, 2199, 2548, 3776, 10473, 4341, 4627, 885 } },
	};
	const struct result *result = result_set_find(load("result-1.json").set, "fib6");
	const struct lookup_details *details = result->details;
	const struct metric *metric = result_whole(result);

	assert_string_equal(result->kind->name, "lookup");
	assert_ptr_equal(result->unit, &unit_instructions);
	assert_same(result_key(result, "routes")->number, 50000);
	assert_int_equal(result->metrics.count, 1);
	assert_memory_equal(&metric->stats, &wanted, sizeof(wanted));
	assert_same(metric->value, 1235);
	assert_numbers(&metric->runs, NUMBERS(1235));

	assert_int_equal(details->routes, 50000);
	assert_int_equal(details->addresses, 30000);
	assert_int_equal(details->hits, 30000);
	assert_int_equal(details->misses, 0);
	assert_string_equal(details->table, "generated");
	assert_string_equal(details->table_hash, "e8d2ff1541f6576f");
	assert_false(is_known(details->matched));
	assert_false(is_known(details->table_bytes));
	assert_false(is_known(metric->p50_ns));
	assert_false(is_known(result->counters.reallocs));
}

static void a_packet_result_has_its_figures(void **state)
{
	const struct result *result = result_set_find(load("result-1.json").set, "encap");
	const struct packet_details *details = result->details;

	assert_string_equal(result->kind->name, "packet");
	assert_string_equal(result_key(result, "tunsrc")->word, "on");
	assert_same(result_whole(result)->value, 3499);
	assert_int_equal(details->forwarded, 30000);
	assert_int_equal(details->headroom, 206);
	assert_same(result->counters.reallocs, 0);
	assert_same(result->counters.lookups, 1);
	assert_string_equal(result->baseline->scenario, "forward6");
	assert_same(result->baseline->p50, 2943);
	assert_same(result->baseline->extra, 556);
	assert_same(result->baseline->ratio, 1.18892);
}

static void a_comparison_has_its_change_and_both_sides(void **state)
{
	const struct comparison *comparison = load("comparison-1.json").comparison;
	const struct change *change = changes_find(&comparison->changes, "l2encap");
	const struct environment *after = &comparison->after->environment;
	const struct metric *metric = result_whole(result_set_first(comparison->after));

	assert_same(comparison->threshold, 1);
	assert_int_equal(comparison->warnings.count, 0);
	assert_same(change->before.value, 1690);
	assert_same(change->after.value, 1170);
	assert_int_equal(change->before.runs, 2);
	assert_same(change->before.counters.reallocs, 1);
	assert_same(change->after.counters.reallocs, 0);
	assert_same(change->percent, -32.5776);
	assert_same(change->interval.low, -51.5764);
	assert_same(change->interval.high, -6.12478);
	assert_int_equal(change->method, METHOD_PAIRED);
	assert_int_equal(change->verdict, VERDICT_FASTER);
	assert_false(change->regression);

	assert_int_equal(comparison->before->environment.patches.count, 0);
	assert_int_equal(after->patches.count, 1);
	assert_string_equal(after->patches.items[0], "l2-fix.patch");
	assert_string_equal(after->tree, "3a04301de73ae3ad2a17d1cf0e6e82e378299f16");
	assert_string_equal(after->config, "small");
	assert_string_equal(after->pairing, "6ef6b79ab7623bd4");
	assert_contains(after->source, "linux-source-6.12");
	assert_numbers(&metric->runs, NUMBERS(1040, 1222));
	assert_int_equal(metric->rounds.count, 2);
	assert_numbers(&metric->rounds.items[1], NUMBERS(1174.16, 1223.91, 1279.89));
}

static void a_sweep_has_its_request_and_its_points(void **state)
{
	const struct sweep *sweep = load("sweep-1.json").sweep;
	const struct sweep_point *point = &sweep->points.items[1];
	const struct lookup_details *details = result_set_first(point->set)->details;
	const struct change *change = changes_find(&point->changes, "encap");

	assert_int_equal(sweep->request.scenarios.count, 2);
	assert_string_equal(sweep->request.scenarios.items[0], "fib4:routes=5000");
	assert_string_equal(sweep->request.machine, "count");
	assert_int_equal(sweep->request.samples, 0);
	assert_int_equal(sweep->request.runs, 1);
	assert_int_equal(sweep->request.seed, 1);

	assert_string_equal(sweep_reference(sweep)->label, "6.1");
	assert_same(result_whole(result_set_find(sweep_reference(sweep)->set, "encap"))->value,
		    3439);
	assert_string_equal(point->label, "6.12");
	assert_string_equal(point->id, "74b49c2f55012ba2-43bc2e720e517734");
	assert_same(details->table_bytes, 946176);
	assert_false(is_known(details->load_seconds));
	assert_same(change->percent, 1.68654);
	assert_int_equal(change->method, METHOD_EXACT);
	assert_true(change->regression);
	assert_false(is_known(point->changes.items[0].before.counters.reallocs));
}

static void a_throughput_result_has_its_rates_and_its_trials(void **state)
{
	const struct result_set *set = load("throughput-1.json").set;
	const struct result *result = result_set_find(set, "l2encap");
	const struct throughput_details *details = result->details;
	const struct metric *pdr = &result->metrics.items[RATE_PDR];
	const struct recorded_trial *last = &details->trials.items[details->trials.count - 1];

	assert_string_equal(set->environment.generator, "local");
	assert_string_equal(set->environment.method, "mlr");
	assert_same(set->environment.trial_seconds, 0.2);
	assert_same(set->environment.loss, 0.5);

	assert_string_equal(result->kind->name, "throughput");
	assert_ptr_equal(result->unit, &unit_emulated_pps);
	assert_same(result->metrics.items[RATE_MRR].value, 30600);
	assert_int_equal(pdr->type->better, HIGHER_IS_BETTER);
	assert_same(pdr->value, 28926);
	assert_numbers(&pdr->runs, NUMBERS(25204, 32648));
	assert_same(pdr->deviation, 5264);
	assert_same(pdr->interval.low, -18368);
	assert_same(pdr->interval.high, 76220);
	assert_false(pdr->generator_bound || pdr->unsettled);
	assert_same(details->ticks_per_packet, 66190);
	assert_false(is_known(details->cycles_per_packet));
	assert_same(details->headroom, 206);
	assert_same(result->counters.reallocs, 1);

	assert_int_equal(details->trials.count, 85);
	assert_int_equal(last->run, 2);
	assert_same(last->trial.pps, 32811);
	assert_same(last->trial.seconds, 0.2);
	assert_int_equal(last->trial.offered, 6562);
	assert_int_equal(last->trial.received, 5377);
}

static void a_profile_has_its_counts_its_calls_and_its_shared_lines(void **state)
{
	const struct profile *profile = &load("profile-1.json").profiles->items[0];
	const struct function_cost *lookup = &profile->functions.items[1];
	const struct call *receive = &profile->calls.items[1];
	const struct shared_line *lock = &profile->shared_lines.items[0];

	assert_string_equal(profile->environment->setup, "tc qdisc add dev out root pfifo");
	assert_string_equal(profile->scenario, "encap");
	assert_int_equal(profile->operations, 1);
	assert_same(profile->counts.instructions, 3723);
	assert_same(profile->counts.returns, 92);
	assert_same(profile->counts.indirect_calls, 7);
	assert_same(profile->counts.atomics, 5);
	assert_same(profile->counts.code_cachelines, 337);
	assert_same(profile->counts.data_cachelines, 141);
	assert_same(profile->counts.written_cachelines, 43);

	assert_int_equal(profile->functions.count, 71);
	assert_string_equal(lookup->function, "fib6_table_lookup");
	assert_same(lookup->self, 163);
	assert_same(lookup->total, 650);
	assert_same(lookup->calls, 2);

	assert_int_equal(profile->calls.count, 108);
	assert_string_equal(receive->function, "netif_receive_skb");
	assert_int_equal(receive->depth, 1);
	assert_int_equal(receive->self, 32);

	assert_int_equal(profile->shared_lines.count, 2);
	assert_string_equal(lock->function, "_raw_spin_lock");
	assert_int_equal(lock->functions.count, 5);
	assert_null(lock->symbol);
	assert_true(lock->is_atomic);
	assert_false(profile->shared_lines.items[1].is_atomic);
	assert_int_equal(profile->lines.count, 0);
}

/* In older result files, a scenario's key is omitted if it has its default value. */
static void a_missing_key_equals_its_default(void **state)
{
	const struct key_values none = {};
	const struct key_values no_burst = { &(struct key_value){ "burst", NULL, 0 }, 1 };
	const struct key_values burst = { &(struct key_value){ "burst", NULL, 8 }, 1 };

	assert_true(key_values_equal(&none, &no_burst));
	assert_true(key_values_equal(&no_burst, &none));
	assert_false(key_values_equal(&none, &burst));
	assert_false(key_values_equal(&burst, &no_burst));
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_result_has_its_environment),
		cmocka_unit_test(a_look_up_result_has_its_figures),
		cmocka_unit_test(a_packet_result_has_its_figures),
		cmocka_unit_test(a_missing_key_equals_its_default),
		cmocka_unit_test(a_comparison_has_its_change_and_both_sides),
		cmocka_unit_test(a_sweep_has_its_request_and_its_points),
		cmocka_unit_test(a_throughput_result_has_its_rates_and_its_trials),
		cmocka_unit_test(a_profile_has_its_counts_its_calls_and_its_shared_lines),
	};

	directory = argv[1];
	return cmocka_run_group_tests(tests, NULL, NULL);
}
