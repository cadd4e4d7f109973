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

static void write_line(const struct instance *instance, char line[CONTROL_LINE_BYTES])
{
	const struct spec *spec = &instance->job->spec;
	const int second_cpu = instance->machine->cpus.second;
	const uint32_t flows = spec_flows(spec);

	snprintf(line, CONTROL_LINE_BYTES, "packet dev=" IN_DEV " first=%u",
		 instance->timed % flows);
	/* Only the first round has the module's own, full warm-up, and its pass for the counters. */
	if (instance->timed)
		srv6_append(line, CONTROL_LINE_BYTES, " counters=off warmup=%u",
			    MAX(flows, REWARM_OPERATIONS));
	if (spec->values[KEY_FREE_CPU] == FREE_CPU_OTHER && second_cpu != NO_CPU)
		srv6_append(line, CONTROL_LINE_BYTES, " alloc_cpu=%d", second_cpu);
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

static int take_round(struct instance *instance, uint32_t *samples, uint32_t count,
		      struct srv6_error *err)
{
	const bool is_tagged = instance->job->spec.values[KEY_VLAN];
	char line[CONTROL_LINE_BYTES];
	struct answer answer;
	int ret;

	if (is_tagged && !instance->machine->guarded && guard_machine(instance->machine, err))
		return -1;
	write_line(instance, line);
	if (instance_time(instance, line, samples, count, &answer, err))
		return -1;
	ret = verify_round(instance, count, &answer, err);
	wire_release(&answer.message);
	return ret;
}

int packet_verify(struct instance *instance, struct srv6_error *err)
{
	uint32_t unused[VERIFIED_PACKETS];

	return take_round(instance, unused, ARRAY_SIZE(unused), err);
}

static int take_turn(struct series *series, struct srv6_error *err)
{
	return sampling_take_turn(series, take_round, err);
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

	printf("%" PRIu64 " packets forwarded, %" PRIu64 " bytes of headroom, output verified\n",
	       details->forwarded, details->headroom);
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
	},
	.catalogue = &packet_catalogue,
	.round_samples = ROUND_SAMPLES,
	.exact_samples = EXACT_SAMPLES,
	.prepare = sampling_prepare,
	.take_turn = take_turn,
	.summarise = summarise,
};
