/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The executor. It sends the operations of a plan in their order, and notes the outcome of each. It decides
 * nothing else: what follows a refusal is for its caller to plan.
 */
#ifndef LIB_ENGINE_RUN_RUN_H
#define LIB_ENGINE_RUN_RUN_H

#include <signal.h>

#include "plan/plan.h"

enum on_refusal {
	STOP_AT_REFUSAL,
	FINISH_GROUP, /* go on up to the next operation that may rely on the refused one */
	GO_ON,
};

/* How far a run has come, counted in the order of sending. It is kept in a file, for after a kill. */
struct progress {
	uint32_t accepted; /* the kernel has accepted the first so many operations */
	uint32_t started; /* and it has seen no more than so many */
};

/* Set the members down to `arg`, and leave the rest zero. One run can send several plans. */
struct run {
	struct srv6_nl *nl;
	struct store *ops;
	enum on_refusal on_refusal;
	/* How many seconds it waits for a tentative source or for a carrier. */
	unsigned int timeout;
	bool finishes; /* `stop` only ends its waiting */
	bool checks_echoes; /* it compares new routes with the kernel's echo of them */
	/* The pointers from here on may be NULL. */
	const volatile sig_atomic_t *stop;
	srv6_notifier *note;
	void (*show_progress)(size_t done, size_t total);
	/* Is told of each refusal. It returns 0, 1 if the refusal is of no account, or -1 to end the run. */
	int (*refused)(struct entry *op, struct srv6_error *err, void *arg);
	/* Is told of an operation whose key the kernel has chosen, such as a rule's priority. */
	void (*completed)(const struct entry *op, void *arg);
	/* In a run that is never undone, sends a change of which an older kernel might drop a part. */
	int (*send_or_take_back)(struct srv6_nl *nl, struct srv6_change *change,
				 struct srv6_error *err);
	void *arg;

	/* These two are for the next plan_run(). */
	/* The positions of its operations in the order of sending; or NULL. */
	const uint32_t *order;
	struct progress *progress; /* or NULL */

	/* The outcome of the last plan_run(). */
	uint32_t end; /* the operations from this position on have not been sent */
	size_t accepted, refusals;
	bool is_interrupted;
	bool needs_read_back; /* the kernel's answers alone do not show that all is as planned */
	const struct entry *first_refused; /* the first in the order of the lines */
	struct srv6_error refusal; /* of that one */
	unsigned int unready_ifindex; /* the device that was the cause, or 0 */

	/* The rest is the executor's own. */
	unsigned int proven_features; /* those that this kernel has been seen to keep */
	size_t echoes;
	struct srv6_batch *batch;
	size_t nqueued;
	UT_array failures; /* of queued operations */
	struct state recent; /* the kernel's devices and addresses, to explain refusals */
	struct srv6_keymap raised; /* the devices that it has brought up */
	double deadline; /* of its timeout; 0 until it first waits */
	struct mirror {
		size_t searches_left; /* 0 if there are too few to be worth a mirror */
		struct srv6_journal *journal; /* NULL unless `state` has been read */
		struct state state;
	} mirror;
};

/* Sends the operations from `first` on. It fails only if it cannot go on, and not for a refusal. */
int plan_run(struct run *run, uint32_t first, struct srv6_error *err);
void run_free(struct run *run);

/* reorder.c */

/* Returns an order for `struct run` in which the kernel takes the operations faster, or NULL. Free it. */
uint32_t *plan_quicker_order(struct store *ops, uint32_t first);

/* The rest is between the executor's files. */

/* retry.c */

/* Call it for each change that was sent alone and accepted. */
int retry_note_change(struct run *run, const struct entry *op, struct srv6_error *err);
/*
 * After a refusal, waits and returns true if the cause has passed by itself. `tries` counts the refusals of
 * this operation, from 1.
 */
bool retry_waits(struct run *run, const struct entry *op, unsigned int tries);
/* Adds to a refusal what is wrong with the source address, if anything. Returns the device at fault, or 0. */
unsigned int explain_refusal(struct run *run, const struct entry *op, struct srv6_error *err);

/* mirror.c */

void mirror_plan(struct run *run, uint32_t first);
/* Carries out a flush, or a delete that must search. All earlier operations must have been sent. */
int mirror_search(struct run *run, const struct srv6_change *selector, struct srv6_error *err);
/* Call it after every hundred changes or so, or notifications are lost. */
int mirror_catch_up(struct mirror *mirror, struct srv6_error *err);
/* The next search reads the kernel again. */
void mirror_forget(struct mirror *mirror);

#endif
