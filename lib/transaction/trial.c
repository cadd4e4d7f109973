// SPDX-License-Identifier: GPL-2.0-only
/*
 * Some changes must delete before they make, as when a nexthop becomes a group, and all that stands on
 * the old object goes with it. If a later step then waited, a route would be lost. So a partial
 * transaction with early deletes is a "trial": it has a snapshot, and is undone if that happens. This
 * "setback" is given to the next transaction, which leaves all deletes waiting and makes the rest.
 *
 * A trial interrupts traffic, so a watch does not repeat it by itself, unless a link or a nexthop
 * that it lacked has come.
 */
#include <srv6/obstacle.h>

#include "run.h"

struct obstructed {
	struct srv6_keyed keyed;
	bool was_retried;
};

/* A nexthop asks the most of its base. */
static bool is_ready(struct srv6_nl *nl, const struct srv6_key *base)
{
	return srv6_base_is_usable(nl, base, &srv6_nexthop_object);
}

int trial_check_wait(const struct run *run, const struct step *step,
		     const struct srv6_change *change, const char *reason, struct srv6_error *err)
{
	const struct waits *waits = &run->transaction->waits;
	/* The kernel has taken a step in part, and only the undo can take that back. */
	const bool is_half_made = step->state == STEP_DONE;

	if (!run->has_deleted || run->keeps_going || !step->line)
		return 0;
	if (!step->is_stranded && !is_half_made && !waits_is_successor(waits, change))
		return 0;
	return srv6_refused(err, 0, "%s", reason);
}

int trial_note_refusal(const struct run *run, const struct srv6_change *change,
		       struct srv6_error *err)
{
	const struct srv6_transaction *transaction = run->transaction;
	struct srv6_bases bases;

	if (run->keeps_going || !transaction->round)
		return 0;
	srv6_change_bases(change, &bases);
	for (const struct srv6_base *base = bases.all; base < bases.all + bases.count; base++)
		if (!is_ready(transaction->nl, &base->key) &&
		    !srv6_keymap_add(transaction->round->obstructed, &base->key,
				     sizeof(struct obstructed), err))
			return -1;
	return 0;
}

void trial_note_setback(const struct srv6_transaction *transaction,
			const struct srv6_error *failure)
{
	if (!transaction->early_deletes || !transaction->options.setback ||
	    transaction_must_stop(transaction))
		return;
	snprintf(transaction->options.setback, SRV6_SETBACK_TEXT,
		 "it was tried and taken back, for this: %.*s", SRV6_SETBACK_TEXT - 64,
		 failure->text);
}

bool trial_is_due_again(struct srv6_nl *nl, struct srv6_keymap *obstructed)
{
	bool is_due = false;

	srv6_for_each_keyed(struct obstructed, base, obstructed) {
		if (base->was_retried || !is_ready(nl, &base->keyed.key))
			continue;
		base->was_retried = true;
		is_due = true;
	}
	return is_due;
}
