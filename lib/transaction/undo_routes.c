// SPDX-License-Identifier: GPL-2.0-only
/*
 * Undoing changes to routes, a place at a time, so that no prefix is without a route for long.
 *
 * The saved routes of a place are paired with those that are there. A saved one with no partner is
 * missing, and is sent again from the kernel's own message. A present one with none is a stray if we
 * have sent its like or taken its source address, and is deleted. Any other is left alone.
 */
#include <errno.h>
#include <srv6/fib.h>

#include "undo.h"

/* Times are kept in whole seconds, and a long dump adds to that. */
#define EXPIRY_SLACK 3

struct pass {
	struct undo *undo;
	struct steps state; /* the kernel's routes, in the places that were touched */
	struct place saved, present;
	struct srv6_change was, now; /* here, as they are too large for each call's stack */
	struct srv6_error refusal;
};

/* Unpacks a route, with the expiry that it has by now. Returns false if that has passed. */
static bool unpack(struct pass *pass, const struct step *step, struct srv6_change *change)
{
	struct srv6_route *route = &change->route;
	uint32_t elapsed;

	/* It has been decoded before, so this cannot fail. */
	step_unpack(step, change, &pass->refusal);
	if (!(route->has & SRV6_HAS_EXPIRES))
		return true;
	elapsed = (uint32_t)srv6_seconds() - step->message.nlmsg_seq;
	route->expires = route->expires > elapsed ? route->expires - elapsed : 0;
	return route->expires > 0;
}

/* IPv6 keeps a route whose source address is deleted, but without that, and does not announce it. */
static bool has_lost_source(const struct srv6_route *was, const struct srv6_route *now)
{
	return was->family == AF_INET6 && was->src.family && !now->src.family &&
	       state_same_route(was, now);
}

/* Of the two that are unpacked. */
static bool is_as_it_was(const struct pass *pass, const struct step *saved,
			 const struct step *present)
{
	const struct srv6_route *was = &pass->was.route, *now = &pass->now.route;

	if (!state_same_route(was, now) || has_lost_source(was, now))
		return false;
	if (was->family == AF_INET || !undo_has_sent(pass->undo, &pass->now))
		return true;
	if (was->multipath && now->multipath && !was->nhid &&
	    was->paths->weight != now->paths->weight)
		return false;
	/* What cannot be compared is sent again, once. */
	if (saved->is_further_path || present->is_further_path)
		return pass->undo->passes > 0;
	return was->proto == now->proto && srv6_route_fulfils(was, now) &&
	       labs((long)was->expires - (long)now->expires) <= EXPIRY_SLACK;
}

/* The search starts after the last partner, since most are still in their order. */
static void find_partner(struct pass *pass, struct occupant *saved, size_t *next)
{
	const struct place *place = &pass->present;

	for (size_t i = 0; i < place->count; i++) {
		const size_t at = (*next + i) % place->count;
		struct occupant *present = &place->all[at];

		if (present->partner)
			continue;
		unpack(pass, present->step, &pass->now);
		if (!is_as_it_was(pass, saved->step, present->step))
			continue;
		saved->partner = present;
		present->partner = saved;
		*next = at + 1;
		return;
	}
}

/* A saved route that would have gone by now is dropped. */
static void pair_up(struct pass *pass)
{
	struct place *place = &pass->saved;
	size_t kept = 0, next = 0;

	for (size_t i = 0; i < place->count; i++) {
		struct occupant *saved = &place->all[kept];
		bool is_due;

		*saved = place->all[i];
		is_due = unpack(pass, saved->step, &pass->was) &&
			 !undo_base_is_lost(pass->undo, saved->step, &pass->was);
		find_partner(pass, saved, &next);
		if (is_due || saved->partner)
			kept++;
	}
	place->count = kept;
}

/* Leaves it unpacked. */
static bool is_stray(struct pass *pass, const struct occupant *present)
{
	if (present->partner)
		return false;
	unpack(pass, present->step, &pass->now);
	if (undo_has_sent(pass->undo, &pass->now))
		return true;
	for_each_occupant(saved, &pass->saved) {
		if (saved->partner)
			continue;
		unpack(pass, saved->step, &pass->was);
		if (has_lost_source(&pass->was.route, &pass->now.route))
			return true;
	}
	return false;
}

static int send_route(struct pass *pass, const struct srv6_route *route, enum srv6_verb verb)
{
	return undo_note_outcome(pass->undo,
				 srv6_fib_replay(pass->undo->nl, route, verb, &pass->refusal),
				 &pass->refusal);
}

static void delete_stray(struct pass *pass, const struct occupant *stray)
{
	if (stray->step->is_further_path)
		pass->now.route.proto = RTPROT_UNSPEC;
	send_route(pass, &pass->now.route, SRV6_DEL);
}

/* A request cannot ask for that metric. */
static bool only_kernel_can_make(const struct srv6_route *route)
{
	return route->family == AF_INET6 && !route->metric;
}

/* IPv6 does not list a route that stands between two siblings. Moving it shows it again. */
static bool may_be_hidden(const struct pass *pass, const struct srv6_route *route)
{
	return pass->refusal.errnum == EEXIST && route->family == AF_INET6 && route->metric &&
	       !srv6_route_takes_siblings(route);
}

/* Returns whether the kernel took it, or a substitute. */
static bool send_saved(struct pass *pass, enum srv6_verb verb)
{
	const struct srv6_route *route = &pass->was.route;
	struct undo *undo = pass->undo;

	if (only_kernel_can_make(route) && undo->kind != PASS_SUBSTITUTE)
		return false;
	if (!send_route(pass, route, verb))
		return true;
	if (may_be_hidden(pass, route) && !send_route(pass, route, SRV6_DEL))
		return !send_route(pass, route, verb);
	return undo->kind == PASS_SUBSTITUTE &&
	       !srv6_fib_substitute(undo->nl, route, verb, &pass->refusal);
}

/* Returns 1 if the kernel took it, 0 if not, or -1. */
static int put_back(struct pass *pass, const struct occupant *missing, enum srv6_verb verb,
		    struct srv6_error *err)
{
	unpack(pass, missing->step, &pass->was);
	if (!send_saved(pass, verb))
		return 0;
	return steps_copy(&pass->undo->resent, missing->step, err) ? 1 : -1;
}

/* `replaces`: the place holds one stray, and the first route that the kernel takes replaces it. */
static int put_back_missing(struct pass *pass, bool replaces, struct srv6_error *err)
{
	const struct place *place = &pass->saved;
	size_t first_kept = 0;

	while (first_kept < place->count && !place->all[first_kept].partner)
		first_kept++;
	/* Only IPv4 can prepend. */
	if (first_kept == place->count || step_key(place->all[0].step).family != AF_INET)
		first_kept = 0;
	for (size_t i = first_kept; i > 0; i--)
		if (put_back(pass, &place->all[i - 1], SRV6_PREPEND, err) < 0)
			return -1;
	for (size_t i = first_kept; i < place->count; i++) {
		int taken;

		if (place->all[i].partner)
			continue;
		taken = put_back(pass, &place->all[i], replaces ? SRV6_REPLACE : SRV6_APPEND, err);
		if (taken < 0)
			return -1;
		if (taken)
			replaces = false;
	}
	return 0;
}

static bool has_dead_path(const struct srv6_route *route)
{
	for (unsigned int i = 0; i < route->npaths; i++)
		if (route->paths[i].flags & RTNH_F_DEAD)
			return true;
	return false;
}

/*
 * The order of siblings only spreads the flows in another way, so it counts as no difference. The
 * delete names the protocol that the route shows, and so leaves another program's sibling alone.
 */
static void move_to_end(struct pass *pass)
{
	const struct srv6_route *route = &pass->now.route;

	if (!srv6_route_takes_siblings(route))
		undo_report(pass->undo, &pass->now, "out of its order", NO_VERB);
	if (pass->undo->kind != PASS_RESTORE)
		return;
	if (!srv6_fib_replay(pass->undo->nl, route, SRV6_DEL, &pass->refusal)) {
		pass->undo->accepted++;
		send_route(pass, route, SRV6_APPEND);
	}
}

/* One that another program has added since has no earlier order, and a dead one cannot be moved. */
static void restore_order(struct pass *pass)
{
	const struct occupant *last = NULL;
	bool moving = false;

	for_each_occupant(saved, &pass->saved) {
		if (!saved->partner)
			continue;
		unpack(pass, saved->partner->step, &pass->now);
		if (saved->step->is_news || has_dead_path(&pass->now.route))
			continue;
		if (last && saved->partner < last)
			moving = true;
		last = saved->partner;
		if (moving)
			move_to_end(pass);
	}
}

/* Whether all is back that can be: the kernel takes no dead path. */
static bool lacks_only_dead_paths(struct pass *pass)
{
	for_each_occupant(saved, &pass->saved) {
		if (saved->partner)
			continue;
		unpack(pass, saved->step, &pass->was);
		if (pass->was.route.family != AF_INET6 || !has_dead_path(&pass->was.route))
			return false;
	}
	return true;
}

/* Counts both kinds. */
static void report_differences(struct pass *pass, size_t *strays, size_t *missing)
{
	for_each_occupant(present, &pass->present) {
		if (!is_stray(pass, present))
			continue;
		undo_report(pass->undo, &pass->now, "left over", SRV6_DEL);
		(*strays)++;
	}
	for_each_occupant(saved, &pass->saved) {
		if (saved->partner)
			continue;
		unpack(pass, saved->step, &pass->was);
		if (only_kernel_can_make(&pass->was.route))
			undo_report(pass->undo, &pass->was,
				    "back with metric 1024, since only the kernel can give 0",
				    NO_VERB);
		else
			undo_report(pass->undo, &pass->was, "missing", SRV6_APPEND);
		(*missing)++;
	}
}

static int restore_place(struct pass *pass, const struct srv6_key *key, struct srv6_error *err)
{
	size_t strays = 0, missing = 0;
	bool replaces;

	if (place_gather(&pass->saved, &pass->undo->snapshot->routes, key, err))
		return -1;
	if (place_gather(&pass->present, &pass->state, key, err))
		return -1;
	pair_up(pass);
	report_differences(pass, &strays, &missing);
	if (!strays && pass->saved.count > 1 && lacks_only_dead_paths(pass))
		restore_order(pass);
	if (pass->undo->kind == PASS_REPORT)
		return 0;

	/* Then the place is never empty, and keeps our route if the kernel refuses the old one. */
	replaces = missing && strays && strays == pass->present.count;
	for (size_t i = replaces ? 1 : 0; i < pass->present.count; i++)
		if (is_stray(pass, &pass->present.all[i]))
			delete_stray(pass, &pass->present.all[i]);
	return put_back_missing(pass, replaces, err);
}

/* Each place of a state once, but for those that `done` has. */
static int restore_places(struct pass *pass, const struct steps *state, const struct steps *done,
			  struct srv6_error *err)
{
	for_each_step(step, state) {
		const struct srv6_key key = step_key(step);

		if (!step_object(step)->bulk || steps_find(state, &key, NULL) != step)
			continue;
		if (done && steps_have(done, &key))
			continue;
		if (restore_place(pass, &key, err))
			return -1;
	}
	return 0;
}

static int keep_if_touched(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct pass *pass = arg;

	if (!undo_has_touched(pass->undo, &key))
		return 0;
	return state_add(found, &pass->state, err);
}

static int run_pass(struct pass *pass, struct srv6_error *err)
{
	const struct steps *saved = &pass->undo->snapshot->routes;
	const struct srv6_scope scope = { pass->undo->nl };

	if (undo_follow_news(pass->undo, NULL, err))
		return -1;
	if (srv6_route_object.dump(&scope, keep_if_touched, pass, err))
		return -1;
	if (steps_index(&pass->state, err))
		return -1;
	/* The dump may or may not show what changed while it was read. */
	if (undo_follow_news(pass->undo, &pass->state, err))
		return -1;
	if (restore_places(pass, saved, NULL, err))
		return -1;
	return restore_places(pass, &pass->state, saved, err);
}

static bool concerns_routes(const struct snapshot *snapshot)
{
	for_each_step(step, &snapshot->transaction->steps)
		if (step_object(step)->bulk)
			return true;
	return snapshot->routes.count > 0;
}

int undo_routes(struct undo *undo, struct srv6_error *err)
{
	struct pass pass = { undo };
	int ret;

	if (!concerns_routes(undo->snapshot))
		return 0;
	ret = run_pass(&pass, err);
	steps_free(&pass.state);
	place_free(&pass.saved);
	place_free(&pass.present);
	return ret;
}
