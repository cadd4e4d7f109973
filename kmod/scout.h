/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A count of deferred work must wait for the timers that earlier operations have armed, so it must know
 * their delays (see timers_settle()). A timer can be seen only by the operation that finds it idle. So the
 * first run in each namespace that does any operation is watched, which is usually its verification.
 */
#ifndef KMOD_SCOUT_H
#define KMOD_SCOUT_H

#include "run.h"

/* These two lie around each operation. The first may sleep. */
void scout_begin_operation(struct run *run);
void scout_end_operation(const struct run *run);
/* Ends the watch, if there is one. */
void scout_finish(void);

#endif
