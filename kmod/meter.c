// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each CPU has a stopwatch, which runs while the CPU does deferred work. A task or a softirq starts it,
 * and only that same one stops it, so work that is nested in other work counts once.
 *
 * - A softirq of the network counts if it runs on the task's CPU while the meter is started.
 * - A work item or a timer counts if the task queued it, or its deferred work did.
 * - An RCU callback counts if it is queued on a CPU where the task or its deferred work is active.
 *   A bracket (see brackets.h) is open there for that long. Callbacks are deferred work too, so the
 *   callbacks that they queue are in a bracket of their own.
 */
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/timekeeping.h>

#include "brackets.h"
#include "clock.h"
#include "compat.h"
#include "hooks.h"
#include "meter.h"
#include "pointer_set.h"
#include "timers.h"
#include "tracing.h"

#define NETWORK_SOFTIRQS \
	(BIT(HI_SOFTIRQ) | BIT(NET_TX_SOFTIRQ) | BIT(NET_RX_SOFTIRQ) | BIT(TASKLET_SOFTIRQ))
#define MOST_WAIT_JIFFIES (10 * HZ)

struct pool_workqueue;

struct stopwatch {
	const void *holder; /* a runner or IN_SOFTIRQ; NULL while it is stopped */
	u64 start;
};

static const char softirq_token;
#define IN_SOFTIRQ (&softirq_token)

static DEFINE_PER_CPU(struct stopwatch, stopwatches);
/* The pieces of deferred work that are under way on this CPU. */
static DEFINE_PER_CPU(unsigned int, local_work);
/* RCU's softirq is invoking a bracket's callbacks, which may take it several runs. */
static DEFINE_PER_CPU(bool, is_invoking);

static struct {
	struct task_struct *task; /* NULL while the meter is closed */
	u32 cpu;
	struct srv6bench_meter *totals;
	bool is_for_user;
	bool is_under_way; /* the task's operations, or the work items that they have queued */
	bool is_in_own_work;
	bool is_paused; /* the task only waits */
	bool is_held; /* see meter_hold() */
	bool is_ignored; /* see meter_ignore() */
	bool is_in_softirq; /* of the network, on the task's CPU */
	atomic_t runners; /* of the work items and timers that have started and not ended */
	unsigned long switches; /* of the task, when the meter was started */
	bool has_queued_work; /* or armed a timer */
	bool has_lost_work;
} meter;

/*
 * The work items that count and are queued, the runners of the items and timers that have started, and the
 * threads that are invoking a bracket's callbacks.
 */
static struct pointer_set followed;
/* The runners and threads that are counted in local_work, on whichever CPU is running them. */
static struct pointer_set working;
static DEFINE_RAW_SPINLOCK(totals_lock);
/* The most jiffies for which a wait has found work items running, since the module was loaded. */
static unsigned long longest_work;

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
	if (raw_smp_processor_id() == meter.cpu && !meter.is_ignored)
		tracing_deferred(SRV6BENCH_DEFERRED_WINDOW);
	watch->start = deferred_clock();
}

static void stop(const void *holder)
{
	struct stopwatch *watch = raw_cpu_ptr(&stopwatches);
	u64 started;

	if (watch->holder != holder)
		return;
	/* The stopwatch is released before the clock is read, or a softirq in between would go uncounted. */
	started = READ_ONCE(watch->start);
	WRITE_ONCE(watch->holder, NULL);
	add_to_totals(deferred_clock() - started);
}

static void update_bracket(void)
{
	const bool is_task_active = !meter.is_paused || meter.is_in_own_work || meter.is_in_softirq;
	const bool is_task_here = get_cpu() == meter.cpu && meter.is_under_way && is_task_active;

	if (READ_ONCE(meter.task))
		brackets_set_open(is_task_here || this_cpu_read(local_work));
	put_cpu();
}

static void add_local_work(void)
{
	this_cpu_inc(local_work);
	update_bracket();
}

static void remove_local_work(void)
{
	if (this_cpu_read(local_work))
		this_cpu_dec(local_work);
	update_bracket();
}

void meter_set_paused(bool is_paused)
{
	if (current != meter.task)
		return;
	meter.is_paused = is_paused;
	update_bracket();
}

void meter_begin_own(void)
{
	if (current != meter.task)
		return;
	meter.is_in_own_work = true;
	update_bracket();
	start(current);
}

void meter_end_own(void)
{
	if (current != meter.task)
		return;
	stop(current);
	meter.is_in_own_work = false;
	update_bracket();
}

void meter_hold(void)
{
	if (current == meter.task)
		meter.is_held = true;
}

void meter_release(void)
{
	if (current == meter.task)
		meter.is_held = false;
}

static void on_softirq_entry(void *data, unsigned int vector)
{
	if (vector == RCU_SOFTIRQ && this_cpu_read(is_invoking)) {
		add_local_work();
		start(IN_SOFTIRQ);
	}
	if (raw_smp_processor_id() != meter.cpu || !meter.is_under_way ||
	    !(BIT(vector) & NETWORK_SOFTIRQS))
		return;
	meter.is_in_softirq = true;
	update_bracket();
	if (!meter.is_held)
		start(IN_SOFTIRQ);
}

static void on_softirq_exit(void *data, unsigned int vector)
{
	stop(IN_SOFTIRQ);
	if (vector == RCU_SOFTIRQ && this_cpu_read(is_invoking))
		remove_local_work();
	if (raw_smp_processor_id() != meter.cpu || !meter.is_in_softirq)
		return;
	meter.is_in_softirq = false;
	update_bracket();
}

static void note_lost_work(void)
{
	meter.has_lost_work = true;
}

static bool follow(const void *pointer)
{
	const bool is_added = pointer_set_add(&followed, pointer);

	if (!is_added)
		note_lost_work();
	return is_added;
}

/*
 * A task may continue on another CPU. So its bracket is closed when it is switched out, and a new one is
 * opened when it is switched in. A single CPU needs none of that, and may have Tiny RCU, whose call_rcu()
 * would deadlock under the scheduler's lock.
 */
static void switch_local_work(const struct task_struct *previous, const struct task_struct *next)
{
	if (num_online_cpus() == 1)
		return;
	if (pointer_set_has(&working, previous))
		remove_local_work();
	if (pointer_set_has(&working, next))
		add_local_work();
}

static void on_switch(void *data, bool preempt, struct task_struct *previous,
		      struct task_struct *next SCHED_SWITCH_MORE_ARGS)
{
	stop(previous);
	switch_local_work(previous, next);
	if (pointer_set_has(&followed, next) || (next == meter.task && meter.is_in_own_work))
		start(next);
}

/*
 * A runner stands for the context of a work item or timer. It is the worker's task, except in a softirq,
 * which may have interrupted a worker. There it is just an address that is unique to the CPU.
 */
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
		return holder == IN_SOFTIRQ ||
		       (meter.is_in_softirq && raw_smp_processor_id() == meter.cpu) ||
		       pointer_set_has(&followed, current_runner());
	return holder || (current == meter.task && meter.is_under_way && !meter.is_paused);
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

/* Preemption is off, so that switch_local_work() sees both changes or neither. */
static void add_runner_work(void)
{
	preempt_disable();
	if (!pointer_set_add(&working, current_runner()))
		note_lost_work();
	add_local_work();
	preempt_enable();
}

/* Ends the caller's deferred work. Preemption is off, or on_switch() could restart the stopwatch. */
static void finish_runner_work(void)
{
	preempt_disable();
	stop(current_runner());
	if (pointer_set_remove(&working, current_runner()))
		remove_local_work();
	pointer_set_remove(&followed, current_runner());
	preempt_enable();
}

/* Returns false if there is no room for the runner. */
static bool add_runner(void)
{
	if (!follow(current_runner()))
		return false;
	atomic_inc(&meter.runners);
	add_runner_work();
	return true;
}

static void begin_work(void)
{
	if (add_runner())
		start(current_runner());
}

static void end_work(void)
{
	if (!pointer_set_has(&followed, current_runner()))
		return;
	finish_runner_work();
	atomic_dec(&meter.runners);
}

/* The runner is added before the item is removed, so that the set is never empty in between. */
static void on_work_start(void *data, struct work_struct *work)
{
	bool is_followed;

	if (!pointer_set_has(&followed, work))
		return;
	is_followed = add_runner();
	pointer_set_remove(&followed, work);
	if (is_followed)
		start(current_runner());
}

static void on_work_end(void *data, struct work_struct *work, work_func_t function)
{
	end_work();
}

static const struct timer_watcher timer_watcher = { claim_work, begin_work, end_work,
						    note_lost_work };

static struct hook hooks[] = {
	{ "softirq_exit", on_softirq_exit },
	{ "softirq_entry", on_softirq_entry },
	{ "sched_switch", on_switch },
	{ "workqueue_execute_end", on_work_end },
	{ "workqueue_execute_start", on_work_start },
	{ "workqueue_queue_work", on_queue_work },
};

/*
 * With rcu_nocbs or PREEMPT_RT a thread invokes the callbacks, and otherwise a softirq does. The thread gets
 * a bracket only if the one that it invokes is closed. It would otherwise hold that bracket open, and so
 * never reach its end.
 */
static void begin_callbacks(bool is_closed)
{
	if (in_serving_softirq()) {
		this_cpu_write(is_invoking, true);
		add_local_work();
		start(IN_SOFTIRQ);
	} else if (follow(current)) {
		if (is_closed)
			add_runner_work();
		start(current);
	}
}

static void end_callbacks(void)
{
	if (in_serving_softirq()) {
		stop(IN_SOFTIRQ);
		this_cpu_write(is_invoking, false);
		remove_local_work();
	} else {
		finish_runner_work();
	}
}

static const struct bracket_watcher bracket_watcher = { begin_callbacks, end_callbacks };

/*
 * Waits for the timers, and for all that is in `followed`. A work item that has been cancelled never ends,
 * so the wait is over once none has run for a second.
 */
static void await_works(unsigned long limit)
{
	unsigned long deadline = jiffies + HZ, last_idle = jiffies;
	u64 total = READ_ONCE(meter.totals->total);

	for (u32 tries = 0; timers_are_pending() || !pointer_set_is_empty(&followed); tries++) {
		if (tries < 8)
			yield();
		else
			usleep_range(50, 100);
		if (atomic_read(&meter.runners) <= 0)
			last_idle = jiffies;
		longest_work = max(longest_work, jiffies - last_idle);
		if (total != READ_ONCE(meter.totals->total) || atomic_read(&meter.runners) > 0)
			deadline = jiffies + HZ;
		total = READ_ONCE(meter.totals->total);
		if (time_after(jiffies, limit))
			meter.has_lost_work = true;
		if (time_after(jiffies, deadline) || meter.has_lost_work)
			pointer_set_clear(&followed);
	}
}

/* Callbacks may queue work items and further callbacks, so this waits for one generation after another. */
static void await_callbacks(unsigned long limit)
{
	bool has_waited = false;

	while (!meter.has_lost_work && brackets_finish()) {
		has_waited = true;
		await_works(limit);
		if (time_after(jiffies, limit))
			meter.has_lost_work = true;
	}
	/*
	 * The last generation leaves an empty bracket. RCU invokes only a few callbacks in one softirq, so
	 * that bracket could push the next count into a second softirq, and instructions would not repeat.
	 */
	if (has_waited && clock_counts_instructions())
		rcu_barrier();
}

void meter_settle(void)
{
	/* The timer wheel may be late by an eighth. A work item may be running, and be queued again too. */
	const unsigned long delay = timers_longest_delay() * 9 / 8 + 2 * longest_work;

	if (delay)
		schedule_timeout_uninterruptible(delay + 2);
}

void meter_start(void)
{
	int cpu;

	for_each_possible_cpu(cpu) per_cpu(local_work, cpu) = 0;
	pointer_set_clear(&working);
	brackets_prepare(&bracket_watcher);
	tracing_deferred(SRV6BENCH_DEFERRED_BEGIN);
	timers_set_draining(false);
	meter.has_queued_work = false;
	meter.is_ignored = false;
	meter.switches = current->nvcsw + current->nivcsw;
	meter.is_under_way = true;
	meter_set_paused(false);
}

void meter_ignore(void)
{
	meter.is_ignored = true;
}

int meter_stop(bool is_strict)
{
	/* A task that has queued work may lose its CPU to the worker. Trying again would not change that. */
	const bool is_void = is_strict && !meter.has_queued_work &&
			     (brackets_are_overtaken() ||
			      meter.switches != current->nvcsw + current->nivcsw);
	/* Deferred work that queues more of itself without end cannot be counted. */
	const unsigned long limit = jiffies + MOST_WAIT_JIFFIES;

	/* Void work is awaited too. It could otherwise queue a work item that the next count finds pending. */
	if (is_void)
		meter_ignore();
	meter_set_paused(true);
	timers_set_draining(true);
	await_works(limit);
	meter.is_under_way = false;
	await_callbacks(limit);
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
	WRITE_ONCE(meter.task, NULL);
	meter.is_under_way = false;
	timers_unwatch();
	hooks_detach(hooks, ARRAY_SIZE(hooks));
	/*
	 * hooks_detach() has waited for each update_bracket() that still saw a task. So no bracket can be
	 * opened now, and none of our callbacks outlives the barrier.
	 */
	brackets_discard();
	rcu_barrier();
	tracing_deferred(SRV6BENCH_DEFERRED_END);
}
