/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Exact counts of what a packet costs, from tracepoints. They take time, so never in a timed pass.
 */
#ifndef KMOD_COUNTERS_H
#define KMOD_COUNTERS_H

#include "sink.h"

struct counters {
	u32 reallocs; /* of a buffer's head */
	u32 lookups; /* in the FIB */
	void *dropped_in; /* the code that dropped the packet */
	const char *drop_reason; /* NULL if the kernel names none */
	sink_inspector *inspect_drop; /* is shown the packet as it is dropped; may be NULL */
	void *inspect_arg;
	bool takes_any_drop; /* since a socket's packets have no mark */
	bool has_fib4_rules; /* the namespace has IPv4 rules of its own */
};

/* Fails with -EOPNOTSUPP in a kernel without tracepoints. */
int counters_attach(void);
void counters_detach(void);

/* Counts this CPU's events from now on. Bottom halves must be off. NULL stops. */
void counters_follow(struct counters *counters);

#endif
