/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state of a running watch (`apply --watch`). watch.c waits for events, watch_load.c reads the
 * files, and watch_round.c runs each "round", a partial apply that repairs the differences.
 */
#ifndef LIB_ENGINE_COMMAND_WATCHER_H
#define LIB_ENGINE_COMMAND_WATCHER_H

#include <srv6/netns.h>
#include <srv6/watch.h>

#include "command/transaction.h"

#define FIRST_RETRY_SECONDS 1.0

/*
 * Tracks the objects whose repairs another tool keeps reverting; see backoff.c. A zeroed struct is
 * empty.
 */
struct backoff {
	struct srv6_keymap repaired;
	/* A struct block for each object that this round must leave alone. */
	struct srv6_keymap paused;
	double last_repair;
	double next_try; /* when the earliest pause ends, or 0 if nothing is paused */
	/*
	 * A link changed before this round, so objects that depend on links may be missing for that
	 * reason.
	 */
	bool links_changed;
};

/* All times in this struct are values of srv6_seconds(). */
struct watcher {
	const struct srv6_watch *watch;
	int listener; /* the socket that receives the kernel's notifications */
	struct srv6_netns_name netns;
	struct srv6_lock lock; /* other processes connect to its socket to detect the watch */

	struct srv6_files files; /* the configuration files that are in force */
	bool has_started;
	bool has_errors; /* the files in force have errors, as no valid ones have been read yet */
	double reread; /* when to read again files that were still being written, or 0 */

	struct backoff backoff;
	struct rollback rollback;
	/* The devices for which retry_rollback() has already used its one retry. */
	struct srv6_keymap retried;
	/*
	 * The last successful round, or NULL. It is kept for its wanted objects, which show whether
	 * a notification concerns us.
	 */
	struct srv6_transaction *last;
	struct srv6_key waits_digest; /* a hash of the waiting changes in the last report */

	double due; /* when the next round is due */
	/*
	 * No round starts before this time. After each round, the watch rests for as long as that
	 * round took.
	 */
	double rested;
	double retry; /* the delay in seconds before the next round, while a line is waiting */
	bool links_changed; /* a link has changed since the last round */
	/* A link changed recently, so rounds are repeated after `retry` seconds. */
	bool follows_links;
};

static inline bool watch_is_stopped(const struct watcher *watcher)
{
	return *watcher->watch->options.stop;
}

/*
 * Reads the files and runs a round with them. If they have errors, the previous files stay in
 * force.
 */
int watch_load(struct watcher *watcher, struct srv6_error *err);

/*
 * Runs one round. If `*is_good` is false on entry, an error in the files fails the round. If it is
 * true, a line with an error only waits. `*is_good` is set once the files have been accepted as a
 * configuration, even if the round fails later.
 */
int watch_run_round(struct watcher *watcher, struct srv6_files *files, bool is_load, bool *is_good,
		    struct srv6_error *err);
/* Brings the next round forward to `when`, but not to before `watcher->rested`. */
void watch_schedule(struct watcher *watcher, double when);
/* Forgets the conflicts with other tools and the rollbacks that earlier rounds have recorded. */
void watch_forget(struct watcher *watcher);

/* backoff.c */

/* Decides which objects this round must leave alone, and sets `paused` and `next_try`. */
int backoff_begin_round(struct backoff *backoff, bool links_changed, struct srv6_error *err);
/* Records one change that a round has made, to detect conflicts. `arg` is the struct backoff. */
srv6_change_visitor backoff_note_repair;
void backoff_free(struct backoff *backoff);

#endif
