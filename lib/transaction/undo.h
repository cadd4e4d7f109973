/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A transaction cannot be undone by reversing its steps: the kernel deletes routes with their
 * nexthop or device, and replaces sibling routes together. So all that the steps could disturb is
 * saved first, and an undo compares the kernel with that snapshot and restores what differs.
 */
#ifndef LIB_TRANSACTION_UNDO_H
#define LIB_TRANSACTION_UNDO_H

#include "transaction.h"

/* Each of the lists has an index. */
struct snapshot {
	struct steps objects; /* bases before what stands on them */
	struct steps routes; /* all those of a key, in the kernel's order */
	/* False if the steps only add routes. Those are then deleted again, and none is saved. */
	bool covers_routes;
	struct steps made; /* the objects, other than routes, that the steps have made since */
};

/* Refuses if something could be lost that cannot be made again. Free it after a failure too. */
int snapshot_take(struct snapshot *snapshot, struct srv6_transaction *transaction,
		  struct srv6_error *err);
/* To be called for each change that was sent alone and accepted. */
int snapshot_note_change(struct snapshot *snapshot, const struct srv6_change *change,
			 struct srv6_error *err);
void snapshot_free(struct snapshot *snapshot);

/* Fails unless it has read back the earlier state. */
int undo_transaction(struct srv6_transaction *transaction, struct snapshot *snapshot,
		     struct srv6_error *err);

/* The rest is between undo.c and bulk_undo.c. */

struct undo {
	struct srv6_transaction *transaction;
	struct snapshot *snapshot;
	size_t differences; /* found in the present pass */
	struct srv6_error refusal; /* the last; it ends nothing, since a later pass may succeed */
};

/* One pass over the snapshot's routes. */
int bulk_restore(struct undo *undo, struct srv6_error *err);
/* Deletes the routes that the transaction has added. */
int bulk_take_back(struct srv6_transaction *transaction, struct srv6_error *err);

#endif
