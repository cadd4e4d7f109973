/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The work that a probe's operation leaves to be done after its window. It is counted in a pass of its
 * own, since the meter's tracepoints would add to the samples.
 */
#ifndef KMOD_DEFERRED_H
#define KMOD_DEFERRED_H

#include "run.h"

/*
 * Does up to params->deferred operations, and adds their mean deferred cost to the run's details. It
 * adds nothing in a kernel without the tracepoints.
 */
int deferred_count(struct run *run, run_operation *operate, void *arg);

#endif
