/* SPDX-License-Identifier: GPL-2.0-only */
/* A transaction while its steps are being sent. run.c drives it, and bulk.c sends the routes. */
#ifndef LIB_TRANSACTION_RUN_H
#define LIB_TRANSACTION_RUN_H

#include "mirror.h"
#include "snapshot.h"

struct run {
	struct srv6_transaction *transaction;
	bool keeps_going; /* after a refusal; such a run has no snapshot, and is never undone */
	/* It is partial, and has CAP_NET_ADMIN. A step that needs more than that then only waits. */
	bool waits_for_privilege;
	struct snapshot snapshot;
	struct mirror mirror;
	unsigned int proven_features; /* those that this kernel has been seen to keep */
	bool has_deleted; /* in a partial run, so that a step that waits may now mean a loss */
	bool failed;
	struct srv6_error *failure; /* the first, once it has failed */
	const struct step *refused; /* the step that it is about, or NULL */
	size_t done; /* steps so far */
	struct sweeps raised; /* the devices that its steps have brought up */
	double deadline; /* of its patience; 0 until it first waits */
	struct srv6_keymap unproven_places; /* a probe has found another's object there */

	/* The rest is bulk.c's. */
	struct srv6_batch *batch;
	/* Steps to send again. They are settled after each send, and settling makes one more. */
	struct retry {
		struct step *step;
		int errnum;
	} retries[2 * SRV6_BATCH_REQUESTS];
	size_t nretries;
	bool queued; /* a step that adds or replaces, since all were last settled */
};

/* Deals with the refusal in `err`, which may or may not make the run fail. */
void run_refused(struct run *run, struct step *step, struct srv6_error *err);

/* patience.c */

/* To be called for each change that was sent alone and accepted. */
int patience_note_change(struct run *run, const struct srv6_change *change, struct srv6_error *err);
/*
 * After a refusal: waits a moment and returns true if its cause may pass by itself. `tries` counts
 * the refusals of this change, from 1.
 */
bool patience_waits(struct run *run, const struct srv6_change *change, unsigned int tries);

/* partial.c; both fail only if the run cannot go on */

/* Marks the step as STEP_WAITING if it must not be sent now. */
int partial_check(struct run *run, struct step *step, struct srv6_error *err);
/* Leaves a refused step for later, and sends as much of it as the kernel may take. */
int partial_refused(struct run *run, struct step *step, struct srv6_error *err);

/* trial.c; these do nothing in a run that is no trial */

/* Fails with the reason if the step must not wait. */
int trial_check_wait(const struct run *run, const struct step *step,
		     const struct srv6_change *change, const char *reason, struct srv6_error *err);
int trial_note_refusal(const struct run *run, const struct srv6_change *change,
		       struct srv6_error *err);
void trial_note_setback(const struct srv6_transaction *transaction,
			const struct srv6_error *failure);

/* These fail only if the run cannot go on. A refusal goes to run_refused(). */
int bulk_start(struct run *run, struct srv6_error *err);
int bulk_queue(struct run *run, struct step *step, struct srv6_error *err);
/* Sends all that is queued, so that the outcome of each step so far is known. */
int bulk_settle(struct run *run, struct srv6_error *err);
void bulk_free(struct run *run);

#endif
