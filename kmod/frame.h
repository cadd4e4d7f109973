/* SPDX-License-Identifier: GPL-2.0-only */
/* The Ethernet frame that a run sends, and the functions that build or load it. */
#ifndef KMOD_FRAME_H
#define KMOD_FRAME_H

#include "headers.h"
#include "run.h"

/*
 * The default source addresses of a frame. The IP addresses are from the ranges reserved for
 * benchmarks (RFC 2544 and RFC 5180).
 */
#define FRAME_SOURCE_MAC "\x02\0\0\0\0\x01"
#define FRAME_SOURCE4 htonl(0xc6120001)
#define FRAME_SOURCE6 ((struct in6_addr){ .s6_addr = { 0x20, 0x01, 0, 0x02, [15] = 1 } })

struct frame {
	u8 bytes[SRV6BENCH_MAX_LISTED_FRAME];
	u32 len;
	u32 mac_len; /* the length of the MAC header, including any VLAN tag */
	/* The EtherType: IPv4 or IPv6, unless the frame is from the `frames` file. */
	__be16 protocol;
	struct headers headers;

	enum packet_outcome outcome;
	/* How many copies must leave if the frame is forwarded; a bridge may flood it. */
	u32 copies;
	/*
	 * The frame is not injected as it is. Its payload is written to a socket that has the
	 * frame's addresses and ports.
	 */
	bool is_written;
	/* The device that the `frames` file names for this frame; may be empty. */
	char dev[IFNAMSIZ];
};

/* Fills in mac_len, protocol and headers from the frame's bytes and length. */
void frame_find_headers(struct frame *frame);
/*
 * Builds the UDP packet that the run's parameters describe or, without dst=, copies the frame from
 * the `frame` file.
 */
int frame_make(struct run *run, const struct net_device *dev, struct frame *frame);
/* Loads the frame with index `place` from the `frames` file. It does not sleep. */
int frame_from_list(struct run *run, u32 place, struct frame *frame);
/*
 * Returns the device that the `frames` file names for the frame with index `place`, or `standard`
 * if it names none. Returns NULL if the named device is missing, down or not Ethernet. Call it
 * under RCU.
 */
struct net_device *frame_listed_device(const struct run *run, u32 place,
				       struct net_device *standard);

/* Returns the payload of the frame's innermost TCP or UDP packet. */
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
