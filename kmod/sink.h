/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sink: a device like dummy, at which a probe's packets end. Unlike dummy it tells the probe
 * whether the very packet that it sent has arrived, and can show that packet's bytes.
 */
#ifndef KMOD_SINK_H
#define KMOD_SINK_H

#include <linux/netdevice.h>

/* Is shown a packet that has arrived, just before it is freed. */
typedef void sink_inspector(const struct sk_buff *skb, void *arg);

struct sink_arrival {
	sink_inspector *inspect; /* NULL in a timed pass */
	void *arg;
	u32 len; /* 0 until the packet arrives */
	int ifindex; /* of the sink that it reached */
};

/*
 * Has any sink fill in `arrival` if the skb reaches it on this CPU. Bottom halves must be off until
 * sink_stop_waiting(). Any other skb that reaches a sink is only counted and freed.
 */
void sink_await(struct sk_buff *skb, struct sink_arrival *arrival);
void sink_stop_waiting(void);

/*
 * The stack may pass a clone on in the skb's place, so the packet is known by a flag and not by its
 * address. no_fcs will do: only drivers read it, and an ICMP error does not inherit it.
 */
static inline bool sink_is_awaited(const struct sk_buff *skb)
{
	return skb->no_fcs;
}

int sink_init(void);
void sink_exit(void);

#endif
