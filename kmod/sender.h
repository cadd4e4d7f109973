/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the probes that send packets share: one operation's way through the stack to a sink, timed.
 * An operation is one packet, or a burst.
 */
#ifndef KMOD_SENDER_H
#define KMOD_SENDER_H

#include <linux/workqueue.h>

#include "counters.h"
#include "sink.h"
#include "traffic.h"

struct sender {
	struct traffic traffic;
	struct buffer buffers[SRV6BENCH_MAX_TRAIN]; /* one for each packet of a burst */
	struct sk_buff
		*packets[SRV6BENCH_MAX_TRAIN]; /* of the next operation, until it takes them */
	struct work_struct allocation; /* for free_cpu=other */
	int allocated_on; /* the CPU that ran that work; -1 while it is pending */
	struct napi_struct napi; /* for bursts */
	bool is_broadcast; /* so that the kernel drops its packets where it would forward them */

	struct counters *counters; /* NULL unless tracepoints are attached */
	sink_inspector *inspect; /* is shown every frame that arrives; NULL in a timed pass */
	void *inspect_arg;
	struct sink_arrival arrival; /* of the latest frame */
	u32 arrived; /* frames of the latest operation, where they are counted */
	int index; /* of that operation */
};

typedef int sender_work(struct run *run, struct sender *sender);

/*
 * Isolates the run, makes its frame, calls `work`, and cleans up. If `work` returns -ENOLINK, this
 * finds out where the packets are dropped, and records that as the reason.
 */
int sender_run(struct run *run, sender_work *work);

/* How many frames must come of one operation. */
static inline u32 sender_train(const struct params *params)
{
	return max3(params->gso, params->burst, 1U);
}

/* The index of an operation on the last flow. It is negative, so a debugger passes it over. */
static inline int sender_last_flow(const struct params *params)
{
	return -1 - (int)params->first;
}

/* A run_operation. Returns -ENOLINK, with no reason yet, if a frame reached no sink. */
int sender_send(struct run *run, void *sender, int index, u32 *sample);
/* Does one operation untimed, and has the sink show its frames to `inspect`, which may be NULL. */
int sender_inspect(struct run *run, struct sender *sender, int index, sink_inspector *inspect,
		   void *arg);
/*
 * Does so many, untimed, and adds to `counters`. They are `step` apart, from that index down.
 * Returns -EOPNOTSUPP if the kernel cannot count.
 */
int sender_count(struct run *run, struct sender *sender, struct counters *counters, int index,
		 int step, int operations);
/* A route's dst_cache misses until the jiffy in which the route was made has passed. */
void sender_let_routes_settle(void);

#endif
