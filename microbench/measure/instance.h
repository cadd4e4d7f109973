/* SPDX-License-Identifier: GPL-2.0-only */
/* An instance is a job's scenario, installed in a namespace of a running machine. */
#ifndef MEASURE_INSTANCE_H
#define MEASURE_INSTANCE_H

#include "lab/machine.h"
#include "measure/reference.h"
#include "measure/suite.h"

#define CONTROL_LINE_BYTES 1000

/* Set the first two, and leave the rest zero. */
struct instance {
	struct machine *machine;
	const struct job *job;
	int netns; /* the agent's number for it */
	struct netns_facts facts;
	struct reference *reference; /* its routes after --setup; NULL if they are the scenario's */
	bool has_settled; /* its routes are old enough for the kernel to cache them */
	size_t verified, hits; /* flows or addresses of the last untimed pass, and those that hit */
	bool is_delayed; /* each operation waits long for its outcome, as behind netem */
	struct file_findings
		*findings; /* of a file's last untimed pass; see measure/file_output.h */
	unsigned int paths_taken; /* by those flows, of the paths of ecmp= */
	uint32_t
		pass_samples; /* that go through its input once, if the untimed pass tells; else 0 */
	uint64_t retries; /* of timed requests for which the kernel had no memory at first */
	bool has_been_timed;
	bool is_alone; /* the other CPUs of cpus= and churn= stay idle, as they do in a trace */
	struct probe_result first_round; /* which has the clock's facts and the counters */
};

/* So many operations, timed in one go. */
struct round {
	uint32_t *samples;
	uint32_t count;
	size_t start; /* how many samples of the run come before it */
	uint32_t leak_test; /* untimed operations to follow it, to test for a leak; 0 for none */
	/* Likewise, to count the work that they defer. The agent only asks whether it is 0. */
	uint32_t deferred;
	bool is_traced;
	uint32_t *overlaps; /* of the samples, if they are wanted; see agent/runner.h */
	struct probe_result result;
};

/*
 * `setup` is a shell command to run there afterwards, or NULL. The errnum is EOPNOTSUPP only if the
 * kernel's version or configuration explains the failure.
 */
int instance_install(struct instance *instance, const char *setup, struct srv6_error *err);
int instance_remove(const struct instance *instance, struct srv6_error *err);

/* Runs a control line of the module as it is. */
int instance_probe(const struct instance *instance, const char *line, struct answer *answer,
		   struct srv6_error *err);
/* Adds the scenario's flows to a control line, if it sends packets. */
void instance_append_flows(const struct instance *instance, char line[CONTROL_LINE_BYTES]);
/* Adds those, the scenario's keys and the CPU to a control line. */
void instance_append_keys(const struct instance *instance, char line[CONTROL_LINE_BYTES]);
/*
 * Times a round. It completes the control line, and fills in the round's samples and result. The
 * caller must still verify the answer, and release it.
 */
int instance_time(struct instance *instance, char line[CONTROL_LINE_BYTES], struct round *round,
		  struct answer *answer, struct srv6_error *err);

/* These two are for a scenario with no module. The agent has verified such a round itself. */
int instance_verify_in_agent(const struct instance *instance, uint32_t first, uint32_t count,
			     struct answer *answer, struct srv6_error *err);
int instance_time_in_agent(struct instance *instance, uint32_t warmup, struct round *round,
			   struct srv6_error *err);

/* How many operations to ask for as a round's `deferred`, to cover all that so many samples take. */
uint32_t instance_deferred_length(const struct instance *instance, uint32_t samples);

/* A kind's way to take and verify a round. */
typedef int round_taker(struct instance *instance, struct round *round, struct srv6_error *err);

#endif
