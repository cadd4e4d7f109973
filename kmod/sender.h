/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sends packets through the stack and times them, for all the probes that send packets. One
 * operation is a single packet, a burst, or one write to a socket. outcome.h checks what happens to
 * the packets.
 */
#ifndef KMOD_SENDER_H
#define KMOD_SENDER_H

#include <linux/workqueue.h>

#include "outcome.h"

struct sender {
	struct traffic traffic;
	struct buffer buffers[SRV6BENCH_MAX_TRAIN]; /* one buffer for each packet of a burst */
	struct sk_buff *packets[SRV6BENCH_MAX_TRAIN]; /* allocated, but not yet sent */
	/* With free_cpu=other, allocates the packets on the other CPU. */
	struct work_struct allocation;
	int allocated_on; /* the CPU that ran `allocation`; -1 while that work is pending */
	struct napi_struct napi; /* the NAPI context through which bursts go to GRO */
	/* Mark packets as broadcasts, so the kernel drops them instead of forwarding. */
	bool is_broadcast;

	struct sockets sockets;
	struct outcome outcome; /* what happened to the packets of the latest operation */
	int index; /* the index of the latest operation */
	/* The latest operation failed because of what the kernel did with its packet. */
	bool has_failed;
};

typedef int sender_work(struct run *run, struct sender *sender);

/*
 * Isolates the run (see isolation.h), builds its frame, calls `work`, and cleans up. If `work`
 * returns -ENOLINK, this finds out what happens to the packets, and records that as the run's error
 * message.
 */
int sender_run(struct run *run, sender_work *work);

/*
 * Returns the index of an operation that uses the last flow. The index is negative, so the
 * operation is not announced to a debugger.
 */
static inline int sender_last_flow(const struct params *params)
{
	return -1 - (int)params->first;
}

/*
 * The run_operation that sends one operation's packets. If the expected outcome does not happen, it
 * returns -ENOLINK without recording an error message.
 */
int sender_send(struct run *run, void *sender, int index, u32 *sample);
/*
 * Does one untimed operation, and passes each expected frame that reaches a sink to `inspect`,
 * which may be NULL.
 */
int sender_inspect(struct run *run, struct sender *sender, int index, sink_inspector *inspect,
		   void *arg);
/*
 * Makes operations add to `counters` until sender_stop_counting(). Returns -EOPNOTSUPP if the
 * kernel lacks the tracepoints.
 */
int sender_start_counting(struct sender *sender, struct counters *counters);
void sender_stop_counting(struct sender *sender);
/*
 * Does `operations` untimed operations and adds their counts to `counters`. Their indexes start at
 * `index` and decrease by `step`. Returns -EOPNOTSUPP if the kernel lacks the tracepoints.
 */
int sender_count(struct run *run, struct sender *sender, struct counters *counters, int index,
		 int step, int operations);
/*
 * Sleeps for two jiffies, because a route's dst_cache does not work until the jiffy in which the
 * route was created has passed.
 */
void sender_let_routes_settle(void);

#endif
