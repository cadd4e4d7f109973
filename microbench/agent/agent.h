/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of srv6bench that runs on the kernel under test and serves requests. */
#ifndef MICROBENCH_AGENT_AGENT_H
#define MICROBENCH_AGENT_AGENT_H

#include "protocol/wire.h"

/* Serves until the end of the channel, then cleans up. Returns an exit status. */
int agent_serve(int channel, const char *module_path);

/* The kernel and the CPU, as a result's environment describes them. */
json_t *agent_describe(void);
json_t *agent_cpu_model(void);

/*
 * Runs the command of an "exec" request, in the namespace netns unless that is -1. Returns its exit
 * status, or -1. If a message other than input comes, it kills the command and leaves it in `next`.
 */
int agent_exec(int channel, const struct message *request, int netns, struct message *next,
	       struct srv6_error *err);

#endif
