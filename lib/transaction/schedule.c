// SPDX-License-Identifier: GPL-2.0-only
/*
 * Puts the differences in an order in which each step finds what it needs, and traffic keeps
 * flowing: the early deletes, then what is wanted, a phase at a time, and the late deletes last.
 * Within a phase the file's order is kept, except that a step waits for its base.
 */
#include "diff.h"

static int schedule(struct diff *diff, struct step *step, struct srv6_error *err)
{
	struct step *copy = steps_copy(&diff->transaction->steps, step, err);

	if (!copy)
		return -1;
	/* The comparison may have changed the verb since the request was encoded. */
	copy->message.nlmsg_flags = srv6_verb_flags(copy->verb);
	step->state = STEP_SCHEDULED;
	return 0;
}

/* A kind at a time, from the top of the table, so that a base goes after what stands on it. */
static int schedule_deletes(struct diff *diff, const struct steps *deletes, struct srv6_error *err)
{
	for (size_t row = 0; row < srv6_nobjects; row++)
		for_each_step(step, deletes)
			if (step_is_of(step, srv6_objects[row]) && schedule(diff, step, err))
				return -1;
	return 0;
}

/* Only a base can have one in its own phase, as a VLAN on a VLAN has. */
static bool waits_for_base(const struct diff *diff, const struct step *step)
{
	struct srv6_change change;
	struct srv6_error unused;
	struct srv6_bases bases;

	if (!step_object(step)->is_base || step_unpack(step, &change, &unused))
		return false;
	srv6_change_bases(&change, &bases);
	for (size_t i = 0; i < bases.count; i++)
		for_each_step_at(base, &diff->wanted, &bases.all[i].key)
			if (base->state == STEP_PENDING && base->phase == step->phase)
				return true;
	return false;
}

/* Schedules the pending steps of a phase, and counts those that it leaves waiting. */
static int schedule_round(struct diff *diff, enum srv6_phase phase, bool may_wait, size_t *waiting,
			  struct srv6_error *err)
{
	*waiting = 0;
	for_each_step(step, &diff->wanted) {
		if (step->state != STEP_PENDING || step->phase != phase)
			continue;
		if (may_wait && waits_for_base(diff, step))
			(*waiting)++;
		else if (schedule(diff, step, err))
			return -1;
	}
	return 0;
}

static int schedule_phase(struct diff *diff, enum srv6_phase phase, struct srv6_error *err)
{
	size_t waiting = SIZE_MAX;
	bool may_wait = true;

	while (waiting) {
		const size_t before = waiting;

		if (schedule_round(diff, phase, may_wait, &waiting, err))
			return -1;
		/* Steps that wait for each other are sent as they are, for the kernel to refuse. */
		may_wait = waiting < before;
	}
	return 0;
}

/* A bit for each phase that has a step to send. The wanted steps may be a million, and those few. */
static unsigned int pending_phases(const struct diff *diff)
{
	unsigned int phases = 0;

	for_each_step(step, &diff->wanted)
		if (step->state == STEP_PENDING)
			phases |= 1U << step->phase;
	return phases;
}

int diff_schedule(struct diff *diff, struct srv6_error *err)
{
	const unsigned int phases = pending_phases(diff);

	if (schedule_deletes(diff, &diff->early, err))
		return -1;
	for (enum srv6_phase phase = 0; phase < SRV6_NPHASES; phase++) {
		if ((phases & 1U << phase) && schedule_phase(diff, phase, err))
			return -1;
		/* New devices carry no traffic yet. The probes precede all that moves any. */
		if (phase == SRV6_PHASE_DEVICES && schedule_deletes(diff, &diff->probes, err))
			return -1;
	}
	if (schedule_deletes(diff, &diff->late_others, err))
		return -1;
	return schedule_deletes(diff, &diff->late_bases, err);
}
