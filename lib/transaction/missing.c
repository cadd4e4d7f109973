// SPDX-License-Identifier: GPL-2.0-only
/*
 * In a partial transaction, a correct line waits if the machine lacks what the line needs. That may be
 * a key file, the module of a sysctl, or the right to read the present value. Such a line gets no step.
 * (A line whose device is missing does get one: see wanted.c.)
 *
 * The line may instead have a typing error in a name. So while it waits, nothing of its kind is removed.
 * Other lines wait too if they would do harm without a line that is not used: a route without its key,
 * and whatever is on a device that was to be in a VRF.
 */
#include <srv6/hmac.h>

#include "diff.h"

static int ignore(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	return 0;
}

/* The kinds that have a mark of their maker, and the settings of links, can be read by anyone. */
int missing_check_readable(struct diff *diff, const struct srv6_change *change,
			   struct srv6_error *err)
{
	const struct srv6_scope scope = { diff->transaction->nl };
	const struct srv6_object *object = change->object;

	if (!diff->transaction->options.partial || object->maker)
		return 0;
	if (object->read)
		return object->read(change, false, ignore, NULL, err);
	if (object->is_setting || kinds_have(diff->readable, object, AF_UNSPEC))
		return 0;
	if (object->dump(&scope, ignore, NULL, err))
		return -1;
	kinds_add(&diff->readable, kinds_of(object, AF_UNSPEC));
	return 0;
}

int missing_defer_line(struct diff *diff, struct srv6_words words, uint32_t line,
		       struct srv6_error *err)
{
	struct srv6_error unused;
	int row;

	line_take_family(&words);
	row = srv6_object_parse(&words, &unused);
	if (row < 0)
		return -1;
	kinds_add(&diff->waiting, kinds_of(srv6_objects[row], AF_UNSPEC));
	return waits_add(diff->transaction, NULL, line, err->text, err);
}

static bool will_lack_key(const struct diff *diff, uint32_t id)
{
	const struct srv6_key key = { &srv6_hmac_object, id };
	struct srv6_error unreadable;
	struct srv6_hmac present;

	if (!id || steps_have(&diff->wanted, &key))
		return false;
	return srv6_hmac_get(id, &present, &unreadable) || !present.len;
}

int missing_defer_signers(struct diff *diff, struct srv6_error *err)
{
	struct srv6_change change;
	uint32_t last_id = 0;
	bool lacks = false;

	if (!kinds_have(diff->waiting, &srv6_hmac_object, AF_UNSPEC))
		return 0;
	for_each_step(step, &diff->wanted) {
		const struct srv6_seg6 *seg6;

		if (step_unpack(step, &change, err))
			return -1;
		for (unsigned int i = 0; (seg6 = srv6_change_seg6(&change, i)); i++) {
			const uint32_t id = srv6_seg6_number(seg6, SRV6_HMAC);

			if (!id || step->state != STEP_PENDING)
				continue;
			if (id != last_id)
				lacks = will_lack_key(diff, id);
			last_id = id;
			if (lacks && diff_defer(diff, step, "its HMAC key is not there yet", err))
				return -1;
		}
	}
	return 0;
}

static bool speaks_of_vrf(const struct srv6_devices *devices, struct srv6_words words)
{
	while (words.left) {
		const char *word = srv6_words_take(&words);
		const struct srv6_device *device = srv6_devices_named(devices, word);

		if (streq(word, "master") || streq(word, "vrf") ||
		    (device && device->kind == SRV6_DEVICE_VRF))
			return true;
	}
	return false;
}

int missing_hold_device(struct srv6_words *words, uint32_t line, void *diff, struct srv6_error *err)
{
	struct srv6_transaction *transaction = ((struct diff *)diff)->transaction;
	struct srv6_error unused;
	const int row = srv6_object_parse(words, &unused);
	const bool may_be_about_device = row < 0 || srv6_objects[row]->declare;
	const struct srv6_device *device;

	/* The name follows the command, as in `link set [dev] NAME`. */
	srv6_words_take(words);
	srv6_words_accept(words, "dev");
	device = srv6_devices_named(&transaction->devices, srv6_words_take(words) ?: "");
	if (!may_be_about_device || !device || !speaks_of_vrf(&transaction->devices, *words))
		return 0;
	/* As if its line to join the VRF had been refused: see note_unplaced() in waits.c. */
	return sweeps_add(&transaction->waits.unplaced,
			  (struct srv6_sweep){ SRV6_SWEEP_DOWN, device->facts.ifindex }, NULL, err);
}
