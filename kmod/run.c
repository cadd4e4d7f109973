// SPDX-License-Identifier: GPL-2.0-only
/*
 * The sampling loop. The loop does not read the clock: each operation does so itself, around just
 * the code under test. The task may sleep between operations, so even the longest run does not
 * stall the CPU.
 */
#include <linux/cpumask.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "crowd.h"
#include "deferred.h"
#include "growth.h"
#include "leaks.h"
#include "live.h"
#include "pace.h"
#include "run.h"
#include "scout.h"

#define MIN_WARMUP 1000

int run_fail(struct run *run, int err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(run->result->error, sizeof(run->result->error), format, args);
	va_end(args);
	return err;
}

void run_detail(struct run *run, const char *format, ...)
{
	char *details = run->result->details;
	const size_t used = strlen(details);
	va_list args;

	va_start(args, format);
	vsnprintf(details + used, sizeof(run->result->details) - used, format, args);
	va_end(args);
}

int run_reserve_records(struct run *run, size_t size)
{
	struct blob *records = &run->result->records;

	records->data = kvmalloc(size, GFP_KERNEL | __GFP_NOWARN);
	if (!records->data)
		return run_fail(run, -ENOMEM, "no memory for the records");
	records->capacity = size;
	return 0;
}

void *run_add_record(struct run *run, size_t len)
{
	struct blob *records = &run->result->records;
	void *record = records->data + records->len;

	records->len += len;
	return record;
}

bool is_online_cpu(u32 cpu)
{
	return cpu < nr_cpu_ids && cpu_online(cpu);
}

bool run_is_other_cpu(const struct run *run, u32 cpu)
{
	return is_online_cpu(cpu) && cpu != run->params->cpu;
}

/*
 * The warm-up uses each address or flow at least once, because the first IPv6 look-up of a route on
 * a CPU allocates memory.
 */
u32 run_default_warmup(u32 count)
{
	return max_t(u32, count, MIN_WARMUP);
}

int run_check_stop(struct run *run)
{
	if (signal_pending(current))
		return run_fail(run, -EINTR, "interrupted");
	if (READ_ONCE((run->leader ?: run)->disturbed))
		return run_fail(run, -ENODEV, "a device went away or came up during the run");
	return 0;
}

/*
 * Enters the context of a driver's NAPI poll. Interrupts stay enabled, so they show up in the tail
 * of the histogram.
 */
void run_enter_poll(void) __acquires(RCU)
{
	rcu_read_lock();
	local_bh_disable();
}

void run_leave_poll(void) __releases(RCU)
{
	local_bh_enable();
	rcu_read_unlock();
}

int run_once(struct run *run, run_operation *operate, void *arg, int index, u32 *sample)
{
	int err = run->prepare ? run->prepare(run->prepare_arg, index) : 0;

	if (err)
		return err;
	scout_begin_operation(run);
	cond_resched();
	run_enter_poll();
	/*
	 * Check under RCU, so that isolation.c can wait for an operation that has already passed
	 * this check.
	 */
	err = run_check_stop(run);
	if (!err && smp_processor_id() != run->params->cpu)
		err = run_fail(run, -EAGAIN, "the run was moved off CPU %u", run->params->cpu);
	live_follow(true);
	if (!err)
		err = operate(run, arg, index, sample);
	live_follow(false);
	run_leave_poll();
	scout_end_operation(run);
	return err;
}

/*
 * Memory that is read to evict everything else from the CPU's caches. It is allocated in pieces of
 * 1 MiB, because User Mode Linux maps each page of one large buffer separately, and runs out of
 * mappings.
 */
struct cache_filler {
	u8 **pieces;
	u32 count;
};

/* Allocates `mib` MiB. Call filler_free() afterwards, even if this fails. */
static int filler_allocate(struct cache_filler *filler, u32 mib)
{
	filler->pieces = kcalloc(mib, sizeof(*filler->pieces), GFP_KERNEL);
	if (!filler->pieces)
		return -ENOMEM;
	for (; filler->count < mib; filler->count++) {
		filler->pieces[filler->count] = kvzalloc(SZ_1M, GFP_KERNEL | __GFP_NOWARN);
		if (!filler->pieces[filler->count])
			return -ENOMEM;
	}
	return 0;
}

static void filler_read(const struct cache_filler *filler)
{
	for (u32 i = 0; i < filler->count; i++)
		for (size_t at = 0; at < SZ_1M; at += L1_CACHE_BYTES)
			READ_ONCE(filler->pieces[i][at]);
}

static void filler_free(struct cache_filler *filler)
{
	for (u32 i = 0; i < filler->count; i++)
		kvfree(filler->pieces[i]);
	kfree(filler->pieces);
}

static int take_samples(struct run *run, run_operation *operate, void *arg,
			const struct cache_filler *filler)
{
	const struct params *params = run->params;
	const struct memory_use before = growth_begin(run);
	struct pace pace;

	pace_begin(&pace, params->samples);
	crowd_begin_counting();
	for (u32 i = 0; i < params->samples; i++) {
		int err;

		pace_note(&pace, i);
		filler_read(filler);
		err = run_once(run, operate, arg, (int)i, &run->result->samples[i]);
		if (err)
			return err;
	}
	crowd_end_counting(run);
	pace_end(run, &pace);
	growth_end(run, &before);
	return 0;
}

static int repeat_untimed(struct run *run, run_operation *operate, void *arg, int first, int end)
{
	u32 discarded;
	int err = 0;

	for (int i = first; !err && i < end; i++)
		err = run_once(run, operate, arg, i, &discarded);
	return err;
}

/*
 * Does the warm-up operations. scout.c may still have the meter open, and the meter would slow down
 * the samples. But closing the meter disturbs the CPU's caches. So the meter is closed halfway, and
 * the second half of the warm-up fills the caches again.
 */
static int warm_up(struct run *run, run_operation *operate, void *arg)
{
	const int first = -(int)run->params->warmup, middle = first / 2;
	const int err = repeat_untimed(run, operate, arg, first, middle);

	scout_dismiss(run);
	return err ?: repeat_untimed(run, operate, arg, middle, 0);
}

int run_sample(struct run *run, run_operation *operate, void *arg)
{
	const struct params *params = run->params;
	struct cache_filler filler = {};
	int err;

	if (run->leader)
		return crowd_take_part(run, operate, arg);
	err = filler_allocate(&filler, params->evict_mib);
	if (err)
		run_fail(run, err, "no memory to evict the caches with");
	else
		err = crowd_start(run);
	if (!err)
		err = warm_up(run, operate, arg);
	if (!err)
		err = take_samples(run, operate, arg, &filler);
	if (!err && params->deferred)
		err = deferred_count(run, operate, arg);
	err = crowd_stop(run, err);
	filler_free(&filler);
	if (!err && params->leak_test)
		err = leaks_test(run, operate, arg);
	return err;
}
