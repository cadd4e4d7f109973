/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Uses tracepoints to count a packet's head reallocations and FIB look-ups, and to see where it is
 * dropped. The tracepoints take time, so never attach them while samples are being timed.
 */
#ifndef KMOD_COUNTERS_H
#define KMOD_COUNTERS_H

#include "sink.h"

struct counters {
	u32 reallocs; /* the number of times that an skb's head was reallocated */
	u32 lookups; /* the number of FIB look-ups */
	void *dropped_in; /* the address of the code that dropped the packet, or NULL */
	const char *drop_reason; /* the name of the drop reason; NULL if the kernel gives none */
	sink_inspector *inspect_drop; /* called with the packet as it is dropped; may be NULL */
	void *inspect_arg;
	/*
	 * Record the drop of any packet, and not only of one that sink_await() has marked. Packets
	 * that a socket sends have no such mark.
	 */
	bool takes_any_drop;
	bool has_fib4_rules; /* IPv4 policy routing rules have been added in the namespace */
};

/* Attaches to the tracepoints. Returns -EOPNOTSUPP if the kernel lacks them. */
int counters_attach(void);
void counters_detach(void);

/*
 * Adds this CPU's events to `counters` from now on, or stops counting if it is NULL. Bottom halves
 * must be disabled.
 */
void counters_follow(struct counters *counters);

#endif
