/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * With other_cpus=, those CPUs do the run's operation over and over while its own CPU, the leader,
 * takes the samples. Each of them is a thread that runs the whole probe with a struct run of its own,
 * so a probe needs no code for this.
 *
 * A queue that they share hands its packets to any of them. So a packet is not awaited by the CPU that
 * sent it. In the end, as many must have reached sinks as all of them have sent.
 */
#ifndef KMOD_CROWD_H
#define KMOD_CROWD_H

#include "run.h"

/* The leader calls these four. crowd_stop() must follow also a failure, which it takes and returns. */
int crowd_start(struct run *run);
int crowd_stop(struct run *run, int err);
/* Around the samples. The second adds the fewest operations of another CPU to the run's details. */
void crowd_begin_counting(void);
void crowd_end_counting(struct run *run);

/* What run_sample() does on another CPU. It always fails, which ends the probe there. */
int crowd_take_part(struct run *run, run_operation *operate, void *arg);

#endif
