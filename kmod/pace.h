/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The pace of the CPU: the time of a fixed loop, taken now and then between a run's samples. It
 * depends on no kernel code. So where it is long, the core was slow or was shared with its other
 * thread, and the samples around it are too long as well.
 */
#ifndef KMOD_PACE_H
#define KMOD_PACE_H

#include "run.h"

#define PACE_READINGS 16

struct pace {
	u32 stride; /* samples between two readings; 0 if the clock measures no real time */
	u32 count;
	u32 readings[PACE_READINGS];
};

void pace_begin(struct pace *pace, u32 samples);
/* To be called before each sample. */
void pace_note(struct pace *pace, u32 index);
/* Adds the median reading to the run's details. */
void pace_end(struct run *run, const struct pace *pace);

#endif
