/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Breakpoint locations that let a debugger outside the kernel single-step through exactly one timed
 * window.
 */
#ifndef KMOD_TRACING_H
#define KMOD_TRACING_H

#include <linux/sched.h>
#include <linux/sched/task_stack.h>

#include <srv6bench/abi.h>

/*
 * An empty function on which the debugger sets a breakpoint. The debugger reads the arguments to
 * find the current task's struct and stack.
 */
void tracing_point(const void *task, size_t task_size, const void *stack, size_t stack_size);

/*
 * Like tracing_point(), but for deferred work. The event SRV6BENCH_DEFERRED_WINDOW announces a
 * timed window. That window starts at the next instruction that reads the clock, and ends when the
 * same instruction runs again.
 */
void tracing_deferred(enum srv6bench_deferred_event event);

/*
 * Call this just before a timed window starts. Operations with a negative index, such as the
 * warm-up, are not announced to the debugger.
 */
static inline void tracing_announce(int index)
{
	if (index >= 0)
		tracing_point(current, sizeof(*current), task_stack_page(current), THREAD_SIZE);
}

#endif
