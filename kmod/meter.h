/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The meter times the work that a task leaves to be done later: RCU callbacks, the network's softirqs,
 * items of workqueues, and the timers that timers.h follows. The machine has one meter, and its user must hold
 * the lock of files.c.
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

/* The work that the task defers between these two calls is counted. */
void meter_start(void);
/*
 * Waits for that work. Returns -EOVERFLOW if it had too many work items, or they did not end. If `is_strict`, it
 * returns -EAGAIN, and the totals mean nothing, if another task may have queued callbacks meanwhile.
 */
int meter_stop(bool is_strict);

/* The next four do nothing while the meter is closed. What the task does between these two counts too. */
void meter_begin_own(void);
void meter_end_own(void);
/* These two lie around a window in which softirqs may run, since those are then part of the sample. */
void meter_hold(void);
void meter_release(void);

#endif
