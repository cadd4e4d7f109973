// SPDX-License-Identifier: GPL-2.0-only
/*
 * The operations are taken in turns. Flows may differ in cost, so every turn has the same flows. In
 * real time there is one long turn, since callbacks run in long rows on a busy router too. Where the
 * clock counts instructions, a turn has each flow once, so that the turns' costs repeat.
 *
 * The meter is started and stopped around each batch of a turn. A batch that another task has
 * interrupted is taken again at half the length.
 */
#include <linux/math64.h>
#include <net/net_namespace.h>

#include "clock.h"
#include "deferred.h"
#include "meter.h"

#define LONGEST_BATCH 1024
/* After so many interrupted batches in a row, the operation itself must be what gives up the CPU. */
#define MOST_RETRIES 12
/* Each turn with callbacks waits for a grace period. If the first so many defer the same, all do. */
#define ENOUGH_TURNS 8

struct pass {
	struct run *run;
	run_operation *operate;
	void *arg;
	u32 turn_length, batch_length;
	u32 retries;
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

static int take_turns(struct pass *pass)
{
	const u32 most_turns = pass->run->params->deferred / pass->turn_length;
	u64 sum = 0, highest = 0, second_highest = 0;
	u32 turns = 0;

	for (; turns < most_turns; turns++) {
		u64 cost = 0;
		int err;

		if (turns == ENOUGH_TURNS && highest && sum == turns * highest)
			break;
		err = take_turn(pass, &cost);
		if (err)
			return err;
		sum += cost;
		second_highest = max(second_highest, min(cost, highest));
		highest = max(highest, cost);
	}
	/* An interrupt may have fallen into the most expensive turn, so it gets the second's cost. */
	if (second_highest)
		sum -= highest - second_highest;
	run_detail(pass->run, " deferred=%llu deferred_of=%u",
		   DIV_ROUND_CLOSEST_ULL(sum, turns * pass->turn_length),
		   turns * pass->turn_length);
	return 0;
}

int deferred_count(struct run *run, run_operation *operate, void *arg)
{
	const struct params *params = run->params;
	struct pass pass = { run, operate, arg, params->deferred, LONGEST_BATCH };
	int err;

	if (clock_counts_instructions()) {
		pass.turn_length = min(run->different ?: params->flows, params->deferred);
		/*
		 * RCU invokes only a few callbacks at a time. Those of the samples, or of an earlier
		 * scenario's namespace, would split a batch's, and the second start would add to the count.
		 */
		net_ns_barrier();
		rcu_barrier();
	}
	if (meter_open(&pass.meter, false))
		return 0;
	run->pass = PASS_DEFERRED;
	err = take_turns(&pass);
	run->pass = PASS_SAMPLES;
	meter_close();
	return err;
}
