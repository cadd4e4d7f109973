/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The meter times deferred work, which is work that a task causes but the kernel does later: RCU
 * callbacks, network softirqs, workqueue items, and the timers that timers.h tracks. There is only
 * one meter, and its user must hold bench_lock in files.c.
 */
#ifndef KMOD_METER_H
#define KMOD_METER_H

#include <srv6bench/abi.h>

/*
 * Attaches the meter to the calling task, which must stay on its CPU. The meter adds to `totals`
 * until it is closed. `is_for_user` selects the clock that user space reads. Returns -EOPNOTSUPP if
 * the kernel lacks the tracepoints.
 */
int meter_open(struct srv6bench_meter *totals, bool is_for_user);
void meter_close(void);

/*
 * Sleeps long enough for any pending timer or work item to finish, judging by the slowest that the
 * meter has seen so far. Call it before meter_start(): code that finds its timer or work item
 * already pending does not queue it again, so the meter would miss that work.
 */
void meter_settle(void);

/* Starts counting the work that the task defers, until meter_stop(). */
void meter_start(void);
/*
 * Keeps the work of the current count from being announced to a debugger (see tracing.h). Use this
 * when the count will be discarded, since such a count may include any amount of work from other
 * operations.
 */
void meter_ignore(void);
/*
 * Waits for the work that was deferred since meter_start(). Returns -EOVERFLOW if there were too
 * many work items or timers to track, or if the work did not end. If `is_strict`, returns -EAGAIN
 * when another task may have queued RCU callbacks meanwhile; the totals must then be discarded.
 */
int meter_stop(bool is_strict);

/* The functions below do nothing unless the calling task is the one that opened the meter. */

/*
 * Tells the meter that the task is only waiting, which may last many grace periods. While the task
 * is paused, RCU callbacks that other code queues on its CPU are not counted.
 */
void meter_set_paused(bool is_paused);
/* The time that the task itself spends between these two calls counts as deferred work. */
void meter_begin_own(void);
void meter_end_own(void);
/*
 * Network softirqs that run between these two calls are not counted, because the timed sample
 * already includes them.
 */
void meter_hold(void);
void meter_release(void);

#endif
