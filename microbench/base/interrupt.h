/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns signals into a flag, for work that must clean up or save its results before it ends. */
#ifndef MICROBENCH_BASE_INTERRUPT_H
#define MICROBENCH_BASE_INTERRUPT_H

#include <signal.h>

extern volatile sig_atomic_t interrupted;

/* After this call, SIGINT, SIGTERM and SIGHUP set `interrupted` and do not end the process. */
void interrupt_catch(void);

#endif
