/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Ballast is a set of unused skbs that a run holds in order to make instruction counts repeatable.
 *
 * Each packet is freed before the next is allocated, so the slab allocator hands the same object to
 * every packet. Freeing an object that lies in the first page of its slab takes a different number
 * of instructions than freeing any other object. Which kind of object a run gets would vary from
 * boot to boot. So the run allocates the objects of the first page and holds them until it ends,
 * and no packet can get one.
 *
 * Other work, such as the removal of an earlier namespace, may free objects during the run, and the
 * allocator then hands out the object that was freed last. That object may be in a first page
 * again, so the run takes more ballast whenever the instruction count changes.
 */
#ifndef KMOD_BALLAST_H
#define KMOD_BALLAST_H

#include <linux/skbuff.h>

/*
 * Adds skbs to `ballast`. Call this on the measuring CPU; it does not sleep. Free the skbs with
 * skb_queue_purge().
 */
void ballast_take(struct sk_buff_head *ballast);

#endif
