/* SPDX-License-Identifier: GPL-2.0-only */
/* One job on one running machine: prepared once, then timed in rounds. Each round is verified. */
#ifndef MICROBENCH_MEASURE_TRIAL_H
#define MICROBENCH_MEASURE_TRIAL_H

#include "lab/machine.h"
#include "measure/plan.h"

struct trial {
	struct machine *machine;
	const struct job *job;
	int id; /* the agent's */
	uint32_t routes; /* as the kernel counts them */
	uint32_t matched; /* of the addresses drawn */
	double load_seconds;
	int64_t table_bytes;
	int out_ifindex;
	uint32_t timed; /* samples so far */
	json_t *details; /* the module's words on the first round, which also counts */
};

/* trial has its machine and job set, and the rest zero. */
int trial_prepare(struct trial *trial, const char *setup, struct srv6_error *err);
int trial_round(struct trial *trial, uint32_t *samples, uint32_t count, struct srv6_error *err);
/* In place of rounds: the module's guard probe, whose words go into details. */
int trial_guard(struct trial *trial, struct srv6_error *err);
int trial_release(struct trial *trial, struct srv6_error *err);

#endif
