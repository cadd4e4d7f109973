// SPDX-License-Identifier: GPL-2.0-only
/* Sysctls in the model: those that decide what the kernel does, and those that change more than themselves. */
#include <srv6/sysctl.h>

#include "state/model.h"

#define ACCEPT_RA_DESPITE_FORWARDING 2

int model_find_sysctl(struct state *state, const char *family, unsigned int ifindex,
		      const char *leaf, struct entry **sysctl, struct srv6_error *err)
{
	struct srv6_device device = { "all" };
	struct srv6_change change;
	struct srv6_key key;

	*sysctl = NULL;
	if (state_load(state, &srv6_device_object, err))
		return -1;
	if (ifindex && !state_get_device(state, ifindex, &device))
		return 0;
	srv6_sysctl_of_device(&change, family, device.name, ifindex, leaf);
	key = srv6_change_key(&change);
	if (!store_find_any(&state->objects, &key, NULL) && state_read_sysctl(state, &change, err))
		return -1;
	*sysctl = state_find(state, &key);
	return 0;
}

int model_sysctl_value(struct state *state, const char *family, unsigned int ifindex,
		       const char *leaf, long *value, struct srv6_error *err)
{
	struct srv6_change change;
	struct entry *sysctl;

	*value = 0;
	if (model_find_sysctl(state, family, ifindex, leaf, &sysctl, err))
		return -1;
	if (sysctl) {
		entry_unpack(sysctl, &change);
		*value = srv6_sysctl_number(&change);
	}
	return 0;
}

static int overwrite_followers(struct state *state, const struct srv6_change *written,
			       struct srv6_error *err)
{
	struct srv6_change other;

	for_each_entry(entry, &state->objects) {
		if (entry_object(entry) != &srv6_sysctl_object)
			continue;
		entry_unpack(entry, &other);
		if (!srv6_sysctl_follow(&other, written))
			continue;
		entry->is_changed = true;
		if (model_note_loss(state, entry, LOSS_SIDE_EFFECT, err))
			return -1;
	}
	return 0;
}

static int raise_on_device(struct state *state, unsigned int ifindex, unsigned int events,
			   struct srv6_error *err)
{
	const struct srv6_key device = srv6_device_key(ifindex);
	long accept_ra;

	if (events & SRV6_FORWARDING_ON) {
		if (model_sysctl_value(state, "ipv6", ifindex, "accept_ra", &accept_ra, err))
			return -1;
		if (accept_ra == ACCEPT_RA_DESPITE_FORWARDING)
			return 0;
	}
	return state_raise(state, &device, events, err);
}

int model_sysctl_effects(struct state *state, const struct entry *op, struct srv6_error *err)
{
	const unsigned int ifindex = entry_key(op).number;
	struct srv6_change written;
	unsigned int events;

	entry_unpack(op, &written);
	events = srv6_sysctl_events(&written);
	/* Turning IPv6 on again makes addresses and routes. */
	state->unlisted_rows |= row_bit(&srv6_route_object) | row_bit(&srv6_address_object);
	if (!ifindex && overwrite_followers(state, &written, err))
		return -1;
	if (!events)
		return 0;

	/* rt6_purge_dflt_routers() works on all devices, whichever is named. */
	if (ifindex && !(events & SRV6_FORWARDING_ON))
		return raise_on_device(state, ifindex, events, err);
	if (state_load(state, &srv6_device_object, err))
		return -1;
	for_each_entry(entry, &state->objects)
		if (entry_kind(entry) == &srv6_device_object &&
		    raise_on_device(state, entry_key(entry).number, events, err))
			return -1;
	return 0;
}
