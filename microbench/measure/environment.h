/* SPDX-License-Identifier: GPL-2.0-only */
/* Filling in a result's environment from the machine that was measured. */
#ifndef MEASURE_ENVIRONMENT_H
#define MEASURE_ENVIRONMENT_H

#include "lab/machine.h"
#include "result/environment.h"

struct environment environment_of_machine(const struct machine *machine,
					  const struct machine_options *options);
/* Of this machine's own kernel, where it forwards on that CPU without an agent. */
struct environment environment_of_host(int cpu);

/* Records that cycles are ticks of the time-stamp counter, and its rate. */
void environment_set_tsc(struct environment *environment, double khz);

#endif
