/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The queue of events that the observer (<srv6bench/observer.h>) reports to user space. Events can
 * be added from any context, and a read of the observer's file empties the queue.
 */
#ifndef KMOD_EVENTS_H
#define KMOD_EVENTS_H

#include <linux/skbuff.h>

#include <srv6bench/observer.h>

int events_start(void);
void events_stop(void);

/*
 * These add an event, and do nothing unless events_start() has been called. The event's data is
 * event->len bytes from `data` or from the skb. `data` may be NULL if the length is 0.
 */
void events_add(const struct event *event, const void *data);
void events_add_skb(const struct event *event, const struct sk_buff *skb);
/*
 * Adds EVENT_WRONG_SUM if the skb is CHECKSUM_COMPLETE and skb->csum is wrong. skb->data must point
 * to the network header.
 */
void events_judge_sum(const struct sk_buff *skb);

/* Moves all queued events to `buf`, which must have room for OBSERVER_EVENT_BYTES. */
ssize_t events_read(char __user *buf, size_t len);

#endif
