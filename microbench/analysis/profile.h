/* SPDX-License-Identifier: GPL-2.0-only */
/* Profiles the CPU that forwards packets with perf, while a traffic generator loads it. */
#ifndef ANALYSIS_PROFILE_H
#define ANALYSIS_PROFILE_H

#include "analysis/stacks.h"
#include "measure/throughput/generator.h"

/*
 * Runs one trial of the generator's first job, and fills `stacks` with the kernel call stacks that
 * perf sampled during the trial.
 */
int profile_trial(struct generator *generator, struct trial *trial, struct stacks *stacks,
		  struct srv6_error *err);

#endif
