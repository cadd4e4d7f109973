/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Detects rounds of samples that other load on the machine has spoilt. A round is disturbed if the
 * CPU was taken away during a sample, by preemption or by a hypervisor. It is also disturbed if its
 * pace, which is the time of a fixed reference loop, is clearly slower than this machine's best.
 *
 * Disturbed rounds are repeated after the last round of a run, by both sides of a comparison. The
 * repeats can at most double the number of rounds.
 */
#ifndef MEASURE_DISTURBANCE_H
#define MEASURE_DISTURBANCE_H

#include "measure/sampling.h"

void disturbance_note_round(struct series *series, uint32_t index, const struct round *round);
/*
 * Chooses a disturbed round of the current run to repeat, and stores its number in *index. Returns
 * false if no repeat is needed, or if the run has used up its repeats.
 */
bool disturbance_choose_repeat(struct series *series, uint32_t *index);
/*
 * Returns true if that round is disturbed in this series, or in the other side's series for the
 * same job.
 */
bool round_is_disturbed(const struct series *series, uint32_t run, uint32_t index);
/*
 * Returns true if the run has too few undisturbed rounds to give a reliable figure. At least half
 * of its rounds must be undisturbed. If two sides take turns, LEAST_PAIRS undisturbed rounds are
 * also enough.
 */
bool run_is_disturbed(const struct series *series, uint32_t run);
/* Returns the counts of disturbed rounds, or NULL if the machine does not measure real time. */
const struct disturbance *disturbance_of(const struct series *series);

#endif
