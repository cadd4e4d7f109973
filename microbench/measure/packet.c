// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kind of measurement that times a packet, from the frame's arrival until it is handed to the
 * outgoing device. Packets that are dropped would give a plausible histogram too, so every round is
 * verified.
 */
#include <inttypes.h>
#include <sys/param.h>

#include "measure/packet.h"
#include "measure/sampling.h"

#define VERIFIED_PACKETS 16
#define EVERY_BYTE "every byte of"
#define FIRST_WARMUP 1000
#define MOST_WARMUP_OF_LIST 30000

static const char *const input_keys[] = { "table_hash", NULL };
static const struct metric_type metrics[] = { { NULL, LOWER_IS_BETTER } };

static const struct field fields[] = {
	{ "forwarded", &field_count, offsetof(struct packet_details, forwarded) },
	{ "headroom", &field_count, offsetof(struct packet_details, headroom) },
	{ "flows", &field_whole, offsetof(struct packet_details, flows), OPTIONAL },
	{ "routes", &field_whole, offsetof(struct packet_details, routes), OPTIONAL },
	{ "table", &field_text, offsetof(struct packet_details, table), OPTIONAL },
	{ "table_hash", &field_text, offsetof(struct packet_details, table_hash), OPTIONAL },
	{},
};

/*
 * Returns the minimum number of untimed packets before a round. Normally every flow is sent at
 * least once. If the flows come from a list, which can be long, at most MOST_WARMUP_OF_LIST of them
 * are sent.
 */
static uint32_t least_warmup(const struct instance *instance)
{
	const struct scenario *scenario = &instance->job->scenario;
	const uint32_t least = instance->has_been_timed ? REWARM_OPERATIONS : FIRST_WARMUP;

	if (instance->is_delayed)
		return MIN(scenario->flows, REWARM_OPERATIONS);
	if (scenario_has_list(scenario))
		return MAX(MIN(scenario->flows, MOST_WARMUP_OF_LIST), least);
	return MAX(scenario->flows, least);
}

/*
 * Returns the number of warm-up packets. TCP acknowledges segments in a repeating pattern. Each
 * round opens new connections, so rounds would all start at the same point of that pattern. The
 * length of the warm-up is therefore varied, so that the traces of a profile see different parts of
 * the pattern.
 */
static uint32_t warmup_of(const struct instance *instance, const struct round *round)
{
	const bool has_pattern = scenario_acknowledges(&instance->job->scenario);

	return least_warmup(instance) + (has_pattern ? round->start % ACKNOWLEDGING_OPERATIONS : 0);
}

int packet_time(struct instance *instance, struct round *round, struct answer *answer,
		struct srv6_error *err)
{
	char line[CONTROL_LINE_BYTES];

	snprintf(line, sizeof(line), "packet dev=" IN_DEV " first=%zu",
		 round->start % instance->job->scenario.flows);
	/* The module's extra pass that reads the counters is needed only in the first round. */
	if (instance->has_been_timed)
		srv6_append(line, sizeof(line), " counters=off");
	/*
	 * Until the routes are old enough to be cached, keep the module's default warm-up, which
	 * waits for that.
	 */
	if (instance->has_been_timed || instance->has_settled)
		srv6_append(line, sizeof(line), " warmup=%u", warmup_of(instance, round));
	inspection_append_alloc_cpu(instance, line);
	return instance_time(instance, line, round, answer, err);
}

/*
 * Verifies a timed round. The answer's data holds the samples, followed by the last frame that came
 * out for the last flow.
 */
static int verify_round(const struct instance *instance, uint32_t count,
			const struct answer *answer, struct srv6_error *err)
{
	const struct probe_result *result = &answer->reply.probe;
	const struct scenario *scenario = &instance->job->scenario;
	const size_t samples_len = count * sizeof(uint32_t);
	const uint8_t *data = answer->message.data;
	const struct arrival last = {
		.flow = scenario->flows - 1,
		.place = spec_train(&instance->job->spec) - 1,
		.ifindex = result->out_ifindex,
		.frame = { data + samples_len, answer->message.len - samples_len },
	};

	if (result->forwarded != count)
		return srv6_refused(err, 0, "packets did not leave by the device '" OUT_DEV "'");
	/*
	 * If the scenario sends a list of frames (`tunnels`), the module keeps no output frame. All
	 * the output frames then have the same length, so the total length is checked instead.
	 */
	if (!scenario->tunnels.count)
		return arrivals_verify_one(instance, &last, err);
	if (result->out_total == count * scenario->expected.len ||
	    instance->job->spec.values[KEY_CPUS] > 1)
		return 0;
	srv6_refused(err, 0,
		     "packets came out wrong while they were timed: %" PRIu64
		     " bytes in all, not %zu",
		     result->out_total, count * scenario->expected.len);
	return job_accept_difference(instance->job, err);
}

int packet_take_round(struct instance *instance, struct round *round, struct srv6_error *err)
{
	struct answer answer;
	int ret;

	if (packet_time(instance, round, &answer, err))
		return -1;
	ret = verify_round(instance, round->count, &answer, err);
	wire_release(&answer.message);
	return ret;
}

int packet_verify(struct instance *instance, struct srv6_error *err)
{
	const struct sampler *sampler = measure_kind_of(instance->job->spec.catalogue)->sampler;
	uint32_t unused[VERIFIED_PACKETS];
	struct round round = { unused, ARRAY_SIZE(unused) };

	if (sampler->verify(instance, err))
		return -1;
	return sampler->take_round(instance, &round, err);
}

static const struct sampler packet_sampler = { arrivals_verify_flows, packet_take_round };

static int prepare(struct series *series, struct srv6_error *err)
{
	return sampling_prepare(series, &packet_sampler, err);
}

/*
 * Returns the state of a series that has already sent the same extra test packets (see
 * scenario/cases.h), or NULL. That happens, for example, with a range of headroom= values.
 */
static const struct sampling *find_same_cases(const struct series *series)
{
	const struct spec wanted = cases_spec(&series->job->spec);

	for (size_t i = 0; i < series->side->count; i++) {
		const struct series *other = &series->side->series[i];
		const struct sampling *sampling = other->state;
		const struct spec spec = cases_spec(&other->job->spec);

		if (spec_equal(&spec, &wanted) && sampling && sampling->cases.forwarded)
			return sampling;
	}
	return NULL;
}

/*
 * Sends the extra test packets of scenario/cases.h. This is done after the timed rounds, because
 * creating their namespace would change the state of the kernel's memory.
 */
static int try_cases(struct series *series, struct srv6_error *err)
{
	const struct sampling *same = find_same_cases(series);
	struct sampling *sampling = series->state;

	if (same) {
		sampling->cases = same->cases;
		return 0;
	}
	return arrivals_verify_cases(series->side->machine, series->job, CASES_ALL,
				     &sampling->cases, err);
}

static int take_turn(struct series *series, struct srv6_error *err)
{
	if (sampling_take_turn(series, &packet_sampler, err))
		return -1;
	if (series->finished && series->side->run == 0)
		return try_cases(series, err);
	return 0;
}

static void list_verified(const struct sampling *sampling, struct texts *verified)
{
	const struct job *job = sampling->instance.job;
	const size_t flows = sampling->instance.verified;

	if (!job->scenario.tunnels.count)
		texts_add(verified, "the device and the length of each timed packet");
	else if (job->spec.values[KEY_CPUS] <= 1)
		texts_add(verified, "the total length of the timed packets");
	if (job->spec.values[KEY_CPUS] > 1)
		texts_add(verified, "that as many packets reached sinks as the CPUs sent");
	if (job->differences && job->differences->count) {
		leak_list_verified(job, sampling->leak_tested, verified);
		return;
	}
	texts_add(verified, EVERY_BYTE " %s, %sbefore and after the timed rounds",
		  flows == 1 ? "its one flow" : pool_printf("its %zu flows", flows),
		  scenario_has_list(&job->scenario) ? "" : "cold and warm, ");
	if (job->scenario.spreads_gateways)
		texts_add(verified, "that each took a route with the longest prefix's length");
	if (sampling->instance.paths_taken > 1)
		texts_add(verified, "their spread over %u paths", sampling->instance.paths_taken);
	texts_add(verified, EVERY_BYTE " %u other packets beside decoy routes",
		  sampling->cases.forwarded);
	if (sampling->cases.dropped)
		texts_add(verified, "the drop of %u bad packet%s", sampling->cases.dropped,
			  sampling->cases.dropped == 1 ? "" : "s");
	leak_list_verified(job, sampling->leak_tested, verified);
}

struct counters packet_counters(const struct probe_result *probe)
{
	const double packets = (double)probe->counted;

	if (!probe->counted)
		return (struct counters){ NAN, NAN };
	return (struct counters){ (double)probe->reallocs / packets,
				  (double)probe->lookups / packets };
}

static void summarise_table(const struct instance *instance, struct packet_details *details)
{
	const struct scenario *scenario = &instance->job->scenario;
	char hash[TABLE_HASH_TEXT];

	details->flows = scenario->flows;
	details->routes = instance->facts.routes;
	details->table = storable_text(scenario->table_path ?: GENERATED_TABLE);
	details->table_hash = storable_text(table_hash(&scenario->table, hash));
}

static void summarise(const struct series *series, struct result *result)
{
	const struct sampling *sampling = series->state;
	const struct probe_result *probe = &sampling->instance.first_round;
	const uint32_t *values = series->job->spec.values;
	struct packet_details *details = result->details;

	sampling_summarise(series, result);
	details->forwarded = sampling_count(series, SAMPLES_ALL);
	details->headroom = probe->headroom;
	if (series->job->scenario.table.count)
		summarise_table(&sampling->instance, details);
	result->counters = packet_counters(probe);
	/*
	 * When a GSO packet is segmented, the allocations of the segments' skb heads cannot be
	 * distinguished from reallocations. So report no count of reallocations.
	 */
	if (values[KEY_GSO] > 1 || (values[KEY_BURST] > 1 && values[KEY_PROTO] == PROTO_TCP))
		result->counters.reallocs = NAN;
	list_verified(sampling, &result->verified);
}

/*
 * Checks that a loaded result forwarded every timed packet. Otherwise its report would be wrong to
 * say "output verified".
 */
static int check(const struct result *result, struct srv6_error *err)
{
	const struct packet_details *details = result->details;
	const uint32_t samples = result_whole(result)->stats.summary.count;

	if (details->forwarded != samples)
		return srv6_bad_input(err, "'forwarded' is %" PRIu64 ", but %u packets were timed",
				      details->forwarded, samples);
	return 0;
}

const char *packet_train_text(const struct result *result)
{
	const struct key_value *gso = result_key(result, "gso");

	if (gso && gso->number > 0)
		return pool_printf("each sample a GSO packet, with its cutting into %.0f frames",
				   gso->number);
	if (result_batch(result) > 1)
		return pool_printf("each sample the mean of a burst of %.0f packets",
				   result_batch(result));
	return "";
}

/*
 * Returns a phrase about the table, GSO or bursts, or "" if a sample is simply one packet on one
 * route.
 */
static const char *particulars(const struct result *result)
{
	const struct packet_details *details = result->details;
	const char *text = "";

	if (details->table)
		text = pool_printf("%.0f flows through %.0f routes (%s)", details->flows,
				   details->routes, details->table);
	return pool_join(text, ", ", packet_train_text(result));
}

static const char *state_of_output(const struct result *result)
{
	const struct key_value *flows = result_key(result, "flows");

	list_for_each(clause, &result->verified)
		if (starts_with(*clause, EVERY_BYTE))
			return "verified";
	if (result->verified.count)
		return "not as expected, which --output-differs accepted";
	/* An old result has no list of what was verified. Only its last flow was compared. */
	return flows && flows->number > 1 ? "verified for one flow" : "verified";
}

static void describe(const struct result *result)
{
	const struct packet_details *details = result->details;

	printf("%" PRIu64 " packets forwarded, %" PRIu64 " bytes of headroom, output %s\n",
	       details->forwarded, details->headroom, state_of_output(result));
	if (*particulars(result))
		puts(particulars(result));
}

static const char *explain(const struct result *result)
{
	const struct packet_details *details = result->details;
	const struct key_value *size = result_key(result, "size");
	const struct key_value *segments = result_key(result, "segs");
	const char *text = "";
	struct srv6_error ignored;
	struct spec spec;

	if (spec_parse(result->scenario, all_catalogues, &spec, &ignored) == 0)
		text = spec.entry->summary;
	if (size && !size->word)
		text = pool_join(text, ", ", pool_printf("packets of %.0f bytes", size->number));
	if (segments && !segments->word)
		text = pool_join(text, ", ",
				 pool_printf("%.0f segment%s", segments->number,
					     segments->number == 1 ? "" : "s"));
	text = pool_join(text, ", ", particulars(result));
	return pool_join(text, ", ",
			 pool_printf("%" PRIu64 " bytes of headroom", details->headroom));
}

static const char *remark(const struct result *result)
{
	const struct packet_details *details = result->details;

	return table_remark(details->table);
}

const struct measure_kind packet_kind = {
	.result = {
		.name = "packet",
		.units = clock_units,
		.form = METRIC_SAMPLES,
		.metrics = metrics,
		.nmetrics = ARRAY_SIZE(metrics),
		.has_counters = true,
		.can_take_turns = true,
		.fields = fields,
		.details_size = sizeof(struct packet_details),
		.input_keys = input_keys,
		.environment_keys = sampling_environment_keys,
		.check = check,
		.describe = describe,
		.explain = explain,
		.remark = remark,
	},
	.catalogue = &packet_catalogue,
	.round_samples = PACKET_ROUND_SAMPLES,
	.exact_samples = PACKET_EXACT_SAMPLES,
	.sampler = &packet_sampler,
	.traced_operations = 4,
	.prepare = prepare,
	.take_turn = take_turn,
	.summarise = summarise,
};
