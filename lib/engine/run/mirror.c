// SPDX-License-Identifier: GPL-2.0-only
/*
 * A flush, and an IPv6 delete that names an encapsulation or a type, must search the kernel's
 * objects as they are at that point of the batch. A dump for each such line would make the cost of
 * a file grow with the square of its length. So the objects are dumped once into a "mirror", a
 * state that notifications keep up to date.
 */
#include "run/run.h"

/* Up to this many searches, a dump for each costs no more than a mirror. */
#define FEW_SEARCHES 3

void mirror_plan(struct run *run, uint32_t first)
{
	struct mirror *mirror = &run->mirror;

	mirror->state.objects.pool = run->ops->pool;
	mirror->searches_left = 0;
	for_each_entry_from(op, run->ops, first)
		mirror->searches_left += op->is_search;
	if (mirror->searches_left <= FEW_SEARCHES)
		mirror->searches_left = 0;
}

void mirror_forget(struct mirror *mirror)
{
	srv6_journal_close(mirror->journal);
	mirror->journal = NULL;
	state_free(&mirror->state);
}

static int follow(const struct nlmsghdr *message, void *arg, struct srv6_error *err)
{
	struct srv6_change notification;
	struct state *state = arg;
	const int known = srv6_notification_read(message, &notification, err);

	if (known <= 0 || !(state->loaded_rows & row_bit(notification.object)))
		return known < 0 ? -1 : 0;
	return state_follow(state, &notification, NULL, err);
}

int mirror_catch_up(struct mirror *mirror, struct srv6_error *err)
{
	return mirror->journal ? srv6_journal_read(mirror->journal, follow, &mirror->state, err) :
				 0;
}

static int load(struct run *run, struct srv6_error *err)
{
	struct mirror *mirror = &run->mirror;

	mirror_forget(mirror);
	mirror->journal = srv6_journal_open(run->nl, SRV6_JOURNAL_ALL, err);
	if (!mirror->journal)
		return -1;
	mirror->state.nl = run->nl;
	for_each_entry_from(op, run->ops, run->end) {
		if (op->is_search && state_load_for(&mirror->state, op, err))
			return -1;
		if (op->is_search && op->verb == SRV6_FLUSH &&
		    state_expect_flush(&mirror->state, op, err))
			return -1;
	}
	/* Prevent further reads, since notifications would not keep those objects up to date. */
	mirror->state.nl = NULL;
	return mirror_catch_up(mirror, err);
}

static int bring_up_to_date(struct run *run, struct srv6_error *err)
{
	struct mirror *mirror = &run->mirror;

	if (mirror_catch_up(mirror, err))
		return -1;
	if ((mirror->journal && !srv6_journal_has_gap(mirror->journal)) || !load(run, err))
		return 0;
	mirror_forget(mirror);
	return -1;
}

/*
 * Deletes the object in the kernel. Returns 1 on success, 0 if the object had already gone without
 * a notification, or -1 on error.
 */
static int delete_object(struct run *run, struct entry *object, struct srv6_error *err)
{
	struct srv6_change delete;

	entry_unpack(object, &delete);
	srv6_change_to_delete(&delete);
	if (!srv6_change_send(run->nl, &delete, err))
		return mirror_catch_up(&run->mirror, err) ?: 1;
	object->is_removed = true;
	return srv6_error_is_absence(err) ? 0 : -1;
}

/*
 * Deletes the selected objects. Returns 1 if anything was deleted, 0 if not, or -1 on error.
 *
 * An IPv6 delete can remove the wrong route: an earlier route with the same key and protocol
 * matches it too, if that route uses a nexthop object. So a flush repeats each delete until the
 * intended route has gone.
 */
static int delete_selected(struct run *run, const UT_array *selected, bool is_flush,
			   struct srv6_error *err)
{
	bool has_deleted = false;

	srv6_for_each_item(struct entry *, object, selected) {
		for (bool asks = true; asks && !(*object)->is_removed; asks = is_flush) {
			const int ret = delete_object(run, *object, err);

			if (ret < 0)
				return -1;
			has_deleted |= ret;
		}
	}
	return has_deleted;
}

int mirror_search(struct run *run, const struct srv6_change *selector, struct srv6_error *err)
{
	const bool is_flush = selector->verb == SRV6_FLUSH;
	UT_array selected = {};
	int ret = bring_up_to_date(run, err);

	while (!ret) {
		ret = state_select(&run->mirror.state, selector, &selected, err);
		if (!ret && !is_flush && !utarray_len(&selected))
			ret = srv6_refused(err, 0, "no such route");
		ret = ret ?: delete_selected(run, &selected, is_flush, err) ?: is_flush;
	}
	srv6_array_free(&selected);
	if (!--run->mirror.searches_left)
		mirror_forget(&run->mirror);
	return ret < 0 ? -1 : 0;
}
