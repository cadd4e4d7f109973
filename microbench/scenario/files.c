// SPDX-License-Identifier: GPL-2.0-only
/*
 * The catalogues whose entries are scenario files, of frames or of a command. Each is read once,
 * however many keys it is given.
 */
#include "scenario/file.h"

static LIST_OF(const struct scenario_file *) opened;

static void forget_opened(void *unused)
{
	opened = (typeof(opened)){};
}

static const struct catalogue_entry *open_file(const char *path, struct srv6_error *err)
{
	const struct scenario_file *file;

	for (size_t i = 0; i < opened.count; i++)
		if (streq(opened.items[i]->entry.name, path))
			return &opened.items[i]->entry;
	file = scenario_file_read(path, err);
	if (!file)
		return NULL;
	pool_adopt(&opened, forget_opened);
	/* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
	*list_append(&opened) = file;
	return &file->entry;
}

/* The entry is its first member. */
static const struct scenario_file *file_of(const struct spec *spec)
{
	return (const struct scenario_file *)spec->entry;
}

static int complete(struct spec *spec, struct srv6_error *err)
{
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
