// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each CPU has a stopwatch, which runs while the CPU does deferred work. A task or a softirq starts it,
 * and only that same one stops it, so work that is nested in other work counts once.
 *
 * - A softirq of the network counts if it runs on the task's CPU while the meter is started.
 * - A work item or a timer counts if the task queued it, or its deferred work did.
 * - RCU invokes a CPU's callbacks in the order in which they were queued. So one callback of ours is
 *   queued when the meter starts and one when it stops, and what is invoked between the two counts.
 */
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/timekeeping.h>

#include "clock.h"
#include "compat.h"
#include "hooks.h"
#include "meter.h"
#include "pointer_set.h"
#include "timers.h"
#include "tracing.h"

#define NETWORK_SOFTIRQS \
	(BIT(HI_SOFTIRQ) | BIT(NET_TX_SOFTIRQ) | BIT(NET_RX_SOFTIRQ) | BIT(TASKLET_SOFTIRQ))
#define BRACKETS 256
#define MOST_WAIT_JIFFIES (10 * HZ)

struct pool_workqueue;

/* Two callbacks of our own. The task's callbacks are queued between them. */
struct bracket {
	struct rcu_head opening, closing;
	bool is_unwanted; /* there is nothing between them, or the count is void */
	bool was_opened;
};

struct stopwatch {
	const void *holder; /* a task, IN_SOFTIRQ or IN_WINDOW; NULL while it is stopped */
	u64 start;
};

static const char holders[2];
#define IN_SOFTIRQ (&holders[0])
#define IN_WINDOW (&holders[1]) /* see meter_hold(): the stopwatch stays stopped */

static DEFINE_PER_CPU(struct stopwatch, stopwatches);

static struct {
	struct task_struct *task; /* NULL while the meter is closed */
	u32 cpu;
	struct srv6bench_meter *totals;
	bool is_for_user;
	bool is_under_way; /* the task's operations, or the work items that they have queued */
	bool is_in_own_work;
	const void *invoker; /* of the callbacks, while a bracket is open */
	struct bracket *bracket; /* the latest */
	unsigned long switches; /* of the task, when the meter was started */
	bool has_queued_work; /* or armed a timer */
	bool has_lost_work;
} meter;

static struct bracket brackets[BRACKETS];
/* The work items that count and have not started, and the runners of the items and timers that have. */
static struct pointer_set followed;
static DEFINE_RAW_SPINLOCK(totals_lock);

/* It is not inlined, so that a debugger finds the start and the end of a window at one address. */
static noinline u64 deferred_clock(void)
{
	/* The agent reads the same counter as we do on x86, and CLOCK_MONOTONIC elsewhere. */
	if (!IS_ENABLED(CONFIG_X86) && !IS_ENABLED(CONFIG_UML_X86) && meter.is_for_user)
		return ktime_get_mono_fast_ns();
	return clock_read();
}

static void add_to_totals(u64 cost)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&totals_lock, flags);
	meter.totals->total += cost;
	if (smp_processor_id() == meter.cpu)
		meter.totals->on_own_cpu += cost;
	raw_spin_unlock_irqrestore(&totals_lock, flags);
}

static void start(const void *holder)
{
	struct stopwatch *watch = raw_cpu_ptr(&stopwatches);

	if (watch->holder)
		return;
	watch->holder = holder;
	if (raw_smp_processor_id() == meter.cpu)
		tracing_deferred(SRV6BENCH_DEFERRED_WINDOW);
	watch->start = deferred_clock();
}

static void stop(const void *holder)
{
	struct stopwatch *watch = raw_cpu_ptr(&stopwatches);
	u64 started;

	if (watch->holder != holder)
		return;
	/* A softirq that interrupts us just after the reading must find the stopwatch free. */
	started = READ_ONCE(watch->start);
	WRITE_ONCE(watch->holder, NULL);
	add_to_totals(deferred_clock() - started);
}

void meter_begin_own(void)
{
	if (current != meter.task)
		return;
	meter.is_in_own_work = true;
	start(current);
}

void meter_end_own(void)
{
	if (current != meter.task)
		return;
	stop(current);
	meter.is_in_own_work = false;
}

void meter_hold(void)
{
	if (current == meter.task)
		per_cpu(stopwatches, meter.cpu).holder = IN_WINDOW;
}

void meter_release(void)
{
	if (current == meter.task)
		per_cpu(stopwatches, meter.cpu).holder = NULL;
}

static void on_softirq_entry(void *data, unsigned int vector)
{
	if (raw_smp_processor_id() != meter.cpu)
		return;
	if (vector == RCU_SOFTIRQ ? meter.invoker == IN_SOFTIRQ :
				    meter.is_under_way && (BIT(vector) & NETWORK_SOFTIRQS))
		start(IN_SOFTIRQ);
}

static void on_softirq_exit(void *data, unsigned int vector)
{
	stop(IN_SOFTIRQ);
}

static bool follow(const void *pointer)
{
	const bool is_added = pointer_set_add(&followed, pointer);

	if (!is_added)
		meter.has_lost_work = true;
	return is_added;
}

static void on_switch(void *data, bool preempt, struct task_struct *previous,
		      struct task_struct *next SCHED_SWITCH_MORE_ARGS)
{
	stop(previous);
	if (next == meter.invoker || pointer_set_has(&followed, next) ||
	    (next == meter.task && meter.is_in_own_work))
		start(next);
}

/* A worker, or this CPU's softirq for a timer or a BH workqueue, which may have interrupted a worker. */
static const void *current_runner(void)
{
	return in_serving_softirq() ? (const void *)raw_cpu_ptr(&stopwatches) : current;
}

/* An interrupt or a softirq that falls into our work may queue work too, which is not ours. */
static bool is_in_counted_work(void)
{
	const void *holder = raw_cpu_ptr(&stopwatches)->holder;

	if (hardirq_count())
		return false;
	if (in_serving_softirq())
		return holder == IN_SOFTIRQ || holder == IN_WINDOW ||
		       pointer_set_has(&followed, current_runner());
	return holder || (current == meter.task && meter.is_under_way);
}

/* Returns whether the work item or timer that is being queued counts. */
static bool claim_work(void)
{
	if (!is_in_counted_work())
		return false;
	meter.has_queued_work = true;
	return true;
}

static void on_queue_work(void *data, int cpu, struct pool_workqueue *queue,
			  struct work_struct *work)
{
	if (claim_work())
		follow(work);
}

static void begin_work(void)
{
	if (follow(current_runner()))
		start(current_runner());
}

static void end_work(void)
{
	if (!pointer_set_has(&followed, current_runner()))
		return;
	stop(current_runner());
	pointer_set_remove(&followed, current_runner());
}

/* The runner is added before the item is removed, so that the set is never empty in between. */
static void on_work_start(void *data, struct work_struct *work)
{
	bool is_followed;

	if (!pointer_set_has(&followed, work))
		return;
	is_followed = follow(current_runner());
	pointer_set_remove(&followed, work);
	if (is_followed)
		start(current_runner());
}

static void on_work_end(void *data, struct work_struct *work, work_func_t function)
{
	end_work();
}

static const struct timer_watcher timer_watcher = { claim_work, begin_work, end_work };

static struct hook hooks[] = {
	{ "softirq_exit", on_softirq_exit },
	{ "softirq_entry", on_softirq_entry },
	{ "sched_switch", on_switch },
	{ "workqueue_execute_end", on_work_end },
	{ "workqueue_execute_start", on_work_start },
	{ "workqueue_queue_work", on_queue_work },
};

/* With rcu_nocbs or PREEMPT_RT a thread invokes the callbacks, and otherwise a softirq does. */
static void open_bracket(struct rcu_head *head)
{
	struct bracket *bracket = container_of(head, struct bracket, opening);

	WRITE_ONCE(bracket->was_opened, true);
	if (READ_ONCE(bracket->is_unwanted))
		return;
	meter.invoker = in_serving_softirq() ? (const void *)IN_SOFTIRQ : current;
	start(meter.invoker);
}

static void close_bracket(struct rcu_head *head)
{
	if (!meter.invoker)
		return;
	stop(meter.invoker);
	meter.invoker = NULL;
}

/*
 * A work item that has been cancelled never ends, so the wait is over once none has run for a second.
 * Items that queue each other without end cannot be counted.
 */
static void await_works(void)
{
	const unsigned long limit = jiffies + MOST_WAIT_JIFFIES;
	unsigned long deadline = jiffies + HZ;
	u64 total = READ_ONCE(meter.totals->total);

	for (u32 tries = 0; timers_are_pending() || !pointer_set_is_empty(&followed); tries++) {
		if (tries < 8)
			yield();
		else
			usleep_range(50, 100);
		if (total != READ_ONCE(meter.totals->total))
			deadline = jiffies + HZ;
		total = READ_ONCE(meter.totals->total);
		if (time_after(jiffies, limit))
			meter.has_lost_work = true;
		if (time_after(jiffies, deadline) || meter.has_lost_work)
			pointer_set_clear(&followed);
	}
}

void meter_start(void)
{
	if (++meter.bracket == brackets + BRACKETS) {
		/* The unwanted ones may still be queued. */
		rcu_barrier();
		meter.bracket = brackets;
	}
	*meter.bracket = (struct bracket){};
	tracing_deferred(SRV6BENCH_DEFERRED_BEGIN);
	timers_set_draining(false);
	meter.has_queued_work = false;
	meter.switches = current->nvcsw + current->nivcsw;
	call_rcu(&meter.bracket->opening, open_bracket);
	meter.is_under_way = true;
}

int meter_stop(bool is_strict)
{
	struct bracket *bracket = meter.bracket;
	bool was_opened, has_callbacks, is_void;

	timers_set_draining(true);
	await_works();
	meter.is_under_way = false;

	/*
	 * Tiny and tree RCU both link a callback to the one that was queued next. If the task has queued
	 * none, that is thus known at once, with no wait for a grace period. If the opening callback has
	 * been invoked already, its link is gone, so we assume that there are more.
	 */
	local_bh_disable();
	was_opened = READ_ONCE(bracket->was_opened);
	has_callbacks = was_opened || READ_ONCE(bracket->opening.next);
	/* If the task has queued work, it has had to give the CPU to a worker, and would on every try. */
	is_void = is_strict && !meter.has_queued_work &&
		  (was_opened || meter.switches != current->nvcsw + current->nivcsw);
	WRITE_ONCE(bracket->is_unwanted, !has_callbacks || is_void);
	call_rcu(&bracket->closing, close_bracket);
	local_bh_enable();
	if (!bracket->is_unwanted || READ_ONCE(bracket->was_opened))
		rcu_barrier();
	await_works();
	if (meter.has_lost_work)
		return -EOVERFLOW;
	return is_void ? -EAGAIN : 0;
}

int meter_open(struct srv6bench_meter *totals, bool is_for_user)
{
	int err, cpu;

	/* The last user may have closed the meter without stopping it. */
	pointer_set_clear(&followed);
	memset(&meter, 0, sizeof(meter));
	meter.cpu = raw_smp_processor_id();
	meter.totals = totals;
	meter.is_for_user = is_for_user;
	meter.bracket = brackets;
	for_each_possible_cpu(cpu) per_cpu(stopwatches, cpu).holder = NULL;

	err = hooks_attach(hooks, ARRAY_SIZE(hooks));
	if (err)
		return err;
	err = timers_watch(&timer_watcher);
	if (err)
		hooks_detach(hooks, ARRAY_SIZE(hooks));
	else
		meter.task = current;
	return err;
}

void meter_close(void)
{
	meter.task = NULL;
	rcu_barrier();
	timers_unwatch();
	hooks_detach(hooks, ARRAY_SIZE(hooks));
	tracing_deferred(SRV6BENCH_DEFERRED_END);
}
