// SPDX-License-Identifier: GPL-2.0-only
/*
 * The packet kind: the time from a frame's arrival until it is handed to the outgoing device. A
 * dropped packet gives a plausible histogram too, so every round is verified.
 */
#include <inttypes.h>
#include <sys/param.h>

#include "measure/packet.h"
#include "measure/sampling.h"

/* Short, because a shared machine's speed changes within a second. */
#define ROUND_SAMPLES 300
/* Every packet takes the same instructions, so more would only repeat them. */
#define EXACT_SAMPLES 2000
#define VERIFIED_PACKETS 16
#define FIRST_WARMUP 1000

static const struct metric_type metrics[] = { { NULL, LOWER_IS_BETTER } };

static const struct field fields[] = {
	{ "forwarded", &field_count, offsetof(struct packet_details, forwarded) },
	{ "headroom", &field_count, offsetof(struct packet_details, headroom) },
	{},
};

int packet_guard(const struct instance *instance, struct probe_result *result,
		 struct srv6_error *err)
{
	char line[CONTROL_LINE_BYTES];
	struct answer answer;

	snprintf(line, sizeof(line), "guard dev=" IN_DEV " cloned=%s cpu=%d",
		 spec_value_text(&instance->job->spec, KEY_CLONED), instance->machine->cpus.timed);
	if (instance_probe(instance, line, &answer, err))
		return -1;
	*result = answer.reply.probe;
	wire_release(&answer.message);
	return 0;
}

/*
 * A tagged frame corrupts the memory of some kernels. So the module times none until its guard probe
 * has run, and none afterwards if that found the fault.
 */
static int guard_machine(struct machine *machine, struct srv6_error *err)
{
	struct job job;
	struct instance instance = { machine, &job };
	struct probe_result result;
	struct spec spec;

	if (spec_parse("encap:vlan=1,reorder_hdr=off", all_catalogues, &spec, err) ||
	    job_make(&spec, &job, err))
		return -1;
	if (instance_install(&instance, NULL, err) || packet_guard(&instance, &result, err))
		return srv6_context(err, "cannot find out whether tagged frames are safe");
	machine->guarded = true;
	return instance_remove(&instance, err);
}

static int verify_flows(struct instance *instance, struct srv6_error *err)
{
	const bool is_tagged = instance->job->spec.values[KEY_VLAN];

	if (is_tagged && !instance->machine->guarded && guard_machine(instance->machine, err))
		return -1;
	return arrivals_verify_flows(instance, err);
}

static void write_line(const struct instance *instance, const struct round *round,
		       char line[CONTROL_LINE_BYTES])
{
	const uint32_t flows = spec_flows(&instance->job->spec);

	snprintf(line, CONTROL_LINE_BYTES, "packet dev=" IN_DEV " first=%zu", round->start % flows);
	/* Only the first round has a full warm-up, and the module's pass for the counters. */
	if (instance->has_been_timed)
		srv6_append(line, CONTROL_LINE_BYTES, " counters=off warmup=%u",
			    MAX(flows, REWARM_OPERATIONS));
	else if (instance->has_settled)
		srv6_append(line, CONTROL_LINE_BYTES, " warmup=%u", MAX(flows, FIRST_WARMUP));
	arrivals_append_alloc_cpu(instance, line);
}

/* In the answer's data, the frame that came out follows the samples. */
static int verify_round(const struct instance *instance, uint32_t count,
			const struct answer *answer, struct srv6_error *err)
{
	const struct probe_result *result = &answer->reply.probe;
	const size_t samples_len = count * sizeof(uint32_t);
	const uint8_t *data = answer->message.data;

	if (result->forwarded != count || result->out_ifindex != instance->facts.out_ifindex)
		return srv6_refused(err, 0, "packets did not leave by the device '" OUT_DEV "'");
	return frame_verify(&instance->job->scenario.expected, data + samples_len,
			    answer->message.len - samples_len, err);
}

int packet_take_round(struct instance *instance, struct round *round, struct srv6_error *err)
{
	char line[CONTROL_LINE_BYTES];
	struct answer answer;
	int ret;

	write_line(instance, round, line);
	if (instance_time(instance, line, round, &answer, err))
		return -1;
	ret = verify_round(instance, round->count, &answer, err);
	wire_release(&answer.message);
	return ret;
}

int packet_verify(struct instance *instance, struct srv6_error *err)
{
	uint32_t unused[VERIFIED_PACKETS];
	struct round round = { unused, ARRAY_SIZE(unused) };

	if (verify_flows(instance, err))
		return -1;
	return packet_take_round(instance, &round, err);
}

static const struct sampler sampler = { verify_flows, packet_take_round };

static int prepare(struct series *series, struct srv6_error *err)
{
	return sampling_prepare(series, &sampler, err);
}

/* A series that has tried the same cases, as those of a range of headrooms have; or NULL. */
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

/* They come after the timed rounds, whose memory their namespace would otherwise stir up. */
static int try_cases(struct series *series, struct srv6_error *err)
{
	const struct sampling *same = find_same_cases(series);
	struct sampling *sampling = series->state;

	if (same) {
		sampling->cases = same->cases;
		return 0;
	}
	return arrivals_verify_cases(series->side->machine, &series->job->spec, CASES_ALL,
				     &sampling->cases, err);
}

static int take_turn(struct series *series, struct srv6_error *err)
{
	if (sampling_take_turn(series, &sampler, err))
		return -1;
	if (series->finished && series->side->run == 0)
		return try_cases(series, err);
	return 0;
}

static void list_verified(const struct sampling *sampling, struct texts *verified)
{
	const size_t flows = sampling->instance.verified;

	texts_add(verified, "the device and the length of each timed packet");
	texts_add(verified, "every byte of %s, cold and warm, before and after the timed rounds",
		  flows == 1 ? "its one flow" : pool_printf("its %zu flows", flows));
	texts_add(verified, "every byte of %u other packets beside decoy routes",
		  sampling->cases.forwarded);
	if (sampling->cases.dropped)
		texts_add(verified, "the drop of %u bad packet%s", sampling->cases.dropped,
			  sampling->cases.dropped == 1 ? "" : "s");
	texts_add(verified, NO_LEAK);
}

struct counters packet_counters(const struct probe_result *probe)
{
	const double packets = (double)probe->counted;

	if (!probe->counted)
		return (struct counters){ NAN, NAN };
	return (struct counters){ (double)probe->reallocs / packets,
				  (double)probe->lookups / packets };
}

static void summarise(const struct series *series, struct result *result)
{
	const struct sampling *sampling = series->state;
	const struct probe_result *probe = &sampling->instance.first_round;
	struct packet_details *details = result->details;

	sampling_summarise(series, result);
	details->forwarded = sampling_count(series, SAMPLES_ALL);
	details->headroom = probe->headroom;
	result->counters = packet_counters(probe);
	list_verified(sampling, &result->verified);
}

/* Only then is it true to print "output verified". */
static int check(const struct result *result, struct srv6_error *err)
{
	const struct packet_details *details = result->details;
	const uint32_t samples = result_whole(result)->stats.summary.count;

	if (details->forwarded != samples)
		return srv6_bad_input(err, "'forwarded' is %" PRIu64 ", but %u packets were timed",
				      details->forwarded, samples);
	return 0;
}

static void describe(const struct result *result)
{
	const struct packet_details *details = result->details;
	const struct key_value *flows = result_key(result, "flows");

	/* A result that does not list what was verified had only its last flow compared. */
	printf("%" PRIu64 " packets forwarded, %" PRIu64 " bytes of headroom, output verified%s\n",
	       details->forwarded, details->headroom,
	       !result->verified.count && flows && flows->number > 1 ? " for one flow" : "");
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
	return pool_join(text, ", ",
			 pool_printf("%" PRIu64 " bytes of headroom", details->headroom));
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
		.environment_keys = sampling_environment_keys,
		.check = check,
		.describe = describe,
		.explain = explain,
	},
	.catalogue = &packet_catalogue,
	.round_samples = ROUND_SAMPLES,
	.exact_samples = EXACT_SAMPLES,
	.sampler = &sampler,
	.traced_operations = 4,
	.prepare = prepare,
	.take_turn = take_turn,
	.summarise = summarise,
};
