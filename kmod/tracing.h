/* SPDX-License-Identifier: GPL-2.0-only */
/* What a debugger outside the kernel needs in order to step through one window. */
#ifndef KMOD_TRACING_H
#define KMOD_TRACING_H

#include <linux/sched.h>
#include <linux/sched/task_stack.h>

#include <srv6bench/abi.h>

/* It does nothing, and is the place for a breakpoint. The arguments are for the debugger to read. */
void tracing_point(const void *task, size_t task_size, const void *stack, size_t stack_size);

/*
 * The same for deferred work. After SRV6BENCH_DEFERRED_WINDOW, a window lies between the next reading
 * of the clock and the next execution of that same instruction.
 */
void tracing_deferred(enum srv6bench_deferred_event event);

/* To be called just before a window opens. The warm-up, whose index is negative, is passed over. */
static inline void tracing_announce(int index)
{
	if (index >= 0)
		tracing_point(current, sizeof(*current), task_stack_page(current), THREAD_SIZE);
}

#endif
