/* SPDX-License-Identifier: GPL-2.0-only */
/* A running watch. watch.c waits for events, watch_load.c reads the files, and watch_round.c repairs. */
#ifndef LIB_ENGINE_COMMAND_WATCHER_H
#define LIB_ENGINE_COMMAND_WATCHER_H

#include <srv6/netns.h>
#include <srv6/watch.h>

#include "command/transaction.h"

#define FIRST_RETRY_SECONDS 1.0

/* The objects that another tool keeps undoing. Zeroed, there are none. */
struct backoff {
	struct srv6_keymap repaired;
	struct srv6_keymap paused; /* struct block, for the present round */
	double last_repair;
	double next_try; /* when the first pause ends, or 0 */
	bool links_changed; /* before this round, which explains the loss of what depends on them */
};

/* Times are those of srv6_seconds(). */
struct watcher {
	const struct srv6_watch *watch;
	int listener; /* for the kernel's notifications */
	struct srv6_netns_name netns;
	struct srv6_lock lock; /* others connect to its socket to learn that we run */

	struct srv6_files files; /* those in force */
	bool has_started;
	bool has_errors; /* the files in force have errors, since no good ones have been read yet */
	double reread; /* when files that were being written are read again; 0 if none were */

	struct backoff backoff;
	struct rollback rollback;
	struct srv6_keymap retried; /* the devices for whose sake a rollback has been tried again */
	struct srv6_transaction *last; /* the last round that worked, for what it wanted; or NULL */
	struct srv6_key waits_digest; /* of what the last report said waits */

	double due; /* the next round's time */
	double rested; /* no round starts before this, so that rounds take at most half of the time */
	double retry; /* the seconds until the next round, while a line waits */
	bool links_changed; /* since the last round */
	bool follows_links; /* links have changed lately, so rounds come as often as while a line waits */
};

static inline bool watch_is_stopped(const struct watcher *watcher)
{
	return *watcher->watch->options.stop;
}

/* Reads the files and runs a round with them. If they are bad, the earlier ones stay in force. */
int watch_load(struct watcher *watcher, struct srv6_error *err);

/*
 * If `*is_good` is false, an error in the files fails the round. It is set once they have been found to
 * be a configuration, whatever fails after that. If it is true, a line with an error only waits.
 */
int watch_run_round(struct watcher *watcher, struct srv6_files *files, bool is_load, bool *is_good,
		    struct srv6_error *err);
/* Brings the next round forward to that time, or to as soon after it as is allowed. */
void watch_schedule(struct watcher *watcher, double when);
/* Forgets what the rounds have learnt of conflicts and rollbacks. */
void watch_forget(struct watcher *watcher);

/* backoff.c */

/* Fills `paused` and `next_try`. */
int backoff_begin_round(struct backoff *backoff, bool links_changed, struct srv6_error *err);
/* A visitor of each change that a round has made. */
srv6_change_visitor backoff_note_repair;
void backoff_free(struct backoff *backoff);

#endif
