/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Measures the deferred work (RCU callbacks, work items and so on) that the agent's own system
 * calls cause, using the module's `meter` file. If the module is not loaded, or the kernel lacks
 * the tracepoints, these functions succeed but count nothing.
 */
#ifndef AGENT_METER_H
#define AGENT_METER_H

#include <srv6bench/abi.h>

#include "protocol/messages.h"

/* A zeroed struct is a closed meter. */
struct meter {
	int file;
	volatile struct srv6bench_meter *totals; /* mapped from the module; NULL while closed */
	bool is_started;
	/* The caller adds the operations that it does while the meter is started. */
	uint64_t operations;
};

/*
 * The calling thread must be pinned to one CPU. Call meter_close() afterwards, even if this fails.
 */
int meter_open(struct meter *meter, struct srv6_error *err);
/*
 * Starting a started meter, or stopping a stopped one, does nothing. Stopping waits for the
 * deferred work to finish.
 */
int meter_start(struct meter *meter, struct srv6_error *err);
int meter_stop(struct meter *meter, struct srv6_error *err);
/*
 * Like meter_stop(), but returns 1 if a timer tick or another task may have added unrelated work to
 * the count.
 */
int meter_stop_strictly(struct meter *meter, struct srv6_error *err);
/*
 * Closes the meter, and stores in `result` the mean deferred work of `batch` operations, as the
 * module's probes do.
 */
void meter_close(struct meter *meter, uint32_t batch, struct probe_result *result);

/*
 * Returns the total time for which deferred work has run on this thread's CPU, and so has kept the
 * thread from running. It makes no system call.
 */
static inline uint64_t meter_interruptions(const struct meter *meter)
{
	return meter->totals ? meter->totals->on_own_cpu : 0;
}

#endif
