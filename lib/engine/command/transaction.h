/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A transaction takes one batch or one configuration through the stages: input/, plan/ and run/.
 *
 *   transaction.c   its locks, its results, and sending one plan with what an undo needs
 *   batch.c         a batch, whose lines are its plan
 *   apply.c         a configuration: plan, run and read back, until nothing differs
 *   ownership.c     which objects are ours, and the record of those that the kernel keeps no mark of
 *   remarks.c       what is no difference, but could surprise
 *   recovery.c      what a killed transaction has left
 *   single.c        one change from the command line
 *   watch*.c        a partial apply after each change
 */
#ifndef LIB_ENGINE_COMMAND_TRANSACTION_H
#define LIB_ENGINE_COMMAND_TRANSACTION_H

#include <srv6/lock.h>
#include <srv6/record.h>

#include "input/configuration.h"
#include "run/undo_file.h"

/* Deletes that were tried and had to be undone. Zeroed, there are none. */
struct rollback {
	struct srv6_keymap blocks; /* struct block */
	unsigned int ifindex; /* the device that was not ready, or 0 */
};

/* What a watch adds to each of its transactions. */
struct round {
	bool skips_errors; /* the files have been read before, so a bad line only waits */
	/* The objects that another tool keeps changing, as struct block. */
	const struct srv6_keymap *paused;
	struct rollback *rollback; /* since the files were read */
};

/* What only the transaction of a configuration has. */
struct apply {
	struct configuration configuration;
	struct goal goal;
	struct srv6_record record;
	struct rollback own_rollback, *rollback;
	struct srv6_keymap refused; /* struct block */
	UT_array early_losses; /* struct early_loss, of the plans that have been run */
	struct srv6_error refusal; /* the first of the last run that had one */
	double quiet_until; /* until when other programs may still overwrite the sysctls of devices */
};

struct srv6_transaction {
	struct srv6_nl *nl;
	struct srv6_transaction_options options;
	struct srv6_lock configuration_lock, transaction_lock;
	bool is_locked; /* so it is going to be run */
	struct round *round; /* NULL unless it is a watch's */
	struct apply *apply; /* NULL for a batch */

	struct pool pool;
	struct srv6_key_files key_files; /* of a batch */
	struct reading reading;
	struct state state;
	struct plan plan;
	struct run run;
	bool has_snapshot;
	struct snapshot snapshot;
	struct undo_file undo_file;
	struct store kept; /* the operations of earlier rounds that no undo takes back */
	UT_array waits; /* struct srv6_wait */
};

static inline bool transaction_must_stop(const struct srv6_transaction *transaction)
{
	return transaction->options.stop && *transaction->options.stop;
}

int transaction_lock_configuration(struct srv6_transaction *transaction, struct srv6_error *err);
void transaction_unlock(struct srv6_transaction *transaction);

/* Saves what the plan's new operations can disturb. It refuses if some of that could not be put back. */
int transaction_save(struct srv6_transaction *transaction, struct srv6_error *err);
/* Sends the plan's new operations. A refusal is no failure here, and is left in the run. */
int transaction_send(struct srv6_transaction *transaction, struct srv6_error *err);
/* Fails if the last run has had a refusal or has been interrupted. */
int transaction_check_run(struct srv6_transaction *transaction, struct srv6_error *err);
/* Undoes it. `err` has the failure, and is told how the undo went. Returns whether all is as before. */
bool transaction_undo(struct srv6_transaction *transaction, struct srv6_error *err);
/* Ends what transaction_save() has begun. */
void transaction_forget_snapshot(struct srv6_transaction *transaction);
/* Fills `waits` from the reading and the plan. */
int transaction_list_waits(struct srv6_transaction *transaction, struct srv6_error *err);

/* batch.c and apply.c */

int transaction_run_batch(struct srv6_transaction *transaction, struct srv6_error *err);
int transaction_run_apply(struct srv6_transaction *transaction, struct srv6_error *err);
void apply_free(struct apply *apply);

/* ownership.c */

/* Loads the record, and adds a reset to the goal for each setting there that has no line. */
int ownership_load(struct srv6_transaction *transaction, struct srv6_error *err);
/* The `owner` of a goal. The argument is the apply. */
enum ownership ownership_of(const struct entry *found, void *apply);
/* Brings the record in line with the plan, in memory. */
int ownership_update(struct srv6_transaction *transaction, struct srv6_error *err);

/* remarks.c */

/* Names the entries of a directory that were not read. */
void remarks_name_skipped(const struct srv6_transaction *transaction);
/* Call it once the first plan has been made. */
void remarks_tell(struct srv6_transaction *transaction);

/* recovery.c */

/*
 * Finishes or undoes what killed transactions have begun. A lock that the transaction does not hold is only
 * tried, since its holder is alive or will do this itself.
 */
int transaction_recover(struct srv6_transaction *transaction, bool is_configuration,
			struct srv6_error *err);
/* Tells the user if there is such work, for a transaction that changes nothing. */
void transaction_note_unfinished(const struct srv6_transaction *transaction);

#endif
