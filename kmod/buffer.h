/* SPDX-License-Identifier: GPL-2.0-only */
/* Buffers to hold a frame: shaped like ixgbe's, or large enough to catch a stray write. */
#ifndef KMOD_BUFFER_H
#define KMOD_BUFFER_H

#include "frame.h"

/* An skb's header offsets have 16 bits, so one that goes below 0 ends up just below this. */
#define BUFFER_WRAP 0x10000
#define BUFFER_GUARD_SIZE (BUFFER_WRAP + 0x2000)

struct buffer {
	struct page *page; /* recycled from one packet to the next */
	bool is_guard; /* of BUFFER_GUARD_SIZE */
};

/* The frame in a new skb, with `headroom` bytes before its network header. NULL without memory. */
struct sk_buff *buffer_fill(struct buffer *buffer, const struct frame *frame, u32 headroom);
/* Whether a guard buffer has changed between `offset` and its end. */
bool buffer_is_damaged(const struct buffer *buffer, u32 offset);
void buffer_release(struct buffer *buffer);

/* By how much skb->csum differs from the sum of the packet. It is 0 if it is right. */
u16 buffer_sum_error(const struct sk_buff *skb);

#endif
