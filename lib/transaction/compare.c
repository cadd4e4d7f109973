// SPDX-License-Identifier: GPL-2.0-only
/*
 * Holds each object of the kernel against the configuration, a kind at a time and bases first. Two
 * things are decided for each:
 *
 *  - whether it is deleted. It is deleted early if it is in the way or must be made again, and
 *    otherwise late, so that traffic has moved off it first.
 *  - what becomes of the wanted step in its place: nothing to send, or a change to it.
 *
 * A wanted object that the kernel will remove with something else (see impact.c) is sent again even
 * if it is right. And if any of this would harm an object that is not ours, that is a conflict. It
 * refuses the whole transaction, unless that is forced, or is partial and leaves the change for later.
 */
#include "diff.h"

/* One object of the kernel, and what bears on it. */
struct comparison {
	const struct srv6_change *found;
	struct srv6_key key;
	struct impact impact;
	struct step *step; /* the wanted one in its place, or NULL */
	struct srv6_change wanted; /* that step, unpacked */
	bool is_equal; /* to that, but for its owner */
	/* It is another tool's, or no file covers it. A kind with no mark of its maker is anyone's. */
	bool is_foreign;
};

static int look_up(struct diff *diff, const struct srv6_change *found,
		   struct comparison *comparison, struct srv6_error *err)
{
	struct srv6_change *wanted = &comparison->wanted;
	const struct impact *impact = &comparison->impact;

	comparison->found = found;
	comparison->key = srv6_change_key(found);
	comparison->impact = impact_on(diff, found);
	comparison->is_equal = false;
	comparison->is_foreign = found->object->maker && !ownership_has(diff, found);
	comparison->step = diff_find_wanted(diff, &comparison->key);
	if (!comparison->step) {
		comparison->is_foreign |= found->object->maker && ownership_spares(diff, found);
		return 0;
	}
	diff->last_found = comparison->step;
	if (step_unpack(comparison->step, wanted, err))
		return -1;
	if (found->object->inherit && !impact_deletes(diff, &comparison->key))
		found->object->inherit(wanted, found, false);
	comparison->is_equal = wanted->object->fulfils(wanted, found);
	/* What a sweep removes and the line makes again is not lost. */
	if (comparison->is_equal && !comparison->step->matched &&
	    (diff->transaction->options.adopts || (impact->harmed && !impact->with_base)))
		comparison->is_foreign = false;
	return 0;
}

/* `step` is the line that would do the harm, if it harms nothing else; or NULL. */
static int conflict(struct diff *diff, struct step *step, const struct srv6_change *found,
		    const char *harm, struct srv6_error *err)
{
	const struct srv6_transaction_options *options = &diff->transaction->options;
	char label[SRV6_LABEL_TEXT], text[sizeof(diff->harm)];

	if (options->force)
		return 0;
	snprintf(text, sizeof(text), "%.100s %s, and %s; --force allows that",
		 srv6_change_label(found, label), harm,
		 ownership_has(diff, found) ? "no file covers it" : "apply did not make it");
	if (options->partial && step)
		return diff_defer(diff, step, text, err);
	if (options->partial && !*diff->harm)
		memcpy(diff->harm, text, sizeof(text));
	if (options->partial)
		return 0;
	srv6_refused(err, 0, "%s", text);
	transaction_complain(diff->transaction, step ? step->line : 0, err);
	return 0;
}

static int check_loss(struct diff *diff, const struct comparison *comparison, struct step *step,
		      struct srv6_error *err)
{
	const struct srv6_change *found = comparison->found;
	const char *harm = "would be deleted";

	if (!comparison->is_foreign)
		return 0;
	if (found->object->would_go)
		harm = found->object->would_go(found, comparison->impact.with_base);
	return harm ? conflict(diff, step, found, harm, err) : 0;
}

/* The list of deletes that the object belongs in, or NULL if it needs none. */
static struct steps *choose_deletes(struct diff *diff, const struct comparison *comparison)
{
	const struct srv6_change *found = comparison->found;
	const struct srv6_object *object = found->object;
	const struct impact *impact = &comparison->impact;
	struct plan *plan = &diff->plan;

	if (comparison->step && object->is_base && impact->early)
		return &plan->early;
	if (comparison->step && comparison->step->state == STEP_WAITING)
		return NULL;
	if (comparison->step && !comparison->is_equal &&
	    removal_doubt_line(diff, comparison->step->line))
		return NULL;
	if (object->obstructs && object->obstructs(found, &diff->transaction->devices))
		return &plan->early;
	if (comparison->step) {
		if (srv6_change_can_become(found, &comparison->wanted) || comparison->is_equal)
			return NULL;
		return &plan->early;
	}
	if (!object->is_base && !ownership_retires(diff, found))
		return NULL;
	if (!object->is_base && impact->deleted && impact->early)
		return &plan->orphans;
	if (!object->is_base)
		return addresses_must_go_early(diff, found) ? &plan->early : &plan->late_others;
	/* A base that would go by itself is listed too, for the sake of what stands on it. */
	if (!ownership_retires(diff, found) && !impact->deleted)
		return NULL;
	return impact->early ? &plan->early : &plan->late_bases;
}

/* Whether a partial transaction leaves the delete for later. */
static bool must_wait(const struct diff *diff, const struct comparison *comparison)
{
	const struct srv6_transaction_options *options = &diff->transaction->options;
	const struct srv6_object *object = comparison->found->object;

	if (comparison->is_foreign && !comparison->impact.harmed && !options->force)
		return options->partial;
	return diff->is_cautious && (object->is_base || object->address || diff->keeps_routes);
}

static int defer_delete(struct diff *diff, const struct comparison *comparison,
			struct srv6_error *err)
{
	if (comparison->is_foreign && !diff->transaction->options.force)
		return comparison->step ? check_loss(diff, comparison, comparison->step, err) : 0;
	if (comparison->step)
		return diff_defer(diff, comparison->step, diff->harm, err);
	return waits_add(diff->transaction, comparison->found, 0, diff->harm, err);
}

static int add_delete(struct diff *diff, const struct srv6_change *found, struct steps *deletes,
		      struct srv6_error *err)
{
	struct srv6_change delete;
	struct step *step;

	if (srv6_found_copy(&delete, found, err))
		return -1;
	srv6_change_to_delete(&delete);
	step = steps_add(deletes, &delete, 0, err);
	if (!step)
		return -1;
	step->purpose = STEP_CLEANUP;
	return addresses_note_loss(diff, found, deletes == &diff->plan.early, err);
}

/* The plan would remove the object, though what is to follow it is known to wait. */
static void foresee_loss(struct diff *diff, const struct srv6_change *found)
{
	char label[SRV6_LABEL_TEXT];

	if (!*diff->harm)
		snprintf(diff->harm, sizeof(diff->harm),
			 "%s would be lost, since a line that it needs waits",
			 srv6_change_label(found, label));
}

static bool has_waiting_base(const struct diff *diff, const struct srv6_change *wanted)
{
	struct srv6_bases bases;

	srv6_change_bases(wanted, &bases);
	for (size_t i = 0; i < bases.count; i++) {
		const struct step *base = diff_find_wanted(diff, &bases.all[i].key);

		if (base && base->state == STEP_WAITING && !base->matched)
			return true;
	}
	return false;
}

/* Why a partial transaction keeps an object that has lost its line; or NULL. */
static const char *reason_to_keep(const struct diff *diff, const struct comparison *comparison)
{
	const char *typo = comparison->impact.deleted ?
				   NULL :
				   diff_may_be_mistyped(diff, comparison->found);

	return typo ?: waits_for_successor(&diff->transaction->waits, comparison->found);
}

static int keep(struct diff *diff, const struct comparison *comparison, const char *reason,
		struct srv6_error *err)
{
	if (comparison->impact.harmed)
		foresee_loss(diff, comparison->found);
	return waits_add(diff->transaction, comparison->found, 0, reason, err);
}

static int plan_delete(struct diff *diff, const struct comparison *comparison,
		       struct steps *deletes, struct srv6_error *err)
{
	const bool goes_early = deletes == &diff->plan.early || comparison->impact.harmed;

	if (diff->transaction->options.partial && goes_early) {
		if (comparison->step && has_waiting_base(diff, &comparison->wanted))
			foresee_loss(diff, comparison->found);
		if (waits_note_vacated(&diff->transaction->waits, comparison->found, err))
			return -1;
	}
	return add_delete(diff, comparison->found, deletes, err);
}

/* A base is visited several times, and only the last visit is `final`. */
static int decide_delete(struct diff *diff, const struct comparison *comparison, bool final,
			 struct srv6_error *err)
{
	const struct impact *impact = &comparison->impact;
	struct steps *deletes;
	const char *doubt = NULL;

	if (impact_deletes(diff, &comparison->key))
		return 0;
	if (impact->deleted && addresses_note_loss(diff, comparison->found, impact->early, err))
		return -1;
	deletes = choose_deletes(diff, comparison);
	if (!deletes)
		return 0;
	if (!comparison->step && !comparison->is_foreign)
		doubt = removal_doubt(diff, comparison->found->object, &comparison->key);
	if (doubt && !diff->transaction->options.partial) {
		removal_refuse(diff, comparison->found, "deleted", doubt);
		return 0;
	}
	if (!doubt && !comparison->step)
		doubt = reason_to_keep(diff, comparison);
	if (doubt)
		return final ? keep(diff, comparison, doubt, err) : 0;
	if (must_wait(diff, comparison))
		return final ? defer_delete(diff, comparison, err) : 0;
	return plan_delete(diff, comparison, deletes, err);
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
	struct prober prober = { &diff->plan.probes, step->line };
	const bool goes_with_base = comparison->impact.deleted && !object->is_base;
	const char *doubt = comparison->is_equal ? NULL : removal_doubt_line(diff, step->line);

	if (doubt && diff->transaction->options.partial)
		return diff_defer(diff, step, doubt, err);
	if (doubt)
		removal_refuse(diff, found, "changed", doubt);
	/* Another program's route may be in front of ours, and a replace would take that one. */
	if (object->bulk && !diff->sees_all_routes) {
		diff->transaction->round->needs_all_routes = true;
		step->state = STEP_WAITING;
		return 0;
	}
	if (step->verb == SRV6_ADD)
		step->verb = srv6_object_update_verb(object, !deleted && !goes_with_base);
	if (step->verb == SRV6_ADD || goes_with_base)
		return check_loss(diff, comparison, NULL, err);
	if (comparison->is_foreign &&
	    conflict(diff, step, found, object->would_change ?: "would be overwritten", err))
		return -1;
	if (step->state == STEP_WAITING)
		return 0;
	if (object->sweep)
		return impact_note_step(diff, step, err);
	if (!object->probe || diff->transaction->options.force)
		return 0;
	return object->probe(found, &comparison->wanted, add_probe, &prober, err);
}

/* Whether it must be sent though it looks right. */
static bool needs_sending(const struct diff *diff, const struct comparison *comparison)
{
	const struct srv6_change *found = comparison->found;
	const struct srv6_object *object = found->object;
	const struct srv6_transaction *transaction = diff->transaction;

	if (comparison->impact.harmed || comparison->impact.loses_master_early)
		return true;
	if ((object->is_setting || object->declare) &&
	    sweeps_reach(&diff->plan.sweeps, &comparison->wanted, false))
		return true;
	if (object->is_stale &&
	    object->is_stale(found, &diff->present_devices, &transaction->devices))
		return true;
	/* To adopt it is to give it our mark, unless the record stands for that. */
	return transaction->options.adopts && srv6_change_maker(found) == SRV6_MADE_BY_OTHER &&
	       object->maker && !srv6_record_find(&transaction->record, &comparison->key);
}

/* The device's setting stands for the device in this. */
static int check_master(struct diff *diff, const struct comparison *comparison,
			struct srv6_error *err)
{
	const struct srv6_change *found = comparison->found;
	const struct impact *impact = &comparison->impact;

	if (!impact->loses_master || impact->deleted || !found->object->is_setting)
		return 0;
	if (comparison->step && comparison->step->state != STEP_WAITING)
		return 0;
	return conflict(diff, NULL, found, "would lose its place in a VRF", err);
}

static int inherit(struct diff *diff, struct comparison *comparison, struct srv6_error *err)
{
	const struct srv6_change *found = comparison->found;

	if (step_unpack(comparison->step, &comparison->wanted, err))
		return -1;
	found->object->inherit(&comparison->wanted, found, diff->transaction->options.adopts);
	step_update_model(comparison->step, &comparison->wanted);
	return 0;
}

static int decide_step(struct diff *diff, struct comparison *comparison, struct srv6_error *err)
{
	const bool deleted = impact_deletes(diff, &comparison->key);
	const struct impact *impact = &comparison->impact;
	const struct round *round = diff->transaction->round;
	struct step *step = comparison->step;

	if (check_master(diff, comparison, err))
		return -1;
	/* Of several objects in one place, a line is about the first. */
	if (!step || step->matched)
		return deleted || impact->harmed ? check_loss(diff, comparison, NULL, err) : 0;
	step->matched = true;
	step->is_stranded = deleted || impact->harmed || impact->loses_master;
	if (step->state == STEP_WAITING) {
		diff->transaction->waits.keeps_bases |= step->is_stranded;
		if (impact->harmed && (impact->early || diff->plan.early.count))
			foresee_loss(diff, comparison->found);
		return impact->early ? check_loss(diff, comparison, NULL, err) : 0;
	}
	if (ownership_record(diff, step, comparison->found, err))
		return -1;
	if (!deleted && comparison->found->object->inherit && inherit(diff, comparison, err))
		return -1;
	if (comparison->found->object->rivals && !comparison->is_foreign &&
	    rivals_note_found(diff, comparison->found, err))
		return -1;
	if (deleted || !comparison->is_equal || needs_sending(diff, comparison))
		return overwrite(diff, comparison, deleted, err);
	step->state = STEP_FULFILLED;
	if (!round || !comparison->is_foreign || !comparison->found->object->bulk)
		return 0;
	return srv6_keymap_put(round->equals, &comparison->key, err);
}

static int visit_for_delete(const struct srv6_change *found, void *diff, struct srv6_error *err)
{
	struct comparison comparison;

	if (look_up(diff, found, &comparison, err))
		return -1;
	return decide_delete(diff, &comparison, false, err);
}

static int visit_for_both(const struct srv6_change *found, void *diff, struct srv6_error *err)
{
	struct comparison comparison;
	bool is_first;

	if (look_up(diff, found, &comparison, err))
		return -1;
	is_first = comparison.step && !comparison.step->matched;
	if (decide_delete(diff, &comparison, true, err) || decide_step(diff, &comparison, err))
		return -1;
	remarks_note_found(diff, found, is_first ? comparison.step : NULL);
	return 0;
}

static size_t count_deleted_bases(const struct diff *diff)
{
	return diff->plan.early.count + diff->plan.late_bases.count;
}

/* A quick round reads only our own routes, unless it has to know what else would be lost. */
static bool needs_all_routes(const struct diff *diff)
{
	const struct round *round = diff->transaction->round;

	return !round || !round->is_quick || count_deleted_bases(diff) ||
	       diff->plan.loses_addresses || (diff->plan.sweeps.anywhere & SWEEP_LOSSES);
}

static int compare_kind(struct diff *diff, const struct srv6_object *object, struct srv6_error *err)
{
	bool settled = !object->is_base;

	diff->sees_all_routes = needs_all_routes(diff);
	if (addresses_plan(diff, object, err))
		return -1;
	/* Bases can stand on each other, so one delete may bring about the next. */
	while (!settled) {
		const size_t before = count_deleted_bases(diff);

		if (diff_dump(diff, object, visit_for_delete, err))
			return -1;
		settled = count_deleted_bases(diff) == before;
	}
	if (diff_dump(diff, object, visit_for_both, err))
		return -1;
	if (rivals_put_in_order(diff, object, err))
		return -1;
	return impact_resend_followers(diff, object, err);
}

/* Reading such a kind may need privilege, so it is read only if it must be. */
static int compare_unmarked_kind(struct diff *diff, const struct srv6_object *object,
				 struct srv6_error *err)
{
	struct srv6_error ignored;
	uint32_t line = 0;

	if (!diff_wants(diff, object) &&
	    !srv6_record_has_kind(&diff->transaction->record, object)) {
		if (object->is_setting && !object->read && count_deleted_bases(diff))
			return compare_kind(diff, object, err);
		if (object->is_notable && diff->transaction->options.remarks)
			compare_kind(diff, object, &ignored);
		return 0;
	}
	if (!compare_kind(diff, object, err))
		return 0;
	for_each_step(step, &diff->wanted)
		if (!line && step_is_of(step, object))
			line = step->line;
	transaction_locate(diff->transaction, line, err);
	return srv6_hint(err, "its present value is unknown");
}

static int record_new_objects(struct diff *diff, struct srv6_error *err)
{
	for_each_step(step, &diff->wanted)
		if (step->state == STEP_PENDING && !step->matched &&
		    ownership_record(diff, step, NULL, err))
			return -1;
	return 0;
}

int diff_compare(struct diff *diff, struct srv6_error *err)
{
	if (steps_index(&diff->plan.early, err) || steps_index(&diff->plan.late_bases, err))
		return -1;
	if (impact_plan_settings(diff, err))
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
	if (record_new_objects(diff, err))
		return -1;
	return addresses_check_sources(diff, err);
}
