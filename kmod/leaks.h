/* SPDX-License-Identifier: GPL-2.0-only */
/* The test for a leak of memory. A kernel that leaks skips the work of freeing, and so looks faster. */
#ifndef KMOD_LEAKS_H
#define KMOD_LEAKS_H

#include "run.h"

/*
 * Does untimed passes of params->leak_test operations, and adds the outcome to the run's details.
 * A leak does not fail the run. It adds nothing if this kernel gives no exact count.
 */
int leaks_test(struct run *run, run_operation *operate, void *arg);

#endif
