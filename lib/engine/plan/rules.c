// SPDX-License-Identifier: GPL-2.0-only
/*
 * Plans policy routing rules. The kernel tries the rules of one priority in order, and can add a
 * rule only at the end of that list. A delete removes the first rule that has all the attributes
 * that the delete names, which may be a narrower rule than was meant.
 *
 * Each list is therefore rewritten from some index on (`first_copied`). Copies of the rules from
 * that index on are appended, and the originals are then deleted from the front, so that packets
 * match either the original or the copy at every moment. The rewrite starts at the first rule that
 * is out of order, needs apply's mark, or would be removed by a delete meant for another rule.
 */
#include "plan/planner.h"

/*
 * A rule that the kernel has now. If `goes` is set, the rule is deleted. Otherwise, if it is at or
 * after the list's `first_copied`, a copy is appended and the original is deleted.
 */
struct present {
	struct entry *rule;
	/* With --adopt, the line whose marked copy replaces this rule; or NULL. */
	struct entry *line;
	bool goes; /* delete the rule without a copy, since it is unwanted or `is_moved` */
	bool is_moved; /* the rule is out of order, so its line is appended through `last` */
};

struct list {
	struct srv6_keyed keyed;
	UT_array wanted; /* pointers to the goal's entries, in the wanted order */
	UT_array present; /* struct present, in the kernel's order */
	size_t first_copied; /* the index in `present` from which the rules are rewritten */
	UT_array last; /* struct last_rule: the rules to append after all copies */
};

struct last_rule {
	struct entry *line;
	bool is_moved; /* true if the rule exists but is out of order; false if it is new */
};

/*
 * Compares entries by rank. The rank of a line is its line number. No rank is 0, so callers use 0
 * for "before all rules".
 */
static int by_rank(const void *first, const void *second)
{
	const struct entry *a = *(struct entry *const *)first, *b = *(struct entry *const *)second;

	return (a->rank > b->rank) - (a->rank < b->rank);
}

static struct list *list_of(struct planner *planner, struct srv6_keymap *lists,
			    const struct entry *rule, struct srv6_error *err)
{
	entry_describe(rule, &planner->facts);
	return srv6_keymap_add(lists, &planner->facts.list, sizeof(struct list), err);
}

static int gather_lists(struct planner *planner, struct srv6_keymap *lists, struct srv6_error *err)
{
	struct list *list;

	for_each_entry(line, planner->goal->objects) {
		if (line->body->phase != SRV6_PHASE_RULES)
			continue;
		list = list_of(planner, lists, line, err);
		if (!list || srv6_push(&list->wanted, line, err))
			return -1;
	}
	for_each_entry(rule, &planner->state->objects) {
		const struct present present = { rule };
		struct srv6_key key;

		if (rule->body->phase != SRV6_PHASE_RULES)
			continue;
		list = list_of(planner, lists, rule, err);
		if (!list || srv6_push(&list->present, present, err))
			return -1;
		key = entry_key(rule);
		if (planner_owner(planner, rule) == OURS &&
		    !store_find(planner->goal->objects, &key, NULL) &&
		    srv6_keymap_put(&planner->outgoing, &planner->facts.role, err))
			return -1;
	}
	return 0;
}

static int rank_against_present(const void *rule, const void *present)
{
	return by_rank(rule, &((const struct present *)present)->rule);
}

static struct present *find_present(const struct list *list, const struct entry *rule)
{
	return bsearch(&rule, srv6_items(&list->present), utarray_len(&list->present),
		       sizeof(struct present), rank_against_present);
}

static bool is_identical(struct planner *planner, const struct entry *line,
			 const struct entry *rule)
{
	entry_unpack(line, &planner->wanted);
	entry_unpack(rule, &planner->found);
	return planner->wanted.object->compare(&planner->wanted, &planner->found) == SRV6_IDENTICAL;
}

/*
 * Returns an unmatched present rule with the line's key, or NULL. It prefers the first such rule
 * after `rank`, and otherwise takes the first of all.
 */
static struct entry *find_partner(struct planner *planner, const struct entry *line, uint32_t rank)
{
	const struct srv6_key key = entry_key(line);
	struct entry *best = NULL;

	for_each_entry_at(rule, &planner->state->objects, &key) {
		if (rule->is_matched ||
		    (planner->goal->is_exact && !is_identical(planner, line, rule)))
			continue;
		/*
		 * The loop goes from the last rule to the first. So each rule is better than the
		 * previous choice, unless that choice is after `rank` and this rule is not.
		 */
		if (!best || rule->rank > rank || best->rank <= rank)
			best = rule;
	}
	return best;
}

/*
 * Pairs the optional lines with the rules that are still unmatched. They are paired last, since an
 * equal line that is not optional may need the same rule.
 */
static void pair_optional_lines(struct planner *planner, const struct list *list)
{
	srv6_for_each_item(struct entry *, line, &list->wanted) {
		struct entry *rule = (*line)->is_optional ? find_partner(planner, *line, 0) : NULL;

		if (rule)
			rule->is_matched = true;
	}
}

/*
 * Pairs each line with a present rule. The first line that is new or out of order, and every line
 * after it, goes into `list->last`, to be appended in order.
 */
static int pair_lines(struct planner *planner, struct list *list, struct srv6_error *err)
{
	const struct goal *goal = planner->goal;
	uint32_t rank = 0;

	srv6_array_sort(&list->wanted, by_rank);
	srv6_for_each_item(struct entry *, wanted, &list->wanted) {
		struct entry *line = *wanted;
		struct entry *rule = line->is_optional ? NULL : find_partner(planner, line, rank);
		const struct last_rule last = { line, rule != NULL };
		const bool is_in_order = rule && rule->rank > rank && !utarray_len(&list->last);
		int waits;

		if (rule)
			rule->is_matched = true;
		/* Another tool's rule that equals a line stays where it is. */
		if (line->is_optional || (rule && !goal->is_exact && !goal->adopts &&
					  planner_owner(planner, rule) == FOREIGN))
			continue;
		if (is_in_order)
			rank = rule->rank;
		if (is_in_order && !needs_our_mark(planner, rule))
			continue;

		waits = hold_back(planner, line, rule, err);
		if (waits < 0 || (!waits && !is_in_order && srv6_push(&list->last, last, err)))
			return -1;
		if (!waits && rule && is_in_order)
			find_present(list, rule)->line = line;
		else if (!waits && rule)
			find_present(list, rule)->is_moved = true;
	}
	pair_optional_lines(planner, list);
	return 0;
}

static int choose_removals(struct planner *planner, struct list *list, struct srv6_error *err)
{
	srv6_for_each_item(struct present, present, &list->present) {
		const struct srv6_key key = entry_key(present->rule);
		const struct block *block = find_block(planner, &key);

		present->goes = present->is_moved;
		if (present->rule->is_matched || planner_owner(planner, present->rule) != OURS)
			continue;
		present->rule->is_matched = true;
		present->goes = !block;
		if (block && let_delete_wait(planner, present->rule, block->reason, err))
			return -1;
	}
	return 0;
}

struct shadow_search {
	struct planner *planner;
	const struct entry *deleted;
	const struct entry *shadow;
};

/*
 * Checks whether the delete in `planner->wanted` would match an earlier rule than the one that it
 * is meant for. The candidates come in the kernel's order, so the search ends at the intended rule.
 */
static int check_shadow(struct entry *candidate, void *arg, struct srv6_error *err)
{
	struct shadow_search *search = arg;
	struct planner *planner = search->planner;

	if (candidate->rank >= search->deleted->rank)
		return 1;
	entry_unpack(candidate, &planner->found);
	if (!srv6_change_matches(&planner->wanted, &planner->found))
		return 0;
	search->shadow = candidate;
	return 1;
}

static void unpack_as_delete(const struct entry *rule, struct srv6_change *delete)
{
	entry_unpack(rule, delete);
	srv6_change_to_delete(delete);
}

/*
 * If the delete of `deleted` would instead remove an earlier rule that must stay (a "shadow"),
 * lowers `first_copied` so that the earlier rule is copied too.
 */
static int copy_shadow(struct planner *planner, struct list *list, struct selectors *selectors,
		       const struct entry *deleted, struct srv6_error *err)
{
	const struct present *all = srv6_items(&list->present);
	struct shadow_search search = { planner, deleted };

	unpack_as_delete(deleted, &planner->wanted);
	if (selectors_visit(selectors, &planner->wanted, check_shadow, &search, err) < 0)
		return -1;
	if (search.shadow && find_present(list, search.shadow) < all + list->first_copied)
		list->first_copied = find_present(list, search.shadow) - all;
	return 0;
}

/*
 * Lowers `first_copied` until no delete removes the wrong rule. Copying a rule adds a delete of its
 * original, which may in turn match an earlier rule. The last loop therefore runs backwards, so
 * that it also checks the rules that join the copied range while it runs.
 */
static int find_shadows(struct planner *planner, struct list *list, struct selectors *selectors,
			struct srv6_error *err)
{
	struct present *all = srv6_items(&list->present);
	const size_t count = utarray_len(&list->present);

	for (size_t i = 0; i < count; i++) {
		unpack_as_delete(all[i].rule, &planner->wanted);
		if (selectors_add(selectors, &planner->wanted, err))
			return -1;
	}
	for (size_t i = 0; i < list->first_copied; i++)
		if (!all[i].goes && selectors_offer(selectors, all[i].rule, err))
			return -1;

	for (size_t i = 0; i < count; i++)
		if (all[i].goes && copy_shadow(planner, list, selectors, all[i].rule, err))
			return -1;
	for (size_t i = count; i-- > list->first_copied;)
		if (!all[i].goes && copy_shadow(planner, list, selectors, all[i].rule, err))
			return -1;
	return 0;
}

static int choose_copies(struct planner *planner, struct list *list, struct srv6_error *err)
{
	const struct present *all = srv6_items(&list->present);
	struct selectors selectors = {};
	bool has_deletes = false;
	int ret;

	list->first_copied = utarray_len(&list->present);
	for (size_t i = list->first_copied; i-- > 0;) {
		has_deletes |= all[i].goes || all[i].line;
		if (all[i].line)
			list->first_copied = i;
	}
	ret = has_deletes ? find_shadows(planner, list, &selectors, err) : 0;
	selectors_free(&selectors);
	return ret;
}

static int plan_adds(struct planner *planner, const struct list *list, struct srv6_error *err)
{
	const struct present *all = srv6_items(&list->present);

	for (size_t i = list->first_copied; i < utarray_len(&list->present); i++) {
		struct entry *op;

		if (all[i].goes)
			continue;
		/*
		 * This appends a copy, and leaves the existing equal rule in place. The verb is
		 * SRV6_REPLACE only so that the summary counts the operation as a change.
		 */
		op = plan_op(planner, all[i].line ?: all[i].rule, SRV6_REPLACE, NULL, err);
		if (!op)
			return -1;
		op->is_hidden = !all[i].line;
		op->line = all[i].line ? op->line : 0;
	}
	srv6_for_each_item(struct last_rule, last, &list->last)
		if (!plan_op(planner, last->line, last->is_moved ? SRV6_APPEND : SRV6_ADD, NULL,
			     err))
			return -1;
	return 0;
}

static int plan_deletes(struct planner *planner, const struct list *list, struct srv6_error *err)
{
	const struct present *all = srv6_items(&list->present);

	for (size_t i = 0; i < utarray_len(&list->present); i++) {
		struct entry *op;

		if (!all[i].goes && i < list->first_copied)
			continue;
		op = plan_op(planner, all[i].rule, SRV6_DEL, all[i].rule, err);
		if (!op)
			return -1;
		op->is_hidden = !all[i].goes || all[i].is_moved;
	}
	return 0;
}

static int by_priority(const struct srv6_keyed *a, const struct srv6_keyed *b)
{
	return (a->key.number > b->key.number) - (a->key.number < b->key.number);
}

/*
 * Adds the new rules of all priorities before deleting any old rule, since traffic may move from
 * one priority to another.
 */
static int plan_lists(struct planner *planner, struct srv6_keymap *lists, struct srv6_error *err)
{
	if (gather_lists(planner, lists, err))
		return -1;
	srv6_keymap_sort(lists, by_priority);
	planner->needs_barrier = true;
	srv6_for_each_keyed(struct list, list, lists)
		if (pair_lines(planner, list, err) || choose_removals(planner, list, err) ||
		    choose_copies(planner, list, err) || plan_adds(planner, list, err))
			return -1;
	planner->needs_barrier = true;
	srv6_for_each_keyed(struct list, list, lists)
		if (plan_deletes(planner, list, err))
			return -1;
	return 0;
}

int plan_rules(struct planner *planner, struct srv6_error *err)
{
	struct srv6_keymap lists = {};
	const int ret = plan_lists(planner, &lists, err);

	srv6_for_each_keyed(struct list, list, &lists) {
		srv6_array_free(&list->wanted);
		srv6_array_free(&list->present);
		srv6_array_free(&list->last);
	}
	srv6_keymap_free(&lists);
	return ret;
}
