// SPDX-License-Identifier: GPL-2.0-only
/*
 * The mirror may hold a route that went with its nexthop, as IPv4 does not announce that. The
 * kernel then refuses the delete, which shows it.
 */
#include "mirror.h"

#include <errno.h>
#include <srv6/fib.h>

/* So many plain listings cost about as much as a mirror. */
#define FEW_SEARCHES 3

void mirror_plan(struct mirror *mirror)
{
	for_each_step(step, &mirror->transaction->steps)
		mirror->searches_left += step->purpose == STEP_SEARCH;
	if (mirror->searches_left <= FEW_SEARCHES)
		mirror->searches_left = 0;
}

void mirror_forget(struct mirror *mirror)
{
	srv6_journal_close(mirror->journal);
	mirror->journal = NULL;
	steps_free(&mirror->state);
	selectors_free(&mirror->selectors);
	mirror->last_listed = 0;
}

static int list_tag(struct tags *listed, void *tag, struct srv6_error *err)
{
	return tags_add(listed, *(const uint32_t *)tag, err);
}

static int list_newcomers(struct mirror *mirror, struct srv6_error *err)
{
	const struct steps *state = &mirror->state;
	const struct step *step = steps_after(state, steps_tagged(state, mirror->last_listed));
	struct srv6_change found;

	for (; step; step = steps_after(state, step)) {
		mirror->last_listed = steps_tag(state, step);
		if (step_unpack(step, &found, err))
			return -1;
		if (selectors_visit(&mirror->selectors, &found, list_tag, &mirror->last_listed,
				    err))
			return -1;
	}
	return 0;
}

static int follow(const struct nlmsghdr *message, void *state, struct srv6_error *err)
{
	struct srv6_change news;
	const int known = srv6_news_read(message, &news, err);

	return known > 0 ? state_follow(state, &news, NULL, err) : known;
}

int mirror_catch_up(struct mirror *mirror, struct srv6_error *err)
{
	if (!mirror->journal)
		return 0;
	if (srv6_journal_read(mirror->journal, follow, &mirror->state, err))
		return -1;
	return list_newcomers(mirror, err);
}

/* Adds the searches that are still to come, and sets a bit for the row of each. */
static int add_selectors(struct mirror *mirror, uint64_t *rows, struct srv6_error *err)
{
	struct srv6_change selector;

	for_each_step(step, &mirror->transaction->steps) {
		if (step->purpose != STEP_SEARCH || step->state != STEP_PENDING)
			continue;
		if (step_unpack(step, &selector, err))
			return -1;
		if (selectors_add(&mirror->selectors, &selector, err))
			return -1;
		*rows |= 1ULL << step->row;
	}
	return 0;
}

static int load(struct mirror *mirror, struct srv6_error *err)
{
	const struct srv6_scope scope = { mirror->transaction->nl };
	uint64_t rows = 0;

	mirror_forget(mirror);
	if (add_selectors(mirror, &rows, err))
		return -1;
	mirror->journal = srv6_journal_open(scope.nl, SRV6_JOURNAL_ALL, err);
	if (!mirror->journal)
		return -1;
	for (size_t row = 0; row < srv6_nobjects; row++)
		if ((rows & (1ULL << row)) &&
		    srv6_objects[row]->dump(&scope, state_add, &mirror->state, err))
			return -1;
	if (steps_index(&mirror->state, err))
		return -1;
	return mirror_catch_up(mirror, err);
}

static int bring_up_to_date(struct mirror *mirror, struct srv6_error *err)
{
	if (mirror_catch_up(mirror, err))
		return -1;
	if (mirror->journal && !srv6_journal_has_gap(mirror->journal))
		return 0;
	if (!load(mirror, err))
		return 0;
	mirror_forget(mirror);
	return -1;
}

/* One line, while it is carried out. */
struct search {
	struct mirror *mirror;
	const struct srv6_change *selector;
	struct tags doomed;
	const struct step *first; /* for a delete, which takes only the first that it finds */
	struct place place;
	struct srv6_change whole, part;
};

/* Fills `whole` with the route as a dump shows it, and `place` with the siblings that make it up. */
static int join_siblings(struct search *search, struct step *step, struct srv6_error *err)
{
	const struct srv6_key key = step_key(step);
	struct place *place = &search->place;
	struct srv6_route *whole = &search->whole.route;
	size_t count = 0;

	if (place_gather(place, &search->mirror->state, &key, err))
		return -1;
	for_each_occupant(occupant, place) {
		if (step_unpack(occupant->step, &search->part, err))
			return -1;
		if (!srv6_route_takes_siblings(&search->part.route))
			continue;
		if (!count)
			srv6_route_copy(whole, &search->part.route);
		else if (whole->npaths < SRV6_MAX_PATHS)
			whole->paths[whole->npaths++] = search->part.route.paths[0];
		place->all[count++] = *occupant;
	}
	place->count = count;
	return 0;
}

/* Those of the first one's protocol, as the kernel would. A delete takes the paths that it names. */
static int doom_siblings(struct search *search, struct srv6_error *err)
{
	struct srv6_route *sibling = &search->part.route;

	for_each_occupant(occupant, &search->place) {
		if (step_unpack(occupant->step, &search->part, err))
			return -1;
		if (search->selector->verb == SRV6_DEL)
			srv6_delete_narrow(sibling, &search->selector->route);
		if (!sibling->npaths || sibling->proto != search->whole.route.proto)
			continue;
		if (tags_add(&search->doomed, steps_tag(&search->mirror->state, occupant->step),
			     err))
			return -1;
	}
	return 0;
}

static bool comes_before(const struct step *a, const struct step *b)
{
	const uint32_t first = step_key(a).metric, second = step_key(b).metric;

	return first != second ? first < second : a->rank < b->rank;
}

static int consider(struct search *search, struct step *step, struct srv6_error *err)
{
	const struct srv6_change *selector = search->selector;
	struct srv6_change *whole = &search->whole;
	bool has_siblings;

	if (search->first && !comes_before(step, search->first))
		return 0;
	if (step_unpack(step, whole, err))
		return -1;
	has_siblings = whole->object->bulk && srv6_route_takes_siblings(&whole->route);
	if (has_siblings && join_siblings(search, step, err))
		return -1;
	if (!srv6_change_matches(selector, whole))
		return 0;
	if (selector->verb == SRV6_DEL) {
		if (whole->route.from.len != selector->route.from.len)
			return 0;
		search->first = step;
		search->doomed.count = 0;
	}
	if (has_siblings)
		return doom_siblings(search, err);
	return tags_add(&search->doomed, steps_tag(&search->mirror->state, step), err);
}

/* What has gone is dropped from the list on the way, so that no later line meets it. */
static int consider_selection(struct tags *listed, void *arg, struct srv6_error *err)
{
	struct search *search = arg;
	size_t kept = 0;

	for (size_t i = 0; i < listed->count; i++) {
		struct step *step = steps_tagged(&search->mirror->state, listed->all[i]);

		if (step->state == STEP_REMOVED)
			continue;
		listed->all[kept++] = listed->all[i];
		if (consider(search, step, err))
			return -1;
	}
	listed->count = kept;
	return 0;
}

static int send_delete(struct srv6_nl *nl, struct srv6_change *found, struct srv6_error *err)
{
	if (found->object->bulk)
		return srv6_fib_replay(nl, &found->route, SRV6_DEL, err);
	srv6_change_to_delete(found);
	return srv6_change_send(nl, found, err);
}

/* Counts it if it was still there. */
static int delete_one(struct search *search, struct step *step, size_t *deleted,
		      struct srv6_error *err)
{
	struct mirror *mirror = search->mirror;

	if (step_unpack(step, &search->part, err))
		return -1;
	if (!send_delete(mirror->transaction->nl, &search->part, err))
		(*deleted)++;
	else if (srv6_error_is_absence(err))
		steps_remove(&mirror->state, step);
	else
		return -1;
	return mirror_catch_up(mirror, err);
}

/*
 * IPv6 takes an earlier route of the same place and protocol instead, if that uses a nexthop object.
 * So a flush asks until its route has gone.
 */
static int delete_doomed(struct search *search, size_t *deleted, struct srv6_error *err)
{
	const struct steps *state = &search->mirror->state;

	for (size_t i = 0; i < search->doomed.count; i++) {
		const uint32_t tag = search->doomed.all[i];

		while (steps_tagged(state, tag)->state != STEP_REMOVED) {
			if (delete_one(search, steps_tagged(state, tag), deleted, err))
				return -1;
			if (search->selector->verb == SRV6_DEL)
				break;
		}
	}
	return 0;
}

static int run_search(struct search *search, struct srv6_error *err)
{
	const struct srv6_change *selector = search->selector;
	size_t deleted = 0;

	if (bring_up_to_date(search->mirror, err))
		return -1;
	do {
		search->first = NULL;
		search->doomed.count = 0;
		if (selectors_visit(&search->mirror->selectors, selector, consider_selection,
				    search, err))
			return -1;
		if (selector->verb == SRV6_DEL && !search->doomed.count)
			return srv6_refused(err, 0, "no such route");
		if (delete_doomed(search, &deleted, err))
			return -1;
	} while (selector->verb == SRV6_DEL && !deleted);
	return 0;
}

int mirror_search(struct mirror *mirror, const struct srv6_change *selector, struct srv6_error *err)
{
	struct search search; /* too large to be zeroed */
	int ret;

	search.mirror = mirror;
	search.selector = selector;
	search.doomed = (struct tags){};
	search.place = (struct place){};
	ret = run_search(&search, err);
	free(search.doomed.all);
	place_free(&search.place);
	mirror->searches_left--;
	if (!mirror->searches_left)
		mirror_forget(mirror);
	return ret;
}
