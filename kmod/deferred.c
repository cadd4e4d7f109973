// SPDX-License-Identifier: GPL-2.0-only
/*
 * The operations are taken in turns. Flows may differ in cost, so every turn has the same flows. A turn
 * has a thousand operations or more, since callbacks run in long rows on a busy router too, and since the
 * kernel may collect the work of many operations and defer it all at once.
 *
 * The cost of such turns varies a little with the allocators' state. So where the clock counts
 * instructions, short turns with each flow once are taken as well, whose cost repeats exactly. Both
 * figures are reported, so that a comparison can set each against its like.
 *
 * The meter is started and stopped around each batch of a turn. A batch that another task has
 * interrupted is taken again at half the length.
 */
#include <linux/math64.h>
#include <net/net_namespace.h>

#include "clock.h"
#include "deferred.h"
#include "meter.h"
#include "scout.h"

#define LONGEST_BATCH 1024
/* After so many interrupted batches in a row, the operation itself must be what gives up the CPU. */
#define MOST_RETRIES 12
#define SHORT_OPERATIONS 64
/* Each turn with callbacks waits for a grace period, so short turns end early if so many agree. */
#define ENOUGH_TURNS 8
/* No further long turn begins after this time. */
#define MOST_JIFFIES (HZ / 4)

struct pass {
	struct run *run;
	run_operation *operate;
	void *arg;
	u32 turn_length, batch_length;
	u32 retries;
	bool is_flushing; /* see flush_earlier_work() */
	struct srv6bench_meter meter;
};

/* Returns 1 if the batch must be taken again. Otherwise its cost is in the meter's total. */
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
	/* An operation that awaits its outcome gives up the CPU on every try. */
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
	 * An interrupt or a stall may have fallen into the most expensive turn, so that turn is counted like
	 * the next most expensive. A long count of instructions has no stalls, and hardly notices an interrupt.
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
 * The samples' callbacks may still queue a work item or a timer, which the count would then find pending and
 * never see. So a first batch is taken whose cost is ignored. Its callbacks end no earlier than theirs.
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
	 * Freeing a long row of objects takes the allocator's slow path, which adds 30% to End.X's callback.
	 * A difference of over 50% means that the work is done in batches, which short turns cannot measure.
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
	 * RCU invokes only a few callbacks in one softirq. If those of the samples, or of an earlier
	 * scenario's namespace, were still queued, a batch could need a second softirq, which would count.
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
