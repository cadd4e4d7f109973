/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The executor sends the operations of a plan to the kernel in order, and records the outcome of
 * each. It decides nothing else: the caller plans what to do after a refusal.
 */
#ifndef LIB_ENGINE_RUN_RUN_H
#define LIB_ENGINE_RUN_RUN_H

#include <signal.h>

#include "plan/plan.h"

enum on_refusal {
	STOP_AT_REFUSAL,
	FINISH_GROUP, /* continue up to the next operation that has `is_barrier` set */
	GO_ON,
};

/*
 * How far a run has got, counted in the order of sending. The counts are kept in the undo file, so
 * that a recovery can read them if this process is killed.
 */
struct progress {
	uint32_t accepted; /* the kernel has accepted this many operations from the start */
	uint32_t started; /* at most this many operations have been sent to the kernel */
};

/*
 * To initialise a run, set the members from `nl` to `arg`, and leave the rest zero. One run can
 * send several plans.
 */
struct run {
	struct srv6_nl *nl;
	struct store *ops;
	enum on_refusal on_refusal;
	/* How many seconds to wait for a tentative source address or for a carrier. */
	unsigned int timeout;
	bool finishes; /* if set, `stop` only ends waiting, and all operations are still sent */
	bool checks_echoes; /* compare new routes with the kernel's echo of them (NLM_F_ECHO) */
	/* The pointers from here on may be NULL. */
	const volatile sig_atomic_t *stop;
	srv6_notifier *note;
	void (*show_progress)(size_t done, size_t total);
	/*
	 * Is called for each operation that the kernel refuses. Returns 0 to count the refusal, 1
	 * to ignore it, or -1 to end the run.
	 */
	int (*refused)(struct entry *op, struct srv6_error *err, void *arg);
	/*
	 * Is called after the kernel has chosen part of an operation's key, such as a rule's
	 * priority.
	 */
	void (*completed)(const struct entry *op, void *arg);
	/*
	 * Sends a change that uses a feature which an older kernel might silently drop, and reverts
	 * the change if the feature was dropped. Set this for a run that will not be undone as a
	 * whole.
	 */
	int (*send_or_take_back)(struct srv6_nl *nl, struct srv6_change *change,
				 struct srv6_error *err);
	void *arg;

	/*
	 * The next two members are inputs for the next plan_run().
	 *
	 * `order` has the positions of the operations in the order in which to send them. If it is
	 * NULL, they are sent in the plan's order.
	 */
	const uint32_t *order;
	struct progress *progress; /* where to record the progress, or NULL */

	/* The next members hold the outcome of the last plan_run(). */
	uint32_t end; /* the operations from this position on have not been sent */
	size_t accepted, refusals;
	bool is_interrupted;
	bool needs_read_back; /* the replies do not prove the result, so read the kernel again */
	const struct entry *first_refused; /* the refused operation that comes first in the files */
	struct srv6_error refusal; /* the error for `first_refused` */
	unsigned int unready_ifindex; /* the device whose state caused that refusal, or 0 */

	/* The remaining members are private to the executor. */
	unsigned int proven_features; /* features that this kernel has been seen to support */
	size_t echoes;
	struct srv6_batch *batch;
	size_t nqueued;
	UT_array failures; /* struct failure: the queued operations that the kernel has refused */
	struct state recent; /* a fresh copy of devices and addresses, to explain refusals */
	struct srv6_keymap raised; /* the devices that this run may have brought up or reset */
	double deadline; /* when `timeout` expires; 0 until the run first waits */
	struct mirror {
		/* Searches still to come; 0 if too few to be worth a mirror. */
		size_t searches_left;
		/* The notifications that keep `state` up to date; NULL until `state` is loaded. */
		struct srv6_journal *journal;
		struct state state;
	} mirror;
};

/*
 * Sends the operations from position `first` on. A refusal by the kernel is recorded in the run,
 * and is not a failure. Returns -1 only if the run cannot continue.
 */
int plan_run(struct run *run, uint32_t first, struct srv6_error *err);
void run_free(struct run *run);

/* reorder.c */

/*
 * Returns an array for `run->order` in which the kernel accepts the operations faster, or NULL to
 * keep the plan's order. The caller frees the array.
 */
uint32_t *plan_quicker_order(struct store *ops, uint32_t first);

/* The remaining functions are private to the executor's files. */

/* retry.c */

/*
 * Call this after each operation that was sent on its own and accepted. It notes which devices may
 * be about to gain a carrier.
 */
int retry_note_change(struct run *run, const struct entry *op, struct srv6_error *err);
/*
 * Call this after a refusal. If the cause is temporary, it waits for the cause to pass. Returns
 * true if the operation should be sent again. `tries` is the number of times that the operation has
 * been refused, starting at 1.
 */
bool retry_waits(struct run *run, const struct entry *op, unsigned int tries);
/*
 * Adds a hint to the refusal in `err` if the operation's source address is the problem. Returns the
 * ifindex of the device whose state caused the refusal, or 0.
 */
unsigned int explain_refusal(struct run *run, const struct entry *op, struct srv6_error *err);

/* mirror.c */

void mirror_plan(struct run *run, uint32_t first);
/*
 * Carries out a flush, or a delete that must search for its route, using the mirror's copy of the
 * kernel's objects. All earlier operations must have been sent.
 */
int mirror_search(struct run *run, const struct srv6_change *selector, struct srv6_error *err);
/*
 * Applies pending notifications to the mirror. Call it after every hundred changes or so, or the
 * socket overflows and notifications are lost.
 */
int mirror_catch_up(struct mirror *mirror, struct srv6_error *err);
/* Discards the mirror's copy, so that the next search reads the kernel again. */
void mirror_forget(struct mirror *mirror);

#endif
