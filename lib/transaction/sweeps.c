// SPDX-License-Identifier: GPL-2.0-only
/* A sweep is entered for each device that it reaches, so that an object need ask only of its own. */
#include "sweeps.h"

struct swept {
	struct srv6_keyed keyed;
	unsigned int effects;
};

/* A VLAN that a configuration declares knows its parent only by name. */
static bool stands_on(const struct srv6_device *device, unsigned int ifindex,
		      const struct srv6_devices *devices)
{
	const struct srv6_device *parent;

	if (device->facts.parent || !*device->link)
		return device->facts.parent == ifindex;
	parent = srv6_devices_named(devices, device->link);
	return parent && parent->facts.ifindex == ifindex;
}

/* A bond or a bridge has it from its ports, and a veth from its peer. */
static bool has_carrier_from(const struct srv6_device *device, const struct srv6_device *other)
{
	if (device->facts.ifindex == other->facts.master)
		return device->kind != SRV6_DEVICE_VRF;
	return device->facts.ifindex == other->facts.peer;
}

/* What a sweep of one device, which may be unknown, does to another. */
static unsigned int effects_on(const struct srv6_device *device, const struct srv6_sweep *sweep,
			       const struct srv6_device *swept, const struct srv6_devices *devices)
{
	if (stands_on(device, sweep->ifindex, devices))
		return sweep->effects | SRV6_SWEEP_BY_PARENT;
	if (!swept || !has_carrier_from(device, swept))
		return 0;
	return sweep->effects & (SRV6_SWEEP_DOWN | SRV6_SWEEP_CARRIER) ? SRV6_SWEEP_CARRIER : 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call has added an effect to a device. */
int sweeps_add(struct sweeps *sweeps, struct srv6_sweep sweep, const struct srv6_devices *devices,
	       struct srv6_error *err)
{
	const struct srv6_key key = { &srv6_device_object, sweep.ifindex };
	const struct srv6_device *origin;
	struct swept *swept;

	sweeps->anywhere |= sweep.effects;
	if (!sweep.effects || !sweep.ifindex) {
		sweeps->everywhere |= sweep.effects;
		return 0;
	}
	swept = srv6_keymap_add(&sweeps->devices, &key, sizeof(*swept), err);
	if (!swept)
		return -1;
	swept->effects |= sweep.effects;
	if (!sweep.reaches_stack)
		return 0;
	origin = srv6_devices_indexed(devices, sweep.ifindex);
	srv6_for_each_device(device, devices) {
		const struct srv6_sweep next = { effects_on(device, &sweep, origin, devices),
						 device->facts.ifindex, true };

		if (next.effects && (next.effects & ~sweeps_of(sweeps, next.ifindex)) &&
		    sweeps_add(sweeps, next, devices, err))
			return -1;
	}
	return 0;
}

unsigned int sweeps_of(const struct sweeps *sweeps, unsigned int ifindex)
{
	const struct srv6_key key = { &srv6_device_object, ifindex };
	const struct swept *swept = srv6_keymap_find(&sweeps->devices, &key);

	return swept ? swept->effects : 0;
}

unsigned int sweeps_under(const struct sweeps *sweeps, const struct srv6_change *change)
{
	unsigned int effects = 0;
	struct srv6_bases bases;

	if (!sweeps->anywhere)
		return 0;
	srv6_change_bases(change, &bases);
	for (const struct srv6_base *base = bases.all; base < bases.all + bases.count; base++)
		if (base->key.object == &srv6_device_object && base->tie == SRV6_TIE_NEEDS)
			effects |= sweeps->everywhere | sweeps_of(sweeps, base->key.number);
	return effects;
}

bool sweeps_reach(const struct sweeps *sweeps, const struct srv6_change *change, bool at_worst)
{
	const unsigned int effects = change->object->is_swept ? sweeps_under(sweeps, change) : 0;

	return effects &&
	       change->object->is_swept(change, effects | (at_worst ? SRV6_SWEEP_AT_WORST : 0));
}

struct srv6_sweep sweep_of_deleting(const struct srv6_change *change)
{
	struct srv6_change delete;
	struct srv6_error unused;

	if (!change->object->address || srv6_found_copy(&delete, change, &unused))
		return (struct srv6_sweep){};
	srv6_change_to_delete(&delete);
	return srv6_change_sweep(&delete);
}

void sweeps_free(struct sweeps *sweeps)
{
	srv6_keymap_free(&sweeps->devices);
	*sweeps = (struct sweeps){};
}
