// SPDX-License-Identifier: GPL-2.0-only
#include <linux/irqflags.h>
#include <linux/kernel.h>
#include <linux/rcupdate.h>

#include "brackets.h"

#define BRACKETS 256

struct bracket {
	struct rcu_head opening, closing;
	bool is_in_use; /* until its closing callback is invoked */
	bool is_unwanted; /* it is empty, or has been discarded */
	bool has_begun; /* the watcher has been told of it */
};

static const struct bracket_watcher *watcher;
static struct bracket ring[BRACKETS];
static struct bracket *latest = ring;
static bool is_latest_open, must_wait;

static void on_opening(struct rcu_head *head)
{
	struct bracket *bracket = container_of(head, struct bracket, opening);

	if (READ_ONCE(bracket->is_unwanted))
		return;
	WRITE_ONCE(bracket->has_begun, true);
	watcher->begin();
}

static void on_closing(struct rcu_head *head)
{
	struct bracket *bracket = container_of(head, struct bracket, closing);

	if (bracket->has_begun)
		watcher->end();
	WRITE_ONCE(bracket->is_in_use, false);
}

static struct bracket *next_bracket(void)
{
	return latest + 1 == ring + BRACKETS ? ring : latest + 1;
}

static bool has_room(void)
{
	return !READ_ONCE(next_bracket()->is_in_use);
}

static void open_next(void)
{
	latest = next_bracket();
	*latest = (struct bracket){ .is_in_use = true };
	is_latest_open = true;
	call_rcu(&latest->opening, on_opening);
}

/*
 * Tiny and tree RCU both link a callback to the one that was queued next. So an empty bracket is known at
 * once, and needs no wait for a grace period. The link is gone once the callback has been invoked.
 */
static void close_latest(bool is_wanted)
{
	unsigned long flags;

	local_irq_save(flags);
	if (is_latest_open) {
		is_latest_open = false;
		WRITE_ONCE(latest->is_unwanted, !is_wanted || !READ_ONCE(latest->opening.next));
		must_wait |= !latest->is_unwanted || READ_ONCE(latest->has_begun);
		call_rcu(&latest->closing, on_closing);
	}
	local_irq_restore(flags);
}

void brackets_prepare(const struct bracket_watcher *new_watcher)
{
	watcher = new_watcher;
	if (!has_room())
		rcu_barrier();
}

void brackets_set_open(bool is_open)
{
	unsigned long flags;

	local_irq_save(flags);
	if (is_open != is_latest_open && has_room()) {
		if (is_open)
			open_next();
		else
			close_latest(true);
	}
	local_irq_restore(flags);
}

bool brackets_are_overtaken(void)
{
	return is_latest_open && READ_ONCE(latest->has_begun);
}

void brackets_discard(void)
{
	close_latest(false);
}

void brackets_finish(void)
{
	close_latest(true);
	if (must_wait)
		rcu_barrier();
	must_wait = false;
}
