/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A plan is the list of operations that leads from a state to a goal. The goal of an apply is the
 * lines of its files, and the goal of an undo is the objects that were saved. The planner sends
 * nothing. It applies each operation to the state with state_apply(), and so sees what the kernel
 * would have at that point.
 *
 * An entry of the goal is called "wanted" or a "line", and an entry of the state is called
 * "present" or "found". With --partial, an operation that cannot be done yet is left out of the
 * plan, and is said to "wait". The planner may write several drafts of a plan. A "block" is a
 * decision, made before a draft is written, that an operation must wait.
 */
#ifndef LIB_ENGINE_PLAN_PLAN_H
#define LIB_ENGINE_PLAN_PLAN_H

#include "state/state.h"

enum ownership {
	FOREIGN, /* another tool's object: it needs no line, and only `force` allows harming it */
	UNCOVERED, /* our object, but no file covers its kind, so it is protected like FOREIGN */
	OURS, /* our object, which is removed unless the goal has it */
};

/* A decision that the operation on the object with this key must not be sent now. */
struct block {
	struct srv6_keyed keyed;
	char *reason;
	/*
	 * How many times the kernel has refused the operation. If this is 0, we blocked the
	 * operation ourselves, and not even the usable paths of a multipath route are tried.
	 */
	unsigned int refusals;
};

struct goal {
	struct store *objects; /* the objects that should exist */
	uint32_t rows; /* the kinds to search for unwanted objects, as bits from row_bit() */

	/*
	 * Set for an undo: the objects were saved from the kernel, and must be restored in every
	 * detail.
	 */
	bool is_exact;
	bool restores_order; /* also restore the order of routes and addresses */
	bool adopts; /* with --adopt: take over another tool's object if it equals a line */
	bool force; /* allow the plan to remove or overwrite other tools' objects */
	bool partial; /* an operation that cannot be done waits, and is not an error */
	/*
	 * Check in the state whether a device is up and has a carrier. Without this, the operation
	 * is planned anyway, and the kernel decides.
	 */
	bool predicts;

	/* Returns who owns an object. If this is NULL, an object is ours if it has apply's mark. */
	enum ownership (*owner)(const struct entry *found, void *arg);
	/*
	 * Is asked before one of our objects is removed for having no line. Returns a reason why
	 * the line may be missing only by accident, or NULL if the object may go. The pointer may
	 * be NULL.
	 */
	const char *(*doubt)(const struct entry *found, void *arg);
	void *arg;
	const char *cut_off_reason; /* the message for a line that has `may_be_cut_off` set */

	/* The next two members are used only if `partial` is set. */
	struct srv6_keymap blocks; /* struct block: operations that the caller knows must wait */
	/*
	 * The keys that skipped lines would have provided, such as an HMAC key whose file cannot be
	 * read. The planner treats these keys as those of waiting lines. May be NULL.
	 */
	const struct srv6_keymap *skipped;
};

/* Either a change that waits, or an error that prevents the plan from being run. */
struct problem {
	uint32_t line; /* the change's line number, or 0 if no line asks for it */
	enum srv6_status status; /* the exit status, if this is an error */
	char *object, *reason; /* texts for the user; `object` is NULL for an error */
};

/*
 * An object that a partial plan removes with an early delete, and that a later operation must
 * recreate or replace. If the kernel refuses the later operation, the caller must undo the delete.
 */
struct early_loss {
	struct srv6_key key, role; /* the removed object's key, and the `role` from its facts */
	struct srv6_key delete; /* the key of the delete that removes the object */
};

/* To initialise a plan, set `ops.pool` and leave the rest zero. */
struct plan {
	struct store ops; /* operations before position `first` were sent in earlier rounds */
	uint32_t first;
	UT_array waits, errors; /* arrays of struct problem */
	UT_array early_losses; /* array of struct early_loss */
	/* The keys, roles and provided resources of the waiting lines. */
	struct srv6_keymap waiting;
};

/*
 * Plans the operations that lead from the state to the goal. They are stored in `plan->ops` from
 * position `plan->first` on, and the plan's other lists are replaced. The state is left as it would
 * be after running the plan.
 *
 * Do not run a plan that has errors. Do not run it either if `state->lacks_routes` has been set;
 * read all routes and plan again.
 */
int plan_make(struct plan *plan, struct state *state, struct goal *goal, struct srv6_error *err);
/* Loads the kinds of object that the goal needs into the state. plan_make() calls this itself. */
int plan_load(struct state *state, const struct goal *goal, struct srv6_error *err);
void plan_free(struct plan *plan);

/* Returns true if a line that should recreate or replace the lost object is waiting. */
bool plan_fails_to_replace(const struct plan *plan, const struct early_loss *loss);

/*
 * Sorts changes so that dependencies come first: by phase, and within the phase of devices with
 * parents first. This is used when an export is run as a batch.
 */
int plan_sort(struct store *changes, struct state *state, struct srv6_error *err);

/* Adds a block for the key, unless it has one already. Returns the block, or NULL on failure. */
struct block *blocks_add(struct srv6_keymap *blocks, const struct srv6_key *key, const char *reason,
			 struct srv6_error *err);
void blocks_free(struct srv6_keymap *blocks);

/* Appends a struct problem to the array. Both strings are copied, and `object` may be NULL. */
int problems_add(UT_array *problems, uint32_t line, enum srv6_status status, const char *object,
		 const char *reason, struct srv6_error *err);
/*
 * Appends a waiting change to `waits`, under the label of its object. If `line` is 0, the change is
 * described as the removal or the reset of that object.
 */
int problems_add_wait(UT_array *waits, const struct entry *change, uint32_t line,
		      const char *reason, struct srv6_error *err);
/* Keeps the first `count` problems, and frees the others. */
void problems_truncate(UT_array *problems, size_t count);
void problems_free(UT_array *problems);

#endif
