/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the probes that send packets share: one operation's way through the stack, timed. An operation
 * is one packet, a burst, or one write to a socket. outcome.h judges what comes of it.
 */
#ifndef KMOD_SENDER_H
#define KMOD_SENDER_H

#include <linux/workqueue.h>

#include "outcome.h"

struct sender {
	struct traffic traffic;
	struct buffer buffers[SRV6BENCH_MAX_TRAIN]; /* one for each packet of a burst */
	struct sk_buff
		*packets[SRV6BENCH_MAX_TRAIN]; /* of the next operation, until it takes them */
	struct work_struct allocation; /* for free_cpu=other */
	int allocated_on; /* the CPU that ran that work; -1 while it is pending */
	struct napi_struct napi; /* for bursts */
	bool is_broadcast; /* so that the kernel drops its packets where it would forward them */

	struct sockets sockets;
	struct outcome outcome; /* of the latest operation */
	int index; /* of that operation */
	bool has_failed; /* the last operation has, through what the kernel did with its packet */
};

typedef int sender_work(struct run *run, struct sender *sender);

/*
 * Isolates the run, makes its frame, calls `work`, and cleans up. If `work` returns -ENOLINK, this
 * finds out what becomes of the packets, and records that as the reason.
 */
int sender_run(struct run *run, sender_work *work);

/* The index of an operation on the last flow. It is negative, so a debugger passes it over. */
static inline int sender_last_flow(const struct params *params)
{
	return -1 - (int)params->first;
}

/* A run_operation. Returns -ENOLINK, with no reason yet, if the outcome was wrong. */
int sender_send(struct run *run, void *sender, int index, u32 *sample);
/* Does one operation untimed, and has the sink show its frames to `inspect`, which may be NULL. */
int sender_inspect(struct run *run, struct sender *sender, int index, sink_inspector *inspect,
		   void *arg);
/* Until sender_stop_counting(), operations add to `counters`. Fails if the kernel cannot count. */
int sender_start_counting(struct sender *sender, struct counters *counters);
void sender_stop_counting(struct sender *sender);
/*
 * Does so many, untimed, and adds to `counters`. They are `step` apart, from that index down.
 * Returns -EOPNOTSUPP if the kernel cannot count.
 */
int sender_count(struct run *run, struct sender *sender, struct counters *counters, int index,
		 int step, int operations);
/* A route's dst_cache misses until the jiffy in which the route was made has passed. */
void sender_let_routes_settle(void);

#endif
