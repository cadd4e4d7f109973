// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched/task_stack.h>
#include <net/sock.h>
#include <trace/events/timer.h>

#include "compat.h"
#include "hooks.h"
#include "pointer_set.h"
#include "timers.h"

#define LONGEST_DELAY HZ

struct address_range {
	uintptr_t start;
	size_t size;
};

struct cpu_timers {
	/* The followed timer that was last dequeued, to be run or cancelled. */
	const void *detached;
	const void *ended; /* the followed hrtimer whose callback has just returned */
	bool is_in_followed; /* the callback of a followed timer is running */
	/* An unrelated timer's callback is running; ignore the timers that it arms. */
	bool is_in_other;
};

static const struct timer_watcher *watcher;
static struct pointer_set pending;
static DEFINE_PER_CPU(struct cpu_timers, cpu_timers);
static struct address_range ignored[2];
static bool draining;
static unsigned long draining_since;
static unsigned long longest_delay;

static bool is_ignored(const void *timer)
{
	for (size_t i = 0; i < ARRAY_SIZE(ignored); i++)
		if ((uintptr_t)timer - ignored[i].start < ignored[i].size)
			return true;
	/*
	 * A timer on the current task's stack only wakes that task from a sleep, so it is not
	 * deferred work.
	 */
	return object_is_on_stack(timer);
}

static void on_armed(const void *timer, long delay)
{
	const long waited = draining ? (long)(jiffies - draining_since) : 0;
	struct cpu_timers *cpu = raw_cpu_ptr(&cpu_timers);
	/*
	 * An hrtimer whose callback asks for a restart is rearmed only after the callback has
	 * returned.
	 */
	const bool is_restarted = cpu->ended == timer && in_serving_softirq();

	pointer_set_remove(&pending, timer);
	if (waited + delay > LONGEST_DELAY || hardirq_count() || is_ignored(timer))
		return;
	if (cpu->is_in_other && in_serving_softirq())
		return;
	if (!is_restarted && !watcher->claim())
		return;
	cpu->ended = NULL;
	if (pointer_set_add(&pending, timer))
		longest_delay = max_t(long, longest_delay, max(delay, 1L));
	else
		watcher->lose();
}

/*
 * Handles the cancel tracepoints. The kernel also fires them just before it runs a timer, so the
 * timer is remembered for on_entry().
 */
static void on_detached(const void *timer)
{
	struct cpu_timers *cpu = raw_cpu_ptr(&cpu_timers);

	if (pointer_set_remove(&pending, timer))
		cpu->detached = timer;
	else if (cpu->detached == timer)
		cpu->detached = NULL;
}

static void on_entry(const void *timer)
{
	struct cpu_timers *cpu = raw_cpu_ptr(&cpu_timers);

	if (hardirq_count())
		return;
	cpu->is_in_followed = cpu->detached == timer || pointer_set_has(&pending, timer);
	cpu->is_in_other = !cpu->is_in_followed;
	cpu->detached = NULL;
	cpu->ended = NULL;
	if (cpu->is_in_followed)
		watcher->begin();
	pointer_set_remove(&pending, timer);
}

static void on_exit(void)
{
	struct cpu_timers *cpu = raw_cpu_ptr(&cpu_timers);

	if (hardirq_count())
		return;
	if (cpu->is_in_followed)
		watcher->end();
	cpu->is_in_followed = false;
	cpu->is_in_other = false;
}

static void on_timer_start(void *data, struct timer_list *timer,
			   unsigned long expiry TIMER_START_MORE_ARGS)
{
	on_armed(timer, (long)(timer->expires - jiffies));
}

static void on_timer_cancel(void *data, struct timer_list *timer)
{
	on_detached(timer);
}

static void on_timer_entry(void *data, struct timer_list *timer, unsigned long base_clock)
{
	on_entry(timer);
}

static void on_timer_exit(void *data, struct timer_list *timer)
{
	on_exit();
}

/*
 * Only soft hrtimers are followed. The others run in the hardware interrupt, and either belong to
 * the scheduler or only raise a softirq.
 */
static void on_hrtimer_start(void *data, struct hrtimer *timer, enum hrtimer_mode mode)
{
	ktime_t delay;

	if (!timer->is_soft)
		return;
	delay = ktime_sub(hrtimer_get_softexpires(timer), hrtimer_cb_get_time(timer));
	on_armed(timer, (long)nsecs_to_jiffies(clamp_t(s64, delay, 0, 2 * NSEC_PER_SEC)));
}

static void on_hrtimer_start_3(void *data, struct hrtimer *timer, enum hrtimer_mode mode,
			       bool was_armed)
{
	on_hrtimer_start(data, timer, mode);
}

static void on_hrtimer_cancel(void *data, struct hrtimer *timer)
{
	on_detached(timer);
}

static void on_hrtimer_entry(void *data, struct hrtimer *timer, HRTIMER_ENTRY_TIME now)
{
	on_entry(timer);
}

static void on_hrtimer_exit(void *data, struct hrtimer *timer)
{
	struct cpu_timers *cpu = raw_cpu_ptr(&cpu_timers);

	if (cpu->is_in_followed && !hardirq_count())
		cpu->ended = timer;
	on_exit();
}

static struct hook hooks[] = {
	{ "timer_expire_exit", on_timer_exit },
	{ "timer_expire_entry", on_timer_entry },
	{ "timer_cancel", on_timer_cancel },
	{ "timer_start", on_timer_start },
	{ "hrtimer_expire_exit", on_hrtimer_exit },
	{ "hrtimer_expire_entry", on_hrtimer_entry },
	{ "hrtimer_cancel", on_hrtimer_cancel },
	{ "hrtimer_start", COMPAT_HRTIMER_START(on_hrtimer_start, on_hrtimer_start_3) },
};

int timers_watch(const struct timer_watcher *new_watcher)
{
	int cpu;

	watcher = new_watcher;
	draining = false;
	pointer_set_clear(&pending);
	for_each_possible_cpu(cpu) per_cpu(cpu_timers, cpu) = (struct cpu_timers){};
	return hooks_attach(hooks, ARRAY_SIZE(hooks));
}

void timers_unwatch(void)
{
	hooks_detach(hooks, ARRAY_SIZE(hooks));
}

unsigned long timers_longest_delay(void)
{
	return longest_delay;
}

bool timers_are_pending(void)
{
	/*
	 * Give up on the remaining timers after two seconds. A deferrable timer does not wake an
	 * idle CPU, so it may never run.
	 */
	if (draining && time_after(jiffies, draining_since + 2 * LONGEST_DELAY))
		pointer_set_clear(&pending);
	return !pointer_set_is_empty(&pending);
}

void timers_set_draining(bool is_draining)
{
	draining_since = jiffies;
	draining = is_draining;
}

static struct address_range range_of(const struct socket *socket)
{
	if (!socket || socket->type != SOCK_STREAM)
		return (struct address_range){};
	return (struct address_range){ (uintptr_t)socket->sk, socket->sk->sk_prot->obj_size };
}

void timers_ignore_sockets(const struct socket *first, const struct socket *second)
{
	ignored[0] = range_of(first);
	ignored[1] = range_of(second);
}

void timers_ignore_all(void)
{
	ignored[0] = (struct address_range){ 0, SIZE_MAX };
}
