// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times deferred work; see meter.h. Each CPU has a stopwatch, which runs while that CPU does work
 * that counts. Only the task or softirq that started the stopwatch can stop it, so work that is
 * nested inside other work is counted once. The "task" below is the one that opened the meter.
 *
 * - A network softirq counts if it runs on the task's CPU while the meter is started.
 * - A work item or a timer counts if the task, or the task's deferred work, queued it.
 * - An RCU callback counts if it is queued on a CPU while the task or its deferred work is active
 *   there. A bracket (see brackets.h) is kept open on the CPU for that time. Callbacks are deferred
 *   work too, so any callbacks that they queue get a bracket of their own.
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
	/*
	 * Who started the stopwatch: a task, current_runner() or IN_SOFTIRQ. NULL while it is
	 * stopped.
	 */
	const void *holder;
	u64 start;
};

static const char softirq_token;
#define IN_SOFTIRQ (&softirq_token)

static DEFINE_PER_CPU(struct stopwatch, stopwatches);
/* How many counted work items, timers and runs of RCU callbacks are in progress on this CPU. */
static DEFINE_PER_CPU(unsigned int, local_work);
/*
 * True while this CPU's RCU softirq is part-way through the callbacks of a bracket (see
 * brackets.h). That can take several runs of the softirq.
 */
static DEFINE_PER_CPU(bool, is_invoking);

static struct {
	/* The task that opened the meter; NULL while the meter is closed. */
	struct task_struct *task;
	u32 cpu;
	struct srv6bench_meter *totals;
	bool is_for_user;
	/* The task's operations, or work items that they queued, are still running. */
	bool is_under_way;
	bool is_in_own_work;
	bool is_paused; /* the task is only waiting; see meter_set_paused() */
	bool is_held; /* network softirqs are not being timed; see meter_hold() */
	bool is_ignored; /* a debugger is not told of this count; see meter_ignore() */
	bool is_in_softirq; /* a network softirq is running on the task's CPU */
	atomic_t runners; /* the number of counted work items and timers that are running */
	unsigned long switches; /* the task's number of context switches at meter_start() */
	bool has_queued_work; /* a counted work item was queued, or a counted timer was armed */
	bool has_lost_work;
} meter;

/*
 * Everything that the meter must still wait for. The set holds counted work items that are still
 * queued, and threads that are invoking counted RCU callbacks. Once a counted work item or timer
 * has started, the set holds its current_runner().
 */
static struct pointer_set followed;
/*
 * The threads and current_runner() values that are included in local_work. Each counts as one, on
 * the CPU that is running it.
 */
static struct pointer_set working;
static DEFINE_RAW_SPINLOCK(totals_lock);
/*
 * The longest time, in jiffies, for which await_works() has seen work items run without a break,
 * since the module was loaded.
 */
static unsigned long longest_work;

/*
 * Reads the clock for a stopwatch. It is not inlined, so that a debugger needs only one breakpoint
 * for both the start and the end of a timed window.
 */
static noinline u64 deferred_clock(void)
{
	/*
	 * User space must get totals in the unit of its own clock. On x86 the agent reads the same
	 * counter as clock_read(); elsewhere it reads CLOCK_MONOTONIC.
	 */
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
	/*
	 * Release the stopwatch before reading the clock. Otherwise a softirq that came after the
	 * reading could not start the stopwatch, and would go uncounted.
	 */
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
 * Moves a task's share of local_work at a context switch. The task may resume on another CPU, so
 * its RCU bracket is closed when it is switched out, and a new bracket is opened when it is
 * switched in. A machine with one CPU does not need this, and may use Tiny RCU, whose call_rcu()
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
 * Returns the "runner": a pointer that identifies the context in which the current work item or
 * timer runs. Normally that is the current task. A softirq may have interrupted a worker task, so
 * in a softirq the runner is instead an arbitrary address that is unique to the CPU.
 */
static const void *current_runner(void)
{
	return in_serving_softirq() ? (const void *)raw_cpu_ptr(&stopwatches) : current;
}

/*
 * Returns true if the running code is the measured task or its deferred work. An unrelated
 * interrupt or softirq that interrupts such code may queue work too, and that work must not count.
 */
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

/* Called when a work item or timer is being queued. Returns true if the meter should count it. */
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

/*
 * Counts the current runner in this CPU's local_work. Preemption is disabled, so that
 * switch_local_work() sees both the `working` entry and the count, or neither.
 */
static void add_runner_work(void)
{
	preempt_disable();
	if (!pointer_set_add(&working, current_runner()))
		note_lost_work();
	add_local_work();
	preempt_enable();
}

/*
 * Stops timing and tracking the current runner. Preemption is disabled, because on_switch() could
 * otherwise restart the stopwatch.
 */
static void finish_runner_work(void)
{
	preempt_disable();
	stop(current_runner());
	if (pointer_set_remove(&working, current_runner()))
		remove_local_work();
	pointer_set_remove(&followed, current_runner());
	preempt_enable();
}

/* Starts tracking the current runner. Returns false if the `followed` set has no room for it. */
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

/*
 * Replaces a counted work item in `followed` by its runner. The runner is added first, so that
 * await_works() never sees an empty set in between.
 */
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
 * Starts timing the RCU callbacks of a bracket. A softirq normally invokes them, but with rcu_nocbs
 * or PREEMPT_RT a thread does.
 *
 * These callbacks may queue more callbacks. To catch those, they are counted in local_work, which
 * keeps a bracket open on this CPU. For a thread, that is done only if the bracket being invoked is
 * already closed. If that bracket were still open, the thread would keep it open, so its closing
 * marker would never be queued and end_callbacks() would never be called.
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
 * Waits until the counted timers have run and `followed` is empty, or at most until the jiffies
 * value `limit`. A work item that was cancelled never runs, so the wait for `followed` also ends
 * once nothing has run for a second.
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

/*
 * Waits for the counted RCU callbacks. They may queue work items and further callbacks, so this
 * repeats until a round queues nothing more.
 */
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
	 * The last round leaves the two markers of an empty bracket queued. RCU invokes only a
	 * limited number of callbacks in one softirq, so those markers could push the next count
	 * into a second softirq, and instruction counts would not be repeatable. Flush them now.
	 */
	if (has_waited && clock_counts_instructions())
		rcu_barrier();
}

void meter_settle(void)
{
	/*
	 * A timer may fire late by up to an eighth of its delay. Allow twice the time of a work
	 * item, since the item can be running and also be queued again.
	 */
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
	/*
	 * The count is void if another task ran, or a grace period passed, during the operations,
	 * since unrelated RCU callbacks may then have been counted. But if the operations queued
	 * work, the worker may take the CPU from them on every attempt. Repeating would not help,
	 * so such a count is accepted.
	 */
	const bool is_void = is_strict && !meter.has_queued_work &&
			     (brackets_are_overtaken() ||
			      meter.switches != current->nvcsw + current->nivcsw);
	/* Limit the wait, because deferred work that keeps requeuing itself would never end. */
	const unsigned long limit = jiffies + MOST_WAIT_JIFFIES;

	/*
	 * Wait for the deferred work even if the count is void. If that work ran later, it could
	 * queue a work item, which the next count would find already pending and so would miss.
	 */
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

	/*
	 * The previous user may have closed the meter without stopping it, leaving entries in the
	 * set.
	 */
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
	 * hooks_detach() has waited for every update_bracket() call that still saw meter.task set.
	 * So no new bracket can be opened, and after rcu_barrier() none of the module's RCU
	 * callbacks is pending.
	 */
	brackets_discard();
	rcu_barrier();
	tracing_deferred(SRV6BENCH_DEFERRED_END);
}
