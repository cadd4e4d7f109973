// SPDX-License-Identifier: GPL-2.0-only
/*
 * Saves what a transaction could disturb: each object whose key a step names, that a flush selects,
 * or that stands on a saved base. Kinds are taken bases first. A kind is not even dumped if the
 * steps only add to it and change no base, which keeps the load of a full table cheap.
 */
#include "undo.h"

struct survey {
	struct snapshot *snapshot;
	struct srv6_transaction *transaction;
	struct steps flushes;
	/* The bases that could be disturbed, and other objects that could though no step names them. */
	struct steps at_risk;
	bool bases_change; /* a step changes or deletes a base, of the kinds taken so far */
	bool addresses_at_risk;
};

static bool is_flushed(const struct survey *survey, const struct srv6_change *found)
{
	struct srv6_change flush;
	struct srv6_error unused;

	for_each_step(step, &survey->flushes) {
		if (step_unpack(step, &flush, &unused))
			continue;
		if (srv6_change_matches(&flush, found))
			return true;
	}
	return false;
}

static bool has_base_at_risk(const struct survey *survey, const struct srv6_change *found)
{
	const struct srv6_object *object = found->object;
	struct srv6_bases bases;

	/* What the kernel made comes back by itself. */
	if (srv6_change_maker(found) == SRV6_MADE_BY_KERNEL)
		return false;
	if (survey->addresses_at_risk && object->needs_address && object->needs_address(found))
		return true;
	srv6_change_bases(found, &bases);
	for (size_t i = 0; i < bases.count; i++)
		if (steps_have(&survey->at_risk, &bases.all[i].key))
			return true;
	return false;
}

static int find_risk(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct survey *survey = arg;
	bool named_base;

	if (steps_have(&survey->at_risk, &key))
		return 0;
	named_base = found->object->is_base && steps_have(&survey->transaction->steps, &key);
	if (!named_base && !is_flushed(survey, found) && !has_base_at_risk(survey, found))
		return 0;
	return steps_add_found(&survey->at_risk, found, err);
}

/* Whether a step deletes a base that the object needs. */
static bool is_orphaned(const struct survey *survey, const struct srv6_change *found)
{
	struct srv6_bases bases;

	srv6_change_bases(found, &bases);
	for (size_t i = 0; i < bases.count; i++) {
		if (bases.all[i].tie != SRV6_TIE_NEEDS)
			continue;
		for_each_step_at(step, &survey->transaction->steps, &bases.all[i].key)
			if (step->verb == SRV6_DEL)
				return true;
	}
	return false;
}

static int check_recoverable(const struct survey *survey, const struct srv6_change *found,
			     struct srv6_error *err)
{
	const struct srv6_object *object = found->object;
	char label[SRV6_LABEL_TEXT];
	bool orphaned;

	if (!object->is_irrecoverable)
		return 0;
	orphaned = survey->bases_change && is_orphaned(survey, found);
	if (!object->is_irrecoverable(found, orphaned, label))
		return 0;
	return srv6_refused(
		err, 0,
		"this could remove %s, which could not be put back after a failure; remove it first, or use 'batch --force'",
		label);
}

/* All objects of a key are saved together, since they are restored together and in their order. */
static int save(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct survey *survey = arg;
	struct snapshot *snapshot = survey->snapshot;

	if (!steps_have(&survey->transaction->steps, &key) && !steps_have(&survey->at_risk, &key))
		return 0;
	if (check_recoverable(survey, found, err))
		return -1;
	if (found->object->holds_addresses)
		survey->addresses_at_risk = true;
	if (found->object->bulk)
		return steps_add_found(&snapshot->routes, found, err);
	return steps_add_found(&snapshot->objects, found, err);
}

static int save_kind(struct survey *survey, const struct srv6_object *object,
		     struct srv6_error *err)
{
	const struct srv6_scope scope = { survey->transaction->nl };
	bool search = object->is_base || survey->at_risk.count || survey->flushes.count ||
		      survey->addresses_at_risk;

	if (steps_index(&survey->transaction->steps, err))
		return -1;
	while (search) {
		const size_t before = survey->at_risk.count;

		if (object->dump(&scope, find_risk, survey, err))
			return -1;
		/* Bases can stand on each other, so one at risk may bring in the next. */
		search = object->is_base && survey->at_risk.count > before;
	}
	return object->dump(&scope, save, survey, err);
}

/* Sets a bit for the row of each general kind that a step does more to than add. */
static int survey_steps(struct survey *survey, uint64_t *changed_rows, struct srv6_error *err)
{
	for_each_step(step, &survey->transaction->steps) {
		if (step->verb == SRV6_ADD)
			continue;
		*changed_rows |= 1ULL << srv6_object_row(srv6_object_general(step_object(step)));
		if (step->verb == SRV6_FLUSH && !steps_copy(&survey->flushes, step, err))
			return -1;
	}
	return 0;
}

static int save_all(struct survey *survey, struct srv6_error *err)
{
	uint64_t changed_rows = 0;

	if (survey_steps(survey, &changed_rows, err))
		return -1;
	if (steps_index(&survey->at_risk, err))
		return -1;
	for (size_t row = srv6_nobjects; row > 0; row--) {
		const struct srv6_object *object = srv6_objects[row - 1];
		const bool changed = changed_rows & (1ULL << (row - 1));
		const bool exposed = (object->bases && survey->bases_change) ||
				     (object->needs_address && survey->addresses_at_risk);

		if (object->variant_of || (!changed && !exposed))
			continue;
		if (changed && object->is_base)
			survey->bases_change = true;
		if (object->bulk)
			survey->snapshot->covers_routes = true;
		if (save_kind(survey, object, err))
			return -1;
	}
	return 0;
}

int snapshot_take(struct snapshot *snapshot, struct srv6_transaction *transaction,
		  struct srv6_error *err)
{
	struct survey survey = { snapshot, transaction };
	int ret = save_all(&survey, err);

	steps_free(&survey.flushes);
	steps_free(&survey.at_risk);
	if (ret)
		return -1;
	/* The routes get their index only for an undo, which is rare, since they may be many. */
	if (steps_index(&snapshot->objects, err))
		return -1;
	return steps_index(&snapshot->made, err);
}

int snapshot_note_change(struct snapshot *snapshot, const struct srv6_change *change,
			 struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(change);
	const bool replaced_nothing = change->verb == SRV6_REPLACE &&
				      !steps_have(&snapshot->objects, &key);

	if (change->object->bulk || (change->verb != SRV6_ADD && !replaced_nothing))
		return 0;
	if (!steps_add(&snapshot->made, change, 0, err))
		return -1;
	return 0;
}

void snapshot_free(struct snapshot *snapshot)
{
	steps_free(&snapshot->objects);
	steps_free(&snapshot->routes);
	steps_free(&snapshot->made);
}
