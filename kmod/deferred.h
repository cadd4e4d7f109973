/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The work that an operation leaves to be done after its window: RCU callbacks, the network's
 * softirqs, and items of workqueues. It is counted in a pass of its own, since the tracepoints that
 * show it would add to the samples. Timers are not counted.
 */
#ifndef KMOD_DEFERRED_H
#define KMOD_DEFERRED_H

#include "run.h"

/*
 * Does up to params->deferred operations, and adds their mean deferred cost to the run's details. It
 * adds nothing in a kernel without the tracepoints.
 */
int deferred_count(struct run *run, run_operation *operate, void *arg);

/* The next four do nothing outside that pass. What the task does between these two counts too. */
void deferred_begin_own(void);
void deferred_end_own(void);
/* These two lie around a window in which softirqs may run, since those are then part of the sample. */
void deferred_hold(void);
void deferred_release(void);

#endif
