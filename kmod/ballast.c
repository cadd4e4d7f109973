// SPDX-License-Identifier: GPL-2.0-only
/*
 * Allocates and holds objects until one comes from beyond the first page of its slab. That one is
 * freed again, and is then the one that the allocator hands to the next packet.
 */
#include "ballast.h"

#include <linux/mm.h>

/* A first page holds at most 16 of these objects. */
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
		/* A slab of one page has no head and no tail, and all its objects are alike. */
		if (!PageHead(virt_to_page(object))) {
			consume_skb(skb);
			return;
		}
		skb_queue_tail(ballast, skb);
	}
}

void ballast_take(struct sk_buff_head *ballast)
{
	/* The sizes that a reallocation can ask for. */
	for (unsigned int size = 1024; size <= 8192; size *= 2)
		take(ballast, size, BALLAST_HEAD);
	take(ballast, 512, BALLAST_SKB);
}
