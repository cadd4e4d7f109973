// SPDX-License-Identifier: GPL-2.0-only
/*
 * Bringing back a snapshot. First what the transaction made is deleted. Then the saved objects are
 * restored in passes, until one finds no difference: routes need nexthops, but nexthops need routes
 * to their gateways, so no one order would do.
 */
#include "undo.h"

#include <errno.h>

#define PASSES 8
#define QUICK_PASSES 4 /* later ones wait first, since an address may still be tentative */
#define WAIT_MICROSECONDS 700000

static bool has_kind(const struct steps *steps, const struct srv6_object *object)
{
	for_each_step(step, steps)
		if (step_is_of(step, object))
			return true;
	return false;
}

struct collector {
	const struct steps *among;
	struct steps *present;
};

static int collect_one(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	const struct collector *collector = arg;

	if (!steps_have(collector->among, &key))
		return 0;
	return steps_add_found(collector->present, found, err);
}

/* Fills `present` with the kernel's objects of a kind that have a key `among` those steps. */
static int collect(struct srv6_nl *nl, const struct srv6_object *object, const struct steps *among,
		   struct steps *present, struct srv6_error *err)
{
	struct collector collector = { among, present };
	const struct srv6_scope scope = { nl };

	if (object->dump(&scope, collect_one, &collector, err))
		return -1;
	return steps_index(present, err);
}

/* Unpacks into `now` the one of `steps` in the change's place. Returns 1, 0 if none is, or -1. */
static int find_in_place(const struct steps *steps, const struct srv6_change *change,
			 struct srv6_change *now, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(change);

	for_each_step_at(step, steps, &key) {
		if (step_unpack(step, now, err))
			return -1;
		if (srv6_change_same_place(change, now))
			return 1;
	}
	return 0;
}

/* What is done to an object of a list. `now` is the kernel's in its place, or NULL. */
typedef int undo_action(struct undo *undo, struct srv6_change *listed, struct srv6_change *now,
			struct srv6_error *err);

static int act_on_steps(struct undo *undo, const struct srv6_object *object,
			const struct steps *list, const struct steps *present, undo_action *act,
			struct srv6_error *err)
{
	struct srv6_change listed, now;

	for_each_step(step, list) {
		int exists;

		if (!step_is_of(step, object))
			continue;
		if (step_unpack(step, &listed, err))
			return -1;
		exists = find_in_place(present, &listed, &now, err);
		if (exists < 0)
			return -1;
		if (act(undo, &listed, exists ? &now : NULL, err))
			return -1;
	}
	return 0;
}

/* Acts on those in the list that are of one kind. */
static int act_on_kind(struct undo *undo, const struct srv6_object *object,
		       const struct steps *list, undo_action *act, struct srv6_error *err)
{
	struct steps present = {};
	int ret;

	if (!has_kind(list, object))
		return 0;
	ret = collect(undo->transaction->nl, object, list, &present, err);
	if (!ret)
		ret = act_on_steps(undo, object, list, &present, act, err);
	steps_free(&present);
	return ret;
}

static int delete_made(struct undo *undo, struct srv6_change *made, struct srv6_change *now,
		       struct srv6_error *err)
{
	/* A later step may have deleted it. */
	if (!now)
		return 0;
	srv6_change_to_delete(now);
	if (!srv6_change_send(undo->transaction->nl, now, err))
		return 0;
	/* Or it went just now, with its base. */
	return srv6_error_is_absence(err) ? 0 : -1;
}

static int restore_saved(struct undo *undo, struct srv6_change *was, struct srv6_change *now,
			 struct srv6_error *err)
{
	const struct srv6_object *object = was->object;
	struct srv6_nl *nl = undo->transaction->nl;
	struct srv6_error refusal;
	int ret = 0;

	if (object->restore)
		ret = object->restore(nl, was, now, &refusal);
	else if (!now || !object->fulfils(was, now))
		ret = srv6_change_put_back(nl, was, now, &refusal);
	if (ret < 0)
		undo->refusal = refusal;
	if (ret != 0)
		undo->differences++;
	return 0;
}

static int delete_all_made(struct undo *undo, struct srv6_error *err)
{
	if (!undo->snapshot->covers_routes && bulk_take_back(undo->transaction, err))
		return -1;
	for (size_t row = 0; row < srv6_nobjects; row++)
		if (act_on_kind(undo, srv6_objects[row], &undo->snapshot->made, delete_made, err))
			return -1;
	return 0;
}

static int run_pass(struct undo *undo, struct srv6_error *err)
{
	const struct steps *saved = &undo->snapshot->objects;

	undo->differences = 0;
	for (size_t row = srv6_nobjects; row > 0; row--)
		if (act_on_kind(undo, srv6_objects[row - 1], saved, restore_saved, err))
			return -1;
	if (!undo->snapshot->covers_routes)
		return 0;
	return bulk_restore(undo, err);
}

int undo_transaction(struct srv6_transaction *transaction, struct snapshot *snapshot,
		     struct srv6_error *err)
{
	struct undo undo = { transaction, snapshot,
			     .refusal.text = "something else keeps changing them" };

	if (delete_all_made(&undo, err))
		return -1;
	for (int pass = 0; pass < PASSES; pass++) {
		if (pass >= QUICK_PASSES)
			usleep(WAIT_MICROSECONDS);
		if (run_pass(&undo, err))
			return -1;
		if (!undo.differences)
			return 0;
	}
	return srv6_refused(err, 0, "%zu objects still differ: %.1000s", undo.differences,
			    undo.refusal.text);
}
