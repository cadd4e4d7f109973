/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts the work that the agent's own system calls defer, with the module's `meter` file. If the module
 * is not loaded, or its kernel lacks the tracepoints, these functions succeed and count nothing.
 */
#ifndef AGENT_METER_H
#define AGENT_METER_H

#include <srv6bench/abi.h>

#include "protocol/messages.h"

/* Zeroes are a closed meter. */
struct meter {
	int file;
	volatile struct srv6bench_meter *totals; /* NULL while it is closed */
	bool is_started;
	uint64_t operations; /* the caller adds those that it does while the meter is started */
};

/* The thread must be pinned. Close the meter also after a failure. */
int meter_open(struct meter *meter, struct srv6_error *err);
/* Each does nothing if the meter is in that state already. Stopping waits for the deferred work. */
int meter_start(struct meter *meter, struct srv6_error *err);
int meter_stop(struct meter *meter, struct srv6_error *err);
/* Returns 1 if a tick or another task has come between, and has added to the count. */
int meter_stop_strictly(struct meter *meter, struct srv6_error *err);
/* Gives the result the deferred work of `batch` operations, as the module would. */
void meter_close(struct meter *meter, uint32_t batch, struct probe_result *result);

/* How long deferred work has kept this thread from running so far. It makes no system call. */
static inline uint64_t meter_interruptions(const struct meter *meter)
{
	return meter->totals ? meter->totals->on_own_cpu : 0;
}

#endif
