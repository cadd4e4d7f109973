/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The meter times the work that a task leaves to be done later: RCU callbacks, the network's softirqs,
 * items of workqueues, and the timers that timers.h follows. The machine has one meter, and its user must
 * hold the lock of files.c.
 */
#ifndef KMOD_METER_H
#define KMOD_METER_H

#include <srv6bench/abi.h>

/*
 * Attaches the meter to the calling task, which must stay on its CPU. The meter adds to `totals` until
 * it is closed. Returns -EOPNOTSUPP in a kernel without the tracepoints.
 */
int meter_open(struct srv6bench_meter *totals, bool is_for_user);
void meter_close(void);

/*
 * Code that finds its timer or work item pending does not queue it again, so the meter would never see it.
 * This sleeps for as long as any that the meter has followed can take. Whatever operations have queued
 * while the meter was stopped has then ended.
 */
void meter_settle(void);

/* The work that the task defers between these two calls is counted. */
void meter_start(void);
/* Hides the rest of this count from a debugger. It may hold any amount of other operations' work. */
void meter_ignore(void);
/*
 * Waits for that work. Returns -EOVERFLOW if it had too many work items, or did not end. If `is_strict`, it
 * returns -EAGAIN, and the totals mean nothing, if another task may have queued callbacks meanwhile.
 */
int meter_stop(bool is_strict);

/* The functions below do nothing unless the caller has opened the meter. */

/* The task is paused while it only waits for its deferred work, which may take many grace periods. */
void meter_set_paused(bool is_paused);
/* What the task itself does between these two calls counts as deferred work. */
void meter_begin_own(void);
void meter_end_own(void);
/* Between these two calls the network's softirqs are not counted, since they are part of a sample. */
void meter_hold(void);
void meter_release(void);

#endif
