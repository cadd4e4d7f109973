// SPDX-License-Identifier: GPL-2.0-only
/*
 * Verifies the output of a scenario file. An error names the input frame and not the output frame,
 * since the user can find the input frame in the file.
 */
#include <errno.h>

#include "base/fields.h"
#include "lab/backtrace.h"
#include "measure/file_output.h"
#include "measure/inspection.h"
#include "measure/made_frames.h"
#include "scenario/capture.h"
#include "scenario/layers.h"

struct pass {
	const struct scenario_file *file;
	struct instance *instance;
	struct frame_list frames; /* the frames that the current operation has produced so far */
	size_t compared; /* how many of the file's expected frames have been compared */
	const char *last_drop; /* the module's text for the most recent drop */
	struct drop_place *last_place; /* the entry that `last_drop` was parsed into */
	bool has_gone_astray;
	uint32_t astray; /* the first flow that had a wrong outcome, if has_gone_astray is set */
};

static int name_frame(const struct scenario_file *file, size_t index, struct srv6_error *err)
{
	const struct frame_view frame = frame_list_view(&file->frames, index);
	const struct frame_layout layout = frame_layout_of(frame.bytes, frame.len);
	const size_t offset = layout.family == AF_INET ? offsetof(struct iphdr, daddr) :
							 offsetof(struct ip6_hdr, ip6_dst);
	const char *name = frame_list_name(&file->frames, index);
	struct srv6_addr destination;
	char text[SRV6_ADDR_TEXT];

	if (!layout.family)
		return srv6_context(err, "%s, which is not IP (its type is 0x%04x)", name,
				    layout.type);
	destination = srv6_addr_from(layout.family, frame.bytes + layout.start + offset);
	return srv6_context(err, "%s, to %s", name, srv6_addr_format(&destination, text));
}

int file_output_name_packet(const struct scenario_file *file, struct srv6_error *err)
{
	static const char before[] = "packet ", after[] = " of the list: ";
	char *rest;
	size_t number;

	if (!starts_with(err->text, before))
		return -1;
	number = strtoul(err->text + strlen(before), &rest, 10);
	if (!starts_with(rest, after) || !number || number > file->frames.count)
		return -1;
	rest += strlen(after);
	memmove(err->text, rest, strlen(rest) + 1);
	return name_frame(file, number - 1, err);
}

/*
 * Compares two output frames for the file's input frame at `index`. It skips the first `from`
 * bytes, the fields that the file ignores, and fields that the kernel may choose at random.
 */
static int compare_frames(const struct scenario_file *file, size_t index, size_t from,
			  struct frame_view wanted, struct frame_view found, struct srv6_error *err)
{
	uint8_t first[SRV6BENCH_MAX_LISTED_OUTPUT], second[SRV6BENCH_MAX_LISTED_OUTPUT];
	chance_clearer *clear = made_frame_clearer(found, &file->frames, index);

	if (clear) {
		wanted.bytes = memcpy(first, wanted.bytes, wanted.len);
		found.bytes = memcpy(second, found.bytes, found.len);
		clear(first, wanted.len);
		clear(second, found.len);
	}
	return ignored_compare(&file->ignored, from, wanted, found, err);
}

static int compare_with_expected(struct pass *pass, uint32_t flow, struct srv6_error *err)
{
	const struct scenario_file *file = pass->file;
	const struct frame_list *expected = &file->expected;

	for (size_t i = 0; expected->count && i < pass->frames.count; i++) {
		const size_t place = pass->compared++;

		if (place == expected->count)
			return srv6_refused(err, 0, "more frames came out than the %zu expected",
					    expected->count);
		if (!compare_frames(file, flow,
				    scenario_file_knows_macs(file, place) ? 0 : 2 * ETH_ALEN,
				    frame_list_view(expected, place),
				    frame_list_view(&pass->frames, i), err))
			continue;
		srv6_context(err, "it came out wrong, unlike %s", frame_list_name(expected, place));
		/* --output-differs does not override the `expect` lines in a user's own file. */
		if (file->text || job_accept_difference(pass->instance->job, err))
			return -1;
	}
	return 0;
}

/*
 * Returns the function name in the module's description of a code location, or NULL if it is
 * unknown. For a kernel that was relinked in a new order, the module gives only an address.
 */
static const char *function_named(const struct instance *instance, const char *word)
{
	if (starts_with(word, "0x"))
		word = backtrace_annotate(&instance->machine->code, word);
	if (starts_with(word, "0x"))
		return NULL;
	return storable_text(pool_printf("%.*s", (int)strcspn(word, ".+ "), word));
}

static bool are_same(const char *a, const char *b)
{
	return streq(a ?: "", b ?: "");
}

/*
 * Finds or adds the entry for a drop that the module has reported. The text is "drop" or "drop
 * REASON FUNCTION", where REASON is "-" if it is unknown.
 */
static struct drop_place *find_place(struct instance *instance, const char *text)
{
	struct drop_places *places = &instance->findings->drops;
	char *rest = pool_printf("%s", text);
	struct drop_place place = {};

	strsep(&rest, " ");
	if (rest && strchr(rest, ' ')) {
		const char *reason = strsep(&rest, " ");

		place.reason = streq(reason, "-") ? NULL : storable_text(reason);
		place.function = function_named(instance, rest);
	}
	for (size_t i = 0; i < places->count; i++)
		if (are_same(places->items[i].function, place.function) &&
		    are_same(places->items[i].reason, place.reason))
			return &places->items[i];
	*list_append(places) = place;
	return &places->items[places->count - 1];
}

static void note_drop(struct pass *pass, const char *text)
{
	if (!are_same(pass->last_drop, text)) {
		pass->last_drop = pool_printf("%s", text);
		pass->last_place = find_place(pass->instance, text);
	}
	pass->last_place->frames++;
}

static int verify_made_frames(struct pass *pass, uint32_t flow, struct srv6_error *err)
{
	const struct frame_fate fate = pass->file->frames.frames[flow].fate;
	const struct frame_view sent = frame_list_view(&pass->file->frames, flow);
	const size_t whole = (size_t)spec_train(&pass->instance->job->spec) *
			     (1 + fate.more_copies);
	struct file_findings *findings = pass->instance->findings;

	for (size_t i = 0; i < pass->frames.count; i++)
		findings->has_chance |= made_frame_clearer(frame_list_view(&pass->frames, i),
							   &pass->file->frames, flow) != NULL;
	findings->has_fragments |= pass->frames.count > whole;
	if (fate.outcome == OUTCOME_REPLY)
		return verify_answers(sent, &pass->frames, &findings->answers, err);
	if (fate.is_written)
		return verify_written(sent, &pass->frames, err);
	return pass->frames.count > whole ? verify_fragments(&pass->frames, err) : 0;
}

static int conclude(uint32_t flow, const char *outcome, void *arg, struct srv6_error *err)
{
	struct pass *pass = arg;

	if (pass->file->frames.frames[flow].fate.outcome == OUTCOME_DROP)
		note_drop(pass, outcome);
	if (verify_made_frames(pass, flow, err) || compare_with_expected(pass, flow, err))
		return name_frame(pass->file, flow, err);
	pass->instance->findings->bytes[flow] = pass->frames.len;
	frame_list_truncate(&pass->frames, 0);
	return 0;
}

static int take_arrival(const struct arrival *arrival, void *arg, struct srv6_error *err)
{
	struct pass *pass = arg;

	if (!arrival->frame.len) {
		pass->has_gone_astray = true;
		pass->astray = arrival->flow;
		return srv6_refused(
			err, 0,
			"its outcome was wrong, but right when it was sent again, as under a rate limit");
	}
	/*
	 * The sinks are created one after another, so their ifindexes are consecutive, starting at
	 * out_ifindex.
	 */
	pass->instance->findings->sinks |=
		1ULL << (arrival->ifindex - pass->instance->facts.out_ifindex) % NETWORK_MAX_SINKS;
	return frame_list_copy(&pass->frames, arrival->frame.bytes, arrival->frame.len,
			       (struct frame_origin){}, err);
}

static void ask_doctor(const struct instance *instance, struct srv6_error *err)
{
	const struct request request = { REQUEST_DOCTOR, instance->netns };
	struct srv6_error why;
	struct answer answer;

	if (machine_call(instance->machine, &request, NULL, 0, &answer, &why)) {
		srv6_hint(err, "the doctor could not look: %.200s", why.text);
		return;
	}
	if (answer.message.len)
		srv6_hint(err, "the doctor finds:%.4000s", (const char *)answer.message.data);
	else
		srv6_hint(err, "the doctor finds no fault");
	wire_release(&answer.message);
}

/*
 * Builds the error for a frame that had the wrong outcome. It sends that frame again by itself,
 * which makes the module report what happened to it.
 */
static int explain_astray(struct instance *instance, uint32_t flow, struct srv6_error *err)
{
	const struct scenario_file *file = instance->job->scenario.file;
	const struct listed_frame *frame = &file->frames.frames[flow];
	const struct inspection again = { flow, 1 };

	if (inspection_run(instance, &again, err) && err->errnum != ENOLINK)
		return file_output_name_packet(file, err);
	/* Cut off the module's hint, which applies only to the built-in scenarios. */
	err->text[strcspn(err->text, ";")] = '\0';
	if (file->text && frame->fate.outcome != OUTCOME_FORWARD)
		srv6_hint(err, "if that is meant, change the line 'outcome' above it");
	else if (file->text)
		srv6_hint(
			err,
			"if that is meant, a line 'outcome' above it must say so: forward, socket, reply or drop");
	if (frame->origin.is_captured)
		srv6_hint(
			err,
			"a capture's 'filter' leaves out what the router is not meant to forward, as 'filter " CAPTURE_IP_FILTER
			"' does with ARP");
	if (frame->fate.outcome != OUTCOME_DROP)
		ask_doctor(instance, err);
	return err->errnum == ENOLINK ? file_output_name_packet(file, err) :
					name_frame(file, flow, err);
}

static int run_pass(struct pass *pass, struct srv6_error *err)
{
	const struct frame_list *expected = &pass->file->expected;
	const struct inspection inspection = {
		0, pass->file->frames.count, .keeps_drops = true, take_arrival, pass, conclude
	};
	const int ret = inspection_run(pass->instance, &inspection, err);

	frame_list_free(&pass->frames);
	if (!ret && pass->compared < expected->count)
		return srv6_refused(err, 0, "%zu frames are expected, but %zu came out",
				    expected->count, pass->compared);
	return ret;
}

int file_output_verify(struct instance *instance, struct srv6_error *err)
{
	const struct scenario *scenario = &instance->job->scenario;
	struct pass pass = { scenario->file, instance };
	uint32_t *bytes = instance->findings ? instance->findings->bytes :
					       pool_alloc(scenario->flows, sizeof(*bytes));

	instance->findings = pool_alloc(1, sizeof(*instance->findings));
	instance->findings->bytes = bytes;
	if (run_pass(&pass, err) == 0)
		return 0;
	/* Replace the module's hint, which is meant for people who use the module from a shell. */
	if (err->errnum == EPERM) {
		err->text[strcspn(err->text, ";")] = '\0';
		return srv6_hint(
			err,
			"no packet is sent while such a device is up; a line 'device' makes a sink to take its place");
	}
	return pass.has_gone_astray ? explain_astray(instance, pass.astray, err) :
				      file_output_name_packet(pass.file, err);
}

int file_output_compare(const struct scenario_file *file, const struct frame_list *first,
			const struct frame_list *second, struct srv6_error *err)
{
	for (size_t i = 0; i < MAX(first->count, second->count); i++) {
		const uint32_t flow = i < first->count ? first->frames[i].origin.number :
							 UINT32_MAX;
		const uint32_t other = i < second->count ? second->frames[i].origin.number :
							   UINT32_MAX;

		if (flow != other)
			srv6_refused(err, 0, "it has another number of frames");
		else if (!compare_frames(file, flow, 0, frame_list_view(first, i),
					 frame_list_view(second, i), err))
			continue;
		srv6_context(err, "the output of the second side differs from the first's");
		srv6_hint(
			err,
			"give --output-differs if it should, or add a line 'ignore' for a field that differs by chance");
		return name_frame(file, MIN(flow, other), err);
	}
	return 0;
}
