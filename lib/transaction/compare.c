// SPDX-License-Identifier: GPL-2.0-only
/*
 * Holds each object of the kernel against the configuration, a kind at a time and bases first. Two
 * things are decided for each:
 *
 *  - whether it is deleted. It is deleted early if it is in the way or must be made again, and
 *    otherwise late, so that traffic has moved off it first.
 *  - what becomes of the wanted step in its place: nothing to send, or a change to it.
 *
 * The kernel deletes what stands on a deleted object, and says nothing. So a wanted object whose
 * base goes is sent again even if it is right. And if any of this would harm an object that apply
 * did not make, that is a conflict, which refuses the whole transaction unless it is forced.
 */
#include "diff.h"

/* What the deletes so far do to an object, through its bases. */
struct impact {
	bool harmed; /* it is deleted, or loses a member */
	bool deleted;
	bool early; /* that harm comes from an early delete */
	bool loses_master;
};

/* One object of the kernel, and what bears on it. */
struct comparison {
	const struct srv6_change *found;
	struct srv6_key key;
	struct impact impact;
	struct step *step; /* the wanted one in its place, or NULL */
	struct srv6_change wanted; /* that step, unpacked */
};

static bool is_deleted(const struct diff *diff, const struct srv6_key *key)
{
	return steps_have(&diff->early, key) || steps_have(&diff->late_bases, key);
}

static struct impact impact_on(const struct diff *diff, const struct srv6_change *found)
{
	struct impact impact = {};
	struct srv6_bases bases;

	if (!diff->early.count && !diff->late_bases.count)
		return impact;
	srv6_change_bases(found, &bases);
	for (size_t i = 0; i < bases.count; i++) {
		const struct srv6_base *base = &bases.all[i];

		if (!is_deleted(diff, &base->key))
			continue;
		if (base->tie == SRV6_TIE_MASTER) {
			impact.loses_master = true;
			continue;
		}
		impact.harmed = true;
		if (base->tie == SRV6_TIE_NEEDS)
			impact.deleted = true;
		if (steps_have(&diff->early, &base->key))
			impact.early = true;
	}
	return impact;
}

static bool is_wanted_at(const struct step *step, const struct srv6_key *key)
{
	const struct srv6_key its_key = step_key(step);

	return step->state != STEP_DUPLICATE && !memcmp(&its_key, key, sizeof(*key));
}

/* A large file is mostly in the kernel's order, and the next step is nearer in memory than the index. */
static struct step *find_wanted(const struct diff *diff, const struct srv6_key *key)
{
	struct step *next = steps_after(&diff->wanted, diff->last_found);

	if (next && is_wanted_at(next, key))
		return next;
	for_each_step_at(step, &diff->wanted, key)
		if (step->state != STEP_DUPLICATE)
			return step;
	return NULL;
}

static int look_up(struct diff *diff, const struct srv6_change *found,
		   struct comparison *comparison, struct srv6_error *err)
{
	comparison->found = found;
	comparison->key = srv6_change_key(found);
	comparison->impact = impact_on(diff, found);
	comparison->step = find_wanted(diff, &comparison->key);
	if (!comparison->step)
		return 0;
	diff->last_found = comparison->step;
	return step_unpack(comparison->step, &comparison->wanted, err);
}

static bool is_fulfilled(const struct comparison *comparison)
{
	return comparison->wanted.object->fulfils(&comparison->wanted, comparison->found);
}

static bool is_stale(const struct diff *diff, const struct srv6_change *found)
{
	return found->object->is_stale &&
	       found->object->is_stale(found, &diff->present_devices, &diff->transaction->devices);
}

/* The list of deletes that the object belongs in, or NULL if it needs none. */
static struct steps *choose_deletes(struct diff *diff, const struct comparison *comparison)
{
	const struct srv6_change *found = comparison->found;
	const struct srv6_object *object = found->object;
	const struct impact *impact = &comparison->impact;
	const bool ours = srv6_change_maker(found) == SRV6_MADE_BY_APPLY;

	if (object->obstructs && object->obstructs(found, &diff->transaction->devices))
		return &diff->early;

	if (comparison->step) {
		if (object->is_base && impact->early)
			return &diff->early;
		if (srv6_change_can_become(found, &comparison->wanted) || is_fulfilled(comparison))
			return NULL;
		return &diff->early;
	}
	if (!object->is_base)
		return ours ? &diff->late_others : NULL;
	/* A base that would go by itself is listed too, for the sake of what stands on it. */
	if (!ours && !impact->deleted)
		return NULL;
	return impact->early ? &diff->early : &diff->late_bases;
}

static int decide_delete(struct diff *diff, const struct comparison *comparison,
			 struct srv6_error *err)
{
	struct srv6_change delete;
	struct steps *deletes;
	struct step *step;

	if (is_deleted(diff, &comparison->key))
		return 0;
	deletes = choose_deletes(diff, comparison);
	if (!deletes)
		return 0;
	if (srv6_found_copy(&delete, comparison->found, err))
		return -1;
	srv6_change_to_delete(&delete);
	step = steps_add(deletes, &delete, 0, err);
	if (!step)
		return -1;
	step->purpose = STEP_CLEANUP;
	return 0;
}

static void conflict(struct diff *diff, uint32_t line, const struct srv6_change *found,
		     const char *harm)
{
	char label[SRV6_LABEL_TEXT];
	struct srv6_error err;

	if (diff->transaction->options.force)
		return;
	srv6_refused(&err, 0, "%s %s, and apply did not make it; --force allows that",
		     srv6_change_label(found, label), harm);
	transaction_complain(diff->transaction, line, &err);
}

/* A kind that has no mark of its maker is anyone's to change. */
static bool is_foreign(const struct srv6_change *found)
{
	return found->object->maker && srv6_change_maker(found) != SRV6_MADE_BY_APPLY;
}

static void check_loss(struct diff *diff, const struct srv6_change *found)
{
	const char *harm = "would be deleted";

	if (!is_foreign(found))
		return;
	if (found->object->would_go)
		harm = found->object->would_go(found);
	if (harm)
		conflict(diff, 0, found, harm);
}

static void check_overwrite(struct diff *diff, uint32_t line, const struct srv6_change *found)
{
	if (is_foreign(found))
		conflict(diff, line, found, found->object->would_change ?: "would be overwritten");
}

struct prober {
	struct steps *probes;
	uint32_t line;
};

static int add_probe(const struct srv6_change *probe, void *arg, struct srv6_error *err)
{
	const struct prober *prober = arg;
	struct step *step = steps_add(prober->probes, probe, prober->line, err);

	if (!step)
		return -1;
	step->purpose = STEP_PROBE;
	return 0;
}

/* The wanted step must be sent, though an object is in its place. */
static int overwrite(struct diff *diff, const struct comparison *comparison, bool deleted,
		     struct srv6_error *err)
{
	const struct srv6_change *found = comparison->found;
	const struct srv6_object *object = comparison->wanted.object;
	struct step *step = comparison->step;
	struct prober prober = { &diff->probes, step->line };
	const bool goes_with_base = comparison->impact.deleted && !object->is_base;

	if (step->verb == SRV6_ADD)
		step->verb = srv6_object_update_verb(object, !deleted && !goes_with_base);
	if (step->verb == SRV6_ADD || goes_with_base) {
		check_loss(diff, found);
		return 0;
	}
	check_overwrite(diff, step->line, found);
	if (!object->probe || diff->transaction->options.force)
		return 0;
	return object->probe(found, &comparison->wanted, add_probe, &prober, err);
}

static int decide_step(struct diff *diff, struct comparison *comparison, struct srv6_error *err)
{
	const struct srv6_change *found = comparison->found;
	const bool deleted = is_deleted(diff, &comparison->key);
	const bool untouched = !deleted && !comparison->impact.harmed;
	struct step *step = comparison->step;

	/* No line could put it back, so this is a conflict even for a device of ours. */
	if (comparison->impact.loses_master && !deleted)
		conflict(diff, 0, found, "would lose its place in a VRF");

	/* Of several objects in one place, a line is about the first. */
	if (!step || step->matched) {
		if (!untouched)
			check_loss(diff, found);
		return 0;
	}
	step->matched = true;
	if (!deleted && found->object->inherit) {
		found->object->inherit(&comparison->wanted, found);
		step_update_model(step, &comparison->wanted);
	}
	if (untouched && is_fulfilled(comparison) && !is_stale(diff, found)) {
		step->state = STEP_FULFILLED;
		return 0;
	}
	return overwrite(diff, comparison, deleted, err);
}

static int visit_for_delete(const struct srv6_change *found, void *diff, struct srv6_error *err)
{
	struct comparison comparison;

	if (look_up(diff, found, &comparison, err))
		return -1;
	return decide_delete(diff, &comparison, err);
}

static int visit_for_both(const struct srv6_change *found, void *diff, struct srv6_error *err)
{
	struct comparison comparison;

	if (look_up(diff, found, &comparison, err))
		return -1;
	if (decide_delete(diff, &comparison, err))
		return -1;
	return decide_step(diff, &comparison, err);
}

static size_t count_deleted_bases(const struct diff *diff)
{
	return diff->early.count + diff->late_bases.count;
}

static int compare_kind(struct diff *diff, const struct srv6_object *object, struct srv6_error *err)
{
	const struct srv6_scope scope = { diff->transaction->nl,
					  .devices = &diff->present_devices };
	bool settled = !object->is_base;

	/* Bases can stand on each other, so one delete may bring about the next. */
	while (!settled) {
		const size_t before = count_deleted_bases(diff);

		if (object->dump(&scope, visit_for_delete, diff, err))
			return -1;
		settled = count_deleted_bases(diff) == before;
	}
	return object->dump(&scope, visit_for_both, diff, err);
}

/* None of such a kind is ever deleted, and reading it may need privilege. */
static int compare_unmarked_kind(struct diff *diff, const struct srv6_object *object,
				 struct srv6_error *err)
{
	for_each_step(step, &diff->wanted) {
		if (!step_is_of(step, object))
			continue;
		if (!compare_kind(diff, object, err))
			return 0;
		transaction_locate(diff->transaction, step->line, err);
		return srv6_hint(err, "its present value is unknown");
	}
	return 0;
}

int diff_compare(struct diff *diff, struct srv6_error *err)
{
	if (steps_index(&diff->early, err))
		return -1;
	if (steps_index(&diff->late_bases, err))
		return -1;
	for (size_t row = srv6_nobjects; row > 0; row--) {
		const struct srv6_object *object = srv6_objects[row - 1];
		int ret;

		if (object->variant_of)
			continue;
		if (object->maker)
			ret = compare_kind(diff, object, err);
		else
			ret = compare_unmarked_kind(diff, object, err);
		if (ret)
			return -1;
	}
	return 0;
}
