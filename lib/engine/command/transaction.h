/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A transaction takes one batch or one configuration through the stages input/, plan/ and run/.
 * This header is shared by the files that implement the commands:
 *
 *   transaction.c   takes the locks, sends a plan so that it can be undone, and gives the results
 *   batch.c         runs a batch, whose lines are its plan
 *   apply.c         applies a configuration: plans, runs and reads back until nothing differs
 *   ownership.c     decides which objects are ours, and records those that the kernel cannot mark
 *   remarks.c       tells the user of things that are not differences, but could be surprising
 *   recovery.c      finishes or undoes the work of a transaction that was killed
 *   single.c        makes one change from the command line
 *   watch*.c        runs a partial apply whenever the kernel's state changes
 */
#ifndef LIB_ENGINE_COMMAND_TRANSACTION_H
#define LIB_ENGINE_COMMAND_TRANSACTION_H

#include <srv6/lock.h>
#include <srv6/record.h>

#include "input/configuration.h"
#include "run/undo_file.h"

/*
 * The deletes that a partial apply tried and had to roll back. They stay blocked, so that they are
 * not tried again. A zeroed struct has none.
 */
struct rollback {
	struct srv6_keymap blocks; /* a struct block for each of those deletes */
	unsigned int ifindex; /* the device that was not ready and so caused the rollback, or 0 */
};

/* The extra inputs that a watch gives to the transaction of each round. */
struct round {
	/* An error in a line only makes that line wait; see `skips_errors` in struct reading. */
	bool skips_errors;
	/*
	 * A struct block for each object that is left alone because another tool keeps changing it.
	 */
	const struct srv6_keymap *paused;
	/* The deletes that were rolled back since the files were loaded. */
	struct rollback *rollback;
};

/* The extra state of a transaction that applies a configuration. A batch has none. */
struct apply {
	struct configuration configuration;
	struct goal goal;
	struct srv6_record record;
	struct rollback own_rollback, *rollback;
	/* A struct block for each operation that the kernel has refused. */
	struct srv6_keymap refused;
	UT_array early_losses; /* struct early_loss, from all plans that have been run so far */
	struct srv6_error refusal; /* the first refusal of the most recent run that had any */
	/* Until this time, udev may still overwrite the sysctls of new devices. */
	double quiet_until;
};

struct srv6_transaction {
	struct srv6_nl *nl;
	struct srv6_transaction_options options;
	struct srv6_lock configuration_lock, transaction_lock;
	/* The locks were taken, so the transaction will be run and not just shown. */
	bool is_locked;
	struct round *round; /* NULL unless the transaction is a round of a watch */
	struct apply *apply; /* NULL for a batch */

	struct pool pool;
	struct srv6_key_files key_files; /* the HMAC key files that the lines of a batch name */
	struct reading reading;
	struct state state;
	struct plan plan;
	struct run run;
	bool has_snapshot;
	struct snapshot snapshot;
	struct undo_file undo_file;
	struct store kept; /* operations from earlier rounds that an undo does not revert */
	UT_array waits; /* array of struct srv6_wait */
};

static inline bool transaction_must_stop(const struct srv6_transaction *transaction)
{
	return transaction->options.stop && *transaction->options.stop;
}

int transaction_lock_configuration(struct srv6_transaction *transaction, struct srv6_error *err);
void transaction_unlock(struct srv6_transaction *transaction);

/* Saves in the snapshot the objects that the plan's new operations can affect. */
int transaction_save(struct srv6_transaction *transaction, struct srv6_error *err);
/*
 * Sends the plan's new operations. If the kernel refuses one, this function still succeeds, and the
 * refusal is recorded in `transaction->run`.
 */
int transaction_send(struct srv6_transaction *transaction, struct srv6_error *err);
/* Fails if the last run was interrupted, or was stopped by a refusal (STOP_AT_REFUSAL). */
int transaction_check_run(struct srv6_transaction *transaction, struct srv6_error *err);
/*
 * Undoes the transaction after the failure in `err`, and appends the result of the undo to `err`.
 * Returns true if the earlier state has been fully restored.
 */
bool transaction_undo(struct srv6_transaction *transaction, struct srv6_error *err);
/* Frees the snapshot and deletes the undo file. The transaction can then no longer be undone. */
void transaction_forget_snapshot(struct srv6_transaction *transaction);
/* Fills `transaction->waits` with the waiting changes from both the reading and the plan. */
int transaction_list_waits(struct srv6_transaction *transaction, struct srv6_error *err);

/* batch.c and apply.c */

int transaction_run_batch(struct srv6_transaction *transaction, struct srv6_error *err);
int transaction_run_apply(struct srv6_transaction *transaction, struct srv6_error *err);
void apply_free(struct apply *apply);

/* ownership.c */

/*
 * Loads the ownership record. For each recorded setting that no longer has a line, adds an entry to
 * the goal that resets the setting to its earlier value.
 */
int ownership_load(struct srv6_transaction *transaction, struct srv6_error *err);
/* Returns who owns an object. This is the `owner` callback of an apply's goal. */
enum ownership ownership_of(const struct entry *found, void *apply);
/*
 * Updates the ownership record in memory to match the plan. It does not write the record's files.
 */
int ownership_update(struct srv6_transaction *transaction, struct srv6_error *err);

/* remarks.c */

/* Tells the user which files in a directory were skipped because of their names. */
void remarks_name_skipped(const struct srv6_transaction *transaction);
/* Prints the remarks about the configuration. Call it after the first plan has been made. */
void remarks_tell(struct srv6_transaction *transaction);

/* recovery.c */

/*
 * Finishes or undoes the work of killed transactions. Each undo file belongs to a lock. If this
 * transaction does not hold that lock, it tries the lock without waiting, and skips the file if the
 * lock is busy. The lock's holder is then either still writing that file, or will do the recovery
 * itself.
 */
int transaction_recover(struct srv6_transaction *transaction, bool is_configuration,
			struct srv6_error *err);
/*
 * Tells the user if a killed transaction has left unfinished work. This is for commands that change
 * nothing, such as diff, and so do not recover it.
 */
void transaction_note_unfinished(const struct srv6_transaction *transaction);

#endif
