// SPDX-License-Identifier: GPL-2.0-only
/*
 * One round of a watch, and the time of the next.
 *
 * A round is "quick" at first: it has the kernel list only our own routes, which takes no memory and
 * little time beside a full table. A missing route is then added, which the kernel refuses if another
 * is in its place. Only for that, or to replace a route, does a second round read them all.
 */
#include <sys/param.h>

#include "watcher.h"

/*
 * Not every change is announced to us: not those of tunsrc, keys, proxies and most sysctls, nor a
 * daemon's new route. So a round also comes by the clock, at the latest after LAST_RETRY_SECONDS. It
 * comes sooner while a line waits, and after a link has changed, since udev then sets its sysctls.
 */
#define LAST_RETRY_SECONDS 32.0

void watch_free_round(struct round *round)
{
	steps_free(&round->wanted);
	srv6_keymap_free(&round->bases);
}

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
	if (watcher->fights.next_try)
		watch_schedule(watcher, watcher->fights.next_try);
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

/* What a quick round has left for the next is not said to wait. */
static void report(struct watcher *watcher, struct srv6_transaction *transaction, bool is_load)
{
	const bool is_final = !transaction->round->needs_all_routes;
	struct srv6_key digest = watcher->waits_digest;

	if (is_final)
		digest = digest_waits(transaction);
	else
		waits_truncate(&transaction->waits, 0);
	if (srv6_transaction_size(transaction) || (is_load && is_final) ||
	    memcmp(&digest, &watcher->waits_digest, sizeof(digest)) != 0)
		watcher->watch->report(transaction, transaction->waits.keeps_all,
				       watcher->watch->arg);
	watcher->waits_digest = digest;
}

static int transact(struct watcher *watcher, struct srv6_files *files, struct round *round,
		    bool is_load, struct srv6_error *err)
{
	const struct srv6_watch *watch = watcher->watch;
	struct srv6_transaction *transaction = srv6_transaction_new(watch->nl, &watch->options,
								    err);
	int ret;

	if (!transaction)
		return -1;
	round->fights = &watcher->fights;
	round->equals = &watcher->equals;
	round->obstructed = &watcher->obstructed;
	transaction->round = round;
	transaction->options.partial = true;
	transaction->options.setback = watcher->setback;
	/* What there is to say of the files is said once. */
	if (round->was_checked)
		transaction->options.note = NULL;
	ret = transaction_lock_configuration(transaction, err);
	watcher->started = srv6_seconds();
	/* While we waited, another apply may have made what the new files say. */
	if (!ret && *watch->reload)
		ret = srv6_refused(err, 0, "the files are to be read again");
	if (!ret)
		ret = srv6_transaction_read_files(transaction, files, err);
	if (!ret) {
		round->was_checked = true;
		/* The next round will do, unless a step that waits has this one undone. */
		if (!transaction->early_deletes)
			transaction->options.patience = 0;
		ret = srv6_transaction_run(transaction, err);
	}
	if (!ret && !is_load)
		ret = srv6_transaction_visit(transaction, fights_note_mend, &watcher->fights, err);
	transaction_unlock(transaction);
	if (!ret)
		report(watcher, transaction, is_load);
	round->has_waits = transaction->waits.count > 0;
	srv6_transaction_free(transaction);
	return ret;
}

static int transact_again(struct watcher *watcher, struct srv6_files *files, struct round *round,
			  bool is_load, struct srv6_error *err)
{
	watch_free_round(round);
	*round = (struct round){ .was_checked = true };
	return transact(watcher, files, round, is_load, err);
}

int watch_run_round(struct watcher *watcher, struct srv6_files *files, bool is_load, bool *is_good,
		    struct srv6_error *err)
{
	struct round round = { .is_quick = true, .was_checked = *is_good };
	bool had_setback;
	int ret;

	fights_begin_round(&watcher->fights, watcher->links_changed);
	watcher->follows_links |= watcher->links_changed;
	watcher->links_changed = false;
	if (*watcher->setback && trial_is_due_again(watcher->watch->nl, &watcher->obstructed))
		*watcher->setback = '\0';
	had_setback = *watcher->setback;
	ret = transact(watcher, files, &round, is_load, err);
	watcher->rested = 2 * srv6_seconds() - watcher->started;
	if (!ret && round.needs_all_routes)
		ret = transact_again(watcher, files, &round, is_load, err);
	if (ret && !had_setback && *watcher->setback) {
		watcher->watch->options.complain(err);
		ret = transact_again(watcher, files, &round, is_load, err);
	}
	*is_good = round.was_checked;

	schedule_by_clock(watcher, ret || round.has_waits);
	watch_free_round(ret ? &round : &watcher->last);
	if (!ret)
		watcher->last = round;
	return ret;
}
