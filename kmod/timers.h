/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Follows the timers that operations arm, and so delayed work items too. A timer is followed if it runs
 * in a softirq and is due within a second. A later one is taken for a time-out or for housekeeping,
 * whose cost does not grow with the number of operations. The user must hold the lock of files.c.
 */
#ifndef KMOD_TIMERS_H
#define KMOD_TIMERS_H

#include <linux/types.h>

struct socket;

struct timer_watcher {
	/* A timer is being armed on this CPU. Returns true if an operation or its deferred work does that. */
	bool (*claim)(void);
	/* These are called around the function of a followed timer. They may be NULL. */
	void (*begin)(void);
	void (*end)(void);
};

/* Returns -EOPNOTSUPP in a kernel without the tracepoints. */
int timers_watch(const struct timer_watcher *watcher);
void timers_unwatch(void);

/*
 * Code that finds its timer pending does not arm it again, so we would never see that timer. This sleeps
 * for the longest delay of any timer that has been followed since the module was loaded. Whatever
 * unwatched operations have armed has then expired.
 */
void timers_settle(void);

/* Whether a followed timer has yet to expire. */
bool timers_are_pending(void);
/* While this is set, a timer must be due within a second of the call. So a chain of timers has an end. */
void timers_set_draining(bool is_draining);

/* TCP's timers are time-outs, which a busy connection keeps postponing. Each call replaces the last. */
void timers_ignore_sockets(const struct socket *first, const struct socket *second);
void timers_ignore_all(void);

#endif
