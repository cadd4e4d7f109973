/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A plan is the list of operations that leads from a state to a goal. The goal of an apply is the lines of
 * its files, and the goal of an undo is the objects that were saved. The planner sends nothing: it applies
 * each operation to the state with state_apply(), and so sees what the kernel would have at that point.
 *
 * An entry of the goal is called "wanted" or a "line", and one of the state "present" or "found". An
 * operation that is left out for now "waits". A "block" is a decision, made before a draft of the plan is
 * written, that an operation must wait.
 */
#ifndef LIB_ENGINE_PLAN_PLAN_H
#define LIB_ENGINE_PLAN_PLAN_H

#include "state/state.h"

enum ownership {
	FOREIGN, /* another tool's, so it needs no line, and is harmed only with `force` */
	UNCOVERED, /* ours, but outside what the goal covers, so it is protected in the same way */
	OURS, /* it is removed unless the goal has it */
};

/* An operation that must not be made now, by the key of its object. */
struct block {
	struct srv6_keyed keyed;
	char *reason;
	/* How often the kernel has refused it. With 0 the block is our own decision, and has no exception. */
	unsigned int refusals;
};

struct goal {
	struct store *objects; /* what there should be */
	uint32_t rows; /* the kinds in which to look for objects to remove */

	/* The objects are the kernel's own, from an earlier state, and must come back in every detail. */
	bool is_exact;
	bool restores_order; /* also their order, where that matters */
	bool adopts; /* another tool's object that equals a line is taken over */
	bool force; /* other tools' objects may be harmed */
	bool partial; /* what cannot be done waits, and is no error */
	/* The model decides whether a device is ready. Otherwise the operation is left to the kernel. */
	bool predicts;

	/* Without it, an object is ours if it has the mark of apply. */
	enum ownership (*owner)(const struct entry *found, void *arg);
	/* Why the line of an object of ours may be missing only by accident, or NULL. May be NULL. */
	const char *(*doubt)(const struct entry *found, void *arg);
	void *arg;
	const char *cut_off_reason; /* for a line that has `may_be_cut_off` */

	/* These two are for a partial goal. */
	struct srv6_keymap blocks; /* struct block; what the caller knows cannot be made */
	/* What lines would provide if they could be read. May be NULL. */
	const struct srv6_keymap *skipped;
};

/* A change that a plan leaves out, or that keeps the plan from being run. */
struct problem {
	uint32_t line; /* 0 if no line asks for the change */
	enum srv6_status status; /* of an error */
	char *object, *reason; /* an error has no `object` */
};

/*
 * An object of a partial goal that an early delete removes, and that a later operation is to make again or
 * take over from. If the kernel refuses that operation, the caller must undo the delete.
 */
struct early_loss {
	struct srv6_key key, role; /* of the object */
	struct srv6_key delete; /* the key of the operation */
};

/* Set the pool of `ops`, and leave the rest zero. */
struct plan {
	struct store ops; /* those before `first` are from earlier rounds, and have been sent */
	uint32_t first;
	UT_array waits, errors; /* struct problem */
	UT_array early_losses; /* struct early_loss */
	struct srv6_keymap waiting; /* the keys, roles and resources of the lines that wait */
};

/*
 * Adds the operations behind `first`, and replaces the plan's other lists. The state is left as the plan
 * would leave it. A plan with errors must not be run. Nor must one after which the state has `lacks_routes`;
 * the caller then reads all routes, and plans again.
 */
int plan_make(struct plan *plan, struct state *state, struct goal *goal, struct srv6_error *err);
/* Reads the kinds that the goal needs. plan_make() starts with this. */
int plan_load(struct state *state, const struct goal *goal, struct srv6_error *err);
void plan_free(struct plan *plan);

/* Whether a line now waits that was to make up for the loss. */
bool plan_fails_to_replace(const struct plan *plan, const struct early_loss *loss);

/* Sorts the entries of a store by phase, and those of one phase by device. For a batch of an export. */
int plan_sort(struct store *changes, struct state *state, struct srv6_error *err);

/* Adds a block unless there is one. Returns the block, or NULL. */
struct block *blocks_add(struct srv6_keymap *blocks, const struct srv6_key *key, const char *reason,
			 struct srv6_error *err);
void blocks_free(struct srv6_keymap *blocks);

/* `object` may be NULL. Both texts are copied. */
int problems_add(UT_array *problems, uint32_t line, enum srv6_status status, const char *object,
		 const char *reason, struct srv6_error *err);
/* Adds a change that waits, named by its label. With no line it is a removal or a reset. */
int problems_add_wait(UT_array *waits, const struct entry *change, uint32_t line,
		      const char *reason, struct srv6_error *err);
/* Keeps the first so many. */
void problems_truncate(UT_array *problems, size_t count);
void problems_free(UT_array *problems);

#endif
