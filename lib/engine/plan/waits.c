// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decides which changes of a partial goal (--partial) must wait. The rules are:
 *
 *  - A line waits if one of its dependencies is missing, or belongs to a line that waits.
 *  - An object is not removed while a line that could replace it waits.
 *  - If an object stays for either reason, all its dependencies stay too.
 *
 * A goal that is not partial has no blocks and no unusable lines, so nothing waits. A line of such
 * a goal that certainly cannot be installed is an error.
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

/* Adds a key to the set of keys that belong to waiting lines. */
static int note_waiting(struct planner *planner, const struct srv6_key *key, struct srv6_error *err)
{
	return key->object ? srv6_keymap_put(&planner->plan->waiting, key, err) : 0;
}

/* Marks all direct and indirect dependencies of an object as ones that must not be removed. */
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

/* Shortens the prefix in a route's `role` key by one bit. Returns false if its length is 0. */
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

		/* If this prefix has been noted already, so have all shorter prefixes. */
		if (is_waiting(planner, &within))
			break;
		if (note_waiting(planner, &within, err))
			return -1;
	}
	return 0;
}

/*
 * Returns true if a waiting line would carry some of this route's traffic. That is a line for a
 * more specific prefix, or the line for the longest prefix that covers the route.
 */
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
 * Returns true if some line would describe this object, except that the line names a device that
 * does not exist. That device name may be a typo for the name of the object's device. A line for a
 * setting must also have the same value as the object.
 */
static bool may_be_mistyped(struct planner *planner, const struct entry *found)
{
	struct srv6_key key = entry_key(found);

	/* For the kinds of object that belong to one device, the key's `number` is the ifindex. */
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

#define MISTYPED "a line says the same for a device that does not exist, whose name may be mistyped"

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
	/* If a line's VRF does not exist, its role has SRV6_ABSENT_IFINDEX in place of a table. */
	elsewhere = facts->role;
	elsewhere.number = SRV6_ABSENT_IFINDEX;
	if (entry_is_route(found) && is_waiting(planner, &elsewhere))
		return "a line has its prefix in a VRF that does not exist, whose name may be mistyped";

	if (srv6_keymap_find(&planner->pinned, &key))
		return "what still uses it cannot be moved yet";
	srv6_for_each_provided(resource, facts)
		if (srv6_keymap_find(&planner->pinned, resource))
			return "what still uses it cannot be moved yet";
	return NULL;
}

/*
 * Returns the reason why a line must wait for another waiting line, or NULL if it need not. The
 * kernel would accept the line in these cases, but packets would then be misrouted or dropped.
 */
static const char *reason_to_hold(struct planner *planner, const struct srv6_facts *facts)
{
	/*
	 * A new rule waits for its table's routes, or for earlier rules, only if it replaces old
	 * rules that can carry the traffic meanwhile. With no old rules, sending traffic to a
	 * partly filled table is better than having no rule.
	 */
	const bool replaces_rules = srv6_keymap_find(&planner->outgoing, &facts->role);

	if (!planner->plan->waiting.first)
		return NULL;
	srv6_for_each_dependency(dependency, facts) {
		const struct srv6_key *key = &dependency->key;
		const struct srv6_key membership = srv6_resource(SRV6_VRF_MEMBERSHIP, key->number,
								 AF_UNSPEC);

		/*
		 * Until a device is in its VRF, it would forward a customer's packets by the main
		 * table.
		 */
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
	/*
	 * Rules are planned in order, so any waiting rule of this family comes before this rule.
	 * This rule would catch the packets that are meant for the waiting one.
	 */
	if (replaces_rules && is_waiting(planner, &facts->role))
		return "a rule before it waits, so traffic stays with the earlier rules";
	return NULL;
}

/*
 * Returns true if the planner should act on an unmet dependency. It always does for a missing
 * device or nexthop, and for anything that the plan removes. The state of a link or an address can
 * change at any moment, so it is normally left to the kernel. The planner acts on a link's state
 * only with `goal->predicts`, which is set for a dry run, for `diff --partial`, and after a
 * refusal.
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
 * Plans a multipath route or a nexthop group with only its usable paths or members, much as the
 * kernel leaves it when a link goes down. Returns 1 if the line has been dealt with in this way, 0
 * if the whole line must wait, or -1 on error.
 */
/* NOLINTNEXTLINE(misc-no-recursion): a line that has been narrowed is not narrowed again. */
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
	/*
	 * A block that comes from a kernel refusal is checked last, since an unmet dependency gives
	 * the user a better reason.
	 */
	if (block && !block->refusals)
		return let_line_wait(planner, wanted, present, block->reason, err) ?: 1;
	entry_describe(wanted, &facts);
	/* reason_to_hold() looks up VRF devices in the dependency graph. */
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
	/*
	 * A refusal blocks the line. But after the first refusal of a multipath route or a group,
	 * let its usable paths or members be tried once.
	 */
	if (block && !(wanted->is_part && block->refusals == 1))
		return let_line_wait(planner, wanted, present, block->reason, err) ?: 1;
	return 0;
}

/*
 * Adds an error to the plan if the line needs something that the plan removes, or if a dry run can
 * tell that the kernel would refuse the line.
 */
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
