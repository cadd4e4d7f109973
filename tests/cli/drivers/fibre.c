// SPDX-License-Identifier: GPL-2.0-only
/*
 * A network driver for the tests of `srv6ctl testbed`: `ip link add type fibre`. It carries no
 * packets. It imitates these quirks of ixgbe on a 10 Gb/s fibre link, which QEMU's devices lack:
 *
 * - Changing the pause settings or the ring sizes takes the link down for a while.
 * - New pause settings are reported only after the link has come up again.
 * - Pause autonegotiation is reported and accepted only while there is no link.
 * - Ring sizes are rounded up to a multiple of 8, and the device has LRO.
 */
#include <linux/etherdevice.h>
#include <linux/ethtool.h>
#include <linux/module.h>
#include <net/rtnetlink.h>

/* A test clears this parameter to unplug the cable: a link that is reset then stays down. */
static bool cabled = true;
module_param(cabled, bool, 0644);

struct fibre {
	struct net_device *dev;
	struct delayed_work link_up;
	struct ethtool_pauseparam requested, in_effect;
	u32 rx_ring, tx_ring;
};

static void link_up(struct work_struct *work)
{
	struct fibre *fibre = container_of(work, struct fibre, link_up.work);

	fibre->in_effect = fibre->requested;
	netif_carrier_on(fibre->dev);
}

static int fibre_stop(struct net_device *dev)
{
	struct fibre *fibre = netdev_priv(dev);

	cancel_delayed_work_sync(&fibre->link_up);
	netif_carrier_off(dev);
	return 0;
}

static int reset_link(struct net_device *dev)
{
	struct fibre *fibre = netdev_priv(dev);

	fibre_stop(dev);
	if (netif_running(dev) && cabled)
		schedule_delayed_work(&fibre->link_up, HZ);
	return 0;
}

static netdev_tx_t drop(struct sk_buff *skb, struct net_device *dev)
{
	dev_kfree_skb_any(skb);
	return NETDEV_TX_OK;
}

static void get_pause(struct net_device *dev, struct ethtool_pauseparam *pause)
{
	const struct fibre *fibre = netdev_priv(dev);

	pause->autoneg = fibre->requested.autoneg && !netif_carrier_ok(dev);
	pause->rx_pause = fibre->in_effect.rx_pause;
	pause->tx_pause = fibre->in_effect.tx_pause;
}

static int set_pause(struct net_device *dev, struct ethtool_pauseparam *pause)
{
	struct fibre *fibre = netdev_priv(dev);

	if (pause->autoneg && netif_carrier_ok(dev))
		return -EINVAL;
	fibre->requested = *pause;
	if (pause->autoneg) {
		fibre->requested.rx_pause = 1;
		fibre->requested.tx_pause = 1;
	}
	return reset_link(dev);
}

static void get_ring(struct net_device *dev, struct ethtool_ringparam *ring,
		     struct kernel_ethtool_ringparam *more, struct netlink_ext_ack *extack)
{
	const struct fibre *fibre = netdev_priv(dev);

	ring->rx_max_pending = 8192;
	ring->tx_max_pending = 8192;
	ring->rx_pending = fibre->rx_ring;
	ring->tx_pending = fibre->tx_ring;
}

static int set_ring(struct net_device *dev, struct ethtool_ringparam *ring,
		    struct kernel_ethtool_ringparam *more, struct netlink_ext_ack *extack)
{
	struct fibre *fibre = netdev_priv(dev);

	fibre->rx_ring = ALIGN(ring->rx_pending, 8);
	fibre->tx_ring = ALIGN(ring->tx_pending, 8);
	return reset_link(dev);
}

static const struct net_device_ops device_ops = {
	.ndo_open = reset_link,
	.ndo_stop = fibre_stop,
	.ndo_start_xmit = drop,
};

static const struct ethtool_ops ethtool_ops = {
	.get_pauseparam = get_pause,
	.set_pauseparam = set_pause,
	.get_ringparam = get_ring,
	.set_ringparam = set_ring,
};

static void setup(struct net_device *dev)
{
	const struct ethtool_pauseparam all_on = { .autoneg = 1, .rx_pause = 1, .tx_pause = 1 };
	struct fibre *fibre = netdev_priv(dev);

	ether_setup(dev);
	eth_hw_addr_random(dev);
	dev->netdev_ops = &device_ops;
	dev->ethtool_ops = &ethtool_ops;
	dev->needs_free_netdev = true;
	dev->hw_features = NETIF_F_LRO;
	dev->features = NETIF_F_LRO;
	dev->max_mtu = 3000;
	netif_carrier_off(dev);

	*fibre = (struct fibre){
		.dev = dev,
		.requested = all_on,
		.in_effect = all_on,
		.rx_ring = 512,
		.tx_ring = 512,
	};
	INIT_DELAYED_WORK(&fibre->link_up, link_up);
}

static struct rtnl_link_ops link_ops = {
	.kind = "fibre",
	.priv_size = sizeof(struct fibre),
	.setup = setup,
};

static int __init fibre_init(void)
{
	return rtnl_link_register(&link_ops);
}

static void __exit fibre_exit(void)
{
	rtnl_link_unregister(&link_ops);
}

module_init(fibre_init);
module_exit(fibre_exit);
MODULE_DESCRIPTION("A NIC with the habits of ixgbe on fibre, for tests");
MODULE_LICENSE("GPL");
