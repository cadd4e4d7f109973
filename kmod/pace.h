/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Measures the CPU's "pace": the time that a fixed loop takes, read at intervals between a run's
 * samples. The loop uses no kernel code. So a long reading means that the core was slow, or was
 * shared with its other hardware thread, and that the samples around the reading are too long as
 * well.
 */
#ifndef KMOD_PACE_H
#define KMOD_PACE_H

#include "run.h"

#define PACE_READINGS 16

struct pace {
	/* The number of samples between readings; 0 if the clock does not measure real time. */
	u32 stride;
	u32 count;
	u32 readings[PACE_READINGS];
};

void pace_begin(struct pace *pace, u32 samples);
/* Call this before each sample. It times the loop once every `stride` samples. */
void pace_note(struct pace *pace, u32 index);
/* Adds the median reading to the run's details. */
void pace_end(struct run *run, const struct pace *pace);

#endif
