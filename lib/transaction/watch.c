// SPDX-License-Identifier: GPL-2.0-only
/*
 * A watch keeps no picture of the kernel. A notification only says that a round is due, and each round
 * compares afresh, so a lost notification costs one round more and nothing else.
 *
 * A round is "quick" at first: it has the kernel list only our own routes, which takes no memory and
 * little time beside a full table. A missing route is then added, which the kernel refuses if another
 * is in its place. Only for that, or to replace a route, does a second round read them all.
 */
#include <poll.h>
#include <srv6/netns.h>
#include <srv6/watch.h>
#include <sys/param.h>
#include <sys/socket.h>

#include "fights.h"
#include "transaction.h"

/* One cause makes several notifications. */
#define SETTLE_SECONDS 0.02
/*
 * Not every change is announced to us: not those of tunsrc, keys, proxies and most sysctls, nor a
 * daemon's new route. So a round also comes by the clock, at the latest after LAST_RETRY_SECONDS. It
 * comes sooner while a line waits, and after a link has changed, since udev then sets its sysctls.
 */
#define FIRST_RETRY_SECONDS 1.0
#define LAST_RETRY_SECONDS 32.0
/* A writer may open a file again for each line, so a reload waits until the writes have ceased. */
#define RELOAD_WRITER_LIMITS ((struct srv6_writer_limits){ .quiet = 1.5, .timeout = 2 })
#define START_WRITER_LIMITS ((struct srv6_writer_limits){ .timeout = 2 })
#define REREAD_SECONDS 0.5

struct watcher {
	const struct srv6_watch *watch;
	int listener;
	struct srv6_netns_name netns;
	struct srv6_lock lock; /* others connect to its socket to learn that we run */
	struct srv6_files files; /* the last good ones */
	struct fights fights;
	struct srv6_keymap equals, obstructed; /* see struct round */
	char setback[SRV6_SETBACK_TEXT];
	struct round last; /* what the last round wanted */
	struct srv6_key waits_digest; /* of what the last report said waits */

	double due; /* the next round's time */
	double reread; /* when files that were being written are read again; 0 if none were */
	bool has_started;
	bool has_errors; /* the files in force have, since no good ones have been read yet */
	double started; /* when the last transaction had the lock */
	double rested; /* none is before this, so that rounds take at most half of the time */
	double retry; /* seconds */
	bool links_changed; /* since the last round */
	bool follows_links; /* they have changed since the rounds were last at their slowest */
};

static void free_round(struct round *round)
{
	steps_free(&round->wanted);
	srv6_keymap_free(&round->bases);
}

static void schedule(struct watcher *watcher, double when)
{
	watcher->due = MIN(watcher->due, MAX(when, watcher->rested));
}

static void schedule_by_clock(struct watcher *watcher, bool is_unfinished)
{
	const double now = srv6_seconds();

	watcher->due = MAX(now + LAST_RETRY_SECONDS, watcher->rested);
	if (is_unfinished || watcher->follows_links) {
		schedule(watcher, now + watcher->retry);
		watcher->retry = MIN(2 * watcher->retry, LAST_RETRY_SECONDS);
	}
	watcher->follows_links &= watcher->retry < LAST_RETRY_SECONDS;
	if (watcher->fights.next_try)
		schedule(watcher, watcher->fights.next_try);
}

static bool has_replaced_neighbour(const struct watcher *watcher, const struct nlmsghdr *message)
{
	struct srv6_change news;
	struct srv6_key key;

	if (!srv6_news_read_learnt_neighbour(message, &news))
		return false;
	key = srv6_change_key(&news);
	return steps_have(&watcher->last.wanted, &key);
}

static bool is_about_ours(struct watcher *watcher, const struct nlmsghdr *message)
{
	struct srv6_error unused;
	struct srv6_change news;
	struct srv6_key key;

	if (srv6_news_read(message, &news, &unused) <= 0)
		return has_replaced_neighbour(watcher, message);
	key = srv6_change_key(&news);
	if (srv6_keymap_find(&watcher->equals, &key))
		srv6_keymap_free(&watcher->equals);
	return news.object->address || srv6_change_maker(&news) == SRV6_MADE_BY_APPLY ||
	       steps_have(&watcher->last.wanted, &key) ||
	       srv6_keymap_find(&watcher->last.bases, &key);
}

static int hear(const struct nlmsghdr *message, void *arg, struct srv6_error *err)
{
	const int type = message->nlmsg_type & ~1;
	struct watcher *watcher = arg;

	watcher->links_changed |= type == RTM_NEWLINK;
	if (type == RTM_NEWLINK || type == RTM_NEWNETCONF || is_about_ours(watcher, message)) {
		schedule(watcher, srv6_seconds() + SETTLE_SECONDS);
		watcher->retry = FIRST_RETRY_SECONDS;
	}
	return 0;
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
	free_round(round);
	*round = (struct round){ .was_checked = true };
	return transact(watcher, files, round, is_load, err);
}

/*
 * If `*is_good` is false, an error in the files fails the round. It is set once they have been found to
 * be a configuration, whatever fails after that. If it is true, a line with an error only waits.
 */
static int run_round(struct watcher *watcher, struct srv6_files *files, bool is_load, bool *is_good,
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
	free_round(ret ? &round : &watcher->last);
	if (!ret)
		watcher->last = round;
	return ret;
}

/*
 * There is no good configuration to fall back on, and a node without its network cannot be reached to
 * correct the files. So every line that can be read is installed, and nothing is removed.
 */
static int salvage(struct watcher *watcher, struct srv6_files *files, struct srv6_error *err)
{
	struct srv6_error alarm;
	bool is_good = true;

	if (run_round(watcher, files, true, &is_good, err))
		return -1;
	if (!watcher->last.wanted.count && !watcher->reread)
		return srv6_bad_input(err, "the files have no line that can be used");
	srv6_bad_input(
		&alarm,
		"the files have errors; the other lines are installed, and nothing is removed until good files are read");
	watcher->watch->options.complain(&alarm);
	return 0;
}

static int put_in_force(struct watcher *watcher, struct srv6_files *files, struct srv6_error *err)
{
	bool is_good = false;
	int ret;

	fights_free(&watcher->fights);
	srv6_keymap_free(&watcher->equals);
	srv6_keymap_free(&watcher->obstructed);
	*watcher->setback = '\0';
	watcher->retry = FIRST_RETRY_SECONDS;
	ret = run_round(watcher, files, true, &is_good, err);
	if (is_good) {
		watcher->has_errors = false;
	} else if (err->status == SRV6_BAD_INPUT &&
		   (!watcher->has_started || watcher->has_errors)) {
		is_good = watcher->has_errors = true;
		ret = salvage(watcher, files, err);
	}
	if (is_good) {
		srv6_files_free(&watcher->files);
		watcher->files = *files;
		*files = (struct srv6_files){};
		/* What is written to them from now on is for the next reload. */
		for (size_t i = 0; i < watcher->files.count; i++)
			watcher->files.all[i].version.is_final = true;
		/* Later rounds do not wait for a key file that is being written. Its line does. */
		watcher->files.keys.limits =
			(struct srv6_writer_limits){ RELOAD_WRITER_LIMITS.quiet };
	} else if (watcher->files.count) {
		srv6_hint(err, "the last good configuration stays in force");
	}
	return ret;
}

/* Only the first attempt waits for a writer, since repairs stop meanwhile. */
static struct srv6_writer_limits writer_limits(const struct watcher *watcher)
{
	if (watcher->reread)
		return (struct srv6_writer_limits){ RELOAD_WRITER_LIMITS.quiet };
	return watcher->has_started ? RELOAD_WRITER_LIMITS : START_WRITER_LIMITS;
}

static int load_once(struct watcher *watcher, struct srv6_error *err)
{
	const struct srv6_watch *watch = watcher->watch;
	struct srv6_files files = { .keys.refuses_streams = true };
	int ret = srv6_files_load(&files, watch->paths, writer_limits(watcher), err);
	const struct srv6_file *busy = srv6_files_find_busy(&files);

	if (busy && !watcher->reread)
		watch->options.note(
			"%s is still being written, and will be read once that has ended",
			busy->name);
	watcher->reread = busy ? srv6_seconds() + REREAD_SECONDS : 0;
	if (!ret && !(busy && watcher->has_started))
		ret = put_in_force(watcher, &files, err);
	/* That a writer has not finished may show only once a removal is planned. */
	if (!ret && srv6_files_find_busy(&watcher->files))
		watcher->reread = srv6_seconds() + REREAD_SECONDS;
	srv6_files_free(&files);
	return ret;
}

static bool is_stopped(const struct watcher *watcher)
{
	return *watcher->watch->options.stop;
}

/* A load gives way to a later SIGHUP. */
static int load(struct watcher *watcher, struct srv6_error *err)
{
	int ret;

	do {
		*watcher->watch->reload = 0;
		ret = load_once(watcher, err);
	} while (ret && *watcher->watch->reload && !is_stopped(watcher));
	return ret;
}

/* The signals are let in only within ppoll(), so that none comes between the check and the sleep. */
static int wait_for_news(struct watcher *watcher, struct srv6_error *err)
{
	const double wake = MIN(watcher->due, watcher->reread ?: watcher->due);
	const double left = MAX(wake - srv6_seconds(), 0);
	const struct timespec timeout = { (time_t)left,
					  (long)(1e9 * (left - (double)(time_t)left)) };
	struct pollfd fds[] = { { watcher->lock.socket, POLLIN },
				{ watcher->listener, POLLIN },
				{ watcher->netns.fd, POLLIN } };
	bool lost = false;
	sigset_t all, before;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	if (!is_stopped(watcher) && !*watcher->watch->reload)
		ppoll(fds, ARRAY_SIZE(fds), &timeout, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (fds[0].revents)
		close(accept4(watcher->lock.socket, NULL, NULL, SOCK_CLOEXEC));
	if (srv6_listener_read(watcher->listener, hear, watcher, &lost, err))
		return -1;
	if (lost) {
		srv6_keymap_free(&watcher->equals);
		schedule(watcher, srv6_seconds() + SETTLE_SECONDS);
	}
	return 0;
}

static int keep_in_line(struct watcher *watcher, struct srv6_error *err)
{
	const struct srv6_watch *watch = watcher->watch;

	while (!is_stopped(watcher)) {
		const bool reloads = *watch->reload;
		bool is_good = true;
		int ret = 0;

		if (srv6_netns_name_is_deleted(&watcher->netns)) {
			watch->options.note("the namespace has been deleted, so the watch ends");
			break;
		}
		if (reloads)
			watcher->reread = 0;
		if (reloads || (watcher->reread && srv6_seconds() >= watcher->reread))
			ret = load(watcher, err);
		else if (srv6_seconds() >= watcher->due)
			ret = run_round(watcher, &watcher->files, false, &is_good, err);
		if (ret && !is_stopped(watcher) && !*watch->reload)
			watch->options.complain(err);
		if (reloads)
			watch->loaded(watch->arg);
		if (wait_for_news(watcher, err))
			return -1;
	}
	return 0;
}

static int take_lock(struct watcher *watcher, struct srv6_error *err)
{
	pid_t holder;
	const int ret = srv6_lock_try(SRV6_LOCK_WATCH, &watcher->lock, &holder, err);

	if (ret > 0)
		return srv6_refused(
			err, 0,
			"process %d already watches this namespace; give one watch all the files",
			holder);
	if (!ret)
		listen(watcher->lock.socket, SOMAXCONN);
	return ret;
}

int srv6_watch(const struct srv6_watch *watch, struct srv6_error *err)
{
	struct watcher watcher = { watch, srv6_listener_open(err) };
	int ret;

	if (watcher.listener < 0)
		return -1;
	srv6_netns_name_follow(&watcher.netns, watch->netns);
	ret = take_lock(&watcher, err);
	if (!ret)
		ret = srv6_listener_filter(watcher.listener, watch->nl, SRV6_OWNER, err);
	if (!ret)
		ret = load(&watcher, err);
	if (!ret) {
		watcher.has_started = true;
		watch->loaded(watch->arg);
		ret = keep_in_line(&watcher, err);
	}
	close(watcher.listener);
	srv6_netns_name_close(&watcher.netns);
	srv6_lock_release(&watcher.lock);
	free_round(&watcher.last);
	fights_free(&watcher.fights);
	srv6_keymap_free(&watcher.equals);
	srv6_keymap_free(&watcher.obstructed);
	srv6_files_free(&watcher.files);
	return is_stopped(&watcher) ? 0 : ret;
}
