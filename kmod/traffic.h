/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Builds the packets of a run: for each flow, an skb in the state in which a driver would pass it
 * to the stack.
 */
#ifndef KMOD_TRAFFIC_H
#define KMOD_TRAFFIC_H

#include "buffer.h"

struct traffic {
	struct run *run;
	struct net_device *dev;
	u32 headroom;
	struct frame frame; /* the frame to send; with input=frames, that of the current flow */
	u32 flow; /* the current flow, set by traffic_choose() */
	struct page *more_payload; /* for a GSO packet, the payload of all segments but the first */
};

/*
 * Returns the number of packets in one operation (its "train"): the packets of a burst, the
 * segments of a GSO packet, or 1.
 */
static inline u32 traffic_train(const struct params *params)
{
	return max3(params->gso, params->burst, 1U);
}

/*
 * Checks the run's parameters and prepares its frame. Call traffic_end() afterwards, even if this
 * fails.
 */
int traffic_begin(struct traffic *traffic, struct run *run, struct net_device *dev);
void traffic_end(struct traffic *traffic);

/* Selects the flow of the next packets. Neither this function nor the two below it sleeps. */
int traffic_choose(struct traffic *traffic, u32 flow);
/*
 * Returns a new skb for the current flow, or NULL if there is no memory. `place` is the packet's
 * index within its burst.
 */
struct sk_buff *traffic_fill(const struct traffic *traffic, struct buffer *buffer, u32 place);
/*
 * Makes an skb of the given flow ready for the stack: removes the MAC header and, for a received
 * packet, sets the ingress device. Call it under RCU.
 */
int traffic_hand_over(const struct traffic *traffic, struct sk_buff *skb, u32 flow);

#endif
