/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A transaction cannot be undone by reversing its steps: the kernel deletes routes with their
 * nexthop or device, and replaces sibling routes together. So all that the steps could disturb is
 * saved first, and an undo compares the kernel with that snapshot and restores what differs.
 *
 * Other programs go on changing routes and nexthops. Their changes are made to the snapshot too, so
 * that it shows what there would be now, had the transaction never run.
 */
#ifndef LIB_TRANSACTION_SNAPSHOT_H
#define LIB_TRANSACTION_SNAPSHOT_H

#include "selectors.h"
#include "state.h"
#include "transaction.h"

/* Set the first member, and leave the rest zero. */
struct snapshot {
	struct srv6_transaction *transaction;
	/* These two are states. */
	struct steps objects; /* bases before what stands on them */
	struct steps routes;
	struct steps made; /* the objects, other than routes, that the steps have made since */
	struct srv6_journal *journal; /* of other programs; NULL if the steps only add routes */

	/* What tells whether the steps could disturb an object. */
	struct selectors flushes;
	/* The bases that could be disturbed, and other objects that could though no step names them. */
	struct steps at_risk;
	struct steps doomed; /* the bases that a step deletes, and those that go with them */
	struct sweeps sweeps; /* at worst, and those of the undo too */
	bool bases_change; /* a step changes or deletes a base, of the kinds taken so far */
	bool addresses_at_risk;
};

/* Refuses if something could be lost that cannot be made again. Free it after a failure too. */
int snapshot_take(struct snapshot *snapshot, struct srv6_error *err);
/* The same for a dry run, which reads nothing that needs privilege, and cannot be undone. */
int snapshot_rehearse(struct snapshot *snapshot, struct srv6_error *err);
/* Whether the steps could disturb the object. */
bool snapshot_concerns(const struct snapshot *snapshot, const struct srv6_change *found);
/* To be called for each change that was sent alone and accepted. */
int snapshot_note_change(struct snapshot *snapshot, const struct srv6_change *change,
			 struct srv6_error *err);
void snapshot_free(struct snapshot *snapshot);

#endif
