/* SPDX-License-Identifier: GPL-2.0-only */
/* The frame that a run sends. */
#ifndef KMOD_FRAME_H
#define KMOD_FRAME_H

#include "run.h"

/* The default sources, from the ranges kept for benchmarks (RFC 2544 and RFC 5180). */
#define FRAME_SOURCE4 htonl(0xc6120001)
#define FRAME_SOURCE6 ((struct in6_addr){ .s6_addr = { 0x20, 0x01, 0, 0x02, [15] = 1 } })

struct frame {
	u8 bytes[SRV6BENCH_MAX_FRAME];
	u32 len;
	u32 mac_len; /* with its tag, if any */
	__be16 protocol; /* IPv4 or IPv6 */
};

/* The UDP packet that the parameters describe, or else the one in the `frame` file. */
int frame_make(struct run *run, const struct net_device *dev, struct frame *frame);
/* Adds `flow` to the last 16 bits of the destination, in a copy of the frame's IP packet. */
void frame_set_flow(const struct frame *frame, u8 *packet, u16 flow);

static inline bool frame_is_tagged(const struct frame *frame)
{
	return frame->mac_len > ETH_HLEN;
}

#endif
