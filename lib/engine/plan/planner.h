/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the files of the planner share. Start with planner.c, which has the outline.
 *
 *   objects.c   plans one wanted object, or the removal of one
 *   rules.c     plans the rules of one priority, whose order matters
 *   restore.c   plans an undo's routes of one key, and puts saved objects back in their order
 *   waits.c     decides which lines of a partial goal wait, and what must stay for their sake
 *   review.c    checks what the operations remove, and has the plan made again if that will not do
 *   order.c     sorts the devices of a phase, parents first
 *   problems.c  keeps the lists of waits, errors and blocks
 */
#ifndef LIB_ENGINE_PLAN_PLANNER_H
#define LIB_ENGINE_PLAN_PLANNER_H

#include "plan/plan.h"

#define KNOWN_PAIRS 256

struct planner {
	struct plan *plan;
	struct state *state;
	struct goal *goal;

	/* The review's decisions, which last from one draft of the plan to the next. */
	struct srv6_keymap early; /* objects whose delete comes before all else */
	struct srv6_keymap blocks; /* struct block; operations that must wait */

	/* These are about the present draft. */
	/* What objects depend on that stay only because something waits. */
	struct srv6_keymap pinned;
	struct srv6_keymap outgoing; /* the roles of the rules that are to be removed */
	bool is_deleting_early;
	bool needs_barrier; /* the next operation gets `is_barrier` */

	/* Pairs of a wanted and a present body that were found to agree. A large table has few such pairs. */
	struct {
		const struct body *wanted, *present;
	} known[KNOWN_PAIRS];
	/* Room to unpack entries, which any function may overwrite. They are too large for the stack. */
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

/* Adds an operation with the contents of an entry, and applies it. Returns it, or NULL. */
struct entry *plan_op(struct planner *planner, const struct entry *contents, enum srv6_verb verb,
		      struct entry *target, struct srv6_error *err);
/* Plans what makes the state have a wanted object. */
int plan_object(struct planner *planner, struct entry *wanted, struct srv6_error *err);
/* Plans the delete of an object of the state, unless the delete must wait. */
int plan_delete(struct planner *planner, struct entry *found, struct srv6_error *err);
/* Deletes the objects that the wanted one can neither be changed from nor exist beside. */
int plan_clear_way(struct planner *planner, struct entry *wanted, struct srv6_error *err);
/* Whether an object that equals a line must still be sent, to give it our mark. */
bool needs_our_mark(const struct planner *planner, const struct entry *found);

/* rules.c */

int plan_rules(struct planner *planner, struct srv6_error *err);

/* restore.c */

/* Plans all saved routes with the key of this one. */
int plan_saved_routes(struct planner *planner, const struct entry *saved, struct srv6_error *err);
int plan_address_order(struct planner *planner, struct srv6_error *err);

/* waits.c */

/* The block of the caller or of the review, or NULL. */
const struct block *find_block(const struct planner *planner, const struct srv6_key *key);
/*
 * Call it for a line that needs an operation. It returns 0 if the caller is to plan that operation, or -1.
 * It returns 1 if it has held the line back: it has then listed the wait or the error, and has planned
 * the paths or members of the line that can be made.
 */
int hold_back(struct planner *planner, struct entry *wanted, struct entry *present,
	      struct srv6_error *err);
/* Notes that a line waits. `present` stays in its place, and may be NULL. `reason` may be NULL. */
int let_line_wait(struct planner *planner, struct entry *wanted, struct entry *present,
		  const char *reason, struct srv6_error *err);
int let_delete_wait(struct planner *planner, struct entry *found, const char *reason,
		    struct srv6_error *err);
/* Why an object of ours that has no line must stay for now, or NULL. */
const char *reason_to_keep(struct planner *planner, const struct entry *found);

/* review.c */

/* Returns 0 if the draft stands, 1 if it must be made again with new decisions, or -1. */
int review_draft(struct planner *planner, struct srv6_error *err);

/* order.c */

/* Fills an array with the wanted entries of a phase, in the order in which they are made. */
int order_phase(struct store *wanted, struct state *state, enum srv6_phase phase, UT_array *ranked,
		struct srv6_error *err);

struct ranked {
	unsigned int rank;
	uint32_t position; /* in its store */
};

#endif
