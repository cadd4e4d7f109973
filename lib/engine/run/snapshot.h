/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A transaction cannot be undone by reversing its operations, since the kernel removes much along with them
 * and does not say so. So the earlier state is saved, and an undo is a plan with that state as its goal.
 *
 * The snapshot does not rely on the model to know what will be lost. Its scope is every object that an
 * operation names, and everything that depends on a device or a nexthop that an operation touches.
 *
 * Other programs go on making changes. A journal has those that the kernel announces, and they are made to
 * the snapshot too. It so shows what there would be now, had the transaction never run.
 */
#ifndef LIB_ENGINE_RUN_SNAPSHOT_H
#define LIB_ENGINE_RUN_SNAPSHOT_H

#include "run/run.h"

struct undo_file;

/* Set `nl`, `ops`, and the pools of `saved` and `resent`. Leave the rest zero. */
struct snapshot {
	struct srv6_nl *nl;
	struct store *ops; /* of the transaction */
	/*
	 * An entry here has `is_changed` if the plan is meant to change it, and `is_at_risk` if it might be
	 * changed all the same.
	 */
	struct state saved;
	struct store resent; /* the routes that an undo has put back */

	struct srv6_keymap touched; /* the keys whose dependents are in its scope */
	uint32_t whole_rows; /* the kinds that are in its scope as a whole */
	/* A flush may take any object of these kinds that others add meanwhile. */
	uint32_t flushed_rows;
	bool is_of_apply; /* no other program gives objects our mark meanwhile */
	bool is_from_file; /* so it has only a part of its scope */

	struct undo_file *file; /* may be NULL */
	struct srv6_journal *journal; /* NULL if the operations only add routes */
	struct srv6_keymap in_use; /* what other programs' new objects depend on */
};

/* Opens the journal. Call it before the state is read. */
int snapshot_listen(struct snapshot *snapshot, struct srv6_error *err);
/* Fails if the operations that were applied to the state remove something that cannot be made again. */
int snapshot_check_recoverable(const struct state *state, struct srv6_error *err);
/* Saves what the operations from `first` on can disturb. They have been applied to the state, but not sent. */
int snapshot_extend(struct snapshot *snapshot, struct state *state, uint32_t first,
		    struct srv6_error *err);
/* Adds to the scope for operations that have not been applied to the state. */
int snapshot_find_scope(struct snapshot *snapshot, struct state *state, struct srv6_error *err);
bool snapshot_has_in_scope(struct snapshot *snapshot, const struct srv6_change *found);
/* The snapshot is then empty, and can be used again. */
void snapshot_free(struct snapshot *snapshot);

/* paths.c */

/* Finds the protocol of each IPv6 path that is to be removed. Returns 1 if there were any, 0, or -1. */
int snapshot_learn_paths(struct snapshot *snapshot, struct srv6_error *err);

/* others.c */

/* Makes other programs' changes to the snapshot, and to `present` if that is not NULL. */
int snapshot_follow_others(struct snapshot *snapshot, struct state *present,
			   struct srv6_error *err);
/* Whether the operations of a store have made something like it. With `only_hidden`, only those count. */
bool ops_have_made(struct store *ops, const struct srv6_change *found, bool only_hidden);

/*
 * These two are for an undo that comes long after the run, when others have made changes that no journal has.
 * The first is called just after the run, if it can be. It marks all that has changed as our doing. The
 * second is called just before the undo. It takes all else as the kernel then has it.
 */
int snapshot_mark_changes(struct snapshot *snapshot, struct srv6_error *err);
int snapshot_refresh(struct snapshot *snapshot, struct srv6_error *err);

/* undo.c */

typedef void complaint_handler(const struct srv6_error *err);

/* Fails unless it has read back the earlier state, and then complains of each difference. */
int undo_all(struct snapshot *snapshot, complaint_handler *complain, struct srv6_error *err);
/*
 * Puts back only what the operations were not meant to change. `present` has been read since they were sent,
 * or is empty. Returns 0 if nothing was missing, 1 if it has sent something, or -1 if the kernel refuses an
 * object though nothing is in its way.
 */
int undo_side_effects(struct snapshot *snapshot, struct state *present, struct srv6_error *err);

/* undo_report.c */

/* Tells of each operation of an undo that is still needed, and of each object in `left`. Returns 0 or -1. */
int undo_report(const struct store *ops, struct state *present, const struct store *left,
		const char *refusal, complaint_handler *complain, struct srv6_error *err);

#endif
