/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A runner is code in the agent that verifies and times a scenario without the kernel module. There
 * are runners for BPF look-ups and for the control plane.
 */
#ifndef AGENT_RUNNER_H
#define AGENT_RUNNER_H

#include "protocol/messages.h"
#include "scenario/scenario.h"

struct netns;

/* The two parts of a runner's reply: the fixed result, and a stream for the reply's data. */
struct runner_output {
	struct probe_result *result;
	FILE *data;
};

/*
 * The samples of one round. overlaps[i] is the part of samples[i] that was spent on deferred work
 * which ran during the timed window.
 */
struct runner_samples {
	uint32_t *samples, *overlaps;
};

/*
 * The operations of a runner. open(), verify() and time() are called inside the scenario's
 * namespace.
 */
struct runner_kind {
	/*
	 * Creates the runner's state. The scenario's devices and configuration are already
	 * installed. If *state is set, close() is called for it even when open() fails.
	 */
	int (*open)(struct netns *netns, const struct scenario *scenario, void **state,
		    struct srv6_error *err);
	/* Runs the untimed pass, which checks that the kernel gives the right results. */
	int (*verify)(void *state, const struct timing_request *request,
		      struct runner_output *output, struct srv6_error *err);
	/* Takes request->count samples. The overlaps are already zeroed. */
	int (*time)(void *state, const struct timing_request *request, struct runner_samples round,
		    struct probe_result *result, struct srv6_error *err);
	void (*close)(void *state);
};

/* Returns the runner's operations, or NULL for a scenario that the module or a command runs. */
const struct runner_kind *runner_of(enum scenario_runner runner);
/* These two handle REQUEST_VERIFY and REQUEST_TIME. */
int runner_verify(const struct netns *netns, const struct request *request,
		  struct runner_output *output, struct srv6_error *err);
int runner_time(const struct netns *netns, const struct request *request,
		struct runner_output *output, struct srv6_error *err);

#endif
