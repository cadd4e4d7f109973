// SPDX-License-Identifier: GPL-2.0-only
/*
 * Predicts the side effects of changes to devices. A state has one object for each device, and
 * three more for its MTU, its VRF and its up/down state. Whichever of these an operation names,
 * update_device() updates them together. It also raises the resulting events, and propagates the
 * change to the devices that are stacked on this one.
 */
#include "state/model.h"

/* NOLINTBEGIN(misc-no-recursion): each level moves along a stack of devices, which is shallow. */

__attribute__((noinline)) bool state_get_device(struct state *state, unsigned int ifindex,
						struct srv6_device *device)
{
	const struct srv6_key key = srv6_device_key(ifindex);
	const struct entry *entry = ifindex ? state_find(state, &key) : NULL;
	struct srv6_change change;

	if (!entry)
		return false;
	entry_unpack(entry, &change);
	memcpy(device, srv6_model(&change), sizeof(*device));
	return true;
}

/*
 * Replaces a device or a link setting in the state with its new version. A setting whose value has
 * not changed is left alone.
 */
static int supersede(const struct srv6_change *change, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(change);
	struct state *state = arg;
	struct entry *old = state_find(state, &key), *new;
	struct srv6_change was;

	if (old && change->object->is_setting) {
		entry_unpack(old, &was);
		if (change->object->compare(change, &was) == SRV6_IDENTICAL)
			return 0;
	}
	new = model_add_change(state, change, state_last_rank(state), err);
	if (!new)
		return -1;
	if (!old)
		return 0;
	new->is_matched = old->is_matched;
	old->is_removed = old->is_changed = true;
	if (state->op && srv6_key_equal(&key, state->op->body->key))
		return model_note_loss(state, old, LOSS_NAMED, err);
	return change->object->is_setting ? model_note_loss(state, old, LOSS_SIDE_EFFECT, err) : 0;
}

static __attribute__((noinline)) int store_device(struct state *state,
						  const struct srv6_device *device,
						  struct srv6_error *err)
{
	struct srv6_device master = {};
	struct srv6_change change;

	state_get_device(state, device->facts.master, &master);
	srv6_device_to_change(device, &change);
	if (supersede(&change, state, err))
		return -1;
	return srv6_link_visit_settings(device, master.name, supersede, state, err);
}

/* Fills an array with the devices that are stacked on this device or are its ports. */
static int find_relatives(struct state *state, unsigned int ifindex, UT_array *devices,
			  struct srv6_error *err)
{
	const struct srv6_key key = srv6_device_key(ifindex);
	const struct resource *resource;
	struct srv6_device device;

	if (state_index(state, row_bit(&srv6_device_object), err))
		return -1;
	resource = state_resource(state, &key);
	if (!resource)
		return 0;
	srv6_for_each_item(struct entry *, dependent, &resource->dependents)
		if (!(*dependent)->is_removed && entry_kind(*dependent) == &srv6_device_object &&
		    state_get_device(state, entry_key(*dependent).number, &device) &&
		    srv6_push(devices, device, err))
			return -1;
	return 0;
}

static int endanger_carrier(struct state *state, unsigned int ifindex, struct srv6_error *err);

/*
 * Raises a possible loss of carrier on the devices whose carrier depends on this device. A bond or
 * a bridge gets its carrier from its ports, a veth from its peer, and a VLAN from its parent.
 */
static int endanger_carriers_near(struct state *state, const struct srv6_device *device,
				  struct srv6_error *err)
{
	struct srv6_device master;
	UT_array relatives = {};
	int ret = find_relatives(state, device->facts.ifindex, &relatives, err);

	srv6_for_each_item(struct srv6_device, relative, &relatives)
		if (!ret && relative->facts.parent == device->facts.ifindex)
			ret = endanger_carrier(state, relative->facts.ifindex, err);
	srv6_array_free(&relatives);
	if (!ret && state_get_device(state, device->facts.master, &master) &&
	    master.kind != SRV6_DEVICE_VRF)
		ret = endanger_carrier(state, master.facts.ifindex, err);
	return ret ?: endanger_carrier(state, device->facts.peer, err);
}

static int endanger_carrier(struct state *state, unsigned int ifindex, struct srv6_error *err)
{
	const struct srv6_key key = srv6_device_key(ifindex);
	const struct resource *resource = state_resource(state, &key);
	struct srv6_device device;

	if (!resource || (resource->endangered_by & SRV6_CARRIER_LOST) ||
	    !state_get_device(state, ifindex, &device))
		return 0;
	if (state_raise(state, &key, SRV6_CARRIER_LOST, err))
		return -1;
	return endanger_carriers_near(state, &device, err);
}

/*
 * Raises the events for a device that goes down. As in the kernel's addrconf_ifdown(), the device's
 * own keep_addr_on_down counts only if the value for `all` is 0.
 */
static int go_down(struct state *state, const struct srv6_device *device, struct srv6_error *err)
{
	const struct srv6_key key = srv6_device_key(device->facts.ifindex);
	long keeps;

	if (model_sysctl_value(state, "ipv6", 0, "keep_addr_on_down", &keeps, err) ||
	    (!keeps &&
	     model_sysctl_value(state, "ipv6", key.number, "keep_addr_on_down", &keeps, err)))
		return -1;
	if (model_endanger_own_mtu(state, key.number, err) ||
	    state_raise(state, &key, SRV6_DOWN | (keeps > 0 ? 0 : SRV6_IPV6_FLUSHED), err))
		return -1;
	return endanger_carriers_near(state, device, err);
}

/*
 * Applies the side effects of a new link MTU. The kernel also overwrites the device's IPv6 MTU
 * sysctl. That counts as a loss only if the sysctl differed from the link's old MTU, which shows
 * that somebody had set it separately.
 */
static int change_mtu(struct state *state, const struct srv6_device *device, struct srv6_error *err)
{
	const struct srv6_key key = srv6_device_key(device->facts.ifindex);
	struct entry *sysctl, *own;

	if (model_find_sysctl(state, "ipv6", key.number, "mtu", &sysctl, err) ||
	    model_find_own_mtu(state, key.number, &own, err))
		return -1;
	if (sysctl)
		sysctl->is_stale = true;
	if (own) {
		own->is_changed = true;
		if (model_note_loss(state, own, LOSS_SIDE_EFFECT, err))
			return -1;
	}
	state->unlisted_rows |= row_bit(&srv6_route_object) | row_bit(&srv6_address_object);
	if (device->facts.mtu >= SRV6_IPV6_MIN_MTU)
		return 0;
	return model_forget_sysctls(state, key.number, "ipv6", err) ?:
		       state_raise(state, &key, SRV6_IPV6_OFF, err);
}

static int update_device(struct state *state, const struct srv6_device *to, struct srv6_error *err);

/*
 * Propagates a parent's change to the devices stacked on it. A VLAN goes down and comes up with its
 * parent, and the MTU of any stacked device is capped at its parent's MTU.
 */
static int pass_on(struct state *state, const struct srv6_device *parent, bool has_new_state,
		   struct srv6_error *err)
{
	UT_array relatives = {};
	int ret = find_relatives(state, parent->facts.ifindex, &relatives, err);

	srv6_for_each_item(struct srv6_device, child, &relatives) {
		if (ret || child->facts.parent != parent->facts.ifindex)
			continue;
		if (has_new_state && child->kind == SRV6_DEVICE_VLAN)
			child->facts.up = parent->facts.up;
		if (child->facts.mtu > parent->facts.mtu && parent->facts.mtu)
			child->facts.mtu = parent->facts.mtu;
		ret = update_device(state, child, err);
	}
	srv6_array_free(&relatives);
	return ret;
}

static int update_device(struct state *state, const struct srv6_device *to, struct srv6_error *err)
{
	struct srv6_device from, down;

	if (!state_get_device(state, to->facts.ifindex, &from))
		return 0;
	if (!memcmp((const void *)&from, (const void *)to, sizeof(from)))
		return 0;
	/* A device that joins or leaves a VRF goes down and up again. */
	if (from.facts.master != to->facts.master && from.facts.up && to->facts.up) {
		down = *to;
		down.facts.up = false;
		return update_device(state, &down, err) ?: update_device(state, to, err);
	}

	if (store_device(state, to, err))
		return -1;
	/* Even a device that is down loses its addresses and neighbours when its VRF changes. */
	if (((from.facts.up && !to->facts.up) || from.facts.master != to->facts.master) &&
	    go_down(state, to, err))
		return -1;
	if (!from.facts.up && to->facts.up) {
		state->has_raised_link = true;
		state->unlisted_rows |= row_bit(&srv6_route_object) | row_bit(&srv6_address_object);
	}
	if (from.facts.mtu != to->facts.mtu && change_mtu(state, to, err))
		return -1;
	if (from.facts.up == to->facts.up && from.facts.mtu == to->facts.mtu)
		return 0;
	return pass_on(state, to, from.facts.up != to->facts.up, err);
}

int model_device_removed(struct state *state, const struct entry *device, struct srv6_error *err)
{
	const unsigned int ifindex = entry_key(device).number;
	UT_array relatives = {};
	int ret;

	if (model_forget_sysctls(state, ifindex, "ipv4", err) ||
	    model_forget_sysctls(state, ifindex, "ipv6", err))
		return -1;
	ret = find_relatives(state, ifindex, &relatives, err);
	srv6_for_each_item(struct srv6_device, port, &relatives) {
		if (ret || port->facts.master != ifindex)
			continue;
		port->facts.master = 0;
		ret = update_device(state, port, err);
	}
	srv6_array_free(&relatives);
	return ret;
}

/* NOLINTEND(misc-no-recursion) */

/*
 * Adds a new device to the state. Its MTU is left as 0, for unknown, so that a line that sets the
 * MTU is always sent.
 */
static int add_device(struct state *state, struct srv6_device *device, struct srv6_error *err)
{
	const struct srv6_key vrf = srv6_resource(SRV6_VRF_OF_TABLE, device->table, AF_UNSPEC);
	struct srv6_device parent;

	/* An undo recreates a device in the down state, and outside its VRF. */
	device->facts.master = 0;
	device->facts.up &= !state->op->is_exact;
	if (device->facts.up && state_get_device(state, device->facts.parent, &parent))
		device->facts.up = parent.facts.up;
	state->has_raised_link |= device->facts.up;
	state->unlisted_rows |= row_bit(&srv6_route_object) | row_bit(&srv6_address_object) |
				row_bit(&srv6_rule_object);
	if (store_device(state, device, err))
		return -1;
	return device->kind == SRV6_DEVICE_VRF ? state_raise(state, &vrf, SRV6_VRF_CREATED, err) :
						 0;
}

int model_change_device(struct state *state, const struct entry *op, struct srv6_error *err)
{
	struct srv6_change change;
	struct srv6_device device;

	entry_unpack(op, &change);
	if (op->verb == SRV6_ADD) {
		memcpy(&device, srv6_model(&change), sizeof(device));
		return add_device(state, &device, err);
	}
	if (!state_get_device(state, entry_key(op).number, &device))
		return 0;
	srv6_device_apply(&device, &change);
	return update_device(state, &device, err);
}
