/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Rounds that the machine's other work has spoilt. A round is disturbed if the CPU was taken away in
 * the middle of a sample, by preemption or by a hypervisor, or if the module's fixed loop ran slower
 * than it does at this machine's better moments.
 *
 * Such rounds are taken again after a run's last one, by both sides, for at most as many turns again.
 */
#ifndef MEASURE_DISTURBANCE_H
#define MEASURE_DISTURBANCE_H

#include "measure/sampling.h"

void disturbance_note_round(struct series *series, uint32_t index, const struct round *round);
/* Returns false if no round of this run is disturbed, or no turn is left to repeat one. */
bool disturbance_choose_repeat(struct series *series, uint32_t *index);
/* Whether that round is disturbed for this series, or for the same job on the other side. */
bool round_is_disturbed(const struct series *series, uint32_t run, uint32_t index);
/* Whether it has too few good rounds to give a figure: of its pairs, or else of its median. */
bool run_is_disturbed(const struct series *series, uint32_t run);
/* NULL where time is not real. */
const struct disturbance *disturbance_of(const struct series *series);

#endif
