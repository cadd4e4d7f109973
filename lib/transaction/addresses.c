// SPDX-License-Identifier: GPL-2.0-only
/*
 * What becomes of this host's addresses, and so of the routes that have one as their source, and of
 * a device's IPv4 when its last address goes. One address may be on several devices, and those of one
 * VRF stand in for each other.
 */
#include <linux/rtnetlink.h>

#include "diff.h"

enum fate_event {
	FATE_STAYS = 1 << 0,
	FATE_WANTED = 1 << 1,
	FATE_GOES_EARLY = 1 << 2,
	FATE_GOES_LATE = 1 << 3,
};

/* Of an address in one table, or with RT_TABLE_UNSPEC in all together. */
struct fate {
	struct srv6_keyed keyed;
	unsigned int events; /* enum fate_event */
};

static struct srv6_key key_of(const struct srv6_addr *addr, uint32_t table)
{
	struct srv6_key key = { .number = table, .family = addr->family };

	memcpy(key.bytes, addr->bytes, sizeof(key.bytes));
	return key;
}

static unsigned int events_of(const struct diff *diff, const struct srv6_addr *addr, uint32_t table)
{
	const struct srv6_key key = key_of(addr, table);
	const struct fate *fate = srv6_keymap_find(&diff->plan.addresses, &key);

	return fate ? fate->events : 0;
}

/* That of its device's VRF, as the lines leave it. */
static uint32_t table_of(const struct diff *diff, const struct srv6_change *address)
{
	const unsigned int ifindex = srv6_change_key(address).number;
	const struct srv6_devices *devices = &diff->plan.devices;
	const struct srv6_device *device;

	if (!srv6_devices_indexed(devices, ifindex))
		devices = &diff->present_devices;
	device = srv6_devices_indexed(devices, ifindex);
	if (device && device->facts.master)
		device = srv6_devices_indexed(devices, device->facts.master);
	return device && device->kind == SRV6_DEVICE_VRF ? device->table : RT_TABLE_MAIN;
}

static int note_event(struct diff *diff, const struct srv6_change *address, enum fate_event event,
		      struct srv6_error *err)
{
	const uint32_t tables[] = { table_of(diff, address), RT_TABLE_UNSPEC };

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		const struct srv6_key key = key_of(address->object->address(address), tables[i]);
		struct fate *fate = srv6_keymap_add(&diff->plan.addresses, &key, sizeof(*fate),
						    err);

		if (!fate)
			return -1;
		fate->events |= event;
	}
	return 0;
}

/* Of the change's source. A table that has no such address of its own borrows another's. */
static unsigned int source_events(const struct diff *diff, const struct srv6_change *change)
{
	const struct srv6_addr *source = diff->plan.loses_addresses ? srv6_change_source(change) :
								      NULL;

	if (!source)
		return 0;
	return events_of(diff, source, srv6_change_key(change).number) ?:
		       events_of(diff, source, RT_TABLE_UNSPEC);
}

bool addresses_take_source(const struct diff *diff, const struct srv6_change *found)
{
	const unsigned int events = source_events(diff, found);

	if (events & FATE_STAYS)
		return false;
	return (events & FATE_GOES_EARLY) || events == FATE_GOES_LATE;
}

/* A device that keeps running has its present VRF, unless a line changes that. */
static int plan_devices(struct diff *diff, struct srv6_error *err)
{
	struct srv6_change setting;

	srv6_for_each_device(device, &diff->transaction->devices) {
		const struct srv6_device *present = srv6_devices_indexed(&diff->present_devices,
									 device->facts.ifindex);
		struct srv6_device planned = *device;

		if (present)
			planned.facts.master = present->facts.master;
		if (srv6_devices_put(&diff->plan.devices, &planned, err))
			return -1;
	}
	for_each_step(step, &diff->wanted) {
		const struct srv6_object *object = step_object(step);

		if (!object->is_setting || !object->track || step->state != STEP_PENDING)
			continue;
		if (step_unpack(step, &setting, err) ||
		    object->track(&setting, &diff->plan.devices, err))
			return -1;
	}
	return 0;
}

static int note_if_staying(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct diff *diff = arg;
	const struct step *step = diff_find_wanted(diff, &key);
	struct srv6_change wanted;

	if (step && step_unpack(step, &wanted, err))
		return -1;
	if (step ? !srv6_change_can_become(found, &wanted) : ownership_retires(diff, found))
		return 0;
	if (impact_on(diff, found).deleted)
		return 0;
	if (note_event(diff, found, FATE_STAYS, err))
		return -1;
	return sweeps_add(&diff->plan.averted, sweep_of_deleting(found), NULL, err);
}

int addresses_plan(struct diff *diff, const struct srv6_object *object, struct srv6_error *err)
{
	struct srv6_change wanted;

	if (!object->address)
		return 0;
	if (plan_devices(diff, err) || diff_dump(diff, object, note_if_staying, err))
		return -1;
	if (!diff_wants(diff, object))
		return 0;
	for_each_step(step, &diff->wanted) {
		if (!step_is_of(step, object) || step->state != STEP_PENDING)
			continue;
		if (step_unpack(step, &wanted, err) || note_event(diff, &wanted, FATE_WANTED, err))
			return -1;
		if (sweeps_add(&diff->plan.averted_late, sweep_of_deleting(&wanted), NULL, err))
			return -1;
	}
	return 0;
}

bool addresses_must_go_early(const struct diff *diff, const struct srv6_change *found)
{
	const struct srv6_addr *addr = found->object->address ? found->object->address(found) :
								NULL;
	struct srv6_sweep sweep;

	if (!addr)
		return false;
	/* It moves to another device, where it is tentative at first, and so no source yet. */
	if (addr->family == AF_INET6)
		return (events_of(diff, addr, table_of(diff, found)) &
			(FATE_STAYS | FATE_WANTED)) == FATE_WANTED;
	sweep = sweep_of_deleting(found);
	return sweep.effects & ~sweeps_of(&diff->plan.averted, sweep.ifindex) &
	       ~sweeps_of(&diff->plan.averted_late, sweep.ifindex);
}

int addresses_note_loss(struct diff *diff, const struct srv6_change *found, bool early,
			struct srv6_error *err)
{
	struct srv6_sweep sweep;

	if (!found->object->address || srv6_change_maker(found) == SRV6_MADE_BY_KERNEL)
		return 0;
	if (note_event(diff, found, early ? FATE_GOES_EARLY : FATE_GOES_LATE, err))
		return -1;
	diff->plan.loses_addresses = true;
	if (!early)
		return 0;
	sweep = sweep_of_deleting(found);
	sweep.effects &= ~sweeps_of(&diff->plan.averted, sweep.ifindex);
	return sweeps_add(&diff->plan.sweeps, sweep, NULL, err);
}

int addresses_check_sources(struct diff *diff, struct srv6_error *err)
{
	char text[SRV6_ADDR_TEXT];
	struct srv6_change wanted;

	if (!diff->plan.loses_addresses)
		return 0;
	for_each_step(step, &diff->wanted) {
		unsigned int events;

		if (!step_object(step)->source || step->state != STEP_PENDING)
			continue;
		if (step_unpack(step, &wanted, err))
			return -1;
		events = source_events(diff, &wanted);
		if (!events || (events & (FATE_STAYS | FATE_WANTED)))
			continue;
		srv6_bad_input(err, "its source %s would not be there: no line has that address",
			       srv6_addr_format(srv6_change_source(&wanted), text));
		transaction_complain(diff->transaction, step->line, err);
	}
	return 0;
}
