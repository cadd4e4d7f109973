/* SPDX-License-Identifier: GPL-2.0-only */
/* For work that must clean up, or save what it has, before it ends on a signal. */
#ifndef MICROBENCH_BASE_INTERRUPT_H
#define MICROBENCH_BASE_INTERRUPT_H

#include <signal.h>

extern volatile sig_atomic_t interrupted;

/* From now on SIGINT, SIGTERM and SIGHUP only set `interrupted`. */
void interrupt_catch(void);

#endif
