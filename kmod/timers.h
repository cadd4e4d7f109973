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
	/* These are called around the function of a followed timer. */
	void (*begin)(void);
	void (*end)(void);
	/* There is no room to follow a timer that has been claimed. */
	void (*lose)(void);
};

/* Returns -EOPNOTSUPP in a kernel without the tracepoints. */
int timers_watch(const struct timer_watcher *watcher);
void timers_unwatch(void);

/* The longest delay, in jiffies, of any timer that has been followed since the module was loaded. */
unsigned long timers_longest_delay(void);

/* Whether a followed timer has yet to expire. */
bool timers_are_pending(void);
/*
 * Draining starts when the operations have ended. From then on a timer is followed only if it is due within
 * a second of that start, so a timer that keeps arming itself is not followed for ever.
 */
void timers_set_draining(bool is_draining);

/*
 * TCP's timers are time-outs, which a busy connection keeps postponing, so they are not followed. This names
 * the sockets whose timers are ignored, in place of all that were ignored before. Either may be NULL.
 */
void timers_ignore_sockets(const struct socket *first, const struct socket *second);
/* Ignores every timer until the next timers_ignore_sockets(). It is for the time of a handshake. */
void timers_ignore_all(void);

#endif
