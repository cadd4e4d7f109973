/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A count of deferred work must wait for the timers and work items of earlier operations, so it must know
 * how long those take (see meter_settle()). The meter can follow a timer only from the moment it is armed,
 * and later operations may find it armed already. So the first untimed operations in each network namespace
 * run under the meter. They are usually those of the scenario's verification.
 */
#ifndef KMOD_SCOUT_H
#define KMOD_SCOUT_H

#include "run.h"

/* These two lie around each operation. The first may sleep. */
void scout_begin_operation(struct run *run);
void scout_end_operation(const struct run *run);
/* Closes the meter, if the scout has opened it. It may sleep. */
void scout_finish(void);
/* Does the same, and keeps the scout from opening the meter in this namespace later. */
void scout_dismiss(struct run *run);

#endif
