// SPDX-License-Identifier: GPL-2.0-only
/* A configuration becomes a transaction. Errors of the file are all told before any conflict is. */
#include "diff.h"

static void free_plan(struct plan *plan)
{
	steps_free(&plan->early);
	steps_free(&plan->late_bases);
	steps_free(&plan->late_others);
	steps_free(&plan->orphans);
	steps_free(&plan->probes);
	srv6_keymap_free(&plan->positions);
	sweeps_free(&plan->sweeps);
	sweeps_free(&plan->averted);
	sweeps_free(&plan->averted_late);
	srv6_keymap_free(&plan->addresses);
	srv6_devices_free(&plan->devices);
	plan->loses_addresses = false;
}

static bool is_wanted_at(const struct step *step, const struct srv6_key *key)
{
	const struct srv6_key its_key = step_key(step);

	return step->state != STEP_DUPLICATE && !memcmp(&its_key, key, sizeof(*key));
}

/* A large file is mostly in the kernel's order, and the next step is nearer in memory than the index. */
struct step *diff_find_wanted(const struct diff *diff, const struct srv6_key *key)
{
	struct step *next = steps_after(&diff->wanted, diff->last_found);

	if (next && is_wanted_at(next, key))
		return next;
	for_each_step_at(step, &diff->wanted, key)
		if (step->state != STEP_DUPLICATE)
			return step;
	return NULL;
}

int diff_defer(struct diff *diff, struct step *step, const char *reason, struct srv6_error *err)
{
	struct srv6_change change;

	if (step->state == STEP_WAITING)
		return 0;
	step->state = STEP_WAITING;
	if (step_unpack(step, &change, err))
		return -1;
	return waits_add(diff->transaction, &change, step->line, reason, err);
}

const char *diff_may_be_mistyped(const struct diff *diff, const struct srv6_change *found)
{
	struct srv6_key key = srv6_change_key(found);
	struct srv6_change wanted;
	struct srv6_error unused;

	if (!diff->transaction->waits.count || !found->object->bases || found->object->bulk)
		return NULL;
	key.number = SRV6_ABSENT_IFINDEX;
	for_each_step_at(step, &diff->wanted, &key)
		if (!step_unpack(step, &wanted, &unused) && wanted.object->fulfils(&wanted, found))
			return "a line says the same of a device that is not there, and may be mistyped";
	return NULL;
}

int diff_dump(struct diff *diff, const struct srv6_object *object, srv6_change_visitor *visit,
	      struct srv6_error *err)
{
	const struct srv6_scope scope = { diff->transaction->nl, .devices = &diff->present_devices,
					  .only_own_routes = !diff->sees_all_routes };

	return steps_dump(&diff->wanted, object, &scope, false, visit, diff, err);
}

/* A comparison alters the wanted steps only in place, so a copy of their bytes takes it back. */
static int compare_partially(struct diff *diff, struct srv6_error *err)
{
	struct waits *waits = &diff->transaction->waits;
	const size_t size = diff->wanted.used, nwaits = waits->count;
	const char *setback = diff->transaction->options.setback;
	char *before = malloc(size + 1);
	int ret;

	if (!before)
		return srv6_no_memory(err);
	if (size)
		memcpy(before, diff->wanted.bytes, size);
	ret = diff_compare(diff, err);
	if (diff->plan.early.count && setback && *setback)
		snprintf(diff->harm, sizeof(diff->harm), "%s", setback);
	if (!ret && *diff->harm && !diff->is_cautious) {
		diff->keeps_routes = diff->plan.early.count > 0;
		if (size)
			memcpy(diff->wanted.bytes, before, size);
		waits_truncate(waits, nwaits);
		free_plan(&diff->plan);
		diff->is_cautious = true;
		ret = diff_compare(diff, err);
	}
	free(before);
	return ret;
}

static int fill_transaction(struct diff *diff, FILE *file, struct srv6_error *err)
{
	struct srv6_transaction *transaction = diff->transaction;

	if (diff_read_wanted(diff, file, err) || transaction_check(transaction, err))
		return -1;
	if (transaction->waits.keeps_all) {
		diff->is_cautious = true;
		snprintf(diff->harm, sizeof(diff->harm), "another line cannot be read");
	}
	if (ownership_load(diff, err))
		return -1;
	if (transaction->options.partial ? compare_partially(diff, err) : diff_compare(diff, err))
		return -1;
	if (transaction_check(transaction, err))
		return -1;
	remarks_end(diff);
	transaction->covers_sids = kinds_have(diff->covered, SRV6_OBJECT_ROUTE, AF_INET6);
	return diff_schedule(diff, err);
}

int srv6_transaction_read_configuration(struct srv6_transaction *transaction, FILE *file,
					struct srv6_error *err)
{
	struct diff diff = { transaction };
	int ret;

	transaction->from_configuration = true;
	ret = fill_transaction(&diff, file, err);
	srv6_devices_free(&diff.present_devices);
	srv6_keymap_free(&diff.remarks.keys);
	free_plan(&diff.plan);
	if (transaction->round)
		transaction->round->wanted = diff.wanted;
	else
		steps_free(&diff.wanted);
	return ret;
}

int srv6_transaction_read_files(struct srv6_transaction *transaction, struct srv6_files *files,
				struct srv6_error *err)
{
	transaction->files = files;
	return srv6_transaction_read_configuration(transaction, NULL, err);
}
