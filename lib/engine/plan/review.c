// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reviews a draft of the plan. The model has listed each object that an operation removes or
 * alters, directly or as a side effect. Each such "loss" is judged by what the goal says about the
 * object (the steps are those of planner.c):
 *
 *  - If the object is wanted, but a delete in step 3 removes it as a side effect, that delete must
 *    move to step 1, so that step 2 recreates the object.
 *  - If the object is another tool's, the loss is a conflict, unless the goal has `force`.
 *  - If the object is ours and not wanted, it may go, unless its line may be missing by accident.
 *  - In a partial goal, a delete must also wait for the lines that replace what it removes.
 *
 * With a partial goal, an operation that fails the review is blocked. With any other goal, the plan
 * gets an error.
 */
#include <stdio.h>

#include "plan/planner.h"

#define REASON_TEXT 640

struct review {
	struct planner *planner;
	bool has_new_decisions;
	/*
	 * Set once an error has said that lines may be missing by accident. The same error would
	 * apply to many objects, so it is reported only once.
	 */
	bool has_told_doubt;
};

/* The context for judging one object that an operation removes or alters. */
struct judgement {
	const struct loss *loss;
	struct srv6_key key, op_key;
	struct entry *line; /* the goal's entry with the lost object's key, or NULL */
	enum ownership owner;
};

/*
 * Rejects the operation: blocks it if the goal is partial, and otherwise adds an error to the plan.
 */
static int reject(struct review *review, const struct judgement *judgement, enum srv6_status status,
		  uint32_t line, const char *reason, struct srv6_error *err)
{
	struct planner *planner = review->planner;

	if (!planner->goal->partial)
		return problems_add(&planner->plan->errors, line, status, NULL, reason, err);
	if (srv6_keymap_find(&planner->blocks, &judgement->op_key))
		return 0;
	review->has_new_decisions = true;
	return blocks_add(&planner->blocks, &judgement->op_key, reason, err) ? 0 : -1;
}

static bool line_makes_it_again(struct planner *planner, const struct judgement *judgement)
{
	if (!judgement->line || judgement->line->is_waiting)
		return false;
	entry_unpack(judgement->line, &planner->wanted);
	entry_unpack(judgement->loss->object, &planner->found);
	/*
	 * A line for a setting always determines its value. A later path of an IPv6 multipath route
	 * has already been compared as part of the whole route.
	 */
	return planner->wanted.object->is_setting || judgement->loss->object->is_further_path ||
	       planner->wanted.object->compare(&planner->wanted, &planner->found) >=
		       SRV6_EQUIVALENT ||
	       (entry_is_route(judgement->line) && planner->found.route.multipath &&
		srv6_route_has_path_of(&planner->wanted.route, &planner->found.route));
}

/*
 * Returns true if the key is that of a setting of a device that the plan deletes. The `number` of a
 * setting's key is the device's ifindex.
 */
static bool goes_with_its_device(struct planner *planner, const struct srv6_key *key)
{
	const struct srv6_key device = srv6_device_key(key->number);

	return key->object->is_setting && !state_find(planner->state, &device);
}

/*
 * Returns the words that describe the harm to another tool's object, or NULL if the loss is
 * harmless.
 */
static const char *harm_of(struct planner *planner, const struct judgement *judgement)
{
	const struct loss *loss = judgement->loss;
	const bool is_made_again = line_makes_it_again(planner, judgement);

	/*
	 * A stale SID is not harmed. It stays in its table, and it was already dropping its packets
	 * before the plan created a new VRF for its table.
	 */
	if (loss->cause == LOSS_STALE)
		return NULL;
	/*
	 * The loss is harmless if a line recreates the object, although the object then gets
	 * apply's mark. With --adopt, the user has asked for that. After a side effect, taking the
	 * object over is better than losing it.
	 */
	if (is_made_again && (planner->goal->adopts || loss->cause == LOSS_SIDE_EFFECT))
		return NULL;
	/* A sysctl or an HMAC key has no owner, so a line may always set it. */
	if (loss->cause == LOSS_NAMED && loss->object->body->maker == SRV6_UNMARKED)
		return NULL;
	if (loss->cause == LOSS_NAMED && loss->op->verb != SRV6_DEL)
		return entry_object(loss->object)->would_change ?: "would be overwritten";
	if (goes_with_its_device(planner, &judgement->key))
		return NULL;
	entry_describe(loss->object, &planner->facts);
	return loss->cause == LOSS_DEPENDENCY_DELETED ? planner->facts.loss_with_dependency :
							planner->facts.loss_by_change;
}

static int judge_foreign(struct review *review, const struct judgement *judgement,
			 struct srv6_error *err)
{
	const struct loss *loss = judgement->loss;
	char label[SRV6_LABEL_TEXT], reason[REASON_TEXT];
	const char *harm;

	/* An IPv6 multipath route that an operation names is judged once, by its first path. */
	if (review->planner->goal->force ||
	    (loss->object->is_further_path && loss->cause == LOSS_NAMED))
		return 0;
	harm = harm_of(review->planner, judgement);
	if (!harm)
		return 0;
	snprintf(reason, sizeof(reason), "%.100s %s, and %s; --force allows that",
		 entry_label(loss->object, label), harm,
		 judgement->owner == UNCOVERED ? "no file covers it" : "apply did not make it");
	return reject(review, judgement, SRV6_REFUSED, loss->op->line, reason, err);
}

/*
 * Blocks the operation because it would remove an object that must stay. A NULL `reason` means that
 * the object must stay because its own line is waiting.
 */
static int spare(struct review *review, const struct judgement *judgement, const char *reason,
		 struct srv6_error *err)
{
	char label[SRV6_LABEL_TEXT], text[REASON_TEXT];

	if (judgement->loss->cause == LOSS_NAMED && reason)
		return reject(review, judgement, SRV6_REFUSED, 0, reason, err);
	snprintf(text, sizeof(text), "%s would be lost, and must stay: %.400s",
		 entry_label(judgement->loss->object, label), reason ?: "its line waits");
	return reject(review, judgement, SRV6_REFUSED, 0, text, err);
}

static int judge_unwanted(struct review *review, const struct judgement *judgement,
			  struct srv6_error *err)
{
	struct planner *planner = review->planner;
	const struct entry *object = judgement->loss->object;
	const struct goal *goal = planner->goal;
	char label[SRV6_LABEL_TEXT];
	const char *reason;

	if (!object->is_removed || entry_kind(object)->is_setting)
		return 0;
	reason = goal->doubt ? goal->doubt(object, goal->arg) : NULL;
	if (reason && !goal->partial) {
		if (review->has_told_doubt)
			return 0;
		review->has_told_doubt = true;
		srv6_bad_input(err, "%s would be deleted, but %s", entry_label(object, label),
			       reason);
		return reject(review, judgement, SRV6_BAD_INPUT, 0, err->text, err);
	}
	/*
	 * Only a delete has to wait. A line that takes a device down is meant to remove the
	 * device's routes.
	 */
	if (!reason && goal->partial && judgement->loss->op->verb == SRV6_DEL)
		reason = reason_to_keep(planner, object);
	return reason ? spare(review, judgement, reason, err) : 0;
}

static int note_early_loss(struct planner *planner, const struct judgement *judgement,
			   struct srv6_error *err)
{
	struct early_loss loss = { judgement->key, .delete = judgement->op_key };

	entry_describe(judgement->loss->object, &planner->facts);
	loss.role = planner->facts.role;
	return srv6_push(&planner->plan->early_losses, loss, err);
}

/* Returns the reason that the draft gives for a waiting line, or NULL if the line is not listed. */
static const char *reason_of(const struct plan *plan, const struct entry *line)
{
	srv6_for_each_item(struct problem, wait, &plan->waits)
		if (wait->line == line->line)
			return wait->reason;
	return NULL;
}

/*
 * Returns true if a delete in the planner's last step removes a wanted object as a side effect.
 * Settings do not count, since they cannot be removed.
 */
static bool undoes_a_line(const struct judgement *judgement)
{
	const struct entry *op = judgement->loss->op, *line = judgement->line;

	if (op->verb != SRV6_DEL || op->is_early || op->is_hidden)
		return false;
	return judgement->loss->cause != LOSS_NAMED && !judgement->key.object->is_setting && line &&
	       !line->is_waiting && !line->is_optional;
}

static bool needs_judging(const struct planner *planner, const struct judgement *judgement)
{
	const struct srv6_object *kind = judgement->key.object;
	const struct loss *loss = judgement->loss;

	/* An undo needs no such check, since its goal includes other tools' objects. */
	if (planner->goal->is_exact)
		return false;
	/*
	 * A hidden delete only reorders a rule, and a probing delete fails unless the path is ours.
	 */
	if (loss->op->is_hidden || loss->op->is_probe)
		return false;
	/*
	 * Losing an object that the plan itself has created harms nobody, and `is_predicted` marks
	 * such objects. But the model also sets that flag on an existing device or setting that it
	 * has altered, so those two kinds are always judged.
	 */
	return !loss->object->is_predicted || kind->is_setting || kind == &srv6_device_object;
}

/*
 * Judges a delete in a partial goal. The delete must not remove an object whose own line is
 * waiting, unless that line is only a reset. What an early delete removes is recorded, in case the
 * delete has to be rolled back.
 */
static int judge_partial_delete(struct review *review, const struct judgement *judgement,
				struct srv6_error *err)
{
	const struct entry *line = judgement->line;
	const struct loss *loss = judgement->loss;

	if (line && line->is_waiting && !line->is_reset)
		return spare(review, judgement,
			     loss->cause == LOSS_NAMED ? reason_of(review->planner->plan, line) :
							 NULL,
			     err);
	return loss->op->is_early ? note_early_loss(review->planner, judgement, err) : 0;
}

static int judge_loss(struct review *review, const struct loss *loss, struct srv6_error *err)
{
	struct planner *planner = review->planner;
	struct judgement judgement = { loss, entry_key(loss->object), entry_key(loss->op) };

	judgement.line = store_find(planner->goal->objects, &judgement.key, NULL);
	if (undoes_a_line(&judgement) && !srv6_keymap_find(&planner->early, &judgement.op_key)) {
		review->has_new_decisions = true;
		return srv6_keymap_put(&planner->early, &judgement.op_key, err);
	}
	if (!needs_judging(planner, &judgement))
		return 0;

	judgement.owner = planner_owner(planner, loss->object);
	if (judgement.owner == UNCOVERED && judgement.line)
		judgement.owner = OURS;
	/*
	 * Our other objects may be lost once they have no line, since they would be deleted anyway.
	 * A setting is never deleted, so a side effect on it matters whoever has set it. Every
	 * setting therefore gets the same check as another tool's object.
	 */
	if ((judgement.owner != OURS || judgement.key.object->is_setting) &&
	    judge_foreign(review, &judgement, err))
		return -1;
	if (judgement.owner == OURS && !judgement.line && judge_unwanted(review, &judgement, err))
		return -1;
	if (planner->goal->partial && loss->op->verb == SRV6_DEL)
		return judge_partial_delete(review, &judgement, err);
	return 0;
}

int review_draft(struct planner *planner, struct srv6_error *err)
{
	struct review review = { planner };

	srv6_for_each_item(struct loss, loss, &planner->state->losses)
		if (judge_loss(&review, loss, err))
			return -1;
	return review.has_new_decisions;
}
