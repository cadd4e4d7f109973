// SPDX-License-Identifier: GPL-2.0-only
/*
 * The model's handling of sysctls. It reads the sysctls that decide how the kernel reacts to other
 * changes, and predicts the side effects of writing a sysctl.
 */
#include <srv6/sysctl.h>

#include "state/model.h"

#define ACCEPT_RA_DESPITE_FORWARDING 2

static int find_sysctl(struct state *state, const char *family, const struct srv6_device *device,
		       const char *leaf, struct entry **sysctl, struct srv6_error *err)
{
	struct srv6_change change;
	struct srv6_key key;

	srv6_sysctl_of_device(&change, family, device->name, device->facts.ifindex, leaf);
	key = srv6_change_key(&change);
	if (!store_find_any(&state->objects, &key, NULL) && state_read_sysctl(state, &change, err))
		return -1;
	*sysctl = state_find(state, &key);
	return 0;
}

int model_find_sysctl(struct state *state, const char *family, unsigned int ifindex,
		      const char *leaf, struct entry **sysctl, struct srv6_error *err)
{
	struct srv6_device device = { "all" };

	*sysctl = NULL;
	if (state_load(state, &srv6_device_object, err))
		return -1;
	if (ifindex && !state_get_device(state, ifindex, &device))
		return 0;
	return find_sysctl(state, family, &device, leaf, sysctl, err);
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

/*
 * Gets the device as it was read from the kernel. Returns false if only the model has created it.
 */
static bool get_original(struct state *state, unsigned int ifindex, struct srv6_device *device)
{
	const struct srv6_key key = srv6_device_key(ifindex);
	const struct entry *original = state_find_original(state, &key);
	struct srv6_change change;

	if (!original)
		return false;
	entry_unpack(original, &change);
	memcpy(device, srv6_model(&change), sizeof(*device));
	return true;
}

int model_find_own_mtu(struct state *state, unsigned int ifindex, struct entry **sysctl,
		       struct srv6_error *err)
{
	struct srv6_device device;
	struct srv6_change change;

	*sysctl = NULL;
	if (!get_original(state, ifindex, &device))
		return 0;
	if (find_sysctl(state, "ipv6", &device, "mtu", sysctl, err))
		return -1;
	if (!*sysctl)
		return 0;
	entry_unpack(*sysctl, &change);
	if (srv6_sysctl_number(&change) == device.facts.mtu)
		*sysctl = NULL;
	return 0;
}

static int mark_as_reset(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct state *state = arg;
	struct entry *sysctl = state_find(state, &key);

	sysctl = sysctl ?: state_add_listed(state, found, state_last_rank(state), err);
	if (!sysctl)
		return -1;
	sysctl->is_changed = true;
	return 0;
}

int model_endanger_own_mtu(struct state *state, unsigned int ifindex, struct srv6_error *err)
{
	struct entry *mtu;

	if (model_find_own_mtu(state, ifindex, &mtu, err))
		return -1;
	if (mtu)
		mtu->is_at_risk = true;
	return 0;
}

/*
 * Only the IPv6 MTU and the neighbour sysctls are needed here. The device's other sysctls are part
 * of the link's netlink message, from which lib/object/device/settings.c restores them.
 */
int model_forget_sysctls(struct state *state, unsigned int ifindex, const char *family,
			 struct srv6_error *err)
{
	struct srv6_device device;

	if (!state->nl || !get_original(state, ifindex, &device))
		return 0;
	return model_endanger_own_mtu(state, ifindex, err) ?:
		       srv6_sysctl_read_neigh(family, device.name, ifindex, mark_as_reset, state,
					      err);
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
	if ((events & SRV6_IPV6_OFF) && model_endanger_own_mtu(state, ifindex, err))
		return -1;
	return state_raise(state, &device, events, err);
}

int model_sysctl_effects(struct state *state, const struct entry *op, struct srv6_error *err)
{
	const unsigned int ifindex = entry_key(op).number;
	struct srv6_change written;
	unsigned int events;

	entry_unpack(op, &written);
	events = srv6_sysctl_events(&written);
	/* The sysctl may turn IPv6 on again, and the kernel then creates addresses and routes. */
	state->unlisted_rows |= row_bit(&srv6_route_object) | row_bit(&srv6_address_object);
	if (!ifindex && overwrite_followers(state, &written, err))
		return -1;
	if (!events)
		return 0;

	/*
	 * Turning forwarding on for one device makes the kernel's rt6_purge_dflt_routers() purge
	 * learnt routers on all devices.
	 */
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
