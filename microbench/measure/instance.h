/* SPDX-License-Identifier: GPL-2.0-only */
/* An instance is a job's scenario, installed in a namespace of a running machine. */
#ifndef MEASURE_INSTANCE_H
#define MEASURE_INSTANCE_H

#include "lab/machine.h"
#include "measure/suite.h"

#define CONTROL_LINE_BYTES 256

/* Set the first two, and leave the rest zero. */
struct instance {
	struct machine *machine;
	const struct job *job;
	int netns; /* the agent's number for it */
	struct netns_facts facts;
	uint32_t timed; /* samples so far */
	struct probe_result first_round; /* which has the clock's facts and the counters */
};

/* `setup` is a shell command to run there afterwards, or NULL. */
int instance_install(struct instance *instance, const char *setup, struct srv6_error *err);
int instance_remove(const struct instance *instance, struct srv6_error *err);

/* Runs a control line of the module as it is. */
int instance_probe(const struct instance *instance, const char *line, struct answer *answer,
		   struct srv6_error *err);
/*
 * Times a round. It adds the scenario's keys, the count and the CPU to the control line, and copies
 * the samples out. The caller must still verify the answer, and release it.
 */
int instance_time(struct instance *instance, char line[CONTROL_LINE_BYTES], uint32_t *samples,
		  uint32_t count, struct answer *answer, struct srv6_error *err);

#endif
