// SPDX-License-Identifier: GPL-2.0-only
/*
 * The event loop of a watch. A watch keeps no copy of the kernel's state between rounds. A
 * notification only schedules a round, and each round reads the kernel afresh. Lost notifications
 * therefore cost only one extra round.
 */
#include <poll.h>
#include <sys/param.h>
#include <sys/socket.h>

#include "command/watcher.h"

/*
 * The delay from a notification to its round, since one event often causes several notifications.
 */
#define SETTLE_SECONDS 0.02

static bool is_about_ours(struct watcher *watcher, const struct nlmsghdr *message)
{
	struct configuration *configuration = watcher->last ? &watcher->last->apply->configuration :
							      NULL;
	struct srv6_change notification;
	struct srv6_error unused;
	struct srv6_facts facts;
	struct srv6_key key;

	if (!configuration)
		return true;
	if (srv6_notification_read(message, &notification, &unused) <= 0 &&
	    !srv6_notification_read_learnt_neighbour(message, &notification))
		return false;
	key = srv6_change_key(&notification);
	srv6_change_describe(&notification, &facts);
	return facts.phase == SRV6_PHASE_ADDRESSES || facts.maker == SRV6_MADE_BY_APPLY ||
	       store_find(&configuration->wanted, &key, NULL) ||
	       srv6_keymap_find(&configuration->dependencies, &key);
}

static int hear(const struct nlmsghdr *message, void *arg, struct srv6_error *err)
{
	const int type = message->nlmsg_type & ~1; /* RTM_DEL* becomes RTM_NEW* */
	struct watcher *watcher = arg;

	watcher->links_changed |= type == RTM_NEWLINK;
	if (type == RTM_NEWLINK || type == RTM_NEWNETCONF || is_about_ours(watcher, message)) {
		watch_schedule(watcher, srv6_seconds() + SETTLE_SECONDS);
		watcher->retry = FIRST_RETRY_SECONDS;
	}
	return 0;
}

/*
 * Sleeps until a notification, a signal or the next round's time. Signals are unblocked only inside
 * ppoll(), so that none can arrive between checking the flags and going to sleep.
 */
static int wait_for_notifications(struct watcher *watcher, struct srv6_error *err)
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
	if (!watch_is_stopped(watcher) && !*watcher->watch->reload)
		ppoll(fds, ARRAY_SIZE(fds), &timeout, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (fds[0].revents)
		close(accept4(watcher->lock.socket, NULL, NULL, SOCK_CLOEXEC));
	if (srv6_listener_read(watcher->listener, hear, watcher, &lost, err))
		return -1;
	if (lost)
		watch_schedule(watcher, srv6_seconds() + SETTLE_SECONDS);
	return 0;
}

static int keep_in_line(struct watcher *watcher, struct srv6_error *err)
{
	const struct srv6_watch *watch = watcher->watch;

	while (!watch_is_stopped(watcher)) {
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
			ret = watch_load(watcher, err);
		else if (srv6_seconds() >= watcher->due)
			ret = watch_run_round(watcher, &watcher->files, false, &is_good, err);
		if (ret && !watch_is_stopped(watcher) && !*watch->reload)
			watch->options.complain(err);
		if (reloads)
			watch->loaded(watch->arg);
		if (wait_for_notifications(watcher, err))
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
		ret = watch_load(&watcher, err);
	if (!ret) {
		watcher.has_started = true;
		watch->loaded(watch->arg);
		ret = keep_in_line(&watcher, err);
	}
	close(watcher.listener);
	srv6_netns_name_close(&watcher.netns);
	srv6_lock_release(&watcher.lock);
	srv6_transaction_free(watcher.last);
	watch_forget(&watcher);
	srv6_files_free(&watcher.files);
	return watch_is_stopped(&watcher) ? 0 : ret;
}
