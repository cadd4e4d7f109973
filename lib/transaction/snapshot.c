// SPDX-License-Identifier: GPL-2.0-only
/*
 * Saves what a transaction could disturb: each object whose place a step names, that a flush
 * selects, that a sweep reaches, or that stands on a saved base. Kinds are taken bases first. A kind is not even dumped if
 * the steps only add to it and change no base, which keeps the load of a full table cheap.
 */
#include "snapshot.h"

/* Whether a step deletes a base that the object needs. */
static bool is_orphaned(const struct snapshot *snapshot, const struct srv6_change *found)
{
	struct srv6_bases bases;

	if (!snapshot->doomed.count)
		return false;
	srv6_change_bases(found, &bases);
	for (size_t i = 0; i < bases.count; i++)
		if (bases.all[i].tie == SRV6_TIE_NEEDS &&
		    steps_have(&snapshot->doomed, &bases.all[i].key))
			return true;
	return false;
}

static bool has_base_at_risk(const struct snapshot *snapshot, const struct srv6_change *found)
{
	const struct srv6_object *object = found->object;
	struct srv6_bases bases;

	/* What the kernel made comes back by itself. */
	if (srv6_change_maker(found) == SRV6_MADE_BY_KERNEL)
		return false;
	if (sweeps_reach(&snapshot->sweeps, found, true))
		return true;
	if (snapshot->addresses_at_risk && srv6_change_source(found))
		return true;
	if (object->is_part_of_base)
		return is_orphaned(snapshot, found);
	if (!snapshot->bases_change)
		return false;
	srv6_change_bases(found, &bases);
	for (size_t i = 0; i < bases.count; i++)
		if (steps_have(&snapshot->at_risk, &bases.all[i].key))
			return true;
	return false;
}

static bool is_exposed(const struct snapshot *snapshot, const struct srv6_change *found)
{
	return selectors_may_match(&snapshot->flushes, found) || has_base_at_risk(snapshot, found);
}

bool snapshot_concerns(const struct snapshot *snapshot, const struct srv6_change *found)
{
	const struct srv6_key key = srv6_change_key(found);

	return found->object->is_saved_whole || steps_reach(&snapshot->transaction->steps, &key) ||
	       steps_have(&snapshot->at_risk, &key) || is_exposed(snapshot, found);
}

static int find_risk(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	const bool is_base = found->object->is_base;
	struct snapshot *snapshot = arg;
	bool named_base;

	if (is_base && !steps_have(&snapshot->doomed, &key) && is_orphaned(snapshot, found) &&
	    !steps_add_found(&snapshot->doomed, found, err))
		return -1;
	if (steps_have(&snapshot->at_risk, &key))
		return 0;
	named_base = is_base && steps_have(&snapshot->transaction->steps, &key);
	if (!named_base && !is_exposed(snapshot, found))
		return 0;
	/* A nexthop that a sweep removes takes its groups and routes with it. */
	snapshot->bases_change |= is_base;
	return steps_add_found(&snapshot->at_risk, found, err) ? 0 : -1;
}

static int check_recoverable(const struct snapshot *snapshot, const struct srv6_change *found,
			     struct srv6_error *err)
{
	const struct srv6_object *object = found->object;
	char label[SRV6_LABEL_TEXT];

	if (!object->is_irrecoverable)
		return 0;
	if (!object->is_irrecoverable(found, is_orphaned(snapshot, found), label))
		return 0;
	return srv6_refused(
		err, 0,
		"this could remove %s, which could not be put back after a failure; remove it first, or use 'batch --force'",
		label);
}

/* All routes of a place are saved together, since they are restored in their order. */
static int save(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	struct snapshot *snapshot = arg;

	if (found->object->read) {
		const struct srv6_key key = srv6_change_key(found);

		if (steps_have(&snapshot->objects, &key))
			return 0;
	} else if (!snapshot_concerns(snapshot, found)) {
		return 0;
	}
	if (check_recoverable(snapshot, found, err))
		return -1;
	if (found->object->holds_addresses)
		snapshot->addresses_at_risk = true;
	return state_add(found, found->object->bulk ? &snapshot->routes : &snapshot->objects, err);
}

static size_t count_threatened(const struct snapshot *snapshot)
{
	return snapshot->at_risk.count + snapshot->doomed.count;
}

static int save_kind(struct snapshot *snapshot, const struct srv6_object *object,
		     struct srv6_error *err)
{
	const struct srv6_scope scope = { snapshot->transaction->nl };
	const bool shares_places = object->bulk &&
				   (snapshot->bases_change || snapshot->flushes.shapes ||
				    snapshot->sweeps.anywhere || snapshot->addresses_at_risk);
	bool search = object->is_base || shares_places;

	if (steps_index(&snapshot->transaction->steps, err))
		return -1;
	while (search) {
		const size_t before = count_threatened(snapshot);

		if (object->dump(&scope, find_risk, snapshot, err))
			return -1;
		/* Bases can stand on each other, so one at risk may bring in the next. */
		search = object->is_base && count_threatened(snapshot) > before;
	}
	return steps_dump(&snapshot->transaction->steps, object, &scope, true, save, snapshot, err);
}

static int note_averted(const struct srv6_change *found, void *averted, struct srv6_error *err)
{
	return sweeps_add(averted, sweep_of_deleting(found), NULL, err);
}

/* The undo of an add is a delete, which is a sweep unless the device had another such object. */
static int survey_sweeps(struct snapshot *snapshot, const struct srv6_object *object,
			 struct sweeps *averted, struct srv6_error *err)
{
	struct srv6_transaction *transaction = snapshot->transaction;
	const struct srv6_scope scope = { transaction->nl };
	struct srv6_change change;

	if (object->address && object->dump(&scope, note_averted, averted, err))
		return -1;
	for_each_step(step, &transaction->steps) {
		struct srv6_sweep sweep;

		if (step_object(step) != object)
			continue;
		if (step_unpack(step, &change, err))
			return -1;
		sweep = srv6_change_sweep(&change);
		if (!sweep.effects) {
			sweep = sweep_of_deleting(&change);
			sweep.effects &= ~sweeps_of(averted, sweep.ifindex);
		}
		if (sweeps_add(&snapshot->sweeps, sweep, &transaction->devices, err))
			return -1;
	}
	return 0;
}

static int survey_step(struct snapshot *snapshot, const struct step *step, struct srv6_error *err)
{
	struct srv6_change flush;

	if (step->verb == SRV6_DEL && step_object(step)->is_base)
		return steps_copy(&snapshot->doomed, step, err) ? 0 : -1;
	if (step->verb != SRV6_FLUSH)
		return 0;
	if (step_unpack(step, &flush, err))
		return -1;
	return selectors_add(&snapshot->flushes, &flush, err);
}

/* Sets a bit for the row of each general kind that a step does more to than fill an empty place. */
static int survey_steps(struct snapshot *snapshot, uint64_t *changed_rows, struct srv6_error *err)
{
	struct sweeps averted = {};
	uint64_t rows = 0;
	int ret = 0;

	for_each_step(step, &snapshot->transaction->steps) {
		rows |= 1ULL << step->row;
		if (step->verb == SRV6_ADD && !step_object(step)->is_saved_whole)
			continue;
		*changed_rows |= 1ULL << srv6_object_row(srv6_object_general(step_object(step)));
		if (survey_step(snapshot, step, err))
			return -1;
	}
	for (size_t row = 0; !ret && row < srv6_nobjects; row++)
		if ((rows & (1ULL << row)) && srv6_objects[row]->sweep)
			ret = survey_sweeps(snapshot, srv6_objects[row], &averted, err);
	sweeps_free(&averted);
	if (ret || steps_index(&snapshot->objects, err))
		return -1;
	if (steps_index(&snapshot->at_risk, err))
		return -1;
	return steps_index(&snapshot->doomed, err);
}

static int save_all(struct snapshot *snapshot, bool is_rehearsal, struct srv6_error *err)
{
	uint64_t changed_rows = 0;

	if (survey_steps(snapshot, &changed_rows, err))
		return -1;
	for (size_t row = srv6_nobjects; row > 0; row--) {
		const struct srv6_object *object = srv6_objects[row - 1];
		const bool changed = changed_rows & (1ULL << (row - 1));
		const bool exposed = (object->bases && snapshot->bases_change) ||
				     (object->is_swept && snapshot->sweeps.anywhere) ||
				     (object->source && snapshot->addresses_at_risk);

		if (object->variant_of || (!changed && !exposed))
			continue;
		if (is_rehearsal && !object->is_irrecoverable)
			continue;
		if (changed && object->is_base)
			snapshot->bases_change = true;
		if (save_kind(snapshot, object, err))
			return -1;
	}
	return 0;
}

/* An add succeeds only in an empty place, so whatever else is there afterwards is another's. */
static bool only_adds_routes(const struct steps *steps)
{
	for_each_step(step, steps)
		if (step->verb != SRV6_ADD || !step_object(step)->bulk)
			return false;
	return true;
}

int snapshot_take(struct snapshot *snapshot, struct srv6_error *err)
{
	const struct srv6_transaction *transaction = snapshot->transaction;

	if (!only_adds_routes(&transaction->steps)) {
		snapshot->journal = srv6_journal_open(transaction->nl, SRV6_JOURNAL_OTHERS, err);
		if (!snapshot->journal)
			return -1;
	}
	if (save_all(snapshot, false, err))
		return -1;
	/* The routes get their index only for an undo, which is rare, since they may be many. */
	return steps_index(&snapshot->made, err);
}

int snapshot_rehearse(struct snapshot *snapshot, struct srv6_error *err)
{
	return save_all(snapshot, true, err);
}

int snapshot_note_change(struct snapshot *snapshot, const struct srv6_change *change,
			 struct srv6_error *err)
{
	struct srv6_key key;
	struct step *earlier;

	if (change->object->bulk || change->object->is_setting || !srv6_verb_makes(change->verb) ||
	    change->verb == SRV6_CHANGE)
		return 0;
	key = srv6_change_key(change);
	if (change->verb != SRV6_ADD && steps_have(&snapshot->objects, &key))
		return 0;
	earlier = steps_find(&snapshot->made, &key, NULL);
	if (earlier)
		steps_remove(&snapshot->made, earlier);
	return steps_add(&snapshot->made, change, 0, err) ? 0 : -1;
}

void snapshot_free(struct snapshot *snapshot)
{
	srv6_journal_close(snapshot->journal);
	steps_free(&snapshot->objects);
	steps_free(&snapshot->routes);
	steps_free(&snapshot->made);
	selectors_free(&snapshot->flushes);
	steps_free(&snapshot->at_risk);
	steps_free(&snapshot->doomed);
	sweeps_free(&snapshot->sweeps);
}
