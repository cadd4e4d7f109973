// SPDX-License-Identifier: GPL-2.0-only
/*
 * With --partial, a correct line waits if the machine lacks something that is needed even to read
 * the line. That may be a key file, the kernel module of a sysctl, or the privilege to read the
 * current value. Such a line gets no entry among the wanted objects. (A line whose device is
 * missing does get an entry: see configuration.c.)
 *
 * The real cause may be a typo in a name. So while the line waits, no object of its kind is
 * removed.
 */
#include <srv6/hmac.h>
#include <srv6/sysctl.h>

#include "input/configuration.h"

static int ignore(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	return 0;
}

int missing_check_readable(struct configuration *configuration, const struct srv6_change *change,
			   struct srv6_error *err)
{
	const struct srv6_scope scope = { configuration->reading->nl };
	const struct srv6_object *object = change->object;

	if (!configuration->reading->options->partial)
		return 0;
	if (object == &srv6_sysctl_object)
		return srv6_sysctl_read(change, ignore, NULL, err);
	if (!object->needs_privilege || kinds_have(configuration->readable, object, AF_UNSPEC))
		return 0;
	if (object->dump(&scope, ignore, NULL, err))
		return -1;
	kinds_add(&configuration->readable, kinds_of(object, AF_UNSPEC));
	return 0;
}

int missing_defer_line(struct configuration *configuration, struct srv6_words words, uint32_t line,
		       struct srv6_error *err)
{
	struct srv6_error unused;
	int row;

	line_take_family(&words);
	row = srv6_object_parse(&words, &unused);
	if (row < 0)
		return -1;
	kinds_add(&configuration->waiting, kinds_of(srv6_objects[row], AF_UNSPEC));
	return problems_add(&configuration->reading->waits, line, SRV6_FOUND, "the line", err->text,
			    err);
}

int missing_defer_signers(struct configuration *configuration, struct srv6_error *err)
{
	struct srv6_error unreadable;
	struct srv6_hmac present;

	if (!kinds_have(configuration->waiting, &srv6_hmac_object, AF_UNSPEC))
		return 0;
	srv6_for_each_keyed(struct srv6_keyed, use, &configuration->dependencies) {
		const struct srv6_key *key = &use->key;

		if (key->object != &srv6_hmac_object ||
		    store_find(&configuration->wanted, key, NULL))
			continue;
		if ((srv6_hmac_get(key->number, &present, &unreadable) || !present.len) &&
		    srv6_keymap_put(&configuration->skipped, key, err))
			return -1;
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

int missing_hold_device(struct srv6_words *words, uint32_t line, void *arg, struct srv6_error *err)
{
	struct configuration *configuration = arg;
	const struct srv6_devices *devices = &configuration->reading->devices;
	struct srv6_error unused;
	const int row = srv6_object_parse(words, &unused);
	const bool may_be_about_device = row < 0 || srv6_object_makes_devices(srv6_objects[row]);
	const struct srv6_device *device;
	struct srv6_key membership;

	/* The device's name follows the command, as in `link set [dev] NAME`. */
	srv6_words_take(words);
	srv6_words_accept(words, "dev");
	device = srv6_devices_named(devices, srv6_words_take(words) ?: "");
	if (!may_be_about_device || !device || !speaks_of_vrf(devices, *words))
		return 0;
	membership = srv6_resource(SRV6_VRF_MEMBERSHIP, device->facts.ifindex, AF_UNSPEC);
	return srv6_keymap_put(&configuration->skipped, &membership, err);
}
