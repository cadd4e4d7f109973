/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tracks ("follows") the timers that operations arm, including those of delayed work items, so that
 * the meter (meter.h) can time them. A timer is followed if it runs in a softirq and is due within
 * a second. A timer with a longer delay is assumed to be a timeout or housekeeping, whose cost does
 * not grow with the number of operations. The caller must hold bench_lock in files.c.
 */
#ifndef KMOD_TIMERS_H
#define KMOD_TIMERS_H

#include <linux/types.h>

struct socket;

struct timer_watcher {
	/*
	 * Called when a timer is being armed on this CPU. Returns true if an operation or its
	 * deferred work is arming it, so that the timer should be followed.
	 */
	bool (*claim)(void);
	/* These two are called before and after the callback of a followed timer. */
	void (*begin)(void);
	void (*end)(void);
	/* Called when claim() has accepted a timer, but there is no room to follow it. */
	void (*lose)(void);
};

/* Starts following timers. Returns -EOPNOTSUPP if the kernel lacks the tracepoints. */
int timers_watch(const struct timer_watcher *watcher);
void timers_unwatch(void);

/* Returns the longest delay, in jiffies, of any timer followed since the module was loaded. */
unsigned long timers_longest_delay(void);

/* Returns true if some followed timer has not expired yet. */
bool timers_are_pending(void);
/*
 * Turn draining on when the operations have ended. From then on, a timer is followed only if it is
 * due within a second of that moment, so a timer that keeps rearming itself is not followed for
 * ever.
 */
void timers_set_draining(bool is_draining);

/*
 * Sets the TCP sockets whose timers are not followed, replacing any earlier choice. Either may be
 * NULL. TCP's timers are timeouts, which a busy connection keeps postponing.
 */
void timers_ignore_sockets(const struct socket *first, const struct socket *second);
/* Ignores every timer until the next timers_ignore_sockets(). It is used during a TCP handshake. */
void timers_ignore_all(void);

#endif
