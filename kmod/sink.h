/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sink is an output device, like the kernel's dummy device, that frees a probe's packets. Unlike
 * dummy, it tells the probe whether the very packet that was sent has arrived, and can give the
 * probe that packet's bytes.
 */
#ifndef KMOD_SINK_H
#define KMOD_SINK_H

#include <linux/netdevice.h>

/* A callback that gets a packet which has reached a sink, just before the packet is freed. */
typedef void sink_inspector(const struct sk_buff *skb, void *arg);

struct sink_arrival {
	/*
	 * Called for each packet that sink_await() has marked. May be NULL, which keeps the call
	 * out of a timed window.
	 */
	sink_inspector *inspect;
	void *arg;
	u32 len; /* the length of the last packet marked by sink_await() to arrive; 0 until then */
	int ifindex; /* the sink that this packet reached */
	/*
	 * Called for frames that the kernel has generated itself, such as replies and fragments.
	 * May be NULL.
	 */
	sink_inspector *inspect_other;
};

/*
 * Makes every sink report to `arrival` the frames that it gets on the given CPU. Pass NULL to stop.
 * A frame that is reported to nobody is just counted in the device's statistics and freed.
 */
void sink_watch(u32 cpu, struct sink_arrival *arrival);
/*
 * Like sink_watch(), for all CPUs that have no watcher of their own. RPS or a workqueue may move a
 * packet to such a CPU.
 */
void sink_watch_elsewhere(struct sink_arrival *arrival);

static inline void sink_await(struct sk_buff *skb)
{
	skb->no_fcs = 1;
}

/*
 * Returns true if sink_await() has marked the packet as one that a probe sent. The stack may pass
 * on a clone instead of the original skb, so the mark is a flag rather than the skb's address. The
 * no_fcs flag is suitable because only drivers read it, and an ICMP error does not inherit it.
 */
static inline bool sink_is_awaited(const struct sk_buff *skb)
{
	return skb->no_fcs;
}

/*
 * Copies the first `len` bytes of a frame, for use in a sink_inspector. If the checksum was left
 * for offload, this completes it in the copy, as a NIC would.
 */
void sink_copy_frame(const struct sk_buff *skb, u8 *to, u32 len);

int sink_init(void);
void sink_exit(void);

#endif
