// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds each skb around a recycled page, as ixgbe does. A guard buffer is filled with a pattern
 * first, so that a write outside the frame can be seen afterwards.
 */
#include <linux/skbuff.h>

#include "buffer.h"

/*
 * The size of an ixgbe receive buffer, half of a 4 KiB page. When the kernel reallocates a packet's
 * head it copies this much, so the size affects the measured cost.
 */
#define IXGBE_TRUESIZE 2048
#define PATTERN 0xa5

void buffer_release(struct buffer *buffer)
{
	if (buffer->page)
		put_page(buffer->page);
	buffer->page = NULL;
}

struct sk_buff *buffer_fill(struct buffer *buffer, const struct frame *frame, u32 headroom)
{
	const u32 before_frame = headroom - frame->mac_len;
	u32 size = IXGBE_TRUESIZE;
	struct sk_buff *skb;

	if (buffer->is_guard)
		size = BUFFER_GUARD_SIZE;
	while (before_frame + frame->len > SKB_WITH_OVERHEAD(size))
		size *= 2;

	/*
	 * Reuse the page as long as nobody else holds a reference to it, as the driver does.
	 * Freeing the packet then only decrements the page's reference count.
	 */
	if (!buffer->page || page_ref_count(buffer->page) != 1 || page_size(buffer->page) < size) {
		buffer_release(buffer);
		buffer->page = dev_alloc_pages(get_order(size));
		if (!buffer->page)
			return NULL;
	}
	if (buffer->is_guard)
		memset(page_address(buffer->page), PATTERN, size);

	skb = build_skb(page_address(buffer->page), size);
	if (!skb)
		return NULL;
	get_page(buffer->page);
	skb_reserve(skb, before_frame);
	skb_put_data(skb, frame->bytes, frame->len);
	return skb;
}

bool buffer_is_damaged(const struct buffer *buffer, u32 offset)
{
	return memchr_inv(page_address(buffer->page) + offset, PATTERN,
			  SKB_WITH_OVERHEAD(BUFFER_GUARD_SIZE) - offset);
}

u16 buffer_sum_error(const struct sk_buff *skb)
{
	const __wsum true_sum = skb_checksum(skb, 0, skb->len, 0);

	/* In one's complement arithmetic 0xffff equals 0, so the modulo maps it to 0. */
	return (__force u16)csum_fold(csum_sub(true_sum, skb->csum)) % U16_MAX;
}
