// SPDX-License-Identifier: GPL-2.0-only
/* What a notification means is read from fib_table_insert() and fib6_add_rt2node(). */
#include "state.h"

/* Appended routes count up from here, and prepended ones down. */
#define MIDDLE_RANK (1U << 31)

/* An object of a dump or a notification, while its siblings are visited. */
struct arrival {
	struct steps *state;
	const struct srv6_change *whole;
	bool is_news;
	uint32_t rank; /* 0 to append */
	const struct sibling_filter *filter;
};

typedef int sibling_visitor(struct arrival *arrival, const struct srv6_change *sibling,
			    bool is_further, struct srv6_error *err);

static bool has_siblings(const struct srv6_change *found)
{
	return found->object->bulk && found->route.multipath &&
	       srv6_route_takes_siblings(&found->route);
}

static bool is_that_hop(const struct rtnexthop *hop, unsigned int index, const void *wanted)
{
	return index == *(const unsigned int *)wanted;
}

/* Not inlined, so that a plain route does not pay for so large a stack frame. */
static __attribute__((noinline)) int visit_sibling(struct arrival *arrival, unsigned int index,
						   sibling_visitor *visit, struct srv6_error *err)
{
	struct nl_msg *message = srv6_route_narrow(arrival->whole->message, is_that_hop, &index,
						   err);
	struct srv6_change sibling;
	int ret;

	if (!message)
		return -1;
	srv6_found_init(&sibling, arrival->whole->object, nlmsg_hdr(message));
	ret = srv6_route_decode(sibling.message, &sibling.route, err);
	if (!ret)
		ret = visit(arrival, &sibling, index > 0, err);
	nlmsg_free(message);
	return ret;
}

static int visit_siblings(struct arrival *arrival, sibling_visitor *visit, struct srv6_error *err)
{
	unsigned int count;

	if (!has_siblings(arrival->whole))
		return visit(arrival, arrival->whole, false, err);
	count = srv6_route_count_hops(arrival->whole->message);
	for (unsigned int index = 0; index < count; index++)
		if (visit_sibling(arrival, index, visit, err))
			return -1;
	return 0;
}

static int add(struct arrival *arrival, const struct srv6_change *found, bool is_further,
	       struct srv6_error *err)
{
	struct step *step = steps_add_found(arrival->state, found, err);

	if (!step)
		return -1;
	step->rank = arrival->rank ?: MIDDLE_RANK + arrival->state->count;
	step->is_news = arrival->is_news;
	step->is_further_path = is_further;
	/* An expiry counts from this second. A journal has set it already. */
	if (!arrival->is_news && found->object->bulk && (found->route.has & SRV6_HAS_EXPIRES))
		step->message.nlmsg_seq = (uint32_t)srv6_seconds();
	return 0;
}

int state_add(const struct srv6_change *found, void *state, struct srv6_error *err)
{
	struct arrival arrival = { state, found };

	return visit_siblings(&arrival, add, err);
}

bool state_same_route(const struct srv6_route *a, const struct srv6_route *b)
{
	const struct srv6_path *first = a->paths, *second = b->paths;

	/* Either way round, since a route shows the type of a nexthop that is a blackhole. */
	if (a->family == AF_INET)
		return a->proto == b->proto &&
		       (srv6_route_fulfils(a, b) || srv6_route_fulfils(b, a));
	if (a->nhid || b->nhid)
		return a->nhid == b->nhid;
	return first->ifindex == second->ifindex && srv6_addr_equal(&first->via, &second->via) &&
	       first->encap_type == second->encap_type &&
	       srv6_seg6_equal(&first->seg6, &second->seg6);
}

static struct step *find_same(const struct steps *state, const struct srv6_change *found)
{
	const struct srv6_key key = srv6_change_key(found);
	struct srv6_change held;
	struct srv6_error unused;

	for_each_step_at(step, state, &key) {
		if (!found->object->bulk)
			return step;
		if (!step_unpack(step, &held, &unused) &&
		    state_same_route(&held.route, &found->route))
			return step;
	}
	return NULL;
}

static int remove_same(struct arrival *arrival, const struct srv6_change *found, bool is_further,
		       struct srv6_error *err)
{
	struct step *same = find_same(arrival->state, found);

	if (same)
		steps_remove(arrival->state, same);
	return 0;
}

static int add_or_refresh(struct arrival *arrival, const struct srv6_change *found, bool is_further,
			  struct srv6_error *err)
{
	const struct sibling_filter *filter = arrival->filter;
	struct step *same = find_same(arrival->state, found);
	struct arrival refreshed = *arrival;

	if (filter && has_siblings(arrival->whole) && filter->rejects(found, filter->arg))
		return 0;
	if (!same)
		return add(arrival, found, is_further, err);
	if (is_further)
		return 0;
	refreshed.rank = same->rank;
	steps_remove(arrival->state, same);
	return add(&refreshed, found, false, err);
}

static bool takes_siblings(const struct step *step)
{
	struct srv6_change held;
	struct srv6_error unused;

	return !step_unpack(step, &held, &unused) && srv6_route_takes_siblings(&held.route);
}

/* A replace takes the first route of its own sort, or else the first. Siblings go together. */
static void remove_replaced(struct arrival *arrival, const struct place *place)
{
	const bool sort = srv6_route_takes_siblings(&arrival->whole->route);
	struct step *victim = place->all[0].step;

	for_each_occupant(occupant, place) {
		if (takes_siblings(occupant->step) == sort) {
			victim = occupant->step;
			break;
		}
	}
	arrival->rank = victim->rank;
	if (!takes_siblings(victim)) {
		steps_remove(arrival->state, victim);
		return;
	}
	for_each_occupant(occupant, place)
		if (takes_siblings(occupant->step))
			steps_remove(arrival->state, occupant->step);
}

static int make_room(struct arrival *arrival, struct srv6_error *err)
{
	const struct srv6_change *news = arrival->whole;
	const struct srv6_key key = srv6_change_key(news);
	const int flags = news->message->nlmsg_flags;
	struct place place = {};

	if (news->route.family == AF_INET && !(flags & (NLM_F_APPEND | NLM_F_EXCL)))
		arrival->rank = MIDDLE_RANK - arrival->state->count;
	/* A changed nexthop is announced as a replace of each of its routes, wherever they stand. */
	if (!(flags & NLM_F_REPLACE) || (news->route.nhid && find_same(arrival->state, news)))
		return 0;
	if (place_gather(&place, arrival->state, &key, err))
		return -1;
	if (place.count)
		remove_replaced(arrival, &place);
	place_free(&place);
	return 0;
}

int state_follow(struct steps *state, const struct srv6_change *news,
		 const struct sibling_filter *filter, struct srv6_error *err)
{
	struct arrival arrival = { state, news, .is_news = true, .filter = filter };

	if (srv6_news_is_delete(news))
		return visit_siblings(&arrival, remove_same, err);
	if (news->object->bulk && make_room(&arrival, err))
		return -1;
	return visit_siblings(&arrival, add_or_refresh, err);
}

static int by_rank(const void *a, const void *b)
{
	const struct step *first = ((const struct occupant *)a)->step;
	const struct step *second = ((const struct occupant *)b)->step;

	if (first->rank != second->rank)
		return first->rank < second->rank ? -1 : 1;
	return first < second ? -1 : 1;
}

int place_gather(struct place *place, const struct steps *state, const struct srv6_key *key,
		 struct srv6_error *err)
{
	place->count = 0;
	for_each_step_at(step, state, key) {
		if (place->count == place->size) {
			const size_t size = 2 * place->size + 1;
			struct occupant *all = reallocarray(place->all, size, sizeof(*all));

			if (!all) {
				place_free(place);
				return srv6_no_memory(err);
			}
			place->all = all;
			place->size = size;
		}
		place->all[place->count++] = (struct occupant){ step };
	}
	if (place->count > 1)
		qsort(place->all, place->count, sizeof(*place->all), by_rank);
	return 0;
}

void place_free(struct place *place)
{
	free(place->all);
	*place = (struct place){};
}
