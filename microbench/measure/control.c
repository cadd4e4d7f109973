// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kind of measurement for the control plane: the kernel's time to add, change, delete or dump
 * one route or nexthop. agent/control.c does the timing.
 */
#include <inttypes.h>

#include "base/statistics.h"
#include "measure/sampling.h"

/* The default numbers of samples. They are rounded up to whole passes over the routes. */
#define SAMPLES 500
#define EXACT_SAMPLES 50
#define ROUND_SAMPLES 300
#define TRACED_REQUESTS 4
/*
 * A comparison needs several runs, even of instruction counts. The cost of a request depends on the
 * state of the allocators, which differs from boot to boot.
 */
#define COMPARED_RUNS 6
/*
 * Memory use is reported only for at least this many routes. The kernel counts memory in pages, and
 * other activity adds noise.
 */
#define LEAST_WEIGHED 5000

/* The `details` of a control-plane result. docs/formats.md explains the members. */
struct control_details {
	uint64_t routes, passes, retries;
	const char *table, *table_hash;
	double table_bytes, bytes_per_route;
};

static const struct metric_type metrics[] = { { NULL, LOWER_IS_BETTER } };
static const char *const input_keys[] = { "table_hash", NULL };

#define AT(member) offsetof(struct control_details, member)

static const struct field fields[] = {
	{ "routes", &field_count, AT(routes) },
	{ "passes", &field_count, AT(passes) },
	{ "retries", &field_count, AT(retries) },
	{ "table", &field_text, AT(table), OPTIONAL },
	{ "table_hash", &field_text, AT(table_hash), OPTIONAL },
	{ "table_bytes", &field_signed_whole, AT(table_bytes), OPTIONAL_NULL },
	{ "bytes_per_route", &field_signed_whole, AT(bytes_per_route), OPTIONAL_NULL },
	{},
};

static int verify(struct instance *instance, struct srv6_error *err)
{
	struct answer answer;

	if (instance_verify_in_agent(instance, 0, 0, &answer, err))
		return -1;
	if (!instance->has_been_timed) {
		instance->pass_samples = answer.reply.probe.pass_samples;
		instance->facts.table_bytes = answer.reply.probe.slab_growth;
	}
	instance->retries = answer.reply.probe.retries;
	wire_release(&answer.message);
	return 0;
}

static int take_round(struct instance *instance, struct round *round, struct srv6_error *err)
{
	return instance_time_in_agent(instance, 0, round, err);
}

static const struct sampler sampler = { verify, take_round, .is_sequential = true };

static int prepare(struct series *series, struct srv6_error *err)
{
	return sampling_prepare(series, &sampler, err);
}

static int take_turn(struct series *series, struct srv6_error *err)
{
	return sampling_take_turn(series, &sampler, err);
}

static void list_verified(const struct control_plan *plan, struct texts *verified)
{
	const char *object = plan->nexthops ? "nexthop" : "route";

	if (plan->operation != CONTROL_DUMP) {
		texts_add(verified, "every %s and its paths, read back after each pass", object);
		return;
	}
	texts_add(verified, "every %s and its paths, read back before and after", object);
	texts_add(verified, "the number of entries in each timed dump");
}

static void summarise(const struct series *series, struct result *result)
{
	const struct sampling *sampling = series->state;
	const struct instance *instance = &sampling->instance;
	const struct scenario *scenario = &series->job->scenario;
	struct control_details *details = result->details;
	char hash[TABLE_HASH_TEXT];

	sampling_summarise(series, result);
	details->routes = scenario->plan.nexthops ?: scenario->table.count;
	details->passes = sampling->count / instance->pass_samples;
	details->retries = instance->retries;
	if (scenario->table.count) {
		details->table = storable_text(scenario->table_path ?: GENERATED_TABLE);
		details->table_hash = storable_text(table_hash(&scenario->table, hash));
	}
	if (details->routes >= LEAST_WEIGHED && !series->job->is_unweighed) {
		details->table_bytes = (double)instance->facts.table_bytes;
		details->bytes_per_route = round(details->table_bytes / (double)details->routes);
	}
	list_verified(&scenario->plan, &result->verified);
}

static const char *objects_text(const struct control_details *details)
{
	if (!details->table)
		return pool_printf("%" PRIu64 " nexthops", details->routes);
	return pool_printf("%" PRIu64 " routes (%s)", details->routes, details->table);
}

static void describe(const struct result *result)
{
	const struct control_details *details = result->details;
	const double overlap = deferred_mean_overlap(&result->deferred);

	printf("%s, %" PRIu64 " pass%s a run", objects_text(details), details->passes,
	       details->passes == 1 ? "" : "es");
	if (is_known(details->bytes_per_route))
		printf("; about %.0f bytes of kernel memory each", details->bytes_per_route);
	putchar('\n');
	if (!result_key(result, "batch"))
		puts("Percentiles of means: each sample is the mean of one part of a dump.");
	else if (result_batch(result) > 1)
		printf("Percentiles of means: each sample is the mean of up to %.0f, sent at once.\n",
		       result_batch(result));
	if (!is_known(result->deferred.value))
		puts("Work that the kernel defers, such as freeing a route after a grace period, is not counted: that needs the module.");
	if (is_some_work(overlap))
		printf("Deferred work of %.0f %s an operation ran within later samples. A comparison counts that part once.\n",
		       overlap, result->unit->name);
	if (details->retries)
		printf("%" PRIu64
		       " requests of the last run were sent twice, for want of memory; both tries count.\n",
		       details->retries);
}

static const char *explain(const struct result *result)
{
	struct srv6_error ignored;
	struct spec spec;

	if (spec_parse(result->scenario, all_catalogues, &spec, &ignored))
		return objects_text(result->details);
	return pool_printf("%s, of %s", spec.entry->summary, objects_text(result->details));
}

static const char *remark(const struct result *result)
{
	const struct control_details *details = result->details;

	return table_remark(details->table);
}

const struct measure_kind control_kind = {
	.result = {
		.name = "control",
		.units = clock_units,
		.form = METRIC_SAMPLES,
		.metrics = metrics,
		.nmetrics = ARRAY_SIZE(metrics),
		.can_take_turns = true,
		.is_never_exact = true,
		.fields = fields,
		.details_size = sizeof(struct control_details),
		.input_keys = input_keys,
		.environment_keys = sampling_environment_keys,
		.describe = describe,
		.explain = explain,
		.remark = remark,
	},
	.catalogue = &control_catalogue,
	.least_compared_runs = COMPARED_RUNS,
	.round_samples = ROUND_SAMPLES,
	.samples = SAMPLES,
	.exact_samples = EXACT_SAMPLES,
	.sampler = &sampler,
	.traced_operations = TRACED_REQUESTS,
	.prepare = prepare,
	.take_turn = take_turn,
	.summarise = summarise,
};
