/* SPDX-License-Identifier: GPL-2.0-only */
/* The frame that a run sends. */
#ifndef KMOD_FRAME_H
#define KMOD_FRAME_H

#include "headers.h"
#include "run.h"

/* The default sources. The IP addresses are from the ranges kept for benchmarks (RFC 2544 and RFC 5180). */
#define FRAME_SOURCE_MAC "\x02\0\0\0\0\x01"
#define FRAME_SOURCE4 htonl(0xc6120001)
#define FRAME_SOURCE6 ((struct in6_addr){ .s6_addr = { 0x20, 0x01, 0, 0x02, [15] = 1 } })

struct frame {
	u8 bytes[SRV6BENCH_MAX_LISTED_FRAME];
	u32 len;
	u32 mac_len; /* with its tag, if any */
	__be16 protocol; /* IPv4 or IPv6, except in a list */
	struct headers headers;

	enum packet_outcome outcome;
	u32 copies; /* that must leave if it is forwarded, as a bridge floods them */
	bool is_written; /* it only says what to write to a socket */
	char dev[IFNAMSIZ]; /* that a list names for it; may be empty */
};

/* Fills in mac_len, protocol and headers from the frame's bytes and length. */
void frame_find_headers(struct frame *frame);
/* The UDP packet that the parameters describe, or else the one in the `frame` file. */
int frame_make(struct run *run, const struct net_device *dev, struct frame *frame);
/* The one at that place in the `frames` file. It does not sleep. */
int frame_from_list(struct run *run, u32 place, struct frame *frame);
/* The device that this one names, or `standard`. Under RCU. NULL if it cannot receive. */
struct net_device *frame_listed_device(const struct run *run, u32 place,
				       struct net_device *standard);

/* The payload of its innermost TCP or UDP. */
static inline u8 *frame_payload(struct frame *frame)
{
	return frame->bytes + frame->mac_len + frame->headers.payload;
}

static inline u32 frame_payload_size(const struct frame *frame)
{
	return frame->headers.end - frame->headers.payload;
}

static inline bool frame_is_tagged(const struct frame *frame)
{
	return frame->mac_len > ETH_HLEN;
}

#endif
