/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Declarations that are private to the planner. Start with planner.c, which has the outline.
 *
 *   objects.c   plans the creation, change or removal of one object
 *   rules.c     plans the rules of each priority, whose order matters
 *   restore.c   for an undo, restores routes that share a key, and the order of saved objects
 *   waits.c     decides which lines of a partial goal wait, and which objects must stay meanwhile
 *   review.c    checks what the operations remove, and asks for a new draft if that is not allowed
 *   order.c     sorts the devices of a phase, parents first
 *   problems.c  keeps the lists of waiting changes, errors and blocked operations
 */
#ifndef LIB_ENGINE_PLAN_PLANNER_H
#define LIB_ENGINE_PLAN_PLANNER_H

#include "plan/plan.h"

#define KNOWN_PAIRS 256

struct planner {
	struct plan *plan;
	struct state *state;
	struct goal *goal;

	/*
	 * The decisions of review_draft(), which are kept from one draft of the plan to the next.
	 */
	struct srv6_keymap early; /* keys of the objects that must be deleted before all else */
	struct srv6_keymap blocks; /* struct block: operations that must wait */

	/*
	 * The next four members describe the current draft.
	 *
	 * An old object stays while the change that would replace or remove it waits. `pinned` has
	 * the dependencies of such objects, which must not be removed either.
	 */
	struct srv6_keymap pinned;
	/* The `role` key of each address family in which the draft removes a rule. */
	struct srv6_keymap outgoing;
	bool is_deleting_early;
	bool needs_barrier; /* set `is_barrier` on the next operation */

	/*
	 * A cache of wanted and present bodies that have been compared and found to match. Even a
	 * large table has only a few distinct pairs.
	 */
	struct {
		const struct body *wanted, *present;
	} known[KNOWN_PAIRS];
	/*
	 * Scratch space for unpacking entries, which is too large for the stack. Any function of
	 * the planner may overwrite it.
	 */
	struct srv6_change wanted, found;
	struct srv6_facts facts;
};

static inline enum ownership planner_owner(const struct planner *planner, const struct entry *found)
{
	const struct goal *goal = planner->goal;

	if (goal->owner)
		return goal->owner(found, goal->arg);
	return found->body->maker == SRV6_MADE_BY_APPLY ? OURS : FOREIGN;
}

/* objects.c */

/*
 * Appends an operation with the given verb and contents to the plan, and applies it to the state.
 * `target` is as for state_apply(). Returns the operation, or NULL on failure.
 */
struct entry *plan_op(struct planner *planner, const struct entry *contents, enum srv6_verb verb,
		      struct entry *target, struct srv6_error *err);
/* Plans the operations, if any, that create a wanted object or bring the present one up to date. */
int plan_object(struct planner *planner, struct entry *wanted, struct srv6_error *err);
/* Plans the delete of an object of the state. If the delete is blocked, it waits instead. */
int plan_delete(struct planner *planner, struct entry *found, struct srv6_error *err);
/*
 * Plans the deletes of the objects that are in the way of a wanted object. These are an object with
 * the same key that cannot be changed in place, and any device that has the wanted device's name,
 * VLAN id or VRF table.
 */
int plan_clear_way(struct planner *planner, struct entry *wanted, struct srv6_error *err);
/*
 * Returns true if an object that already equals its line must still be sent, so that --adopt gives
 * it apply's mark.
 */
bool needs_our_mark(const struct planner *planner, const struct entry *found);

/* rules.c */

int plan_rules(struct planner *planner, struct srv6_error *err);

/* restore.c */

/* Plans the restoration of all saved routes that have the same key as `saved`. */
int plan_saved_routes(struct planner *planner, const struct entry *saved, struct srv6_error *err);
int plan_address_order(struct planner *planner, struct srv6_error *err);

/* waits.c */

/* Returns the block that the review or the goal has for the key, or NULL if there is none. */
const struct block *find_block(const struct planner *planner, const struct srv6_key *key);
/*
 * Decides whether a line that needs an operation can have it now. Returns 0 if the caller should
 * plan the operation, or -1 on error. Returns 1 if the line is held back. The wait or the error has
 * then been listed, and any usable paths or group members of the line have been planned.
 */
int hold_back(struct planner *planner, struct entry *wanted, struct entry *present,
	      struct srv6_error *err);
/*
 * Marks a line as waiting, and lists it with `reason` unless that is NULL. `present` is the
 * existing object that stays in the meantime, or NULL.
 */
int let_line_wait(struct planner *planner, struct entry *wanted, struct entry *present,
		  const char *reason, struct srv6_error *err);
int let_delete_wait(struct planner *planner, struct entry *found, const char *reason,
		    struct srv6_error *err);
/*
 * Returns the reason why one of our objects must stay for now although it has no line, or NULL if
 * it may be removed.
 */
const char *reason_to_keep(struct planner *planner, const struct entry *found);

/* review.c */

/*
 * Checks everything that the draft removes or alters. Returns 0 if the draft is final, 1 if the
 * review has made new decisions and the planner must write another draft, or -1 on error.
 */
int review_draft(struct planner *planner, struct srv6_error *err);

/* order.c */

/*
 * Fills an array with a struct ranked for each wanted entry of a phase, in the order in which the
 * objects must be created.
 */
int order_phase(struct store *wanted, struct state *state, enum srv6_phase phase, UT_array *ranked,
		struct srv6_error *err);

struct ranked {
	unsigned int rank;
	uint32_t position; /* the entry's position in the store of wanted objects */
};

#endif
