// SPDX-License-Identifier: GPL-2.0-only
/*
 * The device type srv6sink. sink_xmit() runs inside the timed window of every packet, so any
 * instruction added to it changes every published figure.
 */
#include <linux/etherdevice.h>
#include <linux/percpu.h>
#include <net/rtnetlink.h>

#include <srv6bench/abi.h>

#include "compat.h"
#include "sink.h"

static DEFINE_PER_CPU(struct sink_arrival *, awaited);

void sink_await(struct sk_buff *skb, struct sink_arrival *arrival)
{
	skb->no_fcs = 1;
	arrival->len = 0;
	__this_cpu_write(awaited, arrival);
}

void sink_stop_waiting(void)
{
	__this_cpu_write(awaited, NULL);
}

static netdev_tx_t sink_xmit(struct sk_buff *skb, struct net_device *dev)
{
	struct sink_arrival *arrival = __this_cpu_read(awaited);

	if (arrival && sink_is_awaited(skb)) {
		arrival->len = skb->len;
		arrival->ifindex = dev->ifindex;
		if (arrival->inspect)
			arrival->inspect(skb, arrival->arg);
	} else {
		/* Not atomic, but the generators that rely on it send from one CPU. */
		dev->stats.tx_packets++;
	}
	/* Inside the window, because a forwarding CPU pays for this too. */
	consume_skb(skb);
	return NETDEV_TX_OK;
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
	/* So it needs no neighbours, and sends nothing of its own. */
	dev->flags = IFF_NOARP | IFF_BROADCAST;
	dev->priv_flags |= IFF_NO_QUEUE | IFF_LIVE_ADDR_CHANGE;
	dev->features |= NETIF_F_SG | NETIF_F_HIGHDMA;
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
