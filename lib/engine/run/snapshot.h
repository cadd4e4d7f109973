/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A snapshot is the saved state from which a transaction can be undone. Reversing the operations
 * would not be enough, since the kernel silently removes many objects as side effects. So the
 * earlier state is saved, and an undo is a plan with that state as its goal.
 *
 * The snapshot does not rely on the model to predict what will be lost. Its "scope" is every object
 * that an operation names, and everything that depends on a device or a nexthop that an operation
 * touches.
 *
 * Other programs keep making changes meanwhile. A journal collects the kernel's notifications of
 * their changes, and these are applied to the snapshot too. The snapshot thus shows what the kernel
 * would have now if the transaction had never run.
 */
#ifndef LIB_ENGINE_RUN_SNAPSHOT_H
#define LIB_ENGINE_RUN_SNAPSHOT_H

#include "run/run.h"

struct undo_file;

/*
 * To initialise a snapshot, set `nl`, `ops`, and the pools of `saved` and `resent`. Leave the rest
 * zero.
 */
struct snapshot {
	struct srv6_nl *nl;
	struct store *ops; /* the operations of the transaction */
	/*
	 * The saved objects. An entry has `is_changed` if the plan is meant to change the object,
	 * and `is_at_risk` if the plan might change it unintentionally.
	 */
	struct state saved;
	struct store resent; /* the routes that an undo has put back */

	struct srv6_keymap touched; /* objects that depend on these keys are in the scope */
	/* The kinds of which all objects are in the scope, as bits from row_bit(). */
	uint32_t whole_rows;
	/*
	 * The kinds that the transaction flushes. A flush may also remove any object of these kinds
	 * that another program adds meanwhile.
	 */
	uint32_t flushed_rows;
	/*
	 * The transaction is an apply, so nobody else creates objects with apply's mark meanwhile.
	 */
	bool is_of_apply;
	bool is_from_file; /* read from an undo file, which holds only part of the scope */

	struct undo_file *file; /* the transaction's undo file; may be NULL */
	struct srv6_journal *journal; /* other programs' changes; NULL if we only add routes */
	struct srv6_keymap in_use; /* the keys that other programs' new objects depend on */
};

/* Starts collecting other programs' changes in the journal. Call it before the state is read. */
int snapshot_listen(struct snapshot *snapshot, struct srv6_error *err);
/*
 * Fails if the operations that have been applied to the state remove an object that an undo could
 * not recreate.
 */
int snapshot_check_recoverable(const struct state *state, struct srv6_error *err);
/*
 * Saves the objects that the operations from position `first` on can affect. Those operations must
 * have been applied to the state, but not yet sent.
 */
int snapshot_extend(struct snapshot *snapshot, struct state *state, uint32_t first,
		    struct srv6_error *err);
/*
 * Extends the scope for all the snapshot's operations, without saving anything. The operations need
 * not have been applied to the state.
 */
int snapshot_find_scope(struct snapshot *snapshot, struct state *state, struct srv6_error *err);
bool snapshot_has_in_scope(struct snapshot *snapshot, const struct srv6_change *found);
/* Frees the snapshot's contents. It is then empty, and can be used again. */
void snapshot_free(struct snapshot *snapshot);

/* paths.c */

/*
 * Finds out the protocol of each IPv6 multipath path that the plan will remove, by deleting the
 * path and adding it again. Returns 1 if there were such paths, 0 if not, or -1 on error.
 */
int snapshot_learn_paths(struct snapshot *snapshot, struct srv6_error *err);

/* others.c */

/*
 * Applies other programs' changes from the journal to the snapshot, and also to `present` unless
 * that is NULL.
 */
int snapshot_follow_others(struct snapshot *snapshot, struct state *present,
			   struct srv6_error *err);
/*
 * Returns true if an operation in `ops` that has been sent could have created the object `found`.
 * If `only_hidden` is set, only operations with `is_hidden` count.
 */
bool ops_have_made(struct store *ops, const struct srv6_change *found, bool only_hidden);

/*
 * These two functions prepare an undo that comes long after the run, when other programs may have
 * made changes that no journal has recorded.
 *
 * Call snapshot_mark_changes() just after the run, if possible. It marks every saved object that
 * has changed by then as changed by us. Call snapshot_refresh() just before the undo. It attributes
 * all other differences to other programs, and copies them into the snapshot.
 */
int snapshot_mark_changes(struct snapshot *snapshot, struct srv6_error *err);
int snapshot_refresh(struct snapshot *snapshot, struct srv6_error *err);

/* undo.c */

typedef void complaint_handler(const struct srv6_error *err);

/*
 * Undoes the whole transaction. Succeeds only if reading the kernel back shows the earlier state.
 * Otherwise it calls `complain` for each remaining difference, and fails.
 */
int undo_all(struct snapshot *snapshot, complaint_handler *complain, struct srv6_error *err);
/*
 * Restores only the objects that the operations changed unintentionally. `present` must be empty,
 * or have been read after the operations were sent. Returns 0 if nothing was missing, or 1 if it
 * has sent something. Returns -1 on error, or if the kernel refuses an object although its
 * dependencies are met.
 */
int undo_side_effects(struct snapshot *snapshot, struct state *present, struct srv6_error *err);

/* undo_report.c */

/*
 * Reports the differences that an undo has left: each operation in `ops` that is still needed, and
 * each object in `left`, which stays because another program uses it. Returns 0 if there are none,
 * or else -1.
 */
int undo_report(const struct store *ops, struct state *present, const struct store *left,
		const char *refusal, complaint_handler *complain, struct srv6_error *err);

#endif
