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
	sink_inspector *inspect; /* of awaited packets; NULL where a single one is timed */
	void *arg;
	u32 len; /* 0 until an awaited packet arrives */
	int ifindex; /* of the sink that it reached */
	/* Of frames that the kernel has made itself, such as answers and fragments. May be NULL. */
	sink_inspector *inspect_other;
};

/*
 * Has every sink tell `arrival` of the frames that reach it on that CPU. NULL ends that. A frame that
 * nobody is told of is only counted and freed.
 */
void sink_watch(u32 cpu, struct sink_arrival *arrival);
/* The same for all CPUs that nobody watches, to which RPS or a workqueue may have taken a packet. */
void sink_watch_elsewhere(struct sink_arrival *arrival);

static inline void sink_await(struct sk_buff *skb)
{
	skb->no_fcs = 1;
}

/*
 * The stack may pass a clone on in the skb's place, so the packet is known by a flag and not by its
 * address. no_fcs will do: only drivers read it, and an ICMP error does not inherit it.
 */
static inline bool sink_is_awaited(const struct sk_buff *skb)
{
	return skb->no_fcs;
}

/* For an inspector: the frame's first bytes. With checksum offload on, it completes the sum as a NIC would. */
void sink_copy_frame(const struct sk_buff *skb, u8 *to, u32 len);

int sink_init(void);
void sink_exit(void);

#endif
