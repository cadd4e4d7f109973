// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kind of measurement that times one FIB look-up. Hits and misses can differ greatly in cost,
 * and the median of all samples would hide whichever is rarer. So if a scenario has both, hits and
 * misses each get a metric too.
 */
#include <inttypes.h>
#include <sys/param.h>

#include "measure/lookup.h"
#include "measure/matches.h"
#include "measure/sampling.h"
#include "table/random.h"

/*
 * A round has many samples, because before each round the table must be brought into the CPU's
 * caches again, which takes time.
 */
#define ROUND_SAMPLES 3000
/*
 * The maximum number of look-ups that warm the caches before a round. A table is cached only as far
 * as earlier look-ups have touched it, and this many are enough to fill the caches.
 */
#define MAX_REWARM_LOOKUPS 100000
#define UNKNOWN_CACHE_EVICT_MIB 64

enum lookup_metric {
	METRIC_ALL,
	METRIC_HITS,
	METRIC_MISSES,
};

static const struct metric_type metrics[] = {
	[METRIC_ALL] = { NULL, LOWER_IS_BETTER },
	[METRIC_HITS] = { "hits", LOWER_IS_BETTER, "hit" },
	[METRIC_MISSES] = { "misses", LOWER_IS_BETTER, "miss" },
};

#define AT(member) offsetof(struct lookup_details, member)

static const struct field fields[] = {
	{ "routes", &field_count, AT(routes) },
	{ "addresses", &field_count, AT(addresses) },
	{ "matched", &field_real, AT(matched), OPTIONAL },
	{ "hits", &field_count, AT(hits) },
	{ "misses", &field_count, AT(misses) },
	{ "table", &field_text, AT(table) },
	{ "table_hash", &field_text, AT(table_hash), OPTIONAL },
	{ "addresses_hash", &field_text, AT(addresses_hash), OPTIONAL },
	{ "load_seconds", &field_real, AT(load_seconds), OPTIONAL_NULL },
	{ "table_bytes", &field_signed_whole, AT(table_bytes), OPTIONAL },
	{},
};

static const char *const input_keys[] = { "table_hash", "addresses_hash", NULL };

/*
 * Returns how many MiB of memory the module must touch to push everything else out of the CPU's
 * caches. That is twice the size of the last-level cache, since no cache evicts strictly the oldest
 * line.
 */
static long eviction_mib(void)
{
	const long cache = MAX(sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE));

	if (cache <= 0)
		return UNKNOWN_CACHE_EVICT_MIB;
	return MIN(2 * (cache >> 20) + 1, SRV6BENCH_MAX_EVICT_MIB);
}

static int take_round(struct instance *instance, struct round *round, struct srv6_error *err)
{
	const struct job *job = instance->job;
	const size_t addresses = job->scenario.draw.count;
	const size_t batch = job->spec.values[KEY_BATCH];
	const bool is_cold = job->spec.values[KEY_CACHE] == CACHE_COLD;
	size_t warmup = REWARM_OPERATIONS;
	char line[CONTROL_LINE_BYTES];
	struct answer answer;

	/*
	 * With only a short warm-up, each round would find its part of the table uncached, and
	 * would measure memory latency.
	 */
	if (instance->machine->kind->real_time && !is_cold)
		warmup = MAX(warmup, MIN(addresses, MAX_REWARM_LOOKUPS) / batch);
	if (!scenario_needs_module(&job->scenario))
		return instance_time_in_agent(instance, warmup, round, err);
	matches_begin_line(job, line);
	srv6_append(line, sizeof(line), " first=%zu warmup=%zu evict=%ld",
		    round->start * batch % addresses, warmup, is_cold ? eviction_mib() : 0);
	if (instance_time(instance, line, round, &answer, err))
		return -1;
	wire_release(&answer.message);
	return 0;
}

static const struct sampler sampler = { matches_verify, take_round };

static int prepare(struct series *series, struct srv6_error *err)
{
	return sampling_prepare(series, &sampler, err);
}

static int take_turn(struct series *series, struct srv6_error *err)
{
	return sampling_take_turn(series, &sampler, err);
}

static void list_verified(const struct sampling *sampling, struct texts *verified)
{
	const struct instance *instance = &sampling->instance;
	const struct scenario *scenario = &instance->job->scenario;
	const char *what = scenario->spreads_gateways ? "the longest prefix and its gateway" :
							"the longest prefix";

	if (!scenario_needs_module(scenario))
		what = "the gateway of the longest prefix's length";
	texts_add(verified, "%s for %zu of %zu addresses, before and after the timed rounds", what,
		  instance->verified, scenario->draw.count);
	leak_list_verified(instance->job, sampling->leak_tested, verified);
}

static void summarise(const struct series *series, struct result *result)
{
	const struct sampling *sampling = series->state;
	const struct instance *instance = &sampling->instance;
	const struct scenario *scenario = &series->job->scenario;
	const uint64_t batch = series->job->spec.values[KEY_BATCH];
	struct lookup_details *details = result->details;
	char hash[TABLE_HASH_TEXT];

	sampling_summarise(series, result);
	details->hits = batch * sampling_count(series, SAMPLES_HITS);
	details->misses = batch * sampling_count(series, SAMPLES_MISSES);
	if (details->hits && details->misses) {
		sampling_add_metric(series, SAMPLES_HITS, result, METRIC_HITS);
		sampling_add_metric(series, SAMPLES_MISSES, result, METRIC_MISSES);
	}

	details->routes = instance->facts.routes;
	details->table = storable_text(scenario->table_path ?: GENERATED_TABLE);
	details->table_hash = storable_text(table_hash(&scenario->table, hash));
	if (!series->job->is_unweighed)
		details->table_bytes = (double)instance->facts.table_bytes;
	/*
	 * Report the time to load the table only on a real CPU. In an emulator, `khz` is 0 and the
	 * seconds are not real.
	 */
	if (instance->first_round.khz)
		details->load_seconds = instance->facts.load_seconds;

	details->addresses = MIN(scenario->draw.distinct, batch * sampling->count);
	details->addresses_hash =
		pool_printf("%016" PRIx64,
			    hash_bytes(scenario->draw.addresses, scenario_address_bytes(scenario)));
	details->matched = (double)instance->hits / (double)scenario->draw.count;
	list_verified(sampling, &result->verified);
}

static int check(const struct result *result, struct srv6_error *err)
{
	const bool has_hits = result_metric(result, &metrics[METRIC_HITS]);
	const bool has_misses = result_metric(result, &metrics[METRIC_MISSES]);

	if (has_hits != has_misses)
		return srv6_bad_input(err, "it must have both 'hit' and 'miss', or neither");
	return 0;
}

static void print_key(const struct result *result, const char *name, const char *then)
{
	const struct key_value *key = result_key(result, name);

	if (key && key->word)
		printf("%s=%s%s", name, key->word, then);
}

static void describe(const struct result *result)
{
	const struct lookup_details *details = result->details;

	printf("%" PRIu64 " routes (%s), %" PRIu64 " distinct addresses, %" PRIu64 " hits, %" PRIu64
	       " misses\n",
	       details->routes, details->table, details->addresses, details->hits, details->misses);
	if (is_known(details->table_bytes)) {
		print_key(result, "pattern", " ");
		print_key(result, "path", " ");
		print_key(result, "cache", "; ");
		if (is_known(details->matched))
			printf("%.3g%% of the addresses match; ", 100 * details->matched);
		printf("about %.1f MB of kernel memory", details->table_bytes / 1e6);
		if (is_known(details->load_seconds))
			printf(", loaded in %.2f s", details->load_seconds);
		putchar('\n');
	}
	if (result_batch(result) > 1)
		printf("Percentiles of means: each sample is the mean of %.0f look-ups.\n",
		       result_batch(result));
}

static const char *explain(const struct result *result)
{
	const struct lookup_details *details = result->details;

	return pool_printf("look-ups of %" PRIu64 " addresses in %" PRIu64 " routes (%s)",
			   details->addresses, details->routes, details->table);
}

static const char *remark(const struct result *result)
{
	const struct lookup_details *details = result->details;

	return table_remark(details->table);
}

const struct measure_kind lookup_kind = {
	.result = {
		.name = "lookup",
		.units = clock_units,
		.form = METRIC_SAMPLES,
		.metrics = metrics,
		.nmetrics = ARRAY_SIZE(metrics),
		.can_take_turns = true,
		.fields = fields,
		.details_size = sizeof(struct lookup_details),
		.input_keys = input_keys,
		.environment_keys = sampling_environment_keys,
		.check = check,
		.describe = describe,
		.explain = explain,
		.remark = remark,
	},
	.catalogue = &lookup_catalogue,
	.round_samples = ROUND_SAMPLES,
	.sampler = &sampler,
	.traced_operations = 16,
	.prepare = prepare,
	.take_turn = take_turn,
	.summarise = summarise,
};
