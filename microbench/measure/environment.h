/* SPDX-License-Identifier: GPL-2.0-only */
/* Fills in a struct environment, which describes the machine that a result was measured on. */
#ifndef MEASURE_ENVIRONMENT_H
#define MEASURE_ENVIRONMENT_H

#include "lab/machine.h"
#include "result/environment.h"

struct environment environment_of_machine(const struct machine *machine,
					  const struct machine_options *options);
/*
 * Describes the host's own kernel. It is used when the host forwards an external tester's traffic
 * on `cpu`, since no agent runs then.
 */
struct environment environment_of_host(int cpu);

/* Records that the clock is the time-stamp counter, and that it runs at this rate. */
void environment_set_tsc(struct environment *environment, double khz);

#endif
