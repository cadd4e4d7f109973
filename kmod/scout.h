/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A count of deferred work must wait for the timers and work items of earlier operations, so it must know
 * how long those take (see meter_settle()). The meter sees one only when an operation finds it idle. So the
 * first operations in each network namespace run under the meter, until their run ends. That run is usually
 * the scenario's verification.
 */
#ifndef KMOD_SCOUT_H
#define KMOD_SCOUT_H

#include "run.h"

/* These two lie around each operation. The first may sleep. */
void scout_begin_operation(struct run *run);
void scout_end_operation(const struct run *run);
/* Closes the meter, if the scout has opened it. It may sleep. */
void scout_finish(void);

#endif
