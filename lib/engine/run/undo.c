// SPDX-License-Identifier: GPL-2.0-only
/*
 * An undo reads the kernel, makes a plan with the snapshot as its goal, and runs that plan. It
 * repeats this for as long as the kernel accepts something, since no single order always works:
 * routes need nexthops, but nexthops need routes to their gateways. Only an empty plan proves that
 * the earlier state has been restored.
 */
#include <linux/rtnetlink.h>

#include <srv6/fib.h>

#include "run/undo_file.h"

/* Enough rounds for the deepest stack of devices, where each level takes a few rounds. */
#define MAX_ROUNDS 32
/*
 * How long to wait for a restored address to stop being tentative, or for a restored link to gain
 * its carrier. The objects that depend on them are refused until then.
 */
#define TIMEOUT_SECONDS 3

struct undo {
	struct snapshot *snapshot;
	bool is_whole; /* true to undo everything; false to undo only the side effects */
	struct state *present;
	struct goal goal;
	struct plan plan;
	struct run run;
	/* Objects that we created but must keep, since another program uses them. */
	struct store left;
	struct srv6_change found;
	bool has_sent;
};

/*
 * Returns true if `found` is a connected route that the kernel has recreated because we restored
 * its address. The kernel does that even if somebody had deleted the route before the transaction.
 */
static bool is_revived(struct undo *undo, const struct entry *found)
{
	struct state *saved = &undo->snapshot->saved;
	struct srv6_facts facts;

	if (!undo->is_whole || undo->snapshot->is_from_file ||
	    (undo->found.route.has & SRV6_HAS_EXPIRES))
		return false;
	entry_describe(found, &facts);
	srv6_for_each_dependency(dependency, &facts) {
		const struct entry *address = dependency->key.aspect == SRV6_CONNECTED_ROUTE ?
						      state_provider(saved, &dependency->key) :
						      NULL;

		if (address && !address->is_notified && !facts.is_automatic)
			return true;
	}
	return false;
}

static bool is_our_work(struct undo *undo, const struct entry *found, const struct srv6_key *key)
{
	struct snapshot *snapshot = undo->snapshot;
	const bool is_kernels_route = entry_is_route(found) &&
				      found->body->maker == SRV6_MADE_BY_KERNEL;

	/*
	 * Any object of this kind with apply's mark is ours, even if no operation has its key. The
	 * kernel may have stored it under a different key than we asked for.
	 */
	if (undo->is_whole && snapshot->is_of_apply && found->body->maker == SRV6_MADE_BY_APPLY &&
	    (snapshot->whole_rows & row_bit(key->object)))
		return true;
	if (!is_kernels_route && !store_find(snapshot->ops, key, NULL) &&
	    !store_find(&snapshot->resent, key, NULL))
		return false;
	entry_unpack(found, &undo->found);
	return ops_have_made(snapshot->ops, &undo->found, !undo->is_whole) ||
	       ops_have_made(&snapshot->resent, &undo->found, false) ||
	       (is_kernels_route && is_revived(undo, found));
}

static enum ownership owner_of(const struct entry *found, void *arg)
{
	const struct srv6_key key = entry_key(found);
	struct undo *undo = arg;
	struct srv6_error unused;

	if (!is_our_work(undo, found, &key))
		return FOREIGN;
	if (!srv6_keymap_find(&undo->snapshot->in_use, &key))
		return OURS;
	if (!store_find(&undo->left, &key, NULL))
		store_copy(&undo->left, found, &unused);
	return FOREIGN;
}

static __attribute__((noinline)) bool has_expired(const struct entry *route)
{
	struct srv6_change change;

	entry_unpack(route, &change);
	return !change.route.expires;
}

static bool is_optional(const struct undo *undo, const struct entry *saved)
{
	const struct srv6_object *kind = entry_kind(saved);
	const bool is_kernels = saved->body->maker == SRV6_MADE_BY_KERNEL;

	if (entry_is_route(saved) && saved->body->message.nlmsg_seq && has_expired(saved))
		return true;
	if (undo->is_whole)
		return is_kernels && saved->is_notified;
	/*
	 * When only side effects are undone, devices are left as they are. One device may
	 * legitimately change along with another, as a bridge takes the lowest MTU of its ports.
	 */
	return saved->is_changed || is_kernels || kind == &srv6_device_object ||
	       (kind->is_setting && !saved->is_at_risk);
}

/*
 * Decides which saved objects are optional, and marks as stale the IPv6 paths that we may have
 * overwritten. A dump cannot show whether we did, so those paths must be sent again.
 */
static void mark_overwritten(struct undo *undo)
{
	struct snapshot *snapshot = undo->snapshot;

	for_each_entry(saved, &snapshot->saved.objects) {
		const struct srv6_key key = entry_key(saved);

		saved->is_optional = is_optional(undo, saved);
		if (!undo->is_whole || key.family != AF_INET6 || !entry_is_route(saved) ||
		    !store_find(snapshot->ops, &key, NULL))
			continue;
		for_each_entry_at(route, &undo->present->objects, &key) {
			entry_unpack(route, &undo->found);
			route->is_stale = ops_have_made(snapshot->ops, &undo->found, false) &&
					  !ops_have_made(&snapshot->resent, &undo->found, false);
		}
	}
}

/*
 * Reads the kernel and plans one round of the undo. A dump may or may not include changes that are
 * made while it runs, so the journal is read both before and after it.
 */
static int plan_round(struct undo *undo, struct srv6_error *err)
{
	struct snapshot *snapshot = undo->snapshot;

	store_truncate(&undo->left, 0);
	if (!undo->present->objects.count && snapshot_follow_others(snapshot, NULL, err))
		return -1;
	if (plan_load(undo->present, &undo->goal, err) ||
	    snapshot_follow_others(snapshot, undo->present, err) ||
	    state_index(&snapshot->saved, row_bit(&srv6_address_object), err))
		return -1;
	mark_overwritten(undo);
	return plan_make(&undo->plan, undo->present, &undo->goal, err);
}

static int note_resent(struct undo *undo, const struct entry *op, struct srv6_error *err)
{
	struct entry *resent = store_copy(&undo->snapshot->resent, op, err);

	if (!resent)
		return -1;
	resent->status = OP_DONE;
	return 0;
}

/*
 * Records in the undo file which saved objects the undo's own side effects may remove. If this
 * process is killed, the next undo must know that we caused those losses.
 */
static void note_risks(struct undo *undo)
{
	struct snapshot *snapshot = undo->snapshot;
	const struct store *objects = &undo->present->objects;

	for (uint32_t i = 0; snapshot->file && i < objects->count; i++) {
		const struct entry *object = store_at(objects, i);
		struct entry *saved;
		struct srv6_key key;

		if (object->is_predicted || !(object->is_changed || object->is_at_risk))
			continue;
		key = entry_key(object);
		if (!store_find(&snapshot->saved.objects, &key, NULL))
			continue;
		entry_unpack(object, &undo->found);
		saved = state_find_same(&snapshot->saved, &undo->found);
		if (!saved || saved->is_at_risk || (saved->is_changed && key.object->shares_keys))
			continue;
		saved->is_at_risk = true;
		undo_file_append_saved(snapshot->file, saved);
	}
}

static int run_round(struct undo *undo, struct srv6_error *err)
{
	note_risks(undo);
	undo->has_sent = true;
	if (plan_run(&undo->run, 0, err))
		return -1;
	for_each_entry(op, &undo->plan.ops)
		if (op->status == OP_DONE && entry_is_route(op) && op->verb != SRV6_DEL &&
		    note_resent(undo, op, err))
			return -1;
	state_free(undo->present);
	return 0;
}

/*
 * Plans and runs rounds. Returns 0 once a plan is empty, 1 if the kernel accepts nothing more or
 * the rounds run out, or -1 on error.
 */
static int converge(struct undo *undo, struct srv6_error *err)
{
	for (int round = 0; round < MAX_ROUNDS; round++) {
		if (plan_round(undo, err))
			return -1;
		if (!undo->plan.ops.count)
			return 0;
		if (run_round(undo, err))
			return -1;
		if (!undo->run.accepted && (undo->run.refusals || round))
			break;
	}
	return 1;
}

/*
 * For each route that the kernel has refused to restore, sends the closest route that it accepts.
 */
static int substitute(struct undo *undo, struct srv6_error *err)
{
	struct srv6_error refusal;

	for_each_entry(op, &undo->plan.ops) {
		if (op->status != OP_REFUSED || !entry_is_route(op) || op->verb == SRV6_DEL)
			continue;
		entry_unpack(op, &undo->found);
		if (!srv6_fib_substitute(undo->snapshot->nl, &undo->found.route, op->verb,
					 &refusal) &&
		    note_resent(undo, op, err))
			return -1;
	}
	return 0;
}

static void begin(struct undo *undo, struct snapshot *snapshot, struct state *present,
		  bool is_whole)
{
	struct pool *pool = snapshot->ops->pool;

	undo->snapshot = snapshot;
	undo->is_whole = is_whole;
	undo->present = present;
	undo->has_sent = false;
	undo->goal = (struct goal){ &snapshot->saved.objects, .is_exact = true,
				    .restores_order = is_whole, .owner = owner_of, .arg = undo };
	undo->plan = (struct plan){ { pool } };
	undo->run = (struct run){ snapshot->nl, &undo->plan.ops, GO_ON, TIMEOUT_SECONDS };
	undo->left = (struct store){ pool };

	for_each_entry(op, snapshot->ops)
		if (op->status != OP_PENDING && (is_whole || op->is_hidden))
			undo->goal.rows |= row_bit(entry_object(op));
	for_each_entry(saved, &snapshot->saved.objects)
		if (is_whole && saved->body->phase == SRV6_PHASE_ADDRESSES)
			undo->goal.rows |= row_bit(&srv6_route_object);
}

static void end(struct undo *undo)
{
	run_free(&undo->run);
	plan_free(&undo->plan);
	store_free(&undo->left);
}

static bool has_lost_track(const struct snapshot *snapshot)
{
	return snapshot->journal && srv6_journal_has_gap(snapshot->journal);
}

int undo_all(struct snapshot *snapshot, complaint_handler *complain, struct srv6_error *err)
{
	struct state present = { { snapshot->ops->pool }, snapshot->nl };
	struct undo undo;
	int ret;

	begin(&undo, snapshot, &present, true);
	ret = converge(&undo, err);
	if (ret > 0)
		ret = substitute(&undo, err) ?: plan_round(&undo, err);
	if (!ret)
		ret = undo_report(&undo.plan.ops, &present, &undo.left,
				  undo.run.first_refused ? undo.run.refusal.text : NULL, complain,
				  err);
	end(&undo);
	state_free(&present);

	if (!has_lost_track(snapshot))
		return ret;
	if (!ret)
		srv6_refused(err, 0, "no difference is known");
	return srv6_hint(
		err,
		"other programs made changes too fast to follow, so a route that they withdrew may be back");
}

/*
 * Fails with an error for the first object that the kernel refused to restore although its
 * dependencies are met. If a dependency is unmet, as when a device is down or has no carrier, the
 * object's loss is legitimate and is not an error.
 */
static int blame_first_refusal(struct undo *undo, struct srv6_error *err)
{
	char label[SRV6_LABEL_TEXT];
	struct unmet unmet;
	struct srv6_facts facts;

	for_each_entry(op, &undo->plan.ops) {
		entry_describe(op, &facts);
		if (state_find_unmet(undo->present, &facts, &unmet, err))
			return -1;
		if (op->status == OP_REFUSED && op->verb != SRV6_DEL && !unmet.kind)
			return srv6_refused(
				err, 0,
				"%s went with the changes as a side effect, and the kernel refuses to add it again; --force allows the loss",
				entry_label(op, label));
	}
	return 0;
}

int undo_side_effects(struct snapshot *snapshot, struct state *present, struct srv6_error *err)
{
	struct undo undo;
	int ret;

	/*
	 * If notifications were lost, do nothing: a route that a daemon has withdrawn would look
	 * like a route that we removed by accident.
	 */
	if (snapshot_follow_others(snapshot, present->objects.count ? present : NULL, err))
		return -1;
	if (has_lost_track(snapshot))
		return 0;
	begin(&undo, snapshot, present, false);
	undo.run.timeout = 0;
	ret = converge(&undo, err);
	if (ret > 0)
		ret = blame_first_refusal(&undo, err);
	end(&undo);
	return ret ?: undo.has_sent;
}
