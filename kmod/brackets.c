// SPDX-License-Identifier: GPL-2.0-only
#include <linux/bitmap.h>
#include <linux/irqflags.h>
#include <linux/kernel.h>
#include <linux/percpu.h>
#include <linux/rcupdate.h>
#include <linux/smp.h>

#include "brackets.h"

#define BRACKETS 512

struct bracket {
	struct rcu_head opening, closing;
	bool is_unwanted; /* the bracket is empty or discarded, so the watcher is not told */
	bool is_closed;
	bool has_begun; /* the watcher's begin() has been called for this bracket */
};

static const struct bracket_watcher *watcher;
static struct bracket pool[BRACKETS];
/* One bit for each entry of `pool`. A bracket is in use until RCU invokes its closing callback. */
static DECLARE_BITMAP(in_use, BRACKETS);
static DEFINE_PER_CPU(struct bracket *, open_bracket);
static bool must_wait;

static void on_opening(struct rcu_head *head)
{
	struct bracket *bracket = container_of(head, struct bracket, opening);

	if (READ_ONCE(bracket->is_unwanted))
		return;
	WRITE_ONCE(bracket->has_begun, true);
	watcher->begin(READ_ONCE(bracket->is_closed));
}

static void on_closing(struct rcu_head *head)
{
	struct bracket *bracket = container_of(head, struct bracket, closing);

	if (bracket->has_begun)
		watcher->end();
	clear_bit_unlock(bracket - pool, in_use);
}

/*
 * Returns true if less than half of the pool is in use. The other half is reserved, so that a CPU
 * with no open bracket can always open one.
 */
static bool has_room(void)
{
	return bitmap_weight(in_use, BRACKETS) < BRACKETS / 2;
}

static void open_here(void)
{
	unsigned int i;

	for_each_clear_bit(i, in_use, BRACKETS)
	{
		if (test_and_set_bit_lock(i, in_use))
			continue;
		pool[i] = (struct bracket){};
		this_cpu_write(open_bracket, &pool[i]);
		call_rcu(&pool[i].opening, on_opening);
		return;
	}
}

/*
 * Closes this CPU's bracket. An empty bracket is marked as unwanted, so that nobody waits a grace
 * period for it. Tiny RCU and Tree RCU both link each callback to the next one queued, so the
 * bracket is empty if its opening callback has a NULL link. That link is no longer valid once the
 * opening callback has been invoked, which is why has_begun is tested too.
 */
static void close_here(bool is_wanted)
{
	struct bracket *bracket = this_cpu_read(open_bracket);

	this_cpu_write(open_bracket, NULL);
	WRITE_ONCE(bracket->is_closed, true);
	WRITE_ONCE(bracket->is_unwanted, !is_wanted || !READ_ONCE(bracket->opening.next));
	if (!bracket->is_unwanted || READ_ONCE(bracket->has_begun))
		WRITE_ONCE(must_wait, true);
	call_rcu(&bracket->closing, on_closing);
}

static bool has_open_bracket(int cpu, void *unused)
{
	return READ_ONCE(per_cpu(open_bracket, cpu));
}

static void discard_here(void *unused)
{
	if (this_cpu_read(open_bracket))
		close_here(false);
}

/*
 * Closes this CPU's bracket, if it has one. If this call has interrupted a softirq, the softirq may
 * have more callbacks to queue, so the bracket stays open until the next brackets_finish().
 */
static void finish_here(void *unused)
{
	if (in_serving_softirq())
		WRITE_ONCE(must_wait, true);
	else if (this_cpu_read(open_bracket))
		close_here(true);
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
	if (is_open && !this_cpu_read(open_bracket))
		open_here();
	else if (!is_open && this_cpu_read(open_bracket) && has_room())
		close_here(true);
	local_irq_restore(flags);
}

bool brackets_are_overtaken(void)
{
	const struct bracket *bracket = this_cpu_read(open_bracket);

	return bracket && READ_ONCE(bracket->has_begun);
}

void brackets_discard(void)
{
	on_each_cpu_cond(has_open_bracket, discard_here, NULL, true);
}

bool brackets_finish(void)
{
	on_each_cpu_cond(has_open_bracket, finish_here, NULL, true);
	if (!READ_ONCE(must_wait))
		return false;
	WRITE_ONCE(must_wait, false);
	rcu_barrier();
	return true;
}
