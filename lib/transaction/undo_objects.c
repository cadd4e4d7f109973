// SPDX-License-Identifier: GPL-2.0-only
/* Undoing changes to the kinds of object that have one to a place, which is all but routes. */
#include "undo.h"

/* What is done to an object of a list. `now` is the kernel's in its place, or NULL. */
typedef void undo_action(struct undo *undo, const struct step *step, struct srv6_change *listed,
			 struct srv6_change *now);

static bool is_listed_of(const struct step *step, const struct srv6_object *object)
{
	return step->state != STEP_REMOVED && step_is_of(step, object);
}

static bool has_kind(const struct steps *steps, const struct srv6_object *object)
{
	for_each_step(step, steps)
		if (is_listed_of(step, object))
			return true;
	return false;
}

static int act_on_steps(struct undo *undo, const struct srv6_object *object,
			const struct steps *list, const struct steps *present, undo_action *act,
			struct srv6_error *err)
{
	struct srv6_change listed, now;

	for_each_step(step, list) {
		const struct step *found;
		struct srv6_key key;

		if (!is_listed_of(step, object))
			continue;
		key = step_key(step);
		found = steps_find(present, &key, NULL);
		if (step_unpack(step, &listed, err))
			return -1;
		if (found && step_unpack(found, &now, err))
			return -1;
		act(undo, step, &listed, found ? &now : NULL);
	}
	return 0;
}

static int list_kind(struct undo *undo, const struct srv6_object *object, const struct steps *list,
		     struct steps *present, struct srv6_error *err)
{
	const struct srv6_scope scope = { undo->nl };

	if (steps_dump(list, object, &scope, false, state_add, present, err))
		return -1;
	if (steps_index(present, err))
		return -1;
	return object->notification ? undo_follow_news(undo, present, err) : 0;
}

/* Acts on those in the list that are of one kind. */
static int act_on_kind(struct undo *undo, const struct srv6_object *object,
		       const struct steps *list, undo_action *act, struct srv6_error *err)
{
	struct steps present = {};
	int ret;

	if (!has_kind(list, object))
		return 0;
	ret = list_kind(undo, object, list, &present, err);
	if (!ret)
		ret = act_on_steps(undo, object, list, &present, act, err);
	steps_free(&present);
	return ret;
}

static void restore_saved(struct undo *undo, const struct step *step, struct srv6_change *was,
			  struct srv6_change *now)
{
	const struct srv6_object *object = was->object;
	struct srv6_error refusal;
	int ret;

	if (now && srv6_change_is_restored(was, now))
		return;
	undo_report(undo, was, now ? "not as it was" : "missing",
		    srv6_object_update_verb(object, now));
	if (undo->kind == PASS_REPORT)
		return;
	if (object->restore)
		ret = object->restore(undo->nl, was, now, &refusal);
	else
		ret = srv6_change_put_back(undo->nl, was, now, &refusal);
	undo_note_outcome(undo, ret, &refusal);
}

int undo_objects(struct undo *undo, struct srv6_error *err)
{
	const struct steps *saved = &undo->snapshot->objects;

	for (size_t row = srv6_nobjects; row > 0; row--)
		if (act_on_kind(undo, srv6_objects[row - 1], saved, restore_saved, err))
			return -1;
	return 0;
}

static void delete (struct undo *undo, struct srv6_change *now)
{
	struct srv6_error refusal;
	int ret;

	srv6_change_to_delete(now);
	ret = srv6_change_send(undo->nl, now, &refusal);
	/* It may have gone just now, with its base. */
	if (ret && srv6_error_is_absence(&refusal))
		ret = 0;
	undo_note_outcome(undo, ret, &refusal);
}

static const struct step *find_saved(const struct undo *undo, const struct step *made)
{
	const struct srv6_key key = step_key(made);

	return steps_find(&undo->snapshot->objects, &key, NULL);
}

/* It was deleted and made again, and so may differ in what cannot be changed. */
static void delete_usurper(struct undo *undo, const struct step *step, struct srv6_change *made,
			   struct srv6_change *now)
{
	const struct step *saved = find_saved(undo, step);

	if (now && saved && !saved->is_news && step->state != STEP_IN_USE)
		delete (undo, now);
}

static void delete_newcomer(struct undo *undo, const struct step *step, struct srv6_change *made,
			    struct srv6_change *now)
{
	if (!now || find_saved(undo, step))
		return;
	if (step->state == STEP_IN_USE) {
		undo_report(undo, now, "left, since another program now uses it", NO_VERB);
		return;
	}
	undo_report(undo, now, "left over", SRV6_DEL);
	if (undo->kind != PASS_REPORT)
		delete (undo, now);
}

int undo_made(struct undo *undo, bool in_saved_places, struct srv6_error *err)
{
	undo_action *act = in_saved_places ? delete_usurper : delete_newcomer;

	for (size_t row = 0; row < srv6_nobjects; row++)
		if (act_on_kind(undo, srv6_objects[row], &undo->snapshot->made, act, err))
			return -1;
	return 0;
}
