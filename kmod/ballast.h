/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The allocator hands the same object to every packet, and freeing one from the first page of its
 * slab takes another number of instructions than from the rest. Left to chance, that differs from
 * boot to boot. So the objects of a first page are taken out of play for a run.
 *
 * Other work, such as the removal of an earlier namespace, may free objects in mid-run, and the last
 * of those is then handed out. So where the count changes, more ballast must be taken.
 */
#ifndef KMOD_BALLAST_H
#define KMOD_BALLAST_H

#include <linux/skbuff.h>

/* On the measuring CPU, in any context. skb_queue_purge() gives them back. */
void ballast_take(struct sk_buff_head *ballast);

#endif
