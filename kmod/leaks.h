/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tests whether an operation leaks memory. A kernel that leaks skips the work of freeing, and so
 * would look faster.
 */
#ifndef KMOD_LEAKS_H
#define KMOD_LEAKS_H

#include "run.h"

/*
 * Does untimed passes of params->leak_test operations each, and adds the result to the run's
 * details. A leak does not fail the run. Nothing is added if this kernel cannot give an exact
 * count.
 */
int leaks_test(struct run *run, run_operation *operate, void *arg);

#endif
