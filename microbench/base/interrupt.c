// SPDX-License-Identifier: GPL-2.0-only
/* The signal handler only sets a flag, which long-running work checks between its steps. */
#include "base/interrupt.h"

volatile sig_atomic_t interrupted;

static void on_signal(int number)
{
	interrupted = 1;
}

void interrupt_catch(void)
{
	signal(SIGINT, on_signal);
	signal(SIGTERM, on_signal);
	signal(SIGHUP, on_signal);
}
