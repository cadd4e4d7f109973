// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decides whether one of our objects that has no line may be removed. There are three cases:
 *
 *  - No file covers the object (see coverage.h). It stays, and is protected like another tool's
 *    object.
 *  - A file covers the object, but its line may be missing only by accident, as when the file is
 *    truncated. The apply is refused, or with --partial the removal waits.
 *  - Otherwise the object is removed.
 */
#include <stdarg.h>

#include "input/configuration.h"

#define FAMILY_ADVICE \
	"; but for an export made with -4 or -6, the word is ipv4-routes or ipv6-routes"

int removal_find_coverage(struct configuration *configuration, struct srv6_error *err)
{
	struct reading *reading = configuration->reading;
	bool has_declared = false;

	srv6_for_each_item(struct input, input, &reading->inputs)
		has_declared |= input->coverage.is_declared;
	srv6_for_each_item(struct input, input, &reading->inputs) {
		/*
		 * If any file declares its coverage, files that are not exports cover nothing.
		 * Otherwise a small hand-written file next to an export of routes would cover every
		 * kind, and apply would delete the node's addresses for having no line.
		 */
		if (has_declared && !input->coverage.is_export)
			input->coverage.covered = (struct kinds){};
		kinds_add(&configuration->covered, input->coverage.covered);
	}

	/* One of our devices that no file covers will stay, so lines must be able to name it. */
	srv6_for_each_device(device, &configuration->present) {
		struct srv6_device spared = *device;

		if (!removal_is_covered(configuration, srv6_device_kind_object(device->kind),
					AF_UNSPEC) &&
		    !srv6_devices_named(&reading->devices, device->name) &&
		    srv6_devices_put(&reading->devices, &spared, err))
			return -1;
	}
	return 0;
}

static const char *doubt_cut_off(const struct input *input, char text[PATH_MAX])
{
	snprintf(
		text, PATH_MAX,
		"%s is an export with no last line, so it may be cut off; if it is whole, put 'begin routes format 1' in place of its first line, and add the line 'end routes'" FAMILY_ADVICE,
		input->name);
	return text;
}

static void note_doubts_of(struct configuration *configuration, struct input *input)
{
	struct coverage *coverage = &input->coverage;

	for_each_entry(entry, &configuration->wanted) {
		if (reading_input(configuration->reading, entry->line) != input)
			continue;
		/*
		 * The file has a route of this family, so it was not exported with the option for
		 * the other family (-4 or -6).
		 */
		if (entry_is_route(entry))
			kinds_remove(&coverage->unsure,
				     kinds_of(SRV6_OBJECT_ROUTE, entry_key(entry).family));
		if (coverage->may_be_cut_off && entry->line == input->unended_line) {
			entry->may_be_cut_off = true;
			doubt_cut_off(input, configuration->cut_off_reason);
		}
	}
}

void removal_note_doubts(struct configuration *configuration)
{
	srv6_for_each_item(struct input, input, &configuration->reading->inputs) {
		struct kinds sure = input->coverage.covered;

		if (input->coverage.unsure.ipv4 || input->coverage.may_be_cut_off)
			note_doubts_of(configuration, input);
		kinds_remove(&sure, input->coverage.unsure);
		kinds_add(&configuration->surely_covered, sure);
	}
}

bool removal_is_covered(const struct configuration *configuration, const struct srv6_object *object,
			int family)
{
	return !configuration->reading->has_skipped &&
	       kinds_have(configuration->covered, object, family);
}

static SRV6_PRINTF(2, 3) const
	char *doubt(struct configuration *configuration, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(configuration->doubt, sizeof(configuration->doubt), format, args);
	va_end(args);
	return configuration->doubt;
}

const char *removal_doubt(struct configuration *configuration, const struct srv6_object *object,
			  const struct srv6_key *key)
{
	struct srv6_files *files = configuration->files;

	if (object == &srv6_hmac_object && srv6_keymap_find(&configuration->dependencies, key))
		return "a line still signs packets with it; give the key a line, or stop using it";
	if (kinds_have(configuration->waiting, object, key->family))
		return "a line of the same kind waits, and may be meant to take its place";

	for (const struct srv6_file *file = files->all; file < files->all + files->count; file++)
		if (file->state == SRV6_FILE_MISNAMED &&
		    !srv6_key_files_include(&files->keys, file->name))
			return doubt(
				configuration,
				"%s is skipped, and may contain the line for that object; end that file's name with .conf or .json to use it, or with .off to drop it",
				file->name);

	srv6_for_each_item(struct input, input, &configuration->reading->inputs) {
		const struct coverage *coverage = &input->coverage;

		if (coverage->may_be_cut_off)
			return doubt_cut_off(input, configuration->doubt);
		if (!coverage->is_export &&
		    srv6_writers_have_returned(input->name, &input->file->version))
			return doubt(configuration, "%s is still being written", input->name);
		if (kinds_have(coverage->unsure, object, key->family) &&
		    !kinds_have(configuration->surely_covered, object, key->family))
			return doubt(
				configuration,
				"%s does not say what it covers, and may be only a part of the configuration; if it is whole, add \"covers\": \"%s\" to it" FAMILY_ADVICE,
				input->name, coverage->old == OLD_JSON_NODE ? "node" : "routes");
	}
	return NULL;
}
