/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The memory that holds a test frame. An ordinary buffer is laid out like a receive buffer of the
 * ixgbe driver. A guard buffer is large enough to catch a write far beyond the frame (see guard.c).
 */
#ifndef KMOD_BUFFER_H
#define KMOD_BUFFER_H

#include "frame.h"

/*
 * An skb's header offsets are 16 bits wide, so an offset that goes negative wraps to just below
 * this value.
 */
#define BUFFER_WRAP 0x10000
#define BUFFER_GUARD_SIZE (BUFFER_WRAP + 0x2000)

struct buffer {
	struct page *page; /* reused from one packet to the next */
	bool is_guard; /* this is a guard buffer, of BUFFER_GUARD_SIZE bytes */
};

/*
 * Returns a new skb that holds the frame, with `headroom` bytes before its network header. Returns
 * NULL if there is no memory.
 */
struct sk_buff *buffer_fill(struct buffer *buffer, const struct frame *frame, u32 headroom);
/* Returns true if something has written to a guard buffer between `offset` and its end. */
bool buffer_is_damaged(const struct buffer *buffer, u32 offset);
void buffer_release(struct buffer *buffer);

/*
 * Returns the difference between skb->csum and the packet's true checksum, so 0 if skb->csum is
 * right.
 */
u16 buffer_sum_error(const struct sk_buff *skb);

#endif
