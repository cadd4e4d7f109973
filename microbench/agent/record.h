/* SPDX-License-Identifier: GPL-2.0-only */
/* perf, recording one CPU's kernel stacks. There is one recording at a time. */
#ifndef MICROBENCH_AGENT_RECORD_H
#define MICROBENCH_AGENT_RECORD_H

#include <srv6/error.h>

/* Returns once it is recording. */
int record_start(int cpu, struct srv6_error *err);
/* Returns the output of `perf script`: for each sample, its functions from the innermost. */
char *record_stop(struct srv6_error *err);
/* Does nothing if there is no recording. */
void record_abandon(void);

#endif
