// SPDX-License-Identifier: GPL-2.0-only
/*
 * The rules of a partial goal:
 *
 *  - A line waits if something that it needs is not there, or is itself a line that waits.
 *  - An object is not removed while a line waits that could take over from it.
 *  - An object that stays for either reason keeps all that it depends on.
 *
 * Any other goal has no blocks and no unusable lines, so nothing waits. There, a line that surely cannot be
 * made is an error.
 */
#include <stdio.h>

#include "plan/planner.h"

const struct block *find_block(const struct planner *planner, const struct srv6_key *key)
{
	return srv6_keymap_find(&planner->blocks, key) ?:
		       srv6_keymap_find(&planner->goal->blocks, key);
}

static bool is_waiting(const struct planner *planner, const struct srv6_key *key)
{
	return key->object && srv6_keymap_find(&planner->plan->waiting, key);
}

static int note_waiting(struct planner *planner, const struct srv6_key *key, struct srv6_error *err)
{
	return key->object ? srv6_keymap_put(&planner->plan->waiting, key, err) : 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level has pinned one more key. */
static int pin_dependencies(struct planner *planner, const struct entry *object,
			    struct srv6_error *err)
{
	struct srv6_facts facts;

	entry_describe(object, &facts);
	srv6_for_each_dependency(dependency, &facts) {
		const struct srv6_key *key = &dependency->key;
		const struct entry *provider;

		if (srv6_keymap_find(&planner->pinned, key))
			continue;
		if (srv6_keymap_put(&planner->pinned, key, err))
			return -1;
		provider = key->aspect == SRV6_ITSELF ? state_find(planner->state, key) : NULL;
		if (provider && pin_dependencies(planner, provider, err))
			return -1;
	}
	return 0;
}

/* Turns the role of a route into that of the next shorter prefix. Returns false if there is none. */
static bool widen(struct srv6_key *role)
{
	if (!role->len)
		return false;
	role->len--;
	role->bytes[role->len / 8] &= ~(0x80U >> role->len % 8);
	return true;
}

static struct srv6_key routes_within(struct srv6_key role)
{
	role.aspect = SRV6_ROUTES_WITHIN;
	return role;
}

static int note_waiting_within(struct planner *planner, struct srv6_key role,
			       struct srv6_error *err)
{
	while (widen(&role)) {
		const struct srv6_key within = routes_within(role);

		/* All shorter prefixes have then been noted too. */
		if (is_waiting(planner, &within))
			break;
		if (note_waiting(planner, &within, err))
			return -1;
	}
	return 0;
}

/* Whether some of a route's traffic would go by a line that waits: a more specific one, or the next wider one. */
static bool has_waiting_overlap(struct planner *planner, struct srv6_key role)
{
	const struct srv6_key within = routes_within(role);

	if (is_waiting(planner, &within))
		return true;
	while (!store_find(planner->goal->objects, &role, NULL) && widen(&role))
		if (is_waiting(planner, &role))
			return true;
	return false;
}

int let_line_wait(struct planner *planner, struct entry *wanted, struct entry *present,
		  const char *reason, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(wanted);
	struct srv6_facts *facts = &planner->facts;

	wanted->is_waiting = true;
	if (reason && problems_add_wait(&planner->plan->waits, wanted, wanted->line, reason, err))
		return -1;
	if (wanted->is_reset)
		return present ? pin_dependencies(planner, present, err) : 0;

	entry_describe(wanted, facts);
	if (note_waiting(planner, &key, err) || note_waiting(planner, &facts->role, err))
		return -1;
	if (entry_is_route(wanted) && note_waiting_within(planner, facts->role, err))
		return -1;
	srv6_for_each_provided(resource, facts)
		if (note_waiting(planner, resource, err))
			return -1;
	if (present && (key.object->is_setting || planner_owner(planner, present) == OURS))
		return pin_dependencies(planner, present, err);
	return 0;
}

int let_delete_wait(struct planner *planner, struct entry *found, const char *reason,
		    struct srv6_error *err)
{
	const struct srv6_key key = entry_key(found);

	for_each_entry_at(same, &planner->state->objects, &key)
		same->is_matched = true;
	if (problems_add_wait(&planner->plan->waits, found, 0, reason, err))
		return -1;
	return pin_dependencies(planner, found, err);
}

/*
 * Whether a line has the object's key but for naming a device that does not exist, so that the name may be a
 * typing error. A line for a setting must also have its value.
 */
static bool may_be_mistyped(struct planner *planner, const struct entry *found)
{
	struct srv6_key key = entry_key(found);

	/* The `number` of a key is the ifindex, in the kinds that belong to one device. */
	key.number = SRV6_ABSENT_IFINDEX;
	entry_unpack(found, &planner->found);
	for_each_entry_at(line, planner->goal->objects, &key) {
		entry_unpack(line, &planner->wanted);
		if (line->is_unusable &&
		    (!key.object->is_setting ||
		     key.object->compare(&planner->wanted, &planner->found) >= SRV6_EQUIVALENT))
			return true;
	}
	return false;
}

#define MISTYPED "a line says the same of a device that is not there, and may be mistyped"

const char *reason_to_keep(struct planner *planner, const struct entry *found)
{
	const struct srv6_key key = entry_key(found);
	const struct block *block = find_block(planner, &key);
	struct srv6_facts *facts = &planner->facts;
	struct srv6_key elsewhere;

	if (block)
		return block->reason;
	if (!planner->plan->waiting.first && !planner->pinned.first)
		return NULL;
	if (may_be_mistyped(planner, found))
		return MISTYPED;

	entry_describe(found, facts);
	if (is_waiting(planner, &facts->role) ||
	    (entry_is_route(found) && has_waiting_overlap(planner, facts->role)))
		return "a line that could take over from it waits";
	/* A line whose VRF does not exist has this number in place of a table. */
	elsewhere = facts->role;
	elsewhere.number = SRV6_ABSENT_IFINDEX;
	if (entry_is_route(found) && is_waiting(planner, &elsewhere))
		return "a line has its prefix in a VRF that is not there, and may be mistyped";

	if (srv6_keymap_find(&planner->pinned, &key))
		return "what still uses it cannot be moved yet";
	srv6_for_each_provided(resource, facts)
		if (srv6_keymap_find(&planner->pinned, resource))
			return "what still uses it cannot be moved yet";
	return NULL;
}

/* The kernel would accept these, and packets would then go where they must not. Returns NULL if none waits. */
static const char *reason_to_hold(struct planner *planner, const struct srv6_facts *facts)
{
	/* With no old rule to keep, a table that is partly filled is better than none. */
	const bool replaces_rules = srv6_keymap_find(&planner->outgoing, &facts->role);

	if (!planner->plan->waiting.first)
		return NULL;
	srv6_for_each_dependency(dependency, facts) {
		const struct srv6_key *key = &dependency->key;
		const struct srv6_key membership = srv6_resource(SRV6_VRF_MEMBERSHIP, key->number,
								 AF_UNSPEC);

		/* Outside its VRF, a device would forward a customer's packets by the main table. */
		if (key->object == &srv6_device_object && (dependency->removed_by & SRV6_GONE) &&
		    is_waiting(planner, &membership))
			return "its device is missing, or not in its VRF yet";
		if (!is_waiting(planner, key))
			continue;
		if (key->object == &srv6_hmac_object && !state_find(planner->state, key))
			return "its HMAC key is not there yet";
		if (key->aspect == SRV6_VRF_OF_TABLE && state_provider(planner->state, key))
			return "two VRFs name its table, and one of them waits";
		if (key->aspect == SRV6_ROUTES_OF_TABLE && replaces_rules)
			return "a route of its table waits, so traffic stays with the earlier rules";
	}
	/* Rules are planned in their order. This one would catch the packets of the one that waits. */
	if (replaces_rules && is_waiting(planner, &facts->role))
		return "a rule before it waits, so traffic stays with the earlier rules";
	return NULL;
}

/*
 * A missing device or nexthop is certain. Whether a device is ready, or an address usable, can change at any
 * moment. So that is left to the kernel, until it has refused something or a dry run must foretell it.
 */
static bool is_heeded(const struct goal *goal, const struct unmet *unmet)
{
	if (unmet->kind == UNMET_MISSING || unmet->is_removed_by_plan)
		return true;
	return goal->predicts &&
	       (unmet->kind == UNMET_DEVICE_DOWN || unmet->kind == UNMET_NO_CARRIER);
}

struct narrowing {
	struct planner *planner;
	const struct srv6_facts *facts;
};

static bool is_usable(const struct srv6_key *key, void *arg)
{
	const struct narrowing *narrowing = arg;
	struct unmet unmet;

	srv6_for_each_dependency(dependency, narrowing->facts) {
		if (!srv6_key_equal(&dependency->key, key))
			continue;
		unmet = state_check_dependency(narrowing->planner->state, dependency);
		return !is_heeded(narrowing->planner->goal, &unmet);
	}
	return true;
}

/*
 * Plans a multipath route or a group with the paths that work, as the kernel leaves one when a link goes
 * down. Returns 1 if it has, 0 if the line must wait whole, or -1.
 */
/* NOLINTNEXTLINE(misc-no-recursion): the narrowed line has no unmet dependency left to narrow it again. */
static int plan_usable_part(struct planner *planner, struct entry *wanted,
			    const struct srv6_facts *facts, const struct unmet *unmet,
			    struct srv6_error *err)
{
	const struct srv6_object *object = entry_object(wanted);
	struct narrowing narrowing = { planner, facts };
	char reason[2 * SRV6_LABEL_TEXT];
	struct entry part = *wanted;

	entry_unpack(wanted, &planner->wanted);
	if (wanted->is_part || !object->narrow ||
	    !object->narrow(&planner->wanted, is_usable, &narrowing))
		return 0;
	part.is_part = true;
	if (entry_pack(&part, planner->plan->ops.pool, &planner->wanted, err) ||
	    plan_object(planner, &part, err))
		return -1;
	wanted->is_waiting = part.is_waiting;
	if (part.is_waiting)
		return 1;
	snprintf(reason, sizeof(reason), "%s; the rest of it is installed", unmet->text);
	return problems_add_wait(&planner->plan->waits, wanted, wanted->line, reason, err) ?: 1;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int hold_back_partial(struct planner *planner, struct entry *wanted, struct entry *present,
			     struct srv6_error *err)
{
	const struct srv6_key key = entry_key(wanted);
	const struct block *block = find_block(planner, &key);
	struct unmet unmet;
	struct srv6_facts facts;
	const char *reason;
	int ret;

	if (wanted->is_reset && present && may_be_mistyped(planner, present))
		return let_line_wait(planner, wanted, present, MISTYPED, err) ?: 1;
	/* A block for a refusal is looked at last, since an unmet dependency is the better reason. */
	if (block && !block->refusals)
		return let_line_wait(planner, wanted, present, block->reason, err) ?: 1;
	entry_describe(wanted, &facts);
	/* reason_to_hold() asks which VRFs there are. */
	if (planner->plan->waiting.first &&
	    state_index(planner->state, row_bit(&srv6_device_object), err))
		return -1;
	reason = reason_to_hold(planner, &facts);
	if (reason)
		return let_line_wait(planner, wanted, present, reason, err) ?: 1;

	if (state_find_unmet(planner->state, &facts, &unmet, err))
		return -1;
	if (is_heeded(planner->goal, &unmet)) {
		ret = plan_usable_part(planner, wanted, &facts, &unmet, err);
		return ret ?: let_line_wait(planner, wanted, present, unmet.text, err) ?: 1;
	}
	/* The kernel has refused the whole line once, so its usable part gets one try too. */
	if (block && !(wanted->is_part && block->refusals == 1))
		return let_line_wait(planner, wanted, present, block->reason, err) ?: 1;
	return 0;
}

/* Adds an error for a line that needs what the plan removes, or that a dry run knows to be refused. */
static int check_line(struct planner *planner, const struct entry *wanted, struct srv6_error *err)
{
	struct unmet unmet;

	if (!planner->goal->predicts && !utarray_len(&planner->state->losses))
		return 0;
	entry_describe(wanted, &planner->facts);
	if (state_find_unmet(planner->state, &planner->facts, &unmet, err))
		return -1;
	if (!unmet.is_removed_by_plan &&
	    !(planner->goal->predicts && is_heeded(planner->goal, &unmet)))
		return 0;
	return problems_add(&planner->plan->errors, wanted->line,
			    unmet.is_removed_by_plan && unmet.kind == UNMET_SOURCE_MISSING ?
				    SRV6_BAD_INPUT :
				    SRV6_REFUSED,
			    NULL, unmet.text, err);
}

static int refuse_cut_off(struct planner *planner, const struct entry *present,
			  struct srv6_error *err)
{
	char label[SRV6_LABEL_TEXT];

	srv6_bad_input(err, "%s would be changed, but %s", entry_label(present, label),
		       planner->goal->cut_off_reason);
	return problems_add(&planner->plan->errors, 0, SRV6_BAD_INPUT, NULL, err->text, err) ?: 1;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
int hold_back(struct planner *planner, struct entry *wanted, struct entry *present,
	      struct srv6_error *err)
{
	const struct goal *goal = planner->goal;

	if (wanted->may_be_cut_off && present && !goal->partial)
		return refuse_cut_off(planner, present, err);
	if (wanted->may_be_cut_off && present)
		return let_line_wait(planner, wanted, present, goal->cut_off_reason, err) ?: 1;
	if (goal->partial)
		return hold_back_partial(planner, wanted, present, err);
	return goal->is_exact ? 0 : check_line(planner, wanted, err);
}

bool plan_fails_to_replace(const struct plan *plan, const struct early_loss *loss)
{
	return srv6_keymap_find(&plan->waiting, &loss->key) ||
	       (loss->role.object && srv6_keymap_find(&plan->waiting, &loss->role));
}
