/* SPDX-License-Identifier: GPL-2.0-only */
/* A runner takes the module's place for a scenario that needs none: the agent itself does the work. */
#ifndef AGENT_RUNNER_H
#define AGENT_RUNNER_H

#include "protocol/messages.h"
#include "scenario/scenario.h"

struct netns;

/* Where an answer goes. */
struct runner_output {
	struct probe_result *result;
	FILE *data;
};

/* A round's samples, and for each how much of it is deferred work that has run within its window. */
struct runner_samples {
	uint32_t *samples, *overlaps;
};

/* The first three are called within the scenario's namespace. */
struct runner_kind {
	/* The network and its lines of configuration are there. *state is closed also after a failure. */
	int (*open)(struct netns *netns, const struct scenario *scenario, void **state,
		    struct srv6_error *err);
	/* The untimed pass. */
	int (*verify)(void *state, const struct timing_request *request,
		      struct runner_output *output, struct srv6_error *err);
	/* Fills in as many samples as are asked for. The overlaps are 0 beforehand. */
	int (*time)(void *state, const struct timing_request *request, struct runner_samples round,
		    struct probe_result *result, struct srv6_error *err);
	void (*close)(void *state);
};

/* NULL for the module, and for a command. */
const struct runner_kind *runner_of(enum scenario_runner runner);
/* These serve REQUEST_VERIFY and REQUEST_TIME. */
int runner_verify(const struct netns *netns, const struct request *request,
		  struct runner_output *output, struct srv6_error *err);
int runner_time(const struct netns *netns, const struct request *request,
		struct runner_output *output, struct srv6_error *err);

#endif
