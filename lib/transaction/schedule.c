// SPDX-License-Identifier: GPL-2.0-only
/*
 * Puts the differences in an order in which each step finds what it needs, and traffic keeps
 * flowing: the early deletes, then what is wanted, a phase at a time, and the late deletes last.
 * Within a phase the file's order is kept, except where objects have a rank.
 */
#include "diff.h"

/* A kind at a time, from the top of the table, so that a base goes after what stands on it. */
static int schedule_deletes(struct diff *diff, const struct steps *deletes, struct srv6_error *err)
{
	for (size_t row = 0; row < srv6_nobjects; row++)
		for_each_step(step, deletes)
			if (step_is_of(step, srv6_objects[row]) &&
			    !steps_copy(&diff->transaction->steps, step, err))
				return -1;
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
	struct srv6_transaction *transaction = diff->transaction;
	const unsigned int phases = pending_phases(diff);

	if (settle_note_steps(transaction, &diff->wanted, STEP_FULFILLED, err))
		return -1;
	if (schedule_deletes(diff, &diff->plan.orphans, err))
		return -1;
	if (schedule_deletes(diff, &diff->plan.early, err))
		return -1;
	if (diff->plan.early.count)
		transaction->early_deletes = transaction->steps.count;
	for (enum srv6_phase phase = 0; phase < SRV6_NPHASES; phase++) {
		if ((phases & 1U << phase) && steps_copy_phase(&transaction->steps, &diff->wanted,
							       phase, &transaction->devices, err))
			return -1;
		/* The probes precede all that moves traffic from one route to another. */
		if (phase == SRV6_PHASE_DEVICES && schedule_deletes(diff, &diff->plan.probes, err))
			return -1;
	}
	if (schedule_deletes(diff, &diff->plan.late_others, err))
		return -1;
	return schedule_deletes(diff, &diff->plan.late_bases, err);
}
