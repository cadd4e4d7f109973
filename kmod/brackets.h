/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the RCU callbacks that some code has queued on a CPU. RCU invokes a CPU's callbacks in the order
 * in which they were queued. So we queue one callback of our own before that code and one after it. Such a
 * pair is a bracket, and whatever is invoked between the two belongs to that code.
 *
 * A bracket should be short. If a grace period passes before it is closed, RCU's own work for that grace
 * period also lies between the two callbacks. Each CPU has at most one open bracket.
 */
#ifndef KMOD_BRACKETS_H
#define KMOD_BRACKETS_H

#include <linux/types.h>

/*
 * RCU calls these before and after the callbacks of each bracket that is not empty. begin() is told
 * whether the bracket has been closed by then.
 */
struct bracket_watcher {
	void (*begin)(bool is_closed);
	void (*end)(void);
};

/* Makes room for new brackets. It may sleep. */
void brackets_prepare(const struct bracket_watcher *watcher);
/* Opens or closes this CPU's bracket. If too many are waiting for a grace period, it stays open. */
void brackets_set_open(bool is_open);
/* Whether the first callback of this CPU's open bracket has been invoked already. */
bool brackets_are_overtaken(void);
/* Closes every open bracket, and hides its callbacks from the watcher if that is still possible. */
void brackets_discard(void);
/*
 * Closes every open bracket, and waits until the watcher has seen every bracket that was closed by then.
 * Returns false if all brackets since the last call were empty.
 */
bool brackets_finish(void);

#endif
