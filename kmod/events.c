// SPDX-License-Identifier: GPL-2.0-only
/*
 * The observer's queue of events. Tracepoints add to the queue, so it needs a raw spinlock. A read
 * first copies the events to a second buffer and only then to user space, so that the lock is never
 * held during a page fault.
 */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "buffer.h"
#include "events.h"

struct queue {
	u8 waiting[OBSERVER_EVENT_BYTES], taken[OBSERVER_EVENT_BYTES];
	size_t len;
	bool is_full;
};

static struct queue *queue;
static DEFINE_RAW_SPINLOCK(queue_lock);

static struct queue *replace_queue(struct queue *next)
{
	raw_spin_lock_irq(&queue_lock);
	swap(queue, next);
	raw_spin_unlock_irq(&queue_lock);
	return next;
}

int events_start(void)
{
	struct queue *empty = kvzalloc(sizeof(*empty), GFP_KERNEL);

	replace_queue(empty);
	return empty ? 0 : -ENOMEM;
}

void events_stop(void)
{
	kvfree(replace_queue(NULL));
}

/*
 * Appends an event's header, and returns the space for its data. Returns NULL if the queue is
 * stopped or full. The caller holds queue_lock.
 */
static void *append(const struct event *event)
{
	static const struct event overflow = { EVENT_OVERFLOW };
	struct event *place;

	if (!queue || queue->is_full)
		return NULL;
	queue->is_full = queue->len + event_size(event->len) + sizeof(overflow) >
			 sizeof(queue->waiting);
	if (queue->is_full)
		event = &overflow;
	place = memset(queue->waiting + queue->len, 0, event_size(event->len));
	*place = *event;
	queue->len += event_size(event->len);
	return queue->is_full ? NULL : place + 1;
}

void events_add(const struct event *event, const void *data)
{
	unsigned long flags;
	void *place;

	raw_spin_lock_irqsave(&queue_lock, flags);
	place = append(event);
	if (place && data)
		memcpy(place, data, event->len);
	raw_spin_unlock_irqrestore(&queue_lock, flags);
}

void events_add_skb(const struct event *event, const struct sk_buff *skb)
{
	unsigned long flags;
	void *place;

	raw_spin_lock_irqsave(&queue_lock, flags);
	place = append(event);
	if (place)
		skb_copy_bits(skb, 0, place, event->len);
	raw_spin_unlock_irqrestore(&queue_lock, flags);
}

void events_judge_sum(const struct sk_buff *skb)
{
	const u16 error = skb->ip_summed == CHECKSUM_COMPLETE ? buffer_sum_error(skb) : 0;

	if (error)
		events_add(&(struct event){ EVENT_WRONG_SUM, .values = { error } }, NULL);
}

ssize_t events_read(char __user *buf, size_t len)
{
	if (len < OBSERVER_EVENT_BYTES)
		return -EINVAL;
	raw_spin_lock_irq(&queue_lock);
	len = queue->len;
	memcpy(queue->taken, queue->waiting, len);
	queue->len = 0;
	queue->is_full = false;
	raw_spin_unlock_irq(&queue_lock);
	return copy_to_user(buf, queue->taken, len) ? -EFAULT : len;
}
