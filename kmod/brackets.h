/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Identifies the RCU callbacks that a piece of code has queued on a CPU. RCU invokes a CPU's
 * callbacks in the order in which they were queued. So we queue a marker callback before the code
 * runs and another after it. The pair of markers is called a bracket, and every callback that RCU
 * invokes between the two was queued by that code.
 *
 * A bracket should stay open only briefly. If a grace period passes before the bracket is closed,
 * RCU's own work for that grace period also falls between the markers. Each CPU has at most one
 * open bracket.
 */
#ifndef KMOD_BRACKETS_H
#define KMOD_BRACKETS_H

#include <linux/types.h>

/*
 * begin() is called just before RCU invokes the callbacks inside a bracket, and end() just after.
 * Empty brackets are skipped. `is_closed` says whether the bracket's closing marker has been queued
 * yet.
 */
struct bracket_watcher {
	void (*begin)(bool is_closed);
	void (*end)(void);
};

/* Sets the watcher. If few brackets are free, this sleeps until RCU has released the used ones. */
void brackets_prepare(const struct bracket_watcher *watcher);
/*
 * Opens or closes this CPU's bracket. If too many brackets are waiting for a grace period, a
 * request to close is ignored and the bracket stays open.
 */
void brackets_set_open(bool is_open);
/* Returns true if RCU has already invoked the opening marker of this CPU's open bracket. */
bool brackets_are_overtaken(void);
/*
 * Closes every open bracket. The watcher is not told about such a bracket, unless RCU has already
 * invoked its opening marker.
 */
void brackets_discard(void);
/*
 * Closes the open brackets, and waits until RCU has invoked the callbacks of all closed brackets. A
 * CPU that is in a softirq keeps its bracket open, so call this until it returns false. It returns
 * false, without waiting, if every bracket since the last call was empty.
 */
bool brackets_finish(void);

#endif
