// SPDX-License-Identifier: GPL-2.0-only
/*
 * The two catalogues whose entries are scenario files: file_catalogue for files that send frames,
 * and command_catalogue for files that time a command. A file is read only once for each set of
 * values of its params, however its other keys vary.
 */
#include "scenario/file.h"
#include "scenario/layers.h"
#include "scenario/packet_keys.h"

/* The smallest payload, in bytes, of a TCP write with gso=. It is the kernel's TCP_MIN_MSS. */
#define LEAST_TCP_SEGMENT 88

static LIST_OF(const struct scenario_file *) opened;

static void forget_opened(void *unused)
{
	opened = (typeof(opened)){};
}

static bool has_these_params(const struct catalogue_entry *entry, const char *pairs)
{
	struct srv6_error ignored;

	list_for_each(param, &entry->params)
		if (!streq(file_param_value(param, pairs, &ignored) ?: "", param->value))
			return false;
	return true;
}

static const struct catalogue_entry *open_file(const char *path, const char *pairs,
					       struct srv6_error *err)
{
	const struct scenario_file *file;

	for (size_t i = 0; i < opened.count; i++)
		if (streq(opened.items[i]->entry.name, path) &&
		    has_these_params(&opened.items[i]->entry, pairs))
			return &opened.items[i]->entry;
	file = scenario_file_read(path, pairs, err);
	if (!file)
		return NULL;
	pool_adopt(&opened, forget_opened);
	/* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
	*list_append(&opened) = file;
	return &file->entry;
}

/* The cast is valid because `entry` is the first member of struct scenario_file. */
static const struct scenario_file *file_of(const struct spec *spec)
{
	return (const struct scenario_file *)spec->entry;
}

static int check_gso(const struct spec *spec, const struct frame_list *frames, size_t index,
		     struct srv6_error *err)
{
	const struct frame_view frame = frame_list_view(frames, index);
	const struct layers layers = layers_of(frame);
	const struct layer *transport = layers_transport(&layers);
	const size_t payload = transport ? transport->end - transport->payload : 0;

	if (!payload || layers.count != 2 || layers.items[0].start != ETH_HLEN)
		return srv6_bad_input(
			err,
			"gso= needs TCP or UDP with a payload, and no tag or tunnel; with burst=, GRO merges a tunnel's TCP");
	if (frames->frames[index].fate.is_written && transport->protocol == IPPROTO_TCP &&
	    payload < LEAST_TCP_SEGMENT)
		return srv6_bad_input(err, "with gso=, TCP needs a size of at least %zu",
				      transport->payload - ETH_HLEN + LEAST_TCP_SEGMENT);
	if (transport->payload - ETH_HLEN + spec->values[KEY_GSO] * payload >
	    SRV6BENCH_MAX_GSO_BYTES)
		return srv6_bad_input(err, "at this size, gso must be at most %zu",
				      (SRV6BENCH_MAX_GSO_BYTES - transport->payload + ETH_HLEN) /
					      payload);
	return 0;
}

static int check_frame(const struct spec *spec, const struct frame_list *frames, size_t index,
		       struct srv6_error *err)
{
	static const enum key of_buffers[] = { KEY_HEADROOM, KEY_CLONED, KEY_FREE_CPU, KEY_BURST };

	for (size_t i = 0; frames->frames[index].fate.is_written && i < ARRAY_SIZE(of_buffers); i++)
		if (spec_takes(spec, of_buffers[i]) &&
		    spec->values[of_buffers[i]] != key_table[of_buffers[i]].standard)
			return srv6_bad_input(err,
					      "%s= is for a received frame, and this is a write",
					      key_table[of_buffers[i]].name);
	return spec->values[KEY_GSO] > 1 ? check_gso(spec, frames, index, err) : 0;
}

int scenario_file_check_keys(const struct scenario_file *file, const struct spec *spec,
			     struct srv6_error *err)
{
	for (size_t i = 0; i < file->frames.count; i++)
		if (check_frame(spec, &file->frames, i, err))
			return srv6_context(err, "%s", frame_list_name(&file->frames, i));
	return 0;
}

static int complete(struct spec *spec, struct srv6_error *err)
{
	if (packet_keys_complete_buffer(spec, err) ||
	    scenario_file_check_keys(file_of(spec), spec, err))
		return -1;
	if (file_of(spec)->has_tags && spec->values[KEY_BURST])
		return srv6_bad_input(err, "burst= cannot go with a tagged frame");
	if (file_of(spec)->has_tags && spec->values[KEY_HEADROOM] < ETH_HLEN + VLAN_TAG_BYTES)
		return srv6_bad_input(err, "headroom must be at least %d, to hold a tagged header",
				      ETH_HLEN + VLAN_TAG_BYTES);
	return 0;
}

static int make(const struct spec *spec, const struct scenario_inputs *inputs,
		struct scenario *scenario, struct srv6_error *err)
{
	scenario->file = file_of(spec);
	scenario->network = scenario->file->network;
	scenario->flows = scenario->file->frames.count;
	if (scenario->file->timed.text)
		scenario->runner = RUNNER_COMMAND;
	return 0;
}

const struct catalogue file_catalogue = { .complete = complete, .make = make, .open = open_file };
const struct catalogue command_catalogue = { .make = make };
