// SPDX-License-Identifier: GPL-2.0-only
/* An error names the frame that was sent, since that is the one the user can look up. */
#include <errno.h>

#include "measure/file_output.h"
#include "measure/inspection.h"

struct pass {
	const struct scenario_file *file;
	struct instance *instance;
	bool has_drop;
	uint32_t dropped; /* the first flow that was */
};

static struct frame_view view_of(const struct frame_list *list, size_t index)
{
	return (struct frame_view){ frame_list_bytes(list, index), list->frames[index].len };
}

static int name_frame(const struct scenario_file *file, size_t index, struct srv6_error *err)
{
	const struct frame_view frame = view_of(&file->frames, index);
	const struct frame_layout layout = frame_layout_of(frame.bytes, frame.len);
	const size_t offset = layout.family == AF_INET ? offsetof(struct iphdr, daddr) :
							 offsetof(struct ip6_hdr, ip6_dst);
	const struct srv6_addr destination = srv6_addr_from(layout.family,
							    frame.bytes + layout.start + offset);
	char text[SRV6_ADDR_TEXT];

	return srv6_context(err, "%s, to %s", frame_list_name(&file->frames, index),
			    srv6_addr_format(&destination, text));
}

static int judge_arrival(const struct arrival *arrival, void *arg, struct srv6_error *err)
{
	struct pass *pass = arg;
	const struct scenario_file *file = pass->file;
	size_t from;

	if (!arrival->frame.len) {
		pass->has_drop = true;
		pass->dropped = arrival->flow;
		return srv6_refused(err, 0, "it was dropped, but not when it was sent again");
	}
	/* A namespace numbers its devices as they are made, and the sinks are made one after another. */
	pass->instance->sinks_reached |=
		1ULL << (arrival->ifindex - pass->instance->facts.out_ifindex) % NETWORK_MAX_SINKS;
	if (!file->expected.count)
		return 0;
	from = scenario_file_knows_macs(file, arrival->flow) ? 0 : 2 * ETH_ALEN;
	if (!ignored_compare(&file->ignored, from, view_of(&file->expected, arrival->flow),
			     arrival->frame, err))
		return 0;
	srv6_context(err, "it came out wrong, unlike %s",
		     frame_list_name(&file->expected, arrival->flow));
	return name_frame(file, arrival->flow, err);
}

static void add_findings(const struct instance *instance, struct srv6_error *err)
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

/* Sent alone, the frame makes the module say where the kernel drops it. */
static int explain_drop(struct instance *instance, uint32_t flow, struct srv6_error *err)
{
	const struct inspection again = { flow, 1 };

	if (inspection_run(instance, &again, err) && err->errnum != ENOLINK)
		return -1;
	/* The module's advice is for its own scenarios. */
	err->text[strcspn(err->text, ";")] = '\0';
	if (instance->job->scenario.file->frames.frames[flow].origin.number)
		srv6_hint(
			err,
			"a capture's 'filter' leaves out what the router is not meant to forward");
	add_findings(instance, err);
	return name_frame(instance->job->scenario.file, flow, err);
}

int file_output_verify(struct instance *instance, struct srv6_error *err)
{
	const struct scenario *scenario = &instance->job->scenario;
	struct pass pass = { scenario->file, instance };
	const struct inspection inspection = { 0, scenario->flows, .keeps_drops = true,
					       judge_arrival, &pass };

	if (inspection_run(instance, &inspection, err) == 0)
		return 0;
	/* The module's advice is for those who use it from a shell. */
	if (err->errnum == EPERM) {
		err->text[strcspn(err->text, ";")] = '\0';
		return srv6_hint(
			err,
			"no packet is sent while such a device is up; a line 'device' makes a sink to take its place");
	}
	return pass.has_drop ? explain_drop(instance, pass.dropped, err) : -1;
}

int file_output_compare(const struct scenario_file *file, const struct frame_list *first,
			const struct frame_list *second, struct srv6_error *err)
{
	if (first->count != file->frames.count || second->count != file->frames.count)
		return srv6_refused(err, 0, "a packet was dropped that had been forwarded before");
	for (size_t i = 0; i < first->count; i++) {
		if (!ignored_compare(&file->ignored, 0, view_of(first, i), view_of(second, i), err))
			continue;
		srv6_context(err, "the output of the second side differs from the first's");
		srv6_hint(
			err,
			"give --output-differs if it should, or add a line 'ignore' for a field that differs by chance");
		return name_frame(file, i, err);
	}
	return 0;
}
