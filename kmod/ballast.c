// SPDX-License-Identifier: GPL-2.0-only
/*
 * Takes ballast (see ballast.h) by allocating and holding objects until one lies beyond the first
 * page of its slab. That object is freed again, so the allocator hands it to the next packet.
 */
#include "ballast.h"

#include <linux/mm.h>

/* The most objects to allocate. This is ample, since a slab's first page holds at most 16. */
#define TRIES 40

enum ballast_object {
	BALLAST_HEAD, /* the buffer that holds a packet's bytes */
	BALLAST_SKB, /* the struct sk_buff */
};

static void take(struct sk_buff_head *ballast, unsigned int head_size, enum ballast_object wanted)
{
	for (int i = 0; i < TRIES; i++) {
		struct sk_buff *skb = alloc_skb(SKB_WITH_OVERHEAD(head_size),
						GFP_ATOMIC | __GFP_NOWARN);
		const void *object;

		if (!skb)
			return;
		object = wanted == BALLAST_HEAD ? (void *)skb->head : skb;
		/*
		 * Stop at an object outside the head page of a compound slab. A slab of a single
		 * page has no head page, so all its objects cost the same to free.
		 */
		if (!PageHead(virt_to_page(object))) {
			consume_skb(skb);
			return;
		}
		skb_queue_tail(ballast, skb);
	}
}

void ballast_take(struct sk_buff_head *ballast)
{
	/* Cover each size that the kernel may ask for when it reallocates a packet's head. */
	for (unsigned int size = 1024; size <= 8192; size *= 2)
		take(ballast, size, BALLAST_HEAD);
	take(ballast, 512, BALLAST_SKB);
}
