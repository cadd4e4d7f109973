/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The scout learns how long a scenario's timers and work items take. Before deferred work is
 * counted, meter_settle() waits that long, so that the timers and work items of earlier operations
 * have finished.
 *
 * The meter can track a timer only if it sees the timer being armed, and later operations may find
 * the timer already armed. So the scout runs the very first operations in each network namespace
 * under the meter. Those are untimed, and are usually the operations that verify the scenario.
 */
#ifndef KMOD_SCOUT_H
#define KMOD_SCOUT_H

#include "run.h"

/* Call these two before and after each operation. scout_begin_operation() may sleep. */
void scout_begin_operation(struct run *run);
void scout_end_operation(const struct run *run);
/* Closes the meter, if the scout has opened it. It may sleep. */
void scout_finish(void);
/* Like scout_finish(), but also keeps the scout from opening the meter in this namespace later. */
void scout_dismiss(struct run *run);

#endif
