// SPDX-License-Identifier: GPL-2.0-only
/*
 * The planner. It writes a draft of the plan in three steps, and applies each operation to the
 * state as it goes:
 *
 *  1. Delete the objects that are in the way of a wanted object. These are the "early" deletes.
 *  2. Create or change each wanted object that the state lacks, dependencies first. An object that
 *     an earlier operation has removed as a side effect is missing by now, and so is recreated.
 *  3. Delete our objects that are not wanted. This comes last, so that traffic has moved off them.
 *
 * The planner then reviews everything that the draft removes. The review may decide that a delete
 * must move to step 1, or that an operation must wait. The planner then rewinds the state, and
 * writes a new draft. Decisions are only ever added, so the loop ends. Most plans need one draft.
 */
#include <stdlib.h>

#include "plan/planner.h"

static int delete_early(struct planner *planner, struct srv6_error *err)
{
	int ret = 0;

	planner->is_deleting_early = true;
	for_each_entry(wanted, planner->goal->objects)
		if (!ret && !entry_is_route(wanted))
			ret = plan_clear_way(planner, wanted, err);
	srv6_for_each_keyed(struct srv6_keyed, decided, &planner->early) {
		struct entry *found = state_find(planner->state, &decided->key);

		if (!ret && found)
			ret = plan_delete(planner, found, err);
	}
	planner->is_deleting_early = false;
	return ret;
}

static int make_object(struct planner *planner, struct entry *wanted, struct srv6_error *err)
{
	if (wanted->is_planned)
		return 0;
	if (planner->goal->is_exact && entry_is_route(wanted))
		return plan_saved_routes(planner, wanted, err);
	return plan_object(planner, wanted, err);
}

/*
 * Plans a phase of devices or sysctls. All changes to a device come before any change to a device
 * that is stacked on it.
 */
static int make_devices(struct planner *planner, enum srv6_phase phase, struct srv6_error *err)
{
	struct store *objects = planner->goal->objects;
	UT_array ranked = {};
	int ret = order_phase(objects, planner->state, phase, &ranked, err);

	srv6_for_each_item(struct ranked, item, &ranked) {
		planner->needs_barrier |= item != srv6_items(&ranked) &&
					  item->rank != item[-1].rank;
		ret = ret ?: make_object(planner, store_at(objects, item->position), err);
	}
	srv6_array_free(&ranked);
	return ret;
}

static int make_phase(struct planner *planner, enum srv6_phase phase, struct srv6_error *err)
{
	planner->needs_barrier = true;
	if (phase <= SRV6_PHASE_DEVICES)
		return make_devices(planner, phase, err);
	for_each_entry(wanted, planner->goal->objects)
		if (wanted->body->phase == phase && make_object(planner, wanted, err))
			return -1;
	if (phase == SRV6_PHASE_ADDRESSES && planner->goal->restores_order)
		return plan_address_order(planner, err);
	return 0;
}

/*
 * Step 3: deletes our objects that lack `is_matched`. Step 2 has set that flag on each object that
 * has a line, and the model sets it on each object that it creates. A kind depends only on later
 * kinds in srv6_objects[], so the table's order deletes dependents first.
 */
static int delete_unwanted(struct planner *planner, struct srv6_error *err)
{
	uint32_t rows = 0;

	for_each_entry(found, &planner->state->objects)
		rows |= found->is_matched ? 0 : 1U << found->body->row;

	for (size_t row = 0; row < srv6_nobjects; row++) {
		const struct srv6_object *object = srv6_objects[row];

		if (!(rows & 1U << row) || !(planner->goal->rows & row_bit(object)) ||
		    object->is_setting || object->singleton)
			continue;
		planner->needs_barrier = true;
		for_each_entry(found, &planner->state->objects)
			if (found->body->row == row && !found->is_matched &&
			    planner_owner(planner, found) == OURS &&
			    plan_delete(planner, found, err))
				return -1;
	}
	return 0;
}

static void discard_draft(struct planner *planner)
{
	struct plan *plan = planner->plan;

	state_rewind(planner->state);
	store_truncate(&plan->ops, plan->first);
	problems_truncate(&plan->waits, 0);
	problems_truncate(&plan->errors, 0);
	srv6_array_clear(&plan->early_losses);
	srv6_keymap_free(&plan->waiting);
	srv6_keymap_free(&planner->pinned);
	srv6_keymap_free(&planner->outgoing);
}

static int write_draft(struct planner *planner, struct srv6_error *err)
{
	unsigned int phases = 0;

	discard_draft(planner);
	for_each_entry(wanted, planner->goal->objects) {
		wanted->is_planned = wanted->is_waiting = false;
		phases |= 1U << wanted->body->phase;
	}
	srv6_for_each_keyed(struct srv6_keyed, resource,
			    planner->goal->skipped ?: &(struct srv6_keymap){})
		if (srv6_keymap_put(&planner->plan->waiting, &resource->key, err))
			return -1;

	if (delete_early(planner, err))
		return -1;
	for (enum srv6_phase phase = 0; phase < SRV6_PHASE_RULES; phase++)
		if ((phases & 1U << phase) && make_phase(planner, phase, err))
			return -1;
	return plan_rules(planner, err) ?: delete_unwanted(planner, err);
}

int plan_load(struct state *state, const struct goal *goal, struct srv6_error *err)
{
	uint32_t rows = goal->rows;

	for_each_entry(wanted, goal->objects) {
		if (!entry_is_route(wanted) && state_load_for(state, wanted, err))
			return -1;
		rows |= 1U << wanted->body->row;
	}
	for (size_t row = srv6_nobjects; row > 0; row--)
		if ((rows & 1U << (row - 1)) && state_load(state, srv6_objects[row - 1], err))
			return -1;
	return 0;
}

int plan_make(struct plan *plan, struct state *state, struct goal *goal, struct srv6_error *err)
{
	struct planner *planner = calloc(1, sizeof(*planner));
	int ret;

	if (!planner)
		return srv6_no_memory(err);
	planner->plan = plan;
	planner->state = state;
	planner->goal = goal;

	ret = plan_load(state, goal, err) ?: 1;
	while (ret > 0)
		ret = write_draft(planner, err) ?: review_draft(planner, err);

	srv6_keymap_free(&planner->early);
	blocks_free(&planner->blocks);
	srv6_keymap_free(&planner->pinned);
	srv6_keymap_free(&planner->outgoing);
	free(planner);
	return ret;
}

void plan_free(struct plan *plan)
{
	store_free(&plan->ops);
	plan->first = 0;
	problems_free(&plan->waits);
	problems_free(&plan->errors);
	srv6_array_free(&plan->early_losses);
	srv6_keymap_free(&plan->waiting);
}
