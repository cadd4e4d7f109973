// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds and describes the result of a scenario file. How much can be verified depends on what the
 * file declares, so each result lists what was verified.
 */
#include <inttypes.h>

#include "measure/file_result.h"
#include "measure/packet.h"

#define COUNT_OF(outcome) offsetof(struct outcome_counts, frames[outcome])

static const struct field outcome_fields[] = {
	{ "forward", &field_count, COUNT_OF(OUTCOME_FORWARD) },
	{ "socket", &field_count, COUNT_OF(OUTCOME_SOCKET) },
	{ "reply", &field_count, COUNT_OF(OUTCOME_REPLY) },
	{ "drop", &field_count, COUNT_OF(OUTCOME_DROP) },
	{ "written", &field_count, offsetof(struct outcome_counts, written) },
	{},
};

static const struct field drop_fields[] = {
	{ "function", &field_text, offsetof(struct drop_place, function), OPTIONAL_NULL },
	{ "reason", &field_text, offsetof(struct drop_place, reason), OPTIONAL_NULL },
	{ "frames", &field_count, offsetof(struct drop_place, frames) },
	{},
};

#define AT(member) offsetof(struct file_details, member)

const struct field file_fields[] = {
	{ "forwarded", &field_count, AT(forwarded) },
	{ "headroom", &field_count, AT(headroom) },
	{ "frames", &field_count, AT(frames) },
	{ "expect", &field_flag, AT(has_expect) },
	{ "outcomes", &field_pointer, AT(outcomes), OPTIONAL, outcome_fields,
	  sizeof(struct outcome_counts) },
	{ "drops", &field_list, AT(drops), OPTIONAL,
	  LIST_OF_STRUCTS(struct drop_place, drop_fields) },
	{ "answers", &field_texts, AT(answers), OPTIONAL },
	{},
};

/*
 * A router may choose among tunnels at random, so the same frame can come out with different
 * lengths. If a file only forwards packets, its lengths are therefore checked only if it has
 * `expect` lines. With several CPUs they are never checked, since one CPU's total may include
 * another CPU's packets.
 */
bool file_lengths_are_verified(const struct job *job)
{
	const struct scenario_file *file = job->scenario.file;

	return job->spec.values[KEY_CPUS] <= 1 &&
	       (file->expected.count || !frame_list_only_forwards(&file->frames));
}

static struct outcome_counts count_outcomes(const struct frame_list *frames)
{
	struct outcome_counts counts = {};

	for (size_t i = 0; i < frames->count; i++) {
		counts.frames[frames->frames[i].fate.outcome]++;
		counts.written += frames->frames[i].fate.is_written;
	}
	return counts;
}

static bool has_made_frames(const struct instance *instance)
{
	const struct outcome_counts counts = count_outcomes(&instance->job->scenario.file->frames);

	return counts.written || counts.frames[OUTCOME_REPLY] || instance->findings->has_fragments;
}

/* Returns " (ignoring ...)" with the fields that were not compared, or "" if there are none. */
static const char *exceptions(const struct instance *instance)
{
	const struct scenario_file *file = instance->job->scenario.file;
	const char *names = texts_join(&file->ignored.names, ", ");
	bool knows_macs = true;

	for (size_t i = 0; i < file->expected.count; i++)
		knows_macs &= scenario_file_knows_macs(file, i);
	if (!knows_macs)
		names = pool_join(names, ", ", "MAC addresses");
	if (instance->findings->has_chance)
		names = pool_join(names, ", ", "fields that the kernel chooses by chance");
	return *names ? pool_printf(" (ignoring %s)", names) : "";
}

static const char *sinks_text(const struct instance *instance)
{
	const struct network *network = &instance->job->scenario.network;
	const char *names = "";

	for (size_t i = 0; i < network->nsinks; i++)
		if (instance->findings->sinks & 1ULL << i)
			names = pool_join(names, ", ", network->sinks[i].name);
	return storable_text(names);
}

static const char *frames_text(uint64_t count)
{
	return count == 1 ? "its one frame" : pool_printf("its %" PRIu64 " frames", count);
}

static bool is_output_verified(const struct job *job)
{
	return job->scenario.file->expected.count && !(job->differences && job->differences->count);
}

static void list_leaving(const struct sampling *sampling, const struct outcome_counts *counts,
			 struct texts *verified)
{
	const struct instance *instance = &sampling->instance;
	const struct scenario_file *file = instance->job->scenario.file;

	if (file_lengths_are_verified(instance->job))
		texts_add(verified, "the arrival and the total length of the timed packets");
	else if (instance->job->spec.values[KEY_CPUS] > 1)
		texts_add(verified, "that as many packets reached sinks as the CPUs sent");
	else
		texts_add(verified, "only the arrival of %s at a sink, timed and untimed",
			  frames_text(file->frames.count));
	if (is_output_verified(instance->job))
		texts_add(verified, "every byte of %s%s, before and after the timed rounds",
			  frames_text(file->expected.count), exceptions(instance));
	if (counts->written && counts->frames[OUTCOME_FORWARD])
		texts_add(verified, "the payload and the checksums of what the socket sent");
	if (counts->frames[OUTCOME_REPLY])
		texts_add(verified, "each answer's checksums, and the quote in any ICMP error");
	if (instance->findings->has_fragments)
		texts_add(verified, "that no fragment is missing");
	texts_add(verified, "that they left by: %s", sinks_text(instance));
	if (sampling->has_same_output)
		texts_add(verified, "the same bytes out of both sides%s", exceptions(instance));
}

static void list_verified(const struct sampling *sampling, const struct outcome_counts *counts,
			  struct texts *verified)
{
	const struct job *job = sampling->instance.job;

	if (counts->frames[OUTCOME_FORWARD] || counts->frames[OUTCOME_REPLY])
		list_leaving(sampling, counts, verified);
	if (counts->frames[OUTCOME_SOCKET] && job->spec.values[KEY_CPUS] > 1)
		texts_add(
			verified,
			"that a socket received each payload, and its bytes before and after the timed rounds");
	else if (counts->frames[OUTCOME_SOCKET])
		texts_add(verified,
			  "every byte of each payload that a socket received, timed and untimed");
	if (counts->frames[OUTCOME_DROP])
		texts_add(verified, "that nothing left for a dropped packet, timed and untimed");
	leak_list_verified(job, sampling->leak_tested, verified);
}

void file_summarise(const struct series *series, struct result *result)
{
	const struct sampling *sampling = series->state;
	const struct instance *instance = &sampling->instance;
	const struct frame_list *frames = &series->job->scenario.file->frames;
	struct outcome_counts *counts = pool_alloc(1, sizeof(*counts));
	struct file_details *details = result->details;

	*counts = count_outcomes(frames);
	sampling_summarise(series, result);
	*details = (struct file_details){
		.forwarded = sampling_count(series, SAMPLES_ALL) / frames->count *
			     counts->frames[OUTCOME_FORWARD],
		.headroom = instance->first_round.headroom,
		.frames = frames->count,
		.has_expect = is_output_verified(series->job),
		.outcomes = frame_list_only_forwards(frames) ? NULL : counts,
		.drops = instance->findings->drops,
		.answers = instance->findings->answers,
	};
	result->counters = packet_counters(&instance->first_round);
	/*
	 * When the kernel builds a new frame, the allocation of its skb head cannot be
	 * distinguished from a reallocation. So report no count of reallocations.
	 */
	if (has_made_frames(instance) || spec_train(&series->job->spec) > 1 ||
	    scenario_acknowledges(&series->job->scenario))
		result->counters.reallocs = NAN;
	list_verified(sampling, counts, &result->verified);
}

static const char *drops_text(const struct file_details *details)
{
	const char *text = "";

	list_for_each(place, &details->drops) {
		const char *where = place->function ? pool_printf("in %s()", place->function) :
						      "where the kernel does not tell";

		if (place->reason)
			where = pool_printf("%s, for the reason %s", where, place->reason);
		if (details->frames > 1)
			where = pool_printf("%s (%" PRIu64 " of the frames)", where, place->frames);
		text = pool_join(text, "; ", where);
	}
	return text;
}

void file_warn(const struct result *before, const struct result *after, struct texts *warnings)
{
	const char *first = drops_text(before->details), *second = drops_text(after->details);

	if (*first && *second && !streq(first, second))
		texts_add(warnings,
			  "%s: the two sides drop in different places: before, %s; after, %s",
			  before->scenario, first, second);
}

/* Returns a phrase for the outcomes of the file's frames, such as "forwarded or dropped". */
static const char *outcomes_text(const struct file_details *details)
{
	static const char *const words[NOUTCOMES] = {
		[OUTCOME_FORWARD] = "forwarded",
		[OUTCOME_SOCKET] = "received by a socket",
		[OUTCOME_REPLY] = "answered",
		[OUTCOME_DROP] = "dropped",
	};
	const struct outcome_counts *counts = details->outcomes;
	const char *text = "";

	if (!counts)
		return words[OUTCOME_FORWARD];
	for (enum packet_outcome outcome = 0; outcome < NOUTCOMES; outcome++)
		if (counts->frames[outcome])
			text = pool_join(text, " or ", words[outcome]);
	if (counts->written < details->frames)
		return text;
	return streq(text, words[OUTCOME_FORWARD]) ? "sent by a socket" :
						     pool_printf("sent by a socket and %s", text);
}

static const char *setting_text(const struct file_details *details)
{
	const struct outcome_counts *counts = details->outcomes;
	const char *verdict = details->has_expect ? "output verified" : "only arrival verified";

	if (counts && !details->has_expect)
		verdict = "outcome verified";
	if (counts && counts->written == details->frames)
		return verdict;
	return pool_printf("%" PRIu64 " bytes of headroom, %s", details->headroom, verdict);
}

void file_describe(const struct result *result)
{
	const struct file_details *details = result->details;

	printf("%u packets %s, %s\n", result_whole(result)->stats.summary.count,
	       outcomes_text(details), setting_text(details));
	if (details->drops.count)
		printf("dropped %s\n", drops_text(details));
	if (details->answers.count)
		printf("answered with %s\n", texts_join(&details->answers, "; "));
	if (*packet_train_text(result))
		puts(packet_train_text(result));
	if (details->frames > 1)
		printf("%" PRIu64
		       " frames in turn; where they differ in cost, the median is that of one sort\n",
		       details->frames);
}

const char *file_explain(const struct result *result)
{
	const struct file_details *details = result->details;
	const char *text = pool_printf("a scenario file of %" PRIu64 " frame%s", details->frames,
				       details->frames == 1 ? "" : "s");
	struct srv6_error ignored;
	struct spec spec;

	if (!result->scenario_text && !spec_names_a_file(result->scenario) &&
	    spec_parse(result->scenario, all_catalogues, &spec, &ignored) == 0)
		text = spec.entry->summary;
	else if (details->outcomes)
		text = pool_printf("%s, %s", text, outcomes_text(details));
	return pool_join(pool_join(text, ", ", packet_train_text(result)), ", ",
			 setting_text(details));
}
