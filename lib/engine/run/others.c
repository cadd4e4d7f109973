// SPDX-License-Identifier: GPL-2.0-only
/*
 * Distinguishes a transaction's own changes from those of other programs, and copies the other
 * programs' changes into the snapshot, so that an undo preserves them.
 */
#include <linux/rtnetlink.h>

#include "run/snapshot.h"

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

/*
 * Returns true if the operation could have created this route. The comparison is loose, since the
 * kernel fills in parts of a request and may drop others.
 */
static __attribute__((noinline)) bool could_have_made(const struct entry *op,
						      const struct srv6_route *route)
{
	/* A path of an IPv6 multipath route is listed with the protocol of the first path. */
	const bool shows_own_proto = !route->multipath || !srv6_route_takes_siblings(route);
	struct srv6_change sent;

	entry_unpack(op, &sent);
	if (sent.route.nhid != route->nhid)
		return false;
	/* If our request had no protocol, the kernel may have filled one in, so accept any. */
	if (shows_own_proto && sent.route.proto && sent.route.proto != route->proto)
		return false;
	if (route->nhid || route->type != RTN_UNICAST)
		return route->nhid || sent.route.type == route->type;
	return has_like_path(&sent.route, route->paths);
}

/*
 * Returns true if the operation may have created or changed an object. Even a refused request can
 * have an effect: it may renew an IPv6 route's expiry, or add only some of the route's paths.
 */
static bool has_run(const struct entry *op)
{
	if (op->status == OP_PENDING || !srv6_verb_makes(op->verb))
		return false;
	return op->status == OP_DONE || (op->verb != SRV6_ADD && entry_is_route(op));
}

bool ops_have_made(struct store *ops, const struct srv6_change *found, bool only_hidden)
{
	const struct srv6_key key = srv6_change_key(found);

	for_each_entry_at(op, ops, &key)
		if (has_run(op) && (op->is_hidden || !only_hidden) &&
		    (!entry_is_route(op) || could_have_made(op, &found->route)))
			return true;
	return false;
}

static bool is_our_work(const struct srv6_change *found, void *arg)
{
	struct snapshot *snapshot = arg;

	return ops_have_made(snapshot->ops, found, false) ||
	       ops_have_made(&snapshot->resent, found, false);
}

/*
 * Records the dependencies of another program's new object in `snapshot->in_use`. An undo must not
 * delete such a device or nexthop, even if we created it, since that would delete the other
 * program's object too.
 */
static int note_use(struct snapshot *snapshot, const struct srv6_change *found,
		    struct srv6_error *err)
{
	struct srv6_facts facts;

	srv6_change_describe(found, &facts);
	srv6_for_each_dependency(dependency, &facts)
		if (dependency->key.aspect == SRV6_ITSELF && dependency_is_binding(dependency) &&
		    srv6_keymap_put(&snapshot->in_use, &dependency->key, err))
			return -1;
	return 0;
}

struct follower {
	struct snapshot *snapshot;
	struct state *present;
};

static int follow(const struct nlmsghdr *message, void *arg, struct srv6_error *err)
{
	const struct follower *follower = arg;
	struct snapshot *snapshot = follower->snapshot;
	const struct sibling_filter theirs = { is_our_work, snapshot };
	struct srv6_change notification;
	const int known = srv6_notification_read(message, &notification, err);
	bool is_delete;

	if (known <= 0)
		return known;
	is_delete = srv6_notification_is_delete(&notification);
	if (!is_delete && note_use(snapshot, &notification, err))
		return -1;
	/*
	 * Ignore changes outside the scope, except the delete of a nexthop. That removes the saved
	 * routes that use the nexthop, even if the nexthop itself is not saved.
	 */
	if (!(snapshot->flushed_rows & row_bit(notification.object)) &&
	    !snapshot_has_in_scope(snapshot, &notification) &&
	    !(is_delete && notification.object == &srv6_nexthop_object))
		return 0;
	if (state_follow(&snapshot->saved, &notification, &theirs, err))
		return -1;
	if (!follower->present || !(follower->present->loaded_rows & row_bit(notification.object)))
		return 0;
	return state_follow(follower->present, &notification, NULL, err);
}

int snapshot_follow_others(struct snapshot *snapshot, struct state *present, struct srv6_error *err)
{
	struct follower follower = { snapshot, present };

	if (!snapshot->journal)
		return 0;
	if (srv6_journal_read(snapshot->journal, follow, &follower, err))
		return -1;
	if (present)
		state_commit(present);
	return 0;
}

/* The context for comparing the saved objects with those that the kernel has now. */
struct survey {
	struct snapshot *snapshot;
	struct state present;
	struct srv6_change was, now;
};

/*
 * Is called for each saved object. `same` is the kernel's current version of that object, or NULL
 * if it has gone. The two are unpacked in `survey->was` and `survey->now`.
 */
typedef void survey_action(struct survey *survey, struct entry *saved, const struct entry *same);

static int run_survey(struct survey *survey, survey_action *act, struct srv6_error *err)
{
	struct snapshot *snapshot = survey->snapshot;
	struct goal goal = { &snapshot->saved.objects };

	for_each_entry(op, snapshot->ops)
		goal.rows |= 1U << op->body->row;
	if (snapshot_follow_others(snapshot, NULL, err) ||
	    plan_load(&survey->present, &goal, err) ||
	    snapshot_find_scope(snapshot, &survey->present, err) ||
	    snapshot_follow_others(snapshot, &survey->present, err))
		return -1;

	for_each_entry(saved, &snapshot->saved.objects) {
		struct entry *same;

		entry_unpack(saved, &survey->was);
		same = state_find_same(&survey->present, &survey->was);
		if (same) {
			same->is_matched = true;
			entry_unpack(same, &survey->now);
		}
		act(survey, saved, same);
	}
	return 0;
}

static enum srv6_likeness likeness_to_now(struct survey *survey)
{
	return survey->was.object->compare(&survey->was, &survey->now);
}

static void mark_if_changed(struct survey *survey, struct entry *saved, const struct entry *same)
{
	if (saved->is_changed)
		return;
	saved->is_at_risk |= !same || (!saved->is_further_path && !same->is_further_path &&
				       likeness_to_now(survey) != SRV6_IDENTICAL);
}

int snapshot_mark_changes(struct snapshot *snapshot, struct srv6_error *err)
{
	struct survey survey = { snapshot, { { snapshot->ops->pool }, snapshot->nl } };
	const int ret = run_survey(&survey, mark_if_changed, err);

	state_free(&survey.present);
	return ret;
}

/*
 * Returns true if another program has overwritten an object that one of our operations names. The
 * object then matches neither its saved contents nor what we sent.
 */
static bool is_overwritten_by_other(struct survey *survey, const struct entry *saved)
{
	const struct srv6_key key = entry_key(saved);
	bool is_named = false;

	if (saved->is_at_risk || likeness_to_now(survey) >= SRV6_EQUIVALENT)
		return false;
	for_each_entry_at(op, survey->snapshot->ops, &key) {
		entry_unpack(op, &survey->was);
		if ((op->verb != SRV6_DEL || key.object->singleton) &&
		    likeness_to_now(survey) >= SRV6_EQUIVALENT)
			return false;
		is_named = true;
	}
	return is_named;
}

/*
 * Returns true if another program has replaced a route that we removed: the route's key now has a
 * new route from another program, and no route of ours.
 */
static bool is_replaced_by_other(struct survey *survey, const struct entry *saved)
{
	const struct srv6_key key = entry_key(saved);
	bool has_others = false;

	for_each_entry_at(route, &survey->present.objects, &key) {
		entry_unpack(route, &survey->now);
		if (is_our_work(&survey->now, survey->snapshot))
			return false;
		has_others |= route->body->maker != SRV6_MADE_BY_KERNEL &&
			      !state_find_same(&survey->snapshot->saved, &survey->now);
	}
	return has_others;
}

static void take_if_others(struct survey *survey, struct entry *saved, const struct entry *same)
{
	const bool is_ours = saved->is_changed || saved->is_at_risk;

	if (!same)
		saved->is_removed = !is_ours ||
				    (entry_is_route(saved) && is_replaced_by_other(survey, saved));
	else if (!is_ours ? !same->is_further_path :
			    !entry_is_route(saved) && is_overwritten_by_other(survey, saved))
		saved->body = same->body;
}

/*
 * Saves an object that another program has created within the scope, since the undo's own side
 * effects could remove it.
 */
static int save_newcomer(struct survey *survey, const struct entry *object, struct srv6_error *err)
{
	struct snapshot *snapshot = survey->snapshot;
	const struct srv6_object *kind = entry_kind(object);
	struct srv6_facts facts;
	struct entry *saved;

	if (object->is_matched || kind->is_setting || kind->is_part_of_device)
		return 0;
	entry_unpack(object, &survey->now);
	if (!snapshot_has_in_scope(snapshot, &survey->now) || is_our_work(&survey->now, snapshot))
		return 0;
	srv6_change_describe(&survey->now, &facts);
	if (facts.is_automatic || (snapshot->is_of_apply && facts.maker == SRV6_MADE_BY_APPLY &&
				   (snapshot->whole_rows & row_bit(kind))))
		return 0;
	saved = store_copy(&snapshot->saved.objects, object, err);
	if (!saved)
		return -1;
	saved->rank = state_last_rank(&snapshot->saved);
	saved->is_notified = true;
	return facts.maker == SRV6_MADE_BY_KERNEL ? 0 : note_use(snapshot, &survey->now, err);
}

int snapshot_refresh(struct snapshot *snapshot, struct srv6_error *err)
{
	struct survey survey = { snapshot, { { snapshot->ops->pool }, snapshot->nl } };
	int ret = run_survey(&survey, take_if_others, err);

	for_each_entry(object, &survey.present.objects)
		ret = ret ?: save_newcomer(&survey, object, err);
	state_free(&survey.present);
	return ret;
}
