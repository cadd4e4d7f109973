// SPDX-License-Identifier: GPL-2.0-only
/* Tells the transaction's work from that of other programs, and follows theirs. */
#include "undo.h"

static bool has_like_path(const struct srv6_route *request, const struct srv6_path *path)
{
	for (unsigned int i = 0; i < request->npaths; i++) {
		const struct srv6_path *sent = &request->paths[i];

		if (sent->ifindex && sent->ifindex != path->ifindex)
			continue;
		if (srv6_addr_equal(&sent->via, &path->via) && sent->encap_type == path->encap_type)
			return true;
	}
	return false;
}

/* Loosely, since the kernel completes a request, and may drop a part of it. */
static bool could_have_made(const struct step *step, const struct srv6_route *route)
{
	struct srv6_change sent;
	struct srv6_error unused;
	/* A sibling shows the protocol of the first. */
	const bool shows_own_proto = !route->multipath || !srv6_route_takes_siblings(route);

	if (step_unpack(step, &sent, &unused) || sent.route.nhid != route->nhid)
		return false;
	/* IPv6 makes no protocol into the usual one. */
	if (shows_own_proto && sent.route.proto && sent.route.proto != route->proto)
		return false;
	if (route->nhid || route->type != RTN_UNICAST)
		return route->nhid || sent.route.type == route->type;
	return has_like_path(&sent.route, route->paths);
}

/* A refused request can leave a mark: it may renew an IPv6 route's expiry, or add only some paths. */
static bool has_run(const struct step *step)
{
	if (step->state == STEP_PENDING || !srv6_verb_makes(step->verb))
		return false;
	return step->state == STEP_DONE || step->verb != SRV6_ADD;
}

bool undo_has_sent(const struct undo *undo, const struct srv6_change *found)
{
	const struct srv6_key key = srv6_change_key(found);

	for_each_step_at(step, &undo->snapshot->transaction->steps, &key)
		if (has_run(step) && could_have_made(step, &found->route))
			return true;
	for_each_step_at(step, &undo->resent, &key)
		if (could_have_made(step, &found->route))
			return true;
	return false;
}

bool undo_has_touched(const struct undo *undo, const struct srv6_key *key)
{
	return steps_have(&undo->snapshot->routes, key) ||
	       steps_have(&undo->snapshot->transaction->steps, key) ||
	       steps_have(&undo->resent, key);
}

bool undo_base_is_lost(const struct undo *undo, const struct step *saved,
		       const struct srv6_change *route)
{
	struct srv6_bases bases;

	srv6_change_bases(route, &bases);
	for (size_t i = 0; i < bases.count; i++) {
		const struct step *lost = steps_find(&undo->lost_bases, &bases.all[i].key, NULL);

		if (lost && steps_tag(&undo->snapshot->routes, saved) <= lost->rank)
			return true;
	}
	return false;
}

static int note_lost_base(struct undo *undo, const struct srv6_change *base, struct srv6_error *err)
{
	struct step *lost = steps_add_found(&undo->lost_bases, base, err);

	if (!lost)
		return -1;
	lost->rank = steps_last_tag(&undo->snapshot->routes);
	return 0;
}

/* To delete such a base would delete the other program's object too. */
static void spare_bases(struct undo *undo, const struct srv6_change *news)
{
	struct srv6_bases bases;

	srv6_change_bases(news, &bases);
	for (size_t i = 0; i < bases.count; i++)
		for_each_step_at(made, &undo->snapshot->made, &bases.all[i].key)
			made->state = STEP_IN_USE;
}

struct follower {
	struct undo *undo;
	struct steps *present;
};

static int follow_in_present(const struct follower *follower, const struct srv6_change *news,
			     struct srv6_error *err)
{
	return follower->present ? state_follow(follower->present, news, NULL, err) : 0;
}

static bool is_our_sibling(const struct srv6_change *sibling, const void *undo)
{
	return undo_has_sent(undo, sibling);
}

static int follow_route(const struct follower *follower, const struct srv6_change *news,
			struct srv6_error *err)
{
	struct undo *undo = follower->undo;
	const struct sibling_filter theirs = { is_our_sibling, undo };
	const struct srv6_key key = srv6_change_key(news);

	if (!undo_has_touched(undo, &key) && !snapshot_concerns(undo->snapshot, news))
		return 0;
	if (state_follow(&undo->snapshot->routes, news, &theirs, err))
		return -1;
	return follow_in_present(follower, news, err);
}

static int follow(const struct nlmsghdr *message, void *arg, struct srv6_error *err)
{
	const struct follower *follower = arg;
	struct snapshot *snapshot = follower->undo->snapshot;
	struct srv6_change news;
	const int known = srv6_news_read(message, &news, err);

	if (known <= 0)
		return known;
	if (!srv6_news_is_delete(&news))
		spare_bases(follower->undo, &news);
	if (news.object->bulk)
		return follow_route(follower, &news, err);
	if (srv6_news_is_delete(&news) && note_lost_base(follower->undo, &news, err))
		return -1;
	if (!snapshot_concerns(snapshot, &news))
		return 0;
	if (state_follow(&snapshot->objects, &news, NULL, err))
		return -1;
	return follow_in_present(follower, &news, err);
}

int undo_follow_news(struct undo *undo, struct steps *present, struct srv6_error *err)
{
	struct follower follower = { undo, present };

	if (!undo->snapshot->journal)
		return 0;
	return srv6_journal_read(undo->snapshot->journal, follow, &follower, err);
}
