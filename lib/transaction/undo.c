// SPDX-License-Identifier: GPL-2.0-only
/*
 * Bringing back a snapshot. Routes need nexthops and nexthops need routes to their gateways, so
 * it goes in passes, until one finds nothing to mend.
 */
#include "undo.h"

#include <errno.h>

#define PASSES 8
#define PATIENT_PASS 3 /* from here on, wait: an address may still be tentative */
#define WAIT_MICROSECONDS 700000

static int remove_made(struct srv6_plan *plan, const struct snapshot *snapshot,
		       struct srv6_error *err)
{
	struct srv6_change change;

	for_each_step(step, &snapshot->made) {
		char name[IFNAMSIZ];

		if (step_unpack(step, &change, err))
			return -1;
		change.verb = SRV6_DEL;
		/* It may have gone with another, or by a later step. */
		if (srv6_object_is_device(change.object) &&
		    (!if_indextoname(change.device.facts.ifindex, name) ||
		     !streq(name, change.device.name)))
			continue;
		if (srv6_change_send(plan->nl, &change, NULL, err) && err->errnum != ENOENT)
			return -1;
	}
	return 0;
}

static int restore_settings(struct srv6_plan *plan, const struct snapshot *snapshot,
			    struct srv6_error *err)
{
	struct srv6_change change;

	for_each_step(step, &snapshot->settings)
		if (step_unpack(step, &change, err) ||
		    (srv6_change_send(plan->nl, &change, NULL, err) && err->errnum != ENOENT))
			return -1;
	return 0;
}

static void mend_device(struct mending *mending, const struct srv6_device *was,
			const struct srv6_device *is)
{
	struct srv6_nl *nl = mending->plan->nl;

	if (!is && !was->kind)
		srv6_refused(mending->why, 0, "device '%s' is gone", was->name);
	else if (!is)
		srv6_device_add(nl, was, mending->why);
	else if (is->facts.master != was->facts.master)
		srv6_link_set_master(nl, is->name, was->facts.master, mending->why);
	else if (is->facts.up != was->facts.up || is->reorder_hdr != was->reorder_hdr ||
		 is->facts.group != was->facts.group)
		srv6_device_set(nl, was, mending->why);
	else
		return;
	mending->differences++;
}

static int mend_devices(struct mending *mending, struct srv6_error *err)
{
	struct srv6_devices now;
	int ret;

	if (!mending->snapshot->devices.count)
		return 0;
	ret = srv6_devices_load(mending->plan->nl, &now, err);
	srv6_for_each_device(was, &mending->snapshot->devices)
		if (!ret)
			mend_device(mending, was, srv6_devices_indexed(&now, was->facts.ifindex));
	srv6_devices_free(&now);
	return ret;
}

static void mend_attachments(struct mending *mending)
{
	struct srv6_error why;

	for_each_step(step, &mending->snapshot->attachments) {
		struct nl_msg *request = nlmsg_convert(&step->message);

		if (request)
			nlmsg_hdr(request)->nlmsg_flags = NLM_F_CREATE | NLM_F_EXCL;
		if (srv6_nl_ask(mending->plan->nl, request, NULL, NULL, &why)) {
			if (why.errnum == EEXIST)
				continue;
			*mending->why = why;
		}
		mending->differences++;
	}
}

static int mend_nexthops(struct mending *mending, struct srv6_error *err)
{
	struct srv6_nl *nl = mending->plan->nl;
	struct srv6_change was;
	struct srv6_nexthop is;

	for_each_step(step, &mending->snapshot->nexthops) {
		bool exists;

		if (step_unpack(step, &was, err))
			return -1;
		exists = !srv6_nexthop_get(nl, was.nexthop.id, &is, err);
		if (exists && is.proto == was.nexthop.proto &&
		    srv6_nexthop_equal(&was.nexthop, &is))
			continue;
		if (exists && !srv6_nexthop_can_become(&is, &was.nexthop))
			srv6_nexthop_change(nl, SRV6_DEL, &is, mending->why);
		srv6_change_send(nl, &was, NULL, mending->why);
		mending->differences++;
	}
	return 0;
}

static int mend(struct mending *mending, struct srv6_error *err)
{
	if (mend_devices(mending, err))
		return -1;
	mend_attachments(mending);
	return mend_nexthops(mending, err) ?: mend_routes(mending, err);
}

int plan_undo(struct srv6_plan *plan, struct snapshot *snapshot, struct srv6_error *err)
{
	struct srv6_error why = { .text = "something else keeps changing them" };
	struct mending mending = { plan, snapshot, 0, &why };

	if ((!snapshot->has_routes && take_back_routes(plan, err)) ||
	    remove_made(plan, snapshot, err) || restore_settings(plan, snapshot, err))
		return -1;
	if (!snapshot->has_routes)
		return 0;
	for (int pass = 0; pass < PASSES; pass++) {
		if (pass > PATIENT_PASS)
			usleep(WAIT_MICROSECONDS);
		mending.differences = 0;
		if (mend(&mending, err))
			return -1;
		if (!mending.differences)
			return 0;
	}
	return srv6_refused(err, 0, "%zu objects still differ: %.1000s", mending.differences,
			    why.text);
}
