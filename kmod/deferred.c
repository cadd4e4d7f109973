// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each CPU has a stopwatch, which runs while the CPU does deferred work. A task or a softirq starts it,
 * and only that same one stops it, so work that is nested in other work counts once.
 *
 * - A softirq of the network counts if it runs on the run's CPU while the operations are under way.
 * - A work item counts if an operation queued it, or its deferred work did.
 * - RCU invokes a CPU's callbacks in the order in which they were queued. So one callback of ours is
 *   queued before a batch of operations and one after it, and what is invoked between the two counts.
 *
 * The operations are taken in turns. Flows may differ in cost, so every turn has the same flows. In
 * real time there is one long turn, since callbacks run in long rows on a busy router too. Where the
 * clock counts instructions, a turn has each flow once, so that the turns' costs repeat. A turn is one
 * batch, unless other work comes between and forces shorter ones.
 */
#include <linux/delay.h>
#include <linux/hash.h>
#include <linux/interrupt.h>
#include <linux/math64.h>
#include <linux/slab.h>

#include "clock.h"
#include "compat.h"
#include "deferred.h"
#include "hooks.h"
#include "tracing.h"

#define MAX_WORKS 64
#define NETWORK_SOFTIRQS \
	(BIT(HI_SOFTIRQ) | BIT(NET_TX_SOFTIRQ) | BIT(NET_RX_SOFTIRQ) | BIT(TASKLET_SOFTIRQ))
/* Of the batches that are taken again because other work came between. */
#define MOST_RETRIES 16
/* Each turn with callbacks waits for a grace period. If so many in a row all defer work, all do. */
#define ENOUGH_TURNS 8

struct pool_workqueue;

/* Two callbacks, with a batch's between them. */
struct bracket {
	struct rcu_head opening, closing;
	bool is_unwanted; /* there is nothing between them, or the batch is void */
	bool was_opened;
};

struct tracked_work {
	struct work_struct *work; /* from when it is queued until it starts; otherwise NULL */
	struct task_struct *worker; /* while it runs */
};

struct stopwatch {
	const void *holder; /* a task, IN_SOFTIRQ or IN_WINDOW; NULL while it is stopped */
	u64 start;
};

static const char holders[2];
#define IN_SOFTIRQ (&holders[0])
#define IN_WINDOW (&holders[1]) /* it does not run, but nobody else can start it */

static DEFINE_PER_CPU(struct stopwatch, stopwatches);

/* There is one run at a time. */
static struct {
	struct task_struct *task; /* NULL outside the pass */
	u32 cpu;
	bool is_under_way; /* a batch's operations, or the work items that they have queued */
	bool is_in_own_work;
	const void *invoker; /* of the callbacks, while a bracket is open */
	struct tracked_work works[MAX_WORKS];
	atomic_t pending_works;
	bool has_queued_work;
	atomic64_t total;
} pass;

/* It is not inlined, so that a debugger finds the start and the end of a window at one address. */
static noinline u64 deferred_clock(void)
{
	return clock_read();
}

static void start(const void *holder)
{
	struct stopwatch *watch = raw_cpu_ptr(&stopwatches);

	if (watch->holder)
		return;
	watch->holder = holder;
	if (raw_smp_processor_id() == pass.cpu)
		tracing_deferred(SRV6BENCH_DEFERRED_WINDOW);
	watch->start = deferred_clock();
}

static void stop(const void *holder)
{
	struct stopwatch *watch = raw_cpu_ptr(&stopwatches);

	if (watch->holder != holder)
		return;
	atomic64_add(deferred_clock() - watch->start, &pass.total);
	watch->holder = NULL;
}

void deferred_begin_own(void)
{
	if (current != pass.task)
		return;
	pass.is_in_own_work = true;
	start(current);
}

void deferred_end_own(void)
{
	if (current != pass.task)
		return;
	stop(current);
	pass.is_in_own_work = false;
}

void deferred_hold(void)
{
	if (current == pass.task)
		per_cpu(stopwatches, pass.cpu).holder = IN_WINDOW;
}

void deferred_release(void)
{
	if (current == pass.task)
		per_cpu(stopwatches, pass.cpu).holder = NULL;
}

static void on_softirq_entry(void *data, unsigned int vector)
{
	if (raw_smp_processor_id() != pass.cpu)
		return;
	if (vector == RCU_SOFTIRQ ? pass.invoker == IN_SOFTIRQ :
				    pass.is_under_way && (BIT(vector) & NETWORK_SOFTIRQS))
		start(IN_SOFTIRQ);
}

static void on_softirq_exit(void *data, unsigned int vector)
{
	stop(IN_SOFTIRQ);
}

static struct tracked_work *find_worker(const struct task_struct *task)
{
	for (size_t i = 0; atomic_read(&pass.pending_works) && i < MAX_WORKS; i++)
		if (pass.works[i].worker == task)
			return &pass.works[i];
	return NULL;
}

static void on_switch(void *data, bool preempt, struct task_struct *previous,
		      struct task_struct *next SCHED_SWITCH_MORE_ARGS)
{
	stop(previous);
	if (next == pass.invoker || find_worker(next) || (next == pass.task && pass.is_in_own_work))
		start(next);
}

static void on_queue_work(void *data, int cpu, struct pool_workqueue *queue,
			  struct work_struct *work)
{
	const bool is_operation = current == pass.task && pass.is_under_way &&
				  !in_serving_softirq();

	if (hardirq_count() || !(is_operation || raw_cpu_ptr(&stopwatches)->holder))
		return;
	for (size_t i = 0; i < MAX_WORKS; i++) {
		if (pass.works[i].worker || cmpxchg(&pass.works[i].work, NULL, work))
			continue;
		atomic_inc(&pass.pending_works);
		pass.has_queued_work = true;
		return;
	}
}

/* An item of a BH workqueue runs in a softirq, which has started the stopwatch already. */
static void on_work_start(void *data, struct work_struct *work)
{
	for (size_t i = 0; atomic_read(&pass.pending_works) && i < MAX_WORKS; i++) {
		if (pass.works[i].work != work)
			continue;
		pass.works[i].worker = current;
		smp_store_release(&pass.works[i].work, NULL);
		start(current);
		return;
	}
}

static void on_work_end(void *data, struct work_struct *work, work_func_t function)
{
	struct tracked_work *tracked = find_worker(current);

	if (!tracked)
		return;
	stop(current);
	WRITE_ONCE(tracked->worker, NULL);
	atomic_dec(&pass.pending_works);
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
	pass.invoker = in_serving_softirq() ? (const void *)IN_SOFTIRQ : current;
	start(pass.invoker);
}

static void close_bracket(struct rcu_head *head)
{
	if (!pass.invoker)
		return;
	stop(pass.invoker);
	pass.invoker = NULL;
}

/* A work item that has been cancelled never ends, so this gives up after a second. */
static void await_works(void)
{
	const unsigned long deadline = jiffies + HZ;

	for (u32 tries = 0; atomic_read(&pass.pending_works) && time_before(jiffies, deadline);
	     tries++)
		if (tries < 8)
			yield();
		else
			usleep_range(50, 100);
}

struct batch {
	u32 first; /* its place in the turn */
	u32 count; /* is cut if the batch ends early */
	struct bracket *bracket;
	bool has_callbacks;
	bool is_void; /* other work may have queued callbacks between ours */
};

static u32 turn_length(const struct params *params)
{
	return clock_counts_instructions() ? min(params->flows, params->deferred) :
					     params->deferred;
}

/*
 * A turn that cannot have every flow takes them by the golden ratio. That spreads them evenly, and does
 * not fall in step with frames that repeat.
 */
static int index_at(const struct params *params, u32 place)
{
	if (params->flows > turn_length(params))
		return reciprocal_scale(place * GOLDEN_RATIO_32, params->flows);
	return place;
}

static int operate_in_batch(struct run *run, run_operation *operate, void *arg, struct batch *batch)
{
	const unsigned long switches = current->nvcsw + current->nivcsw;
	const u32 waits = run->waits;
	struct bracket *bracket = batch->bracket;
	u32 done = 0, unused;
	int err = 0;

	while (!err && done < batch->count && atomic_read(&pass.pending_works) < MAX_WORKS / 2)
		err = run_once(run, operate, arg, index_at(run->params, batch->first + done++),
			       &unused);
	batch->count = done;
	await_works();
	/*
	 * An operation that waits for other threads gives up the CPU by itself, so its batch cannot be
	 * void. If RCU has invoked the opening callback meanwhile, its link to the next is gone, so we
	 * assume that there are more.
	 */
	if (run->waits != waits || pass.has_queued_work)
		batch->has_callbacks = READ_ONCE(bracket->was_opened);
	else
		batch->is_void = READ_ONCE(bracket->was_opened) ||
				 switches != current->nvcsw + current->nivcsw;
	return err;
}

/* Leaves the batch's cost in pass.total. */
static int take_batch(struct run *run, run_operation *operate, void *arg, struct batch *batch)
{
	struct bracket *bracket = batch->bracket;
	int err;

	cond_resched();
	tracing_deferred(SRV6BENCH_DEFERRED_BEGIN);
	atomic64_set(&pass.total, 0);
	pass.has_queued_work = false;
	call_rcu(&bracket->opening, open_bracket);
	pass.is_under_way = true;
	err = operate_in_batch(run, operate, arg, batch);
	pass.is_under_way = false;

	/*
	 * Tiny and tree RCU both link a callback to the one that was queued next. A batch that has queued
	 * none is thus known at once, and need not wait for a grace period.
	 */
	local_bh_disable();
	batch->has_callbacks |= READ_ONCE(bracket->opening.next) != NULL;
	WRITE_ONCE(bracket->is_unwanted, !batch->has_callbacks || batch->is_void);
	call_rcu(&bracket->closing, close_bracket);
	local_bh_enable();
	if (!bracket->is_unwanted || READ_ONCE(bracket->was_opened))
		rcu_barrier();
	await_works();
	return err;
}

struct tally {
	u32 turns;
	u32 deferring; /* the turns that cost anything */
	u32 batch_length, retries;
	struct bracket *next_bracket;
	u64 sum, highest, second_highest;
};

static int take_turn(struct run *run, run_operation *operate, void *arg, struct tally *tally)
{
	const u32 length = turn_length(run->params);
	u64 cost = 0;

	for (u32 done = 0; done < length;) {
		struct batch batch = { done, min(tally->batch_length, length - done),
				       tally->next_bracket++ };
		const int err = take_batch(run, operate, arg, &batch);

		if (err)
			return err;
		if (batch.is_void && tally->retries++ < MOST_RETRIES) {
			tally->batch_length = DIV_ROUND_UP(tally->batch_length, 2);
			continue;
		}
		done += batch.count;
		cost += atomic64_read(&pass.total);
	}
	tally->turns++;
	tally->deferring += cost > 0;
	tally->sum += cost;
	tally->second_highest = max(tally->second_highest, min(cost, tally->highest));
	tally->highest = max(tally->highest, cost);
	return 0;
}

static int take_turns(struct run *run, run_operation *operate, void *arg, struct bracket *brackets)
{
	const u32 length = turn_length(run->params);
	struct tally tally = { .batch_length = length, .next_bracket = brackets };

	while (tally.turns < run->params->deferred / length &&
	       (tally.turns < ENOUGH_TURNS || tally.deferring < tally.turns)) {
		const int err = take_turn(run, operate, arg, &tally);

		if (err)
			return err;
	}
	/* An interrupt may have fallen into the most expensive turn, so it gets the second's cost. */
	if (tally.second_highest)
		tally.sum -= tally.highest - tally.second_highest;
	run_detail(run, " deferred=%llu deferred_of=%u",
		   DIV_ROUND_CLOSEST_ULL(tally.sum, tally.turns * length), tally.turns * length);
	return 0;
}

int deferred_count(struct run *run, run_operation *operate, void *arg)
{
	struct bracket *brackets;
	int err = 0, cpu;

	brackets = kvcalloc(run->params->deferred + MOST_RETRIES, sizeof(*brackets), GFP_KERNEL);
	if (!brackets)
		return run_no_memory(run);
	memset(&pass, 0, sizeof(pass));
	pass.cpu = run->params->cpu;
	for_each_possible_cpu(cpu) per_cpu(stopwatches, cpu).holder = NULL;

	if (!hooks_attach(hooks, ARRAY_SIZE(hooks))) {
		pass.task = current;
		run->pass = PASS_DEFERRED;
		err = take_turns(run, operate, arg, brackets);
		run->pass = PASS_SAMPLES;
		pass.task = NULL;
		/* The unwanted brackets may still be queued. */
		rcu_barrier();
		hooks_detach(hooks, ARRAY_SIZE(hooks));
	}
	tracing_deferred(SRV6BENCH_DEFERRED_END);
	kvfree(brackets);
	return err;
}
