// SPDX-License-Identifier: GPL-2.0-only
/*
 * A transaction is quicker than the machine. An address that it has added is tentative for a second
 * or more, and a link that it has brought up has no carrier yet. A step that is refused for either is
 * tried again, until the run's patience is used up.
 */
#include <srv6/obstacle.h>

#include "run.h"

#define PAUSE_MICROSECONDS 50000

int patience_note_change(struct run *run, const struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_sweep sweep = srv6_change_sweep(change);

	if (change->object->declare && change->verb == SRV6_ADD)
		sweep = (struct srv6_sweep){ SRV6_SWEEP_UP, srv6_change_key(change).number };
	/* Some drivers reset the link for a new MTU. */
	sweep.effects &= SRV6_SWEEP_UP | SRV6_SWEEP_MTU;
	return sweeps_add(&run->raised, sweep, &run->transaction->devices, err);
}

static bool passes(const struct run *run, const struct srv6_obstacle *obstacle)
{
	if (obstacle->kind == SRV6_NO_CARRIER)
		return sweeps_of(&run->raised, obstacle->ifindex);
	return obstacle->kind == SRV6_SOURCE_TENTATIVE;
}

bool patience_waits(struct run *run, const struct srv6_change *change, unsigned int tries)
{
	const struct srv6_transaction *transaction = run->transaction;
	const bool may_be_early = srv6_change_source(change) || run->raised.anywhere;
	struct srv6_obstacle obstacle;
	bool has_waited = false;

	if (!transaction->options.patience || !may_be_early || !srv6_verb_makes(change->verb))
		return false;
	for (;; has_waited = true) {
		obstacle = srv6_change_obstacle(transaction->nl, NULL, change);
		/* It may have passed just after the refusal. */
		if (!obstacle.kind)
			return has_waited || tries == 1;
		if (!passes(run, &obstacle) || transaction_must_stop(transaction))
			return false;
		if (!run->deadline) {
			run->deadline = srv6_seconds() + transaction->options.patience;
			if (transaction->options.note && transaction->options.progress)
				transaction->options.note("waiting: %s", obstacle.text);
		}
		if (srv6_seconds() > run->deadline)
			return false;
		usleep(PAUSE_MICROSECONDS);
	}
}
