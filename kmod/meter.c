// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each CPU has a stopwatch, which runs while the CPU does deferred work. A task or a softirq starts it,
 * and only that same one stops it, so work that is nested in other work counts once.
 *
 * - A softirq of the network counts if it runs on the task's CPU while the meter is started.
 * - A work item counts if the task queued it, or its deferred work did.
 * - RCU invokes a CPU's callbacks in the order in which they were queued. So one callback of ours is
 *   queued when the meter starts and one when it stops, and what is invoked between the two counts.
 */
#include <linux/delay.h>
#include <linux/hash.h>
#include <linux/interrupt.h>
#include <linux/timekeeping.h>

#include "clock.h"
#include "compat.h"
#include "hooks.h"
#include "meter.h"
#include "tracing.h"

#define NETWORK_SOFTIRQS \
	(BIT(HI_SOFTIRQ) | BIT(NET_TX_SOFTIRQ) | BIT(NET_RX_SOFTIRQ) | BIT(TASKLET_SOFTIRQ))
#define BRACKETS 256
#define MOST_WAIT_JIFFIES (10 * HZ)
#define FOLLOWED_BITS 13
/* A pointer is stored in one of so many slots, from that of its hash on. */
#define NEARBY_SLOTS 16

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
	atomic_t pending_works;
	bool has_queued_work, has_lost_work;
} meter;

static struct bracket brackets[BRACKETS];
/* A set of pointers: the work items that count and have not started, and the runners of those that have. */
static const void *followed[(1 << FOLLOWED_BITS) + NEARBY_SLOTS];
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

/* Returns the slot near that of `key` which holds `value`, or NULL. */
static const void **find_slot(const void *key, const void *value)
{
	const void **slots = &followed[hash_ptr(key, FOLLOWED_BITS)];

	for (size_t i = 0; i < NEARBY_SLOTS; i++)
		if (READ_ONCE(slots[i]) == value)
			return &slots[i];
	return NULL;
}

/* NULL if that work item or runner is not followed. */
static const void **slot_of(const void *pointer)
{
	return atomic_read(&meter.pending_works) ? find_slot(pointer, pointer) : NULL;
}

static bool follow(const void *pointer)
{
	const void **slot;

	while ((slot = find_slot(pointer, NULL)) && cmpxchg(slot, NULL, pointer))
		;
	if (slot)
		atomic_inc(&meter.pending_works);
	else
		meter.has_lost_work = true;
	return slot;
}

static void forget(const void **slot)
{
	WRITE_ONCE(*slot, NULL);
	atomic_dec(&meter.pending_works);
}

static void on_switch(void *data, bool preempt, struct task_struct *previous,
		      struct task_struct *next SCHED_SWITCH_MORE_ARGS)
{
	stop(previous);
	if (next == meter.invoker || slot_of(next) || (next == meter.task && meter.is_in_own_work))
		start(next);
}

static void on_queue_work(void *data, int cpu, struct pool_workqueue *queue,
			  struct work_struct *work)
{
	const void *holder = raw_cpu_ptr(&stopwatches)->holder;
	/* A timer that interrupts the task or a worker may queue work too, which is not theirs. */
	const bool is_ours = in_serving_softirq() ?
				     holder == IN_SOFTIRQ || holder == IN_WINDOW :
				     holder || (current == meter.task && meter.is_under_way);

	if (hardirq_count() || !is_ours)
		return;
	follow(work);
	meter.has_queued_work = true;
}

/* A worker, or this CPU's softirq for an item of a BH workqueue, which may have interrupted a worker. */
static const void *current_runner(void)
{
	return in_serving_softirq() ? (const void *)raw_cpu_ptr(&stopwatches) : current;
}

static void on_work_start(void *data, struct work_struct *work)
{
	const void **slot = slot_of(work);
	bool is_followed;

	if (!slot)
		return;
	is_followed = follow(current_runner());
	forget(slot);
	if (is_followed)
		start(current_runner());
}

static void on_work_end(void *data, struct work_struct *work, work_func_t function)
{
	const void **slot = slot_of(current_runner());

	if (!slot)
		return;
	stop(current_runner());
	forget(slot);
}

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

static void forget_all(void)
{
	memset(followed, 0, sizeof(followed));
	atomic_set(&meter.pending_works, 0);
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

	for (u32 tries = 0; atomic_read(&meter.pending_works); tries++) {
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
			forget_all();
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
	meter.has_queued_work = false;
	meter.switches = current->nvcsw + current->nivcsw;
	call_rcu(&meter.bracket->opening, open_bracket);
	meter.is_under_way = true;
}

int meter_stop(bool is_strict)
{
	struct bracket *bracket = meter.bracket;
	bool was_opened, has_callbacks, is_void;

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
	if (atomic_read(&meter.pending_works))
		forget_all();
	memset(&meter, 0, sizeof(meter));
	meter.cpu = raw_smp_processor_id();
	meter.totals = totals;
	meter.is_for_user = is_for_user;
	meter.bracket = brackets;
	for_each_possible_cpu(cpu) per_cpu(stopwatches, cpu).holder = NULL;

	err = hooks_attach(hooks, ARRAY_SIZE(hooks));
	if (!err)
		meter.task = current;
	return err;
}

void meter_close(void)
{
	meter.task = NULL;
	rcu_barrier();
	hooks_detach(hooks, ARRAY_SIZE(hooks));
	tracing_deferred(SRV6BENCH_DEFERRED_END);
}
