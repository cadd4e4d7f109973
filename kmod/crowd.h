/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Implements other_cpus=, which measures an operation while other CPUs are doing it too. The CPUs
 * together are called a crowd. The run's own CPU, the leader, takes the samples, while each other
 * CPU, a member, repeats the same operation. A member is a thread that runs the whole probe with
 * its own struct run, so probes need no code for this.
 *
 * If the CPUs share a queue, any of them may dequeue a packet. So a CPU does not wait for the
 * packet that it sent. Instead, at the end of the run, the number of packets that reached the sinks
 * must equal the number that all CPUs together expected.
 */
#ifndef KMOD_CROWD_H
#define KMOD_CROWD_H

#include "run.h"

/*
 * The leader calls the next four functions. Call crowd_stop() even if crowd_start() or the run has
 * failed. It takes the run's error so far, and returns the final error.
 */
int crowd_start(struct run *run);
int crowd_stop(struct run *run, int err);
/*
 * Call these before and after taking the samples. crowd_end_counting() adds to the run's details
 * the number of operations that the slowest member did in between.
 */
void crowd_begin_counting(void);
void crowd_end_counting(struct run *run);

/*
 * Takes the place of run_sample() on a member's CPU, and repeats the operation until the leader
 * stops it. It always returns an error (normally -ECANCELED), so that the member's probe ends.
 */
int crowd_take_part(struct run *run, run_operation *operate, void *arg);

#endif
