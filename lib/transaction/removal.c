// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether an object of ours that has no line may be removed. There are three answers:
 *
 *  - No file covers it. It then stays, and is protected as another tool's object is.
 *  - A file covers it, but its line may only be missing by accident, as when the file is cut off. The
 *    transaction is then refused, or if it is partial, the removal waits.
 *  - Otherwise it is removed.
 */
#include "diff.h"

#define FAMILY_ADVICE \
	"; but for an export made with -4 or -6, the word is ipv4-routes or ipv6-routes"

/* A file in JSON that has a route of a family is no export of the other family alone. */
static void find_families(struct diff *diff)
{
	struct srv6_transaction *transaction = diff->transaction;

	for (struct input *input = transaction->inputs;
	     input < transaction->inputs + transaction->ninputs; input++) {
		if (!input->coverage.unsure.ipv4)
			continue;
		for_each_step(step, &diff->wanted)
			if (step_is_of(step, SRV6_OBJECT_ROUTE) &&
			    transaction_input(transaction, step->line) == input)
				kinds_remove(&input->coverage.unsure,
					     kinds_of(SRV6_OBJECT_ROUTE, step_key(step).family));
	}
}

int removal_find_coverage(struct diff *diff, struct srv6_error *err)
{
	struct srv6_transaction *transaction = diff->transaction;
	bool has_declared = false;

	for (size_t i = 0; i < transaction->ninputs; i++)
		has_declared |= transaction->inputs[i].coverage.is_declared;
	for (size_t i = 0; i < transaction->ninputs; i++) {
		struct coverage *coverage = &transaction->inputs[i].coverage;

		/* A few extra lines beside an export of routes must not delete the node's addresses. */
		if (has_declared && !coverage->is_export)
			coverage->covered = (struct kinds){};
		kinds_add(&diff->covered, coverage->covered);
	}
	/* A device of ours that no file covers will stay, so lines must be able to name it. */
	srv6_for_each_device(device, &diff->present_devices) {
		struct srv6_device spared = *device;

		if (!removal_is_covered(diff, srv6_device_kind_object(device->kind), AF_UNSPEC) &&
		    !srv6_devices_named(&transaction->devices, device->name) &&
		    srv6_devices_put(&transaction->devices, &spared, err))
			return -1;
	}
	return 0;
}

void removal_find_sure_coverage(struct diff *diff)
{
	const struct srv6_transaction *transaction = diff->transaction;

	find_families(diff);
	for (size_t i = 0; i < transaction->ninputs; i++) {
		struct kinds sure = transaction->inputs[i].coverage.covered;

		kinds_remove(&sure, transaction->inputs[i].coverage.unsure);
		kinds_add(&diff->surely_covered, sure);
	}
}

bool removal_is_covered(const struct diff *diff, const struct srv6_object *object, int family)
{
	return !diff->transaction->waits.keeps_all && kinds_have(diff->covered, object, family);
}

static const char *doubt_cut_off(struct diff *diff, const struct input *input)
{
	snprintf(
		diff->doubt, sizeof(diff->doubt),
		"%s is an export with no last line, so it may be cut off; if it is whole, put 'begin routes format 1' in place of its first line, and add the line 'end routes'" FAMILY_ADVICE,
		input->name);
	return diff->doubt;
}

static const char *doubt_writer(struct diff *diff, const struct input *input)
{
	snprintf(diff->doubt, sizeof(diff->doubt), "%s is still being written", input->name);
	return diff->doubt;
}

static const char *doubt_extent(struct diff *diff, const struct input *input)
{
	snprintf(
		diff->doubt, sizeof(diff->doubt),
		"%s does not say what it covers, and may be only a part of the configuration; if it is whole, add \"covers\": \"%s\" to it" FAMILY_ADVICE,
		input->name, input->coverage.old == OLD_JSON_NODE ? "node" : "routes");
	return diff->doubt;
}

static const char *doubt_misnamed(struct diff *diff, const struct srv6_file *file)
{
	snprintf(
		diff->doubt, sizeof(diff->doubt),
		"%s is skipped, and may have its line; end that file's name with .conf or .json to use it, or with .off to drop it",
		file->name);
	return diff->doubt;
}

const char *removal_doubt(struct diff *diff, const struct srv6_object *object,
			  const struct srv6_key *key)
{
	const struct srv6_transaction *transaction = diff->transaction;
	const int family = key->family;

	if (srv6_keymap_find(&diff->remarks.keys, key))
		return "a line still signs packets with it; give the key a line, or stop using it";
	if (kinds_have(diff->waiting, object, family))
		return "a line of the same kind waits, and may be meant to take its place";
	for (size_t i = 0; transaction->files && i < transaction->files->count; i++)
		if (transaction->files->all[i].state == SRV6_FILE_MISNAMED &&
		    !srv6_key_files_include(&transaction->files->keys,
					    transaction->files->all[i].name))
			return doubt_misnamed(diff, &transaction->files->all[i]);
	for (size_t i = 0; i < transaction->ninputs; i++) {
		const struct input *input = &transaction->inputs[i];

		if (input->coverage.may_be_cut_off)
			return doubt_cut_off(diff, input);
		if (!input->coverage.is_export &&
		    srv6_writers_have_returned(input->name, input->version))
			return doubt_writer(diff, input);
		if (kinds_have(input->coverage.unsure, object, family) &&
		    !kinds_have(diff->surely_covered, object, family))
			return doubt_extent(diff, input);
	}
	return NULL;
}

const char *removal_doubt_line(struct diff *diff, uint32_t line)
{
	const struct input *input = line ? transaction_input(diff->transaction, line) : NULL;

	if (input && input->coverage.may_be_cut_off && input->unended_line == line)
		return doubt_cut_off(diff, input);
	return NULL;
}

void removal_refuse(struct diff *diff, const struct srv6_change *found, const char *fate,
		    const char *doubt)
{
	char label[SRV6_LABEL_TEXT];
	struct srv6_error complaint;

	if (diff->has_refused_removal)
		return;
	diff->has_refused_removal = true;
	srv6_bad_input(&complaint, "%s would be %s, but %s", srv6_change_label(found, label), fate,
		       doubt);
	transaction_count_error(diff->transaction, &complaint);
}
