// SPDX-License-Identifier: GPL-2.0-only
/*
 * Defines two kinds of measurement. One is for scenario files, and the other is for the built-in
 * scenarios that are constructed like files (sockets, replies and drops). Their packets are timed
 * in the same way as in packet.c. file_result.c reports what has been verified.
 */
#include <errno.h>
#include <inttypes.h>

#include "measure/file_result.h"
#include "measure/packet.h"

static const struct metric_type metrics[] = { { NULL, LOWER_IS_BETTER } };

static int verify_total(const struct instance *instance, const struct round *round,
			struct srv6_error *err)
{
	const struct scenario_file *file = instance->job->scenario.file;
	uint64_t total = 0;

	if (!file_lengths_are_verified(instance->job))
		return 0;
	for (size_t i = 0; i < round->count; i++)
		total += instance->findings->bytes[(round->start + i) % file->frames.count];
	if (round->result.out_total == total)
		return 0;
	return srv6_refused(err, 0,
			    "packets came out wrong while they were timed: %" PRIu64
			    " bytes in all, not %" PRIu64,
			    round->result.out_total, total);
}

static int take_round(struct instance *instance, struct round *round, struct srv6_error *err)
{
	struct answer answer;

	if (packet_time(instance, round, &answer, err) == 0) {
		wire_release(&answer.message);
		return verify_total(instance, round, err);
	}
	file_output_name_packet(instance->job->scenario.file, err);
	if (err->errnum != ENOLINK)
		return -1;
	err->text[strcspn(err->text, ";")] = '\0';
	return srv6_hint(
		err,
		"this packet had the right outcome at first, so a rate limit may be at work; for ICMP, net.ipv4.icmp_ratemask=0 or net.ipv6.icmp.ratemask=0 lifts it");
}

static const struct sampler sampler = { file_output_verify, take_round };

/*
 * Compares the output of the two sides. The side that is prepared first only stores its output, and
 * the second side does the comparison.
 */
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

/* clang-format off */
#define FILE_KIND(kind_name, its_catalogue) {                           \
	.result = {                                                     \
		.name = (kind_name),                                    \
		.units = clock_units,                                   \
		.form = METRIC_SAMPLES,                                 \
		.metrics = metrics,                                     \
		.nmetrics = ARRAY_SIZE(metrics),                        \
		.has_counters = true,                                   \
		.can_take_turns = true,                                 \
		.fields = file_fields,                                  \
		.details_size = sizeof(struct file_details),            \
		.environment_keys = sampling_environment_keys,          \
		.warn = file_warn,                                      \
		.describe = file_describe,                              \
		.explain = file_explain,                                \
	},                                                              \
	.catalogue = (its_catalogue),                                   \
	.round_samples = PACKET_ROUND_SAMPLES,                          \
	.exact_samples = PACKET_EXACT_SAMPLES,                          \
	.sampler = &sampler,                                            \
	.traced_operations = 16,                                        \
	.prepare = prepare,                                             \
	.take_turn = take_turn,                                         \
	.summarise = file_summarise,                                    \
}
/* clang-format on */

const struct measure_kind file_kind = FILE_KIND("file", &file_catalogue);
const struct measure_kind outcome_kind = FILE_KIND("outcome", &outcome_catalogue);
