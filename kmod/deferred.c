// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counts the deferred work of operations, in groups called turns. Flows may differ in cost, so
 * every turn covers the same flows. There are two lengths of turn.
 *
 * A long turn has a thousand operations or more. That resembles a busy router, which runs many
 * callbacks back to back. It also catches a kernel that collects the work of many operations and
 * defers it all at once. But the cost of a long turn varies a little with the state of the
 * allocators.
 *
 * A short turn uses each flow once, and its instruction count is exactly repeatable. So if the
 * clock counts instructions, short turns are taken as well. Both figures are reported, so that two
 * results can be compared by the same kind of turn.
 *
 * A turn is divided into batches, and the meter is started and stopped around each batch. If
 * another task interrupts a batch, the batch is repeated at half the length.
 */
#include <linux/math64.h>
#include <net/net_namespace.h>

#include "clock.h"
#include "deferred.h"
#include "meter.h"
#include "scout.h"

#define LONGEST_BATCH 1024
/*
 * After this many interrupted batches in a row, assume that the operation itself gives up the CPU,
 * and accept interrupted batches.
 */
#define MOST_RETRIES 12
#define SHORT_OPERATIONS 64
/*
 * A turn (a group of operations) that queues RCU callbacks must wait for a grace period, which is
 * slow. So no more short turns are taken if the first ENOUGH_TURNS all had the same non-zero cost.
 */
#define ENOUGH_TURNS 8
/* No new long turn starts once the long turns have taken this long. */
#define MOST_JIFFIES (HZ / 4)

struct pass {
	struct run *run;
	run_operation *operate;
	void *arg;
	u32 turn_length, batch_length;
	u32 retries;
	/* The current batch is run by flush_earlier_work(), and its cost is ignored. */
	bool is_flushing;
	struct srv6bench_meter meter;
};

/*
 * Does `count` operations under the meter, and leaves their deferred cost in pass->meter.total.
 * Returns 0, a negative errno, or 1 if the batch was interrupted and must be repeated.
 */
static int take_batch(struct pass *pass, u32 first, u32 count)
{
	struct run *run = pass->run;
	const u32 waits = run->waits;
	int err = 0, stopped;
	u32 unused;

	cond_resched();
	pass->meter.total = 0;
	meter_start();
	if (pass->is_flushing)
		meter_ignore();
	for (u32 i = 0; !err && i < count; i++)
		err = run_once(run, pass->operate, pass->arg, first + i, &unused);
	/*
	 * Do not reject the batch if an operation waited for its outcome. Such an operation gives
	 * up the CPU on every attempt, so repeating the batch would not help.
	 */
	stopped = meter_stop(pass->retries < MOST_RETRIES && run->waits == waits);
	if (!err && stopped == -EOVERFLOW)
		return run_fail(run, stopped, SRV6BENCH_TOO_MUCH_WORK);
	return err ?: stopped == -EAGAIN;
}

static int take_turn(struct pass *pass, u64 *cost)
{
	for (u32 done = 0; done < pass->turn_length;) {
		const u32 count = min(pass->batch_length, pass->turn_length - done);
		const int was_interrupted = take_batch(pass, done, count);

		if (was_interrupted < 0)
			return was_interrupted;
		if (was_interrupted) {
			pass->batch_length = DIV_ROUND_UP(count, 2);
			pass->retries++;
			continue;
		}
		*cost += pass->meter.total;
		done += count;
		pass->batch_length = min_t(u32, 2 * pass->batch_length, LONGEST_BATCH);
		if (pass->retries < MOST_RETRIES)
			pass->retries = 0;
	}
	return 0;
}

struct count {
	u64 mean;
	u32 operations;
};

static int take_turns(struct pass *pass, u32 length, u32 most_operations, struct count *count)
{
	const unsigned long deadline = jiffies + MOST_JIFFIES;
	const bool is_long = length >= LONGEST_BATCH;
	u64 sum = 0, highest = 0, second_highest = 0;
	u32 turns = 0;

	pass->turn_length = min(length, most_operations);
	do {
		u64 cost = 0;
		const int err = take_turn(pass, &cost);

		if (err)
			return err;
		turns++;
		sum += cost;
		second_highest = max(second_highest, min(cost, highest));
		highest = max(highest, cost);
		if (is_long ? time_after(jiffies, deadline) :
			      turns == ENOUGH_TURNS && highest && sum == turns * highest)
			break;
	} while (turns < most_operations / pass->turn_length);
	/*
	 * An interrupt or a stall may have inflated the most expensive turn, so count that turn at
	 * the cost of the second most expensive. Long turns that are measured in instructions need
	 * no such correction: stalls add no instructions, and an interrupt adds relatively few.
	 */
	if (second_highest && !(is_long && clock_counts_instructions()))
		sum -= highest - second_highest;
	count->operations = turns * pass->turn_length;
	count->mean = DIV_ROUND_CLOSEST_ULL(sum, count->operations);
	return 0;
}

static int report(struct run *run, const struct count *count)
{
	run_detail(run, " deferred=%llu deferred_of=%u", count->mean, count->operations);
	return 0;
}

/*
 * Lets the deferred work of the timed samples finish before the count starts. The samples' RCU
 * callbacks may yet queue a work item or a timer. The counted operations would find that item
 * already pending and not queue it, so the meter would miss it. This function therefore runs one
 * batch under the meter, and ignores its cost. The meter waits for that batch's callbacks, and RCU
 * runs callbacks in order, so the samples' callbacks have then run too.
 */
static int flush_earlier_work(struct pass *pass, u32 operations)
{
	int ret;

	pass->is_flushing = true;
	ret = take_batch(pass, 0, min_t(u32, operations, LONGEST_BATCH));
	pass->is_flushing = false;
	meter_settle();
	return min(ret, 0);
}

static int take_count(struct pass *pass)
{
	struct run *run = pass->run;
	const u32 different = run->different ?: run->params->flows, most = run->params->deferred;
	const u32 long_length = roundup(LONGEST_BATCH, different);
	const u32 short_operations = min(most, max_t(u32, 2 * different, SHORT_OPERATIONS));
	struct count exact, sustained;
	int err = flush_earlier_work(pass, min(different, most));

	if (err)
		return err;
	if (!clock_counts_instructions() || different >= LONGEST_BATCH)
		return take_turns(pass, long_length, most, &sustained) ?: report(run, &sustained);
	err = take_turns(pass, different, short_operations, &exact);
	if (err)
		return err;
	if (most < long_length)
		return report(run, &exact);
	err = take_turns(pass, long_length, most, &sustained);
	if (err)
		return err;
	/*
	 * Compare the long turns (`sustained`) with the short turns (`exact`). Some difference is
	 * normal: freeing many objects in a row takes the allocator's slow path, which adds 30% to
	 * End.X's callback. A difference of over 50% means that the kernel batches the work. Short
	 * turns cannot measure batched work, so report only the long turns.
	 */
	if (2 * abs((s64)(sustained.mean - exact.mean)) > exact.mean)
		return report(run, &sustained);
	run_detail(run, " deferred_sustained=%llu", sustained.mean);
	return report(run, &exact);
}

int deferred_count(struct run *run, run_operation *operate, void *arg)
{
	struct pass pass = { run, operate, arg, .batch_length = LONGEST_BATCH };
	int err;

	/*
	 * RCU invokes only a limited number of callbacks in one softirq. If callbacks from the
	 * samples, or from an earlier scenario's namespace, were still queued, a batch could need a
	 * second softirq, which would add to its instruction count. So wait for them.
	 */
	if (clock_counts_instructions()) {
		net_ns_barrier();
		rcu_barrier();
	}
	scout_finish();
	meter_settle();
	if (meter_open(&pass.meter, false))
		return 0;
	run->pass = PASS_DEFERRED;
	err = take_count(&pass);
	run->pass = PASS_SAMPLES;
	meter_close();
	return err;
}
