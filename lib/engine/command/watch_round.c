// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs one round of a watch, and schedules the next.
 *
 * A round first asks the kernel for only apply's own routes, which takes little memory and time
 * even when a daemon has loaded a full table. It reads the other routes only if a change could
 * remove or overwrite one of them.
 */
#include <sys/param.h>

#include "command/watcher.h"

/*
 * The longest time between rounds. Rounds also run on a timer, because the kernel sends no
 * notification for changes to tunsrc, HMAC keys, proxy neighbours and most sysctls, and our socket
 * filter drops those for a daemon's new routes. The timer is shorter while a line is waiting, and
 * after a link has changed, since udev then sets the link's sysctls.
 */
#define LAST_RETRY_SECONDS 32.0

void watch_schedule(struct watcher *watcher, double when)
{
	watcher->due = MIN(watcher->due, MAX(when, watcher->rested));
}

static void schedule_by_clock(struct watcher *watcher, bool is_unfinished)
{
	const double now = srv6_seconds();

	watcher->due = MAX(now + LAST_RETRY_SECONDS, watcher->rested);
	if (is_unfinished || watcher->follows_links) {
		watch_schedule(watcher, now + watcher->retry);
		watcher->retry = MIN(2 * watcher->retry, LAST_RETRY_SECONDS);
	}
	watcher->follows_links &= watcher->retry < LAST_RETRY_SECONDS;
	if (watcher->backoff.next_try)
		watch_schedule(watcher, watcher->backoff.next_try);
}

static struct srv6_key digest_waits(struct srv6_transaction *transaction)
{
	struct srv6_key all = {}, one;
	char text[PATH_MAX];
	size_t count;
	const struct srv6_wait *waits = srv6_transaction_waits(transaction, &count);

	for (size_t i = 0; i < count; i++) {
		srv6_wait_format(&waits[i], text, sizeof(text));
		srv6_key_digest(&one, text, strlen(text));
		for (size_t byte = 0; byte < sizeof(all.bytes); byte++)
			all.bytes[byte] += one.bytes[byte];
	}
	return all;
}

static void report(struct watcher *watcher, struct srv6_transaction *transaction, bool is_load)
{
	const struct srv6_key digest = digest_waits(transaction);

	if (srv6_transaction_size(transaction) || is_load ||
	    !srv6_key_equal(&digest, &watcher->waits_digest))
		watcher->watch->report(transaction, transaction->reading.has_skipped,
				       watcher->watch->arg);
	watcher->waits_digest = digest;
}

void watch_forget(struct watcher *watcher)
{
	backoff_free(&watcher->backoff);
	blocks_free(&watcher->rollback.blocks);
	srv6_keymap_free(&watcher->retried);
}

/*
 * Unblocks the rolled-back deletes once the device that caused the rollback is up and has a
 * carrier. Another rollback would interrupt traffic again, so the deletes are retried at no other
 * time, and only once for each device.
 */
static int retry_rollback(struct watcher *watcher, struct state *state, struct srv6_error *err)
{
	const struct srv6_dependency device = { srv6_device_key(watcher->rollback.ifindex),
						SRV6_REQUIRES_CARRIER };

	if (!watcher->rollback.blocks.first || !device.key.number ||
	    srv6_keymap_find(&watcher->retried, &device.key))
		return 0;
	if (state_load(state, &srv6_device_object, err))
		return -1;
	if (state_check_dependency(state, &device).kind)
		return 0;
	blocks_free(&watcher->rollback.blocks);
	return srv6_keymap_put(&watcher->retried, &device.key, err);
}

static int transact(struct watcher *watcher, struct srv6_transaction *transaction,
		    struct srv6_files *files, bool *is_good, struct srv6_error *err)
{
	/*
	 * A reload was requested while we waited for the lock. Another apply may already have
	 * applied the new files, so do not run with the old ones.
	 */
	if (*watcher->watch->reload)
		return srv6_refused(err, 0, "the files are to be read again");
	if (transaction_recover(transaction, true, err) ||
	    retry_rollback(watcher, &transaction->state, err) ||
	    backoff_begin_round(&watcher->backoff, watcher->links_changed, err))
		return -1;
	watcher->follows_links |= watcher->links_changed;
	watcher->links_changed = false;

	/*
	 * Print the notes about the files only when they are first loaded, and not in every round.
	 */
	if (*is_good)
		transaction->options.note = transaction->run.note = NULL;
	if (srv6_transaction_read_files(transaction, files, err))
		return -1;
	*is_good = true;
	return srv6_transaction_run(transaction, err);
}

/*
 * Keeps the transaction as `watcher->last`, and frees its large parts. Only its configuration is
 * still needed, to tell which notifications concern us.
 */
static void keep_as_last(struct watcher *watcher, struct srv6_transaction *transaction)
{
	state_free(&transaction->state);
	plan_free(&transaction->plan);
	store_free(&transaction->kept);
	transaction->round = NULL;
	srv6_transaction_free(watcher->last);
	watcher->last = transaction;
}

int watch_run_round(struct watcher *watcher, struct srv6_files *files, bool is_load, bool *is_good,
		    struct srv6_error *err)
{
	const struct srv6_watch *watch = watcher->watch;
	struct srv6_transaction *transaction = srv6_transaction_new(watch->nl, &watch->options,
								    err);
	struct round round = { *is_good, &watcher->backoff.paused, &watcher->rollback };
	double started;
	int ret;

	if (!transaction) {
		schedule_by_clock(watcher, true);
		return -1;
	}
	transaction->round = &round;
	transaction->options.partial = true;
	ret = transaction_lock_configuration(transaction, err);
	started = srv6_seconds();
	ret = ret ?: transact(watcher, transaction, files, is_good, err);
	if (!ret && !is_load)
		ret = srv6_transaction_visit(transaction, backoff_note_repair, &watcher->backoff,
					     err);
	transaction_unlock(transaction);

	watcher->rested = 2 * srv6_seconds() - started;
	schedule_by_clock(watcher, ret || utarray_len(&transaction->waits));
	if (ret) {
		srv6_transaction_free(transaction);
		return -1;
	}
	report(watcher, transaction, is_load);
	keep_as_last(watcher, transaction);
	return 0;
}
