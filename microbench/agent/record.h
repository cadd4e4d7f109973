/* SPDX-License-Identifier: GPL-2.0-only */
/* Records the kernel stacks of one CPU with perf. Only one recording can be active at a time. */
#ifndef MICROBENCH_AGENT_RECORD_H
#define MICROBENCH_AGENT_RECORD_H

#include <srv6/error.h>

/* Starts perf, and returns once perf is recording. */
int record_start(int cpu, struct srv6_error *err);
/*
 * Stops the recording, and returns the output of `perf script`, which the caller frees. For each
 * sample it lists the stack's functions, innermost first.
 */
char *record_stop(struct srv6_error *err);
/* Stops the recording and discards its output. Does nothing if there is no recording. */
void record_abandon(void);

#endif
