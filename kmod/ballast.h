/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Ballast is a set of unused skbs that a run holds in order to make instruction counts repeatable.
 *
 * The slab allocator hands the same object to every packet. Freeing an object that lies in the
 * first page of its slab takes a different number of instructions than freeing any other object.
 * Which kind of object a run gets would vary from boot to boot, so the run allocates the objects of
 * the first page and holds them until it ends.
 *
 * Other work, such as the removal of an earlier namespace, may free objects during the run, and the
 * allocator then hands out the object that was freed last. So the run must take more ballast
 * whenever the instruction count changes.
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
