// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds the objects of a state that a delete or a flush would remove. A flush removes every object
 * that matches its selector. A delete removes the first object that has all the attributes that the
 * delete names.
 */
#include <srv6/fib.h>

#include "state/model.h"

struct search {
	struct state *state;
	const struct srv6_change *selector;
	UT_array *selected;
	UT_array siblings;
	struct srv6_change whole, path;
};

static bool names_gateway(const struct srv6_route *selector)
{
	return selector->multipath || selector->paths[0].via.family;
}

/*
 * Returns true if the delete or flush removes this path of an IPv6 multipath route. A plain delete
 * removes the paths whose gateways it names, or all paths if it names none. A flush, a delete that
 * names a protocol, and a delete that must first search (srv6_delete_is_blind()) all send the
 * protocol that the dump shows for the whole route. They therefore leave a path that has another
 * protocol.
 */
static bool takes_path(struct search *search, const struct entry *sibling)
{
	const struct srv6_route *selector = &search->selector->route;
	const bool is_flush = search->selector->verb == SRV6_FLUSH;
	struct srv6_route *path = &search->path.route;

	if (!is_flush && !names_gateway(selector) && !srv6_delete_is_blind(selector))
		return true;
	entry_unpack(sibling, &search->path);
	if (!is_flush)
		srv6_delete_narrow(path, selector);
	if (!is_flush && !srv6_delete_is_blind(selector) && !(selector->has & SRV6_HAS_PROTO))
		return path->npaths;
	return path->npaths && path->proto == search->whole.route.proto;
}

/*
 * Fails if deleting `candidate`, a route that matches the selector, would make the kernel delete an
 * earlier route that differs only in its encapsulation. See lib/object/route/twins.c.
 */
static int refuse_twin(struct search *search, const struct entry *candidate, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(candidate);
	UT_array others = {};
	int ret = store_gather(&search->state->objects, &key, &others, err);

	srv6_for_each_item(struct entry *, other, &others) {
		if (ret || *other == candidate)
			break;
		entry_unpack(*other, &search->path);
		if (!(*other)->is_removed && !srv6_change_matches(search->selector, &search->path))
			ret = srv6_route_refuse_twin(&search->path.route, &search->whole.route,
						     err);
	}
	srv6_array_free(&others);
	return ret;
}

/*
 * Selects the candidate if it matches. Returns 1 if that ends the search, as it does for a delete,
 * 0 to continue, or -1 on error.
 */
static int consider(struct entry *candidate, void *arg, struct srv6_error *err)
{
	struct search *search = arg;

	if (state_unpack_whole(search->state, candidate, &search->whole, err))
		return -1;
	if (!srv6_change_matches(search->selector, &search->whole))
		return 0;
	if (entry_is_route(candidate) && search->selector->route.paths->encap_type &&
	    refuse_twin(search, candidate, err))
		return -1;
	if (siblings_gather(search->state, candidate, &search->siblings, err))
		return -1;
	srv6_for_each_item(struct entry *, sibling, &search->siblings)
		if ((utarray_len(&search->siblings) == 1 || takes_path(search, *sibling)) &&
		    srv6_push(search->selected, *sibling, err))
			return -1;
	return search->selector->verb == SRV6_DEL;
}

static int consider_all(struct search *search, const UT_array *candidates, struct srv6_error *err)
{
	srv6_for_each_item(struct entry *, candidate, candidates) {
		const int ret = (*candidate)->is_removed ? 0 : consider(*candidate, search, err);

		if (ret)
			return ret < 0 ? -1 : 0;
	}
	return 0;
}

static int search_by_key(struct search *search, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(search->selector);
	UT_array candidates = {};
	int ret = store_gather(&search->state->objects, &key, &candidates, err);

	if (!ret)
		ret = consider_all(search, &candidates, err);
	srv6_array_free(&candidates);
	return ret;
}

/*
 * A delete of a rule need not give all of the rule's key. So this searches all rules of its
 * priority or, if the delete gives no priority, all rules of its family.
 */
static int search_list(struct search *search, const struct srv6_facts *facts,
		       struct srv6_error *err)
{
	const struct resource *list;

	if (state_index(search->state, row_bit(search->selector->object), err))
		return -1;
	list = state_resource(search->state, facts->is_incomplete ? &facts->role : &facts->list);
	return list ? consider_all(search, &list->providers, err) : 0;
}

static int search_by_traits(struct search *search, struct srv6_error *err)
{
	struct state *state = search->state;

	for_each_entry_from(object, &state->objects, state->nselected)
		if (selectors_offer(&state->selectors, object, err))
			return -1;
	state->nselected = state->objects.count;
	return selectors_visit(&state->selectors, search->selector, consider, search, err);
}

static int run_search(struct search *search, struct srv6_error *err)
{
	const struct srv6_change *selector = search->selector;
	const struct srv6_key key = srv6_change_key(selector);
	struct srv6_facts facts;
	struct entry *only;

	if (selector->verb == SRV6_FLUSH)
		return search_by_traits(search, err);
	if (!key.object->shares_keys) {
		only = state_find(search->state, &key);
		return only ? srv6_push(search->selected, only, err) : 0;
	}
	srv6_change_describe(selector, &facts);
	return facts.list.object ? search_list(search, &facts, err) : search_by_key(search, err);
}

int state_select(struct state *state, const struct srv6_change *selector, UT_array *selected,
		 struct srv6_error *err)
{
	struct search search; /* set member by member, since it is too large to zero */
	int ret;

	search.state = state;
	search.selector = selector;
	search.selected = selected;
	search.siblings = (UT_array){};
	srv6_array_clear(selected);
	ret = state_load(state, selector->object, err) ?: run_search(&search, err);
	srv6_array_free(&search.siblings);
	return ret;
}

int state_expect_flush(struct state *state, const struct entry *flush, struct srv6_error *err)
{
	struct srv6_change selector;

	entry_unpack(flush, &selector);
	return selectors_add(&state->selectors, &selector, err);
}
