/* SPDX-License-Identifier: GPL-2.0-only */
/* The queue of the observer's events. It is filled from any context, and emptied by a read. */
#ifndef KMOD_EVENTS_H
#define KMOD_EVENTS_H

#include <linux/skbuff.h>

#include <srv6bench/observer.h>

int events_start(void);
void events_stop(void);

/* These do nothing unless the queue is started. The data is event->len bytes, and may be NULL for 0. */
void events_add(const struct event *event, const void *data);
void events_add_skb(const struct event *event, const struct sk_buff *skb);
/* Adds EVENT_WRONG_SUM if that applies. skb->data must be at the network header. */
void events_judge_sum(const struct sk_buff *skb);

/* Takes all events. The buffer must have room for OBSERVER_EVENT_BYTES. */
ssize_t events_read(char __user *buf, size_t len);

#endif
