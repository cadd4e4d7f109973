// SPDX-License-Identifier: GPL-2.0-only
/*
 * Implements the link type srv6sink; see sink.h. sink_xmit() is part of the timed window of every
 * packet, so any instruction added to it changes every published result.
 */
#include <linux/etherdevice.h>
#include <linux/percpu.h>
#include <net/rtnetlink.h>

#include <srv6bench/abi.h>

#include "compat.h"
#include "sink.h"

static DEFINE_PER_CPU(struct sink_arrival *, awaited);
static struct sink_arrival *elsewhere;
static DEFINE_SPINLOCK(elsewhere_lock);

void sink_watch(u32 cpu, struct sink_arrival *arrival)
{
	WRITE_ONCE(per_cpu(awaited, cpu), arrival);
	/*
	 * If the task has been moved off `cpu`, a softirq there may still be using the old pointer.
	 */
	if (!arrival && cpu != raw_smp_processor_id())
		synchronize_net();
}

void sink_watch_elsewhere(struct sink_arrival *arrival)
{
	spin_lock_bh(&elsewhere_lock);
	WRITE_ONCE(elsewhere, arrival);
	spin_unlock_bh(&elsewhere_lock);
}

static __always_inline void note_awaited(struct sink_arrival *arrival, const struct sk_buff *skb,
					 const struct net_device *dev)
{
	arrival->len = skb->len;
	arrival->ifindex = dev->ifindex;
	if (arrival->inspect)
		arrival->inspect(skb, arrival->arg);
}

/*
 * Reports a frame to `arrival`, and returns true if it did. Unmarked multicast frames, such as
 * neighbour discovery or MLD, are not reported, because they come from the kernel's timers and not
 * from an operation.
 */
static bool tell(struct sink_arrival *arrival, const struct sk_buff *skb)
{
	if (!arrival)
		return false;
	if (sink_is_awaited(skb))
		note_awaited(arrival, skb, skb->dev);
	else if (arrival->inspect_other && !is_multicast_ether_addr(skb->data))
		arrival->inspect_other(skb, arrival->arg);
	else
		return false;
	return true;
}

/*
 * Handles every frame except a marked packet on a watched CPU. It is not inlined, so that it cannot
 * change the instructions that a timed packet runs in sink_xmit().
 */
static noinline netdev_tx_t take_other(struct sk_buff *skb)
{
	struct sink_arrival *arrival = __this_cpu_read(awaited);
	bool is_told;

	if (!arrival && READ_ONCE(elsewhere)) {
		spin_lock(&elsewhere_lock);
		is_told = tell(elsewhere, skb);
		spin_unlock(&elsewhere_lock);
	} else {
		is_told = tell(arrival, skb);
	}
	/*
	 * The increment is not atomic, but the traffic generators that read this counter send from
	 * only one CPU.
	 */
	if (!is_told)
		skb->dev->stats.tx_packets++;
	consume_skb(skb);
	return NETDEV_TX_OK;
}

static netdev_tx_t sink_xmit(struct sk_buff *skb, struct net_device *dev)
{
	struct sink_arrival *arrival = __this_cpu_read(awaited);

	if (!arrival || !sink_is_awaited(skb))
		return take_other(skb);
	note_awaited(arrival, skb, dev);
	/*
	 * Free the packet within the timed window, because a CPU that really forwards pays for this
	 * too.
	 */
	consume_skb(skb);
	return NETDEV_TX_OK;
}

void sink_copy_frame(const struct sk_buff *skb, u8 *to, u32 len)
{
	const u32 start = skb_checksum_start_offset(skb);
	__sum16 sum;

	skb_copy_bits(skb, 0, to, len);
	if (skb->ip_summed != CHECKSUM_PARTIAL || start + skb->csum_offset + sizeof(sum) > len)
		return;
	sum = csum_fold(skb_checksum(skb, start, skb->len - start, 0)) ?: CSUM_MANGLED_0;
	memcpy(to + start + skb->csum_offset, &sum, sizeof(sum));
}

static const struct net_device_ops sink_ops = {
	.ndo_start_xmit = sink_xmit,
	.ndo_set_mac_address = eth_mac_addr,
	.ndo_validate_addr = eth_validate_addr,
};

static void sink_setup(struct net_device *dev)
{
	ether_setup(dev);
	dev->netdev_ops = &sink_ops;
	dev->needs_free_netdev = true;
	/*
	 * With NOARP and without MULTICAST, the device needs no neighbour entries and sends nothing
	 * by itself.
	 */
	dev->flags = IFF_NOARP | IFF_BROADCAST;
	dev->priv_flags |= IFF_NO_QUEUE | IFF_LIVE_ADDR_CHANGE;
	dev->features |= NETIF_F_SG | NETIF_F_HIGHDMA;
	/* Checksum offload is available, but is off until ethtool turns it on. */
	dev->hw_features = NETIF_F_HW_CSUM;
	dev->max_mtu = ETH_MAX_MTU;
	compat_set_lockless_tx(dev);
	eth_hw_addr_random(dev);
}

static int sink_validate(struct nlattr *tb[], struct nlattr *data[], struct netlink_ext_ack *extack)
{
	if (tb[IFLA_ADDRESS] && nla_len(tb[IFLA_ADDRESS]) != ETH_ALEN)
		return -EINVAL;
	return 0;
}

static struct rtnl_link_ops sink_link_ops = {
	.kind = SRV6BENCH_SINK_KIND,
	.setup = sink_setup,
	.validate = sink_validate,
};

int sink_init(void)
{
	return rtnl_link_register(&sink_link_ops);
}

void sink_exit(void)
{
	rtnl_link_unregister(&sink_link_ops);
}
