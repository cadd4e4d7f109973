/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Measures the deferred work of a probe's operation: RCU callbacks, softirqs, work items and timers
 * that run after the timed window. This takes a separate pass, because the tracepoints that the
 * meter (meter.h) uses would slow down the samples.
 */
#ifndef KMOD_DEFERRED_H
#define KMOD_DEFERRED_H

#include "run.h"

/*
 * Counts the deferred work of up to params->deferred operations, and adds the mean cost to the
 * run's details. It adds nothing if the kernel lacks the tracepoints.
 */
int deferred_count(struct run *run, run_operation *operate, void *arg);

#endif
