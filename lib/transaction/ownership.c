// SPDX-License-Identifier: GPL-2.0-only
/*
 * An object is ours if it has the mark of apply, or if the record has it. One of ours that no line
 * has is deleted. A setting cannot be, so its entry in the record takes the place of the line.
 */
#include "diff.h"

bool ownership_has(const struct diff *diff, const struct srv6_change *found)
{
	const struct srv6_recorded *entry;
	struct srv6_key key;

	if (srv6_change_maker(found) == SRV6_MADE_BY_APPLY)
		return true;
	if (!found->object->retire)
		return false;
	key = srv6_change_key(found);
	entry = srv6_record_find(&diff->transaction->record, &key);
	if (!entry || !entry->was_stored)
		return false;
	return !found->object->fits_record || found->object->fits_record(found);
}

static bool is_deletable(const struct srv6_object *object)
{
	return !object->is_setting && !object->singleton;
}

bool ownership_spares(const struct diff *diff, const struct srv6_change *found)
{
	return ownership_has(diff, found) &&
	       !removal_is_covered(diff, found->object, srv6_change_key(found).family);
}

bool ownership_retires(const struct diff *diff, const struct srv6_change *found)
{
	return is_deletable(found->object) && ownership_has(diff, found) &&
	       !ownership_spares(diff, found);
}

static bool has_its_devices(const struct diff *diff, const struct srv6_change *change)
{
	struct srv6_bases bases;

	srv6_change_bases(change, &bases);
	for (size_t i = 0; i < bases.count; i++)
		if (!srv6_devices_indexed(&diff->transaction->devices, bases.all[i].key.number))
			return false;
	return true;
}

/* Where a line that stays writes the setting too, it gets that line's value, as after a boot. */
static int follow_lines(const struct diff *diff, struct srv6_change *retirement,
			struct srv6_error *err)
{
	struct srv6_change other;

	for_each_step(step, &diff->wanted) {
		if (!step_is_of(step, retirement->object) || step->purpose == STEP_CLEANUP ||
		    step->phase != SRV6_PHASE_SYSCTLS)
			continue;
		if (step_unpack(step, &other, err))
			return -1;
		retirement->object->follows(retirement, &other);
	}
	return 0;
}

static int want_retirement(struct diff *diff, const struct srv6_recorded *entry,
			   struct srv6_error *err)
{
	const char *doubt = removal_doubt(diff, entry->object, &entry->keyed.key);
	struct srv6_change retirement;
	struct step *step;

	srv6_recorded_unpack(entry, &retirement);
	if (!has_its_devices(diff, &retirement))
		return 0;
	if (missing_check_readable(diff, &retirement, err))
		doubt = err->text;
	if (doubt && diff->transaction->options.partial)
		return waits_add(diff->transaction, &retirement, 0, doubt, err);
	if (doubt)
		removal_refuse(diff, &retirement, "reset", doubt);
	if (entry->object->follows && follow_lines(diff, &retirement, err))
		return -1;
	step = steps_add_line(&diff->wanted, &retirement, NULL, 0, err);
	if (!step)
		return -1;
	step->purpose = STEP_CLEANUP;
	diff->wanted_rows |= 1ULL << step->row;
	return 0;
}

int ownership_load(struct diff *diff, struct srv6_error *err)
{
	struct srv6_transaction *transaction = diff->transaction;
	const struct srv6_scope scope = { transaction->nl, .devices = &diff->present_devices };

	if (srv6_record_load(&transaction->record, &scope, err))
		return -1;
	srv6_for_each_recorded(entry, &transaction->record) {
		entry->is_due = !removal_is_covered(diff, entry->object, entry->keyed.key.family) ||
				steps_have(&diff->wanted, &entry->keyed.key);
		if (!entry->is_due && !is_deletable(entry->object) &&
		    want_retirement(diff, entry, err))
			return -1;
	}
	return 0;
}

/* Its present value may be the work of an earlier line of ours, which has written it along the way. */
static void follow_record(const struct srv6_record *record, struct srv6_change *retirement)
{
	const struct srv6_key key = srv6_change_key(retirement);
	struct srv6_change other;

	if (srv6_record_find(record, &key))
		return;
	srv6_for_each_recorded(entry, record) {
		if (!entry->was_stored || entry->object != retirement->object)
			continue;
		srv6_recorded_unpack(entry, &other);
		entry->object->follows(retirement, &other);
	}
}

int ownership_record(struct diff *diff, const struct step *step, const struct srv6_change *found,
		     struct srv6_error *err)
{
	struct srv6_transaction *transaction = diff->transaction;
	const struct srv6_object *object = step_object(step);
	struct srv6_change line;

	if (!object->retire || step->purpose == STEP_CLEANUP || step->state == STEP_WAITING)
		return 0;
	if (step_unpack(step, &line, err))
		return -1;
	if (!object->retire(&line, found, transaction->options.adopts, &transaction->devices))
		return 0;
	if (object->follows)
		follow_record(&transaction->record, &line);
	return srv6_record_add(&transaction->record, &line, err);
}
