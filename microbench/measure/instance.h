/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An instance is a job's scenario, installed in a network namespace of a running machine. These
 * functions install it, run probes and timed rounds in it, and remove it.
 */
#ifndef MEASURE_INSTANCE_H
#define MEASURE_INSTANCE_H

#include "lab/machine.h"
#include "measure/reference.h"
#include "measure/suite.h"

#define CONTROL_LINE_BYTES 1000

/* The caller sets `machine` and `job`, and zeroes the rest. */
struct instance {
	struct machine *machine;
	const struct job *job;
	int netns; /* the number by which the agent knows the namespace */
	struct netns_facts facts;
	/*
	 * The routes as read back from the kernel after --setup, against which look-ups are
	 * verified. It is NULL if they are verified against the scenario's own table.
	 */
	struct reference *reference;
	/*
	 * The routes are old enough for their dst_cache to work. A dst_cache keeps nothing during
	 * the jiffy in which it was created.
	 */
	bool has_settled;
	/*
	 * The number of flows or addresses that the last untimed pass verified, and the number of
	 * addresses that matched a route.
	 */
	size_t verified, hits;
	bool is_delayed; /* each packet takes long to come out, as it does behind netem */
	/* What the last untimed pass of a scenario file observed; see measure/file_output.h. */
	struct file_findings *findings;
	unsigned int paths_taken; /* how many of the ecmp= paths the verified flows took */
	/*
	 * The number of samples that go through the whole input once, such as adding every route of
	 * a table. It is 0 unless the untimed pass reports it.
	 */
	uint32_t pass_samples;
	uint64_t retries; /* timed requests that were sent again because the kernel lacked memory */
	bool has_been_timed;
	bool is_alone; /* leave the other CPUs of cpus= and churn= idle, as a trace requires */
	/*
	 * The result of the first timed round. It has the clock's properties, and the counts of
	 * reallocations and look-ups.
	 */
	struct probe_result first_round;
};

/* A round is `count` samples that are timed in one request to the agent. */
struct round {
	uint32_t *samples;
	uint32_t count;
	size_t start; /* the number of samples in this run before this round */
	/* The number of untimed operations to run afterwards to find leaks, or 0. */
	uint32_t leak_test;
	/*
	 * The number of untimed operations to run afterwards to count deferred work, or 0. When the
	 * agent does the timing and not the module, any value but 0 just turns the counting on.
	 */
	uint32_t deferred;
	bool is_traced;
	/*
	 * If not NULL, receives for each sample the amount of deferred work that ran within it; see
	 * agent/runner.h.
	 */
	uint32_t *overlaps;
	struct probe_result result;
};

/*
 * Installs the scenario in a new namespace. `setup` is a shell command to run there afterwards, or
 * NULL. On failure, err->errnum is EOPNOTSUPP only if the kernel's version or configuration
 * explains the failure.
 */
int instance_install(struct instance *instance, const char *setup, struct srv6_error *err);
int instance_remove(const struct instance *instance, struct srv6_error *err);

/* Sends a control line, unchanged, to the kernel module. srv6bench(4) describes such lines. */
int instance_probe(const struct instance *instance, const char *line, struct answer *answer,
		   struct srv6_error *err);
/* Appends the number of flows and their source to a control line, if the scenario sends packets. */
void instance_append_flows(const struct instance *instance, char line[CONTROL_LINE_BYTES]);
/* Appends the timed CPU, the flows, and the scenario's keys to a control line. */
void instance_append_keys(const struct instance *instance, char line[CONTROL_LINE_BYTES]);
/*
 * Times a round with the kernel module. It completes the control line, runs it, and fills in the
 * round's samples and result. The caller must verify the answer, and then release it.
 */
int instance_time(struct instance *instance, char line[CONTROL_LINE_BYTES], struct round *round,
		  struct answer *answer, struct srv6_error *err);

/*
 * These two verify and time a scenario that the agent runs without the kernel module. The agent
 * verifies each timed round itself.
 */
int instance_verify_in_agent(const struct instance *instance, uint32_t first, uint32_t count,
			     struct answer *answer, struct srv6_error *err);
int instance_time_in_agent(struct instance *instance, uint32_t warmup, struct round *round,
			   struct srv6_error *err);

/*
 * Returns the value for a round's `deferred`: enough operations to cover all the different flows or
 * addresses that a run with this many samples uses.
 */
uint32_t instance_deferred_length(const struct instance *instance, uint32_t samples);

/* The callback with which a kind of measurement times one round and verifies it. */
typedef int round_taker(struct instance *instance, struct round *round, struct srv6_error *err);

#endif
