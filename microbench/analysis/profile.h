/* SPDX-License-Identifier: GPL-2.0-only */
/* Profiling the forwarding CPU with perf, while a generator loads it. */
#ifndef ANALYSIS_PROFILE_H
#define ANALYSIS_PROFILE_H

#include "analysis/stacks.h"
#include "measure/throughput/generator.h"

/* Runs one trial of the generator's first job, and gives the kernel's stacks during it. */
int profile_trial(struct generator *generator, struct trial *trial, struct stacks *stacks,
		  struct srv6_error *err);

#endif
