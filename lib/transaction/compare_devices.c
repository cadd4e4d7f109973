// SPDX-License-Identifier: GPL-2.0-only
/* The VLANs and VRFs that a configuration wants, against the kernel's. */
#include "converge.h"

const struct step *old_device(const struct convergence *c, unsigned int ifindex)
{
	struct srv6_change old;
	struct srv6_error unused;

	for_each_step(step, &c->old_devices)
		if (!step_unpack(step, &old, &unused) && old.device.facts.ifindex == ifindex)
			return step;
	return NULL;
}

static bool is_ours(const struct srv6_device *device)
{
	return device->kind && device->facts.group == SRV6_OWNER;
}

/* In what cannot be changed, and what the kernel allows only one of. */
static bool is_twin(const struct srv6_device *a, const struct srv6_device *b)
{
	return a->kind == b->kind && a->table == b->table && a->id == b->id &&
	       a->protocol == b->protocol && streq(a->link, b->link);
}

static bool stands_in_the_way(const struct convergence *c, const struct srv6_device *device)
{
	const struct step *parent = old_device(c, device->facts.parent);
	struct srv6_change wanted;
	struct srv6_error unused;

	for_each_step(step, &c->wanted_devices)
		if (!step_unpack(step, &wanted, &unused) &&
		    streq(wanted.device.name, device->name) != is_twin(&wanted.device, device))
			return true;
	return parent && parent->state == STEP_AGAIN;
}

static int judge_existing(struct convergence *c, const struct srv6_device *device,
			  struct srv6_error *err)
{
	const bool early = stands_in_the_way(c, device);
	const struct srv6_device *after = srv6_devices_named(&c->plan->devices, device->name);
	struct srv6_change change;
	struct step *step;

	if (old_device(c, device->facts.ifindex) ||
	    (!early && after && !old_device(c, device->facts.parent)))
		return 0;
	if (!device->kind && after && after->kind)
		return srv6_bad_input(err, "device '%s' exists, and is no %s", device->name,
				      srv6_device_kind_name(after->kind));
	if (!is_ours(device))
		conflict(c, 0, "device '%s' would be deleted", device->name);
	srv6_change_of_device(&change, SRV6_DEL, device);
	step = steps_add(&c->old_devices, &change, 0, err);
	if (step)
		step->state = early ? STEP_AGAIN : STEP_PENDING;
	return step ? 0 : -1;
}

static int judge_wanted(struct convergence *c, struct step *step, struct srv6_error *err)
{
	const struct srv6_device *is;
	struct srv6_change change;
	struct srv6_device *wanted = &change.device;

	if (step_unpack(step, &change, err) ||
	    (*wanted->link &&
	     srv6_device_index(&c->plan->devices, wanted->link, &wanted->facts.parent, err)))
		return -1;
	is = srv6_devices_named(&c->before, wanted->name);
	if (is && !old_device(c, is->facts.ifindex)) {
		wanted->facts.up = wanted->state_given ? wanted->facts.up : is->facts.up;
		wanted->facts.group = is->facts.group;
		step->verb = SRV6_CHANGE;
		if (wanted->facts.up == is->facts.up && wanted->reorder_hdr == is->reorder_hdr)
			step->state = STEP_DONE;
		else if (!is_ours(is))
			conflict(c, step->line, "device '%s' would be changed", is->name);
	}
	memcpy(step + 1, wanted, sizeof(*wanted));
	return 0;
}

int compare_devices(struct convergence *c, struct srv6_error *err)
{
	size_t before;

	/* A device takes those on top of it along. */
	do {
		before = c->old_devices.count;
		srv6_for_each_device(device, &c->before)
			if (judge_existing(c, device, err))
				return -1;
	} while (c->old_devices.count > before);
	srv6_for_each_device(device, &c->before)
		if (old_device(c, device->facts.master) && !old_device(c, device->facts.ifindex))
			conflict(c, 0, "device '%s' would lose its place in a VRF", device->name);
	for_each_step(step, &c->wanted_devices)
		if (plan_outcome(c->plan, judge_wanted(c, step, err), step->line, err))
			return -1;
	return 0;
}
