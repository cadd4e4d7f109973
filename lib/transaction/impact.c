// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel removes more than it is asked to, and mostly says nothing:
 *
 *  - what stands on a deleted base;
 *  - what a sweep reaches (see <srv6/object.h>);
 *  - the routes whose source is a deleted address. In IPv6 they stay, without their source.
 *    addresses.c foresees that.
 *
 * A comparison must know this beforehand, to send those of ours again and to spare those of others.
 */
#include "diff.h"

bool impact_deletes(const struct diff *diff, const struct srv6_key *key)
{
	return steps_have(&diff->plan.early, key) || steps_have(&diff->plan.late_bases, key);
}

static void add_bases(const struct diff *diff, const struct srv6_change *found,
		      struct impact *impact)
{
	struct srv6_bases bases;

	srv6_change_bases(found, &bases);
	for (const struct srv6_base *base = bases.all; base < bases.all + bases.count; base++) {
		const bool early = steps_have(&diff->plan.early, &base->key);

		if (!impact_deletes(diff, &base->key))
			continue;
		if (base->tie == SRV6_TIE_MASTER) {
			impact->loses_master = true;
			impact->loses_master_early = early;
			continue;
		}
		impact->harmed = true;
		impact->with_base = true;
		impact->deleted |= base->tie == SRV6_TIE_NEEDS;
		impact->early |= early;
	}
}

struct impact impact_on(const struct diff *diff, const struct srv6_change *found)
{
	const struct plan *plan = &diff->plan;
	struct impact impact = {};

	if (plan->early.count || plan->late_bases.count)
		add_bases(diff, found, &impact);
	/* A sweep removes no device and no setting. compare.c asks whether it resets them. */
	if (!found->object->is_setting &&
	    srv6_object_general(found->object) != &srv6_device_object &&
	    sweeps_reach(&plan->sweeps, found, false)) {
		impact.harmed = true;
		impact.deleted = true;
		impact.early = true;
	}
	impact.harmed |= addresses_take_source(diff, found);
	return impact;
}

int impact_note_step(struct diff *diff, struct step *step, struct srv6_error *err)
{
	struct srv6_change wanted;
	struct srv6_sweep sweep;

	if (step_unpack(step, &wanted, err))
		return -1;
	sweep = srv6_change_sweep(&wanted);
	if (diff->is_cautious && (sweep.effects & SWEEP_LOSSES))
		return diff_defer(diff, step, diff->harm, err);
	return sweeps_add(&diff->plan.sweeps, sweep, &diff->present_devices, err);
}

static int plan_setting(const struct srv6_change *found, void *diff, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct step *step = diff_find_wanted(diff, &key);
	struct srv6_change wanted;
	const char *doubt;

	if (!step || step->state != STEP_PENDING)
		return 0;
	if (step_unpack(step, &wanted, err))
		return -1;
	if (found->object->fulfils(&wanted, found))
		return 0;
	doubt = step->purpose == STEP_CLEANUP ? diff_may_be_mistyped(diff, found) : NULL;
	return doubt ? diff_defer(diff, step, doubt, err) : impact_note_step(diff, step, err);
}

int impact_plan_settings(struct diff *diff, struct srv6_error *err)
{
	for (size_t row = 0; row < srv6_nobjects; row++) {
		const struct srv6_object *object = srv6_objects[row];

		if (object->is_setting && diff_wants(diff, object) &&
		    diff_dump(diff, object, plan_setting, err))
			return -1;
	}
	return 0;
}

static int resend_followers_of(struct diff *diff, const struct srv6_change *written,
			       struct srv6_error *err)
{
	struct srv6_change setting;

	for_each_step(step, &diff->wanted) {
		if (!step_is_of(step, written->object) || step->state != STEP_FULFILLED)
			continue;
		if (step_unpack(step, &setting, err))
			return -1;
		if (written->object->follows(&setting, written))
			step->state = STEP_PENDING;
	}
	return 0;
}

/* Only a setting of no one device writes others. */
int impact_resend_followers(struct diff *diff, const struct srv6_object *object,
			    struct srv6_error *err)
{
	struct srv6_change written;

	if (!object->follows)
		return 0;
	for_each_step(step, &diff->wanted) {
		if (!step_is_of(step, object) || step->state != STEP_PENDING ||
		    step->phase != SRV6_PHASE_SYSCTLS)
			continue;
		if (step_unpack(step, &written, err) || resend_followers_of(diff, &written, err))
			return -1;
	}
	return 0;
}
