// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kind of scenario files. They are timed as the catalogue's packets are, but we know only as
 * much of what must come out as the file says.
 */
#include <inttypes.h>

#include "measure/file_output.h"
#include "measure/packet.h"
#include "measure/sampling.h"

/* docs/formats.md explains these. */
struct file_details {
	uint64_t forwarded, headroom, frames;
	bool has_expect;
};

static const struct metric_type metrics[] = { { NULL, LOWER_IS_BETTER } };

#define AT(member) offsetof(struct file_details, member)

static const struct field fields[] = {
	{ "forwarded", &field_count, AT(forwarded) },
	{ "headroom", &field_count, AT(headroom) },
	{ "frames", &field_count, AT(frames) },
	{ "expect", &field_flag, AT(has_expect) },
	{},
};

static uint64_t expected_bytes(const struct frame_list *expected, const struct round *round)
{
	uint64_t total = 0;

	for (size_t i = 0; i < round->count; i++)
		total += expected->frames[(round->start + i) % expected->count].len;
	return total;
}

static int take_round(struct instance *instance, struct round *round, struct srv6_error *err)
{
	const struct frame_list *expected = &instance->job->scenario.file->expected;
	struct answer answer;

	if (packet_time(instance, round, &answer, err))
		return -1;
	wire_release(&answer.message);
	if (expected->count && round->result.out_total != expected_bytes(expected, round))
		return srv6_refused(err, 0,
				    "packets came out wrong while they were timed: %" PRIu64
				    " bytes in all, not %" PRIu64,
				    round->result.out_total, expected_bytes(expected, round));
	return 0;
}

static const struct sampler sampler = { file_output_verify, take_round };

/* The side that comes first keeps its output, and the other compares. */
static int compare_sides(struct series *series, struct srv6_error *err)
{
	struct sampling *sampling = series->state, *first = series_opposite(series)->state;

	pool_adopt(&sampling->output, frame_list_free);
	if (inspection_collect(&sampling->instance, &sampling->output, err))
		return -1;
	if (!first)
		return 0;
	if (file_output_compare(series->job->scenario.file, &first->output, &sampling->output, err))
		return job_accept_difference(series->job, err);
	frame_list_free(&first->output);
	frame_list_free(&sampling->output);
	first->has_same_output = true;
	sampling->has_same_output = true;
	return 0;
}

static int prepare(struct series *series, struct srv6_error *err)
{
	const struct side *side = series->side;

	if (sampling_prepare(series, &sampler, err))
		return -1;
	if (!side->other || side->run > 0 || side->suite->has_two_files ||
	    series->job->scenario.file->expected.count)
		return 0;
	return compare_sides(series, err);
}

static int take_turn(struct series *series, struct srv6_error *err)
{
	return sampling_take_turn(series, &sampler, err);
}

/* What was not compared, to follow a clause. May be empty. */
static const char *exceptions(const struct scenario_file *file)
{
	const char *names = texts_join(&file->ignored.names, ", ");
	bool knows_macs = true;

	for (size_t i = 0; i < file->expected.count; i++)
		knows_macs &= scenario_file_knows_macs(file, i);
	if (!knows_macs)
		names = pool_join(names, ", ", "MAC addresses");
	return *names ? pool_printf(" (ignoring %s)", names) : "";
}

static const char *sinks_text(const struct instance *instance)
{
	const struct network *network = &instance->job->scenario.network;
	const char *names = "";

	for (size_t i = 0; i < network->nsinks; i++)
		if (instance->sinks_reached & 1ULL << i)
			names = pool_join(names, ", ", network->sinks[i].name);
	return storable_text(names);
}

static void list_verified(const struct sampling *sampling, struct texts *verified)
{
	const struct scenario_file *file = sampling->instance.job->scenario.file;
	const size_t count = file->frames.count;
	const char *frames = count == 1 ? "its one frame" : pool_printf("its %zu frames", count);

	if (file->expected.count) {
		texts_add(verified, "the arrival and the total length of the timed packets");
		texts_add(verified, "every byte of %s%s, before and after the timed rounds", frames,
			  exceptions(file));
	} else {
		texts_add(verified, "only the arrival of %s at a sink, timed and untimed", frames);
	}
	texts_add(verified, "that they left by: %s", sinks_text(&sampling->instance));
	if (sampling->has_same_output)
		texts_add(verified, "the same bytes out of both sides%s", exceptions(file));
	leak_list_verified(sampling->instance.job, sampling->leak_tested, verified);
}

static void summarise(const struct series *series, struct result *result)
{
	const struct sampling *sampling = series->state;
	const struct scenario_file *file = series->job->scenario.file;
	const struct probe_result *probe = &sampling->instance.first_round;
	struct file_details *details = result->details;

	sampling_summarise(series, result);
	*details = (struct file_details){ sampling_count(series, SAMPLES_ALL), probe->headroom,
					  file->frames.count, file->expected.count };
	result->counters = packet_counters(probe);
	list_verified(sampling, &result->verified);
}

static const char *verdict(const struct file_details *details)
{
	return details->has_expect ? "output verified" : "only arrival verified";
}

static void describe(const struct result *result)
{
	const struct file_details *details = result->details;

	printf("%" PRIu64 " packets forwarded, %" PRIu64 " bytes of headroom, %s\n",
	       details->forwarded, details->headroom, verdict(details));
	if (details->frames > 1)
		printf("%" PRIu64
		       " frames in turn; where they differ in cost, the median is that of one sort\n",
		       details->frames);
}

static const char *explain(const struct result *result)
{
	const struct file_details *details = result->details;

	return pool_printf("a scenario file of %" PRIu64 " frame%s, %" PRIu64
			   " bytes of headroom, %s",
			   details->frames, details->frames == 1 ? "" : "s", details->headroom,
			   verdict(details));
}

const struct measure_kind file_kind = {
	.result = {
		.name = "file",
		.units = clock_units,
		.form = METRIC_SAMPLES,
		.metrics = metrics,
		.nmetrics = ARRAY_SIZE(metrics),
		.has_counters = true,
		.can_take_turns = true,
		.fields = fields,
		.details_size = sizeof(struct file_details),
		.environment_keys = sampling_environment_keys,
		.describe = describe,
		.explain = explain,
	},
	.catalogue = &file_catalogue,
	.round_samples = PACKET_ROUND_SAMPLES,
	.exact_samples = PACKET_EXACT_SAMPLES,
	.sampler = &sampler,
	.traced_operations = 16,
	.prepare = prepare,
	.take_turn = take_turn,
	.summarise = summarise,
};
