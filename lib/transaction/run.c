// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends a transaction's steps in order, and undoes them after a failure.
 *
 * Routes are queued and sent in bulk, a long stretch of them in the order of reorder.h. Any other
 * step goes alone, once the queue has been settled. So does the first step to use a feature that an
 * older kernel would silently drop, and it is read back.
 *
 * Two kinds of error are kept apart. The kernel's refusal of a step is recorded in the run, which
 * may go on. A function that returns -1 has met one that ends it, such as a broken socket.
 */
#include "run.h"

#include <errno.h>
#include <srv6/obstacle.h>
#include <srv6/sid.h>

#include "reorder.h"
#include "undo.h"

#define PROGRESS_STEPS 4096
#define MIRROR_STEPS 64

/* Only the first failure is reported. */
static void fail(struct run *run, uint32_t line, struct srv6_error *err)
{
	if (run->failed)
		return;
	transaction_locate(run->transaction, line, err);
	*run->failure = *err;
	run->failed = true;
}

/* The earlier value of a setting may no longer be possible, and must not hold up all the rest for good. */
static bool is_harmless(const struct run *run, const struct step *step,
			const struct srv6_error *err)
{
	srv6_notifier *note = run->transaction->options.note;
	char label[SRV6_LABEL_TEXT];
	struct srv6_change change;
	struct srv6_error unused;

	if (step->purpose != STEP_CLEANUP || err->errnum == EPERM)
		return false;
	if (srv6_error_is_absence(err))
		return true;
	if (!step_object(step)->is_setting || step_unpack(step, &change, &unused))
		return false;
	if (note)
		note("%s stays as it is: %s", srv6_change_label(&change, label), err->text);
	return true;
}

/* NOLINTBEGIN(misc-no-recursion): a run that keeps going makes a step a transaction of its own. */

void run_refused(struct run *run, struct step *step, struct srv6_error *err)
{
	if (is_harmless(run, step, err))
		return;
	if (run->transaction->options.partial) {
		if ((err->errnum == EPERM && !run->waits_for_privilege) ||
		    partial_refused(run, step, err))
			fail(run, step->line, err);
		return;
	}
	if (step->purpose == STEP_PROBE && err->errnum == ESRCH)
		srv6_refused(err, 0, "%s", step_object(step)->probe_failure);
	err->status = SRV6_REFUSED;
	if (run->keeps_going) {
		transaction_complain(run->transaction, step->line, err);
		return;
	}
	/* The refusal to report is the one that the file's order would have met first. */
	if (run->refused && step < run->refused)
		run->failed = false;
	if (!run->failed)
		run->refused = step;
	fail(run, step->line, err);
}

static unsigned int unproven_features(const struct run *run, const struct step *step)
{
	return step->features & ~run->proven_features;
}

static int send_once(struct run *run, const struct step *step, struct srv6_change *change,
		     unsigned int *kept, struct srv6_error *err)
{
	struct srv6_nl *nl = run->transaction->nl;

	if (step->purpose == STEP_SEARCH && run->mirror.searches_left)
		return mirror_search(&run->mirror, change, err);
	if (run->keeps_going)
		return srv6_change_make(nl, change, err);
	if (unproven_features(run, step))
		return change->object->install(nl, change, kept, err);
	return srv6_change_send(nl, change, err);
}

/* Sets the step's state. One that the kernel took only in part is done, and fails all the same. */
static int try_step(struct run *run, struct step *step, struct srv6_change *change,
		    struct srv6_error *err)
{
	const unsigned int unproven = unproven_features(run, step);
	unsigned int kept = step->features;

	for (unsigned int tries = 1; send_once(run, step, change, &kept, err); tries++) {
		if (!patience_waits(run, change, tries)) {
			step->state = STEP_REFUSED;
			return srv6_source_explain(run->transaction->nl, change, err);
		}
	}
	step->state = STEP_DONE;
	run->proven_features |= kept;
	if (patience_note_change(run, change, err))
		return -1;
	if (!run->keeps_going && snapshot_note_change(&run->snapshot, change, err))
		return -1;
	return srv6_features_verify(unproven, kept, err);
}

static int send_alone(struct run *run, struct step *step, struct srv6_error *err)
{
	struct srv6_change change;

	if (bulk_settle(run, err))
		return -1;
	if (run->failed)
		return 0;
	if (step_unpack(step, &change, err))
		return -1;
	if ((change.object->removes_silently && change.object->removes_silently(&change)) ||
	    (srv6_change_sweep(&change).effects & SWEEP_LOSSES) ||
	    (change.object->address && change.verb == SRV6_DEL))
		mirror_forget(&run->mirror);
	if (try_step(run, step, &change, err))
		run_refused(run, step, err);
	return 0;
}

static bool goes_in_bulk(const struct run *run, const struct step *step)
{
	return step_object(step)->bulk && step->verb != SRV6_FLUSH &&
	       step->purpose != STEP_SEARCH && !unproven_features(run, step);
}

static int send_step(struct run *run, struct step *step, struct srv6_error *err)
{
	if (run->transaction->options.partial && partial_check(run, step, err))
		return -1;
	if (step->state == STEP_WAITING)
		return 0;
	if (!goes_in_bulk(run, step))
		return send_alone(run, step, err);
	if (bulk_queue(run, step, err))
		return -1;
	/* What follows a probe must wait for its answer, and nothing should overtake a retry. */
	if (step->purpose == STEP_PROBE || run->nretries)
		return bulk_settle(run, err);
	return 0;
}

/* A partial run that cannot be undone must get to the steps that make up for its deletes. */
static bool must_stop(const struct run *run)
{
	return transaction_must_stop(run->transaction) &&
	       !(run->transaction->options.partial && run->keeps_going && run->done);
}

static int stop_at(struct run *run, uint32_t line, struct srv6_error *err)
{
	if (bulk_settle(run, err))
		return -1;
	srv6_refused(err, 0, "interrupted");
	fail(run, line, err);
	return 0;
}

static int send_and_count(struct run *run, struct step *step, struct srv6_error *err)
{
	const struct srv6_transaction_options *options = &run->transaction->options;

	if (must_stop(run))
		return stop_at(run, step->line, err);
	if (send_step(run, step, err))
		return -1;
	if (run->failed)
		return 0;
	run->done++;
	if (run->done % MIRROR_STEPS == 0 && mirror_catch_up(&run->mirror, err))
		return -1;
	if (options->progress && run->done % PROGRESS_STEPS == 0)
		options->progress(run->done, run->transaction->steps.count);
	return 0;
}

static int send_in_order(struct run *run, struct step *step, size_t count, struct srv6_error *err)
{
	for (; count && !run->failed; count--, step = steps_after(&run->transaction->steps, step))
		if (send_and_count(run, step, err))
			return -1;
	return 0;
}

/* After a refusal, the lines before the refused one are still sent, since one of them may fail too. */
static int send_reordered(struct run *run, const struct stretch *stretch, struct srv6_error *err)
{
	for (size_t i = 0; i < stretch->count; i++) {
		struct step *step = steps_tagged(&run->transaction->steps, stretch->tags[i]);

		if (run->failed && (!run->refused || transaction_must_stop(run->transaction)))
			break;
		if (run->failed && step > run->refused)
			continue;
		if (send_and_count(run, step, err))
			return -1;
	}
	return 0;
}

/* A run that keeps going tells its refusals as they come, and leaves what it has done: all in order. */
static struct stretch next_stretch(const struct run *run, struct step *first)
{
	if (run->keeps_going)
		return (struct stretch){ 1, first };
	return stretch_plan(&run->transaction->steps, first, run->proven_features);
}

static int send_all(struct run *run, struct srv6_error *err)
{
	const struct steps *steps = &run->transaction->steps;

	for (struct step *step = steps_after(steps, NULL); step && !run->failed;) {
		const struct stretch stretch = next_stretch(run, step);
		int ret;

		if (stretch.tags)
			ret = send_reordered(run, &stretch, err);
		else
			ret = send_in_order(run, step, stretch.count, err);
		free(stretch.tags);
		if (ret)
			return -1;
		step = steps_after(steps, stretch.last);
	}
	if (bulk_settle(run, err))
		return -1;
	/* The last step may have been a long one. */
	if (transaction_must_stop(run->transaction) && !run->keeps_going)
		return stop_at(run, 0, err);
	return 0;
}

static int conclude_without_undo(const struct run *run, struct srv6_error *err)
{
	const struct srv6_transaction *transaction = run->transaction;

	if (run->failed && transaction->options.partial)
		return srv6_hint(err, "with --partial, what was made stays");
	if (run->failed)
		return srv6_hint(err, "with --force, the lines before it stay");
	if (transaction->complaints)
		return srv6_refused(err, 0, "%zu of %zu changes failed; the others were made",
				    transaction->complaints, transaction->steps.count);
	return 0;
}

static bool any_is_done(const struct steps *steps)
{
	for_each_step(step, steps)
		if (step->state == STEP_DONE)
			return true;
	return false;
}

static int store_record(const struct run *run, enum srv6_record_state from,
			enum srv6_record_state to, struct srv6_error *err)
{
	const struct srv6_transaction *transaction = run->transaction;

	return srv6_record_store(&transaction->record, from, to, &transaction->devices, err);
}

/* `err` has the failure, and is told how the undo went. Returns -1. */
static int undo(struct run *run, struct srv6_error *err)
{
	const bool changed = any_is_done(&run->transaction->steps);
	/* Even a refused step can leave a mark, as on an IPv6 multipath route, if it was allowed. */
	const bool needed = changed || err->errnum != EPERM;
	struct srv6_error why;

	trial_note_setback(run->transaction, err);
	mirror_forget(&run->mirror);
	if (needed && undo_transaction(&run->snapshot, &why))
		return srv6_hint(err, "UNDOING FAILED: %.2000s", why.text);
	if (store_record(run, SRV6_RECORD_DURING, SRV6_RECORD_BEFORE, &why))
		srv6_hint(err, "%.2000s", why.text);
	if (changed)
		return srv6_hint(err, "the earlier state is restored");
	return srv6_hint(err, "nothing was changed");
}

/* A quick round of a watch leaves the replacing of routes to the next. */
static bool has_renewed_sids(const struct srv6_transaction *transaction)
{
	return transaction->covers_sids &&
	       !(transaction->round && transaction->round->needs_all_routes);
}

static int run_steps(struct run *run, struct srv6_error *err)
{
	const struct srv6_transaction_options *options = &run->transaction->options;
	struct srv6_error fatal;

	if (bulk_start(run, err))
		return -1;
	if (!run->keeps_going && snapshot_take(&run->snapshot, err)) {
		trial_note_setback(run->transaction, err);
		return srv6_hint(err, "nothing was changed");
	}
	if (store_record(run, SRV6_RECORD_BEFORE, SRV6_RECORD_DURING, err))
		return srv6_hint(err, "that is the record of what apply owns; nothing was changed");
	mirror_plan(&run->mirror);
	if (send_all(run, &fatal) && !run->failed) {
		*err = fatal;
		run->failed = true;
	}
	if (!run->failed && run->transaction->from_configuration && !run->transaction->round)
		run->failed = settle_sysctls(run->transaction, err);
	if (!run->failed && options->confirm)
		run->failed = options->confirm(run->transaction, options->confirm_arg, err);
	if (!run->failed)
		run->failed = store_record(run, SRV6_RECORD_DURING, SRV6_RECORD_AFTER, err);
	if (!run->failed && has_renewed_sids(run->transaction))
		srv6_sids_note_vrfs(&run->transaction->devices);
	if (run->keeps_going)
		return conclude_without_undo(run, err);
	if (run->failed)
		return undo(run, err);
	return 0;
}

int srv6_transaction_run(struct srv6_transaction *transaction, struct srv6_error *err)
{
	/* With early deletes it is a trial, which can be undone: see trial.c. */
	const bool waits_freely = transaction->options.partial && !transaction->early_deletes;
	struct run run = {
		.transaction = transaction,
		.keeps_going = transaction->from_configuration ? waits_freely :
								 transaction->options.force,
		.waits_for_privilege = transaction->options.partial &&
				       srv6_nl_is_privileged(transaction->nl),
		.snapshot = { transaction },
		.mirror = { transaction },
		.failure = err,
	};
	const int ret = run_steps(&run, err);

	bulk_free(&run);
	mirror_forget(&run.mirror);
	snapshot_free(&run.snapshot);
	sweeps_free(&run.raised);
	srv6_keymap_free(&run.unproven_places);
	return ret;
}

int srv6_change_make(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_transaction transaction = { nl };
	int ret = -1;

	/* With nothing that could be dropped, there is nothing to take back. */
	if (!srv6_change_features(change))
		return srv6_change_send(nl, change, err);
	if (steps_add(&transaction.steps, change, 0, err))
		ret = srv6_transaction_run(&transaction, err);
	steps_free(&transaction.steps);
	return ret;
}
/* NOLINTEND(misc-no-recursion) */
