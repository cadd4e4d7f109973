/* SPDX-License-Identifier: GPL-2.0-only */
/* What the probes that send packets share: one packet's way through the stack to a sink, timed. */
#ifndef KMOD_SENDER_H
#define KMOD_SENDER_H

#include "buffer.h"
#include "counters.h"
#include "sink.h"

struct sender {
	struct net_device *dev;
	struct frame frame;
	struct buffer buffer;
	u32 headroom;
	struct counters *counters; /* NULL unless tracepoints are attached */
	struct sink_arrival arrival; /* of the latest packet */
};

typedef int sender_work(struct run *run, struct sender *sender);

/*
 * Isolates the run, makes its frame, calls `work`, and cleans up. If `work` returns -ENOLINK, this
 * finds out where the packets are dropped, and records that as the reason.
 */
int sender_run(struct run *run, sender_work *work);

/* A run_operation. Returns -ENOLINK, with no reason yet, if the packet reached no sink. */
int sender_send(struct run *run, void *sender, int index, u32 *sample);
/* Sends a packet of the last flow, untimed, and has the sink show it to `inspect`. */
int sender_inspect(struct run *run, struct sender *sender, sink_inspector *inspect, void *arg);
/*
 * Sends so many, untimed, and adds to `counters`. Returns -EOPNOTSUPP if the kernel cannot count.
 */
int sender_count(struct run *run, struct sender *sender, struct counters *counters, int packets);
/* A route's dst_cache misses until the jiffy in which the route was made has passed. */
void sender_let_routes_settle(void);

#endif
