/* SPDX-License-Identifier: GPL-2.0-only */
/* The packets of a run: for each flow, an skb in the state in which a driver would hand it over. */
#ifndef KMOD_TRAFFIC_H
#define KMOD_TRAFFIC_H

#include "buffer.h"

struct traffic {
	struct run *run;
	struct net_device *dev;
	u32 headroom;
	struct frame frame; /* of a list, the one that was chosen last */
	u32 flow; /* that was chosen last */
	struct page *more_payload; /* of a GSO packet: that of all its segments but the first */
};

/* How many packets an operation has, once a GSO packet has been cut. */
static inline u32 traffic_train(const struct params *params)
{
	return max3(params->gso, params->burst, 1U);
}

/* Checks the parameters. traffic_end() must follow, also after a failure. */
int traffic_begin(struct traffic *traffic, struct run *run, struct net_device *dev);
void traffic_end(struct traffic *traffic);

/* None of the following sleeps. This one chooses the flow of the next packets. */
int traffic_choose(struct traffic *traffic, u32 flow);
/* The frame that has so many before it in its train. NULL without memory. */
struct sk_buff *traffic_fill(const struct traffic *traffic, struct buffer *buffer, u32 place);
/* Takes the MAC header off a frame of that flow, which is then ready for the stack. Under RCU. */
int traffic_hand_over(const struct traffic *traffic, struct sk_buff *skb, u32 flow);

#endif
