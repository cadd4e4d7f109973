// SPDX-License-Identifier: GPL-2.0-only
/*
 * Routes, rules and netfilter decide where a packet goes, and any of them can change in mid-run.
 * So the guarantee rests on devices instead: none that leads out of the namespace may be up.
 */
#include <linux/if_arp.h>
#include <linux/rtnetlink.h>
#include <net/rtnetlink.h>

#include "isolation.h"

/* The run in progress, if it uses a device. RTNL guards this. */
static struct {
	struct run *run;
	struct net_device *ingress;
	bool allows_real_devices;
} watched;

static bool leads_out(const struct net_device *dev)
{
	/* A stacked device or a tunnel is as safe as the devices under it, which are judged too. */
	static const char *const closed[] = { SRV6BENCH_SINK_KIND,
					      "dummy",
					      "vlan",
					      "vrf",
					      "bridge",
					      "macvlan",
					      "ip6tnl",
					      "ip6gre",
					      "ipip",
					      "gre",
					      "sit",
					      "vxlan" };
	const struct rtnl_link_ops *ops = dev->rtnl_link_ops;

	if (dev->flags & IFF_LOOPBACK)
		return false;
	if (!ops || match_string(closed, ARRAY_SIZE(closed), ops->kind) < 0)
		return true;
	/* The device under it may be in another namespace. */
	return ops->get_link_net && !net_eq(ops->get_link_net(dev), dev_net(dev));
}

static bool disturbs(const struct net_device *dev, unsigned long event)
{
	if (dev == watched.ingress)
		return event == NETDEV_GOING_DOWN || event == NETDEV_UNREGISTER;
	if (watched.allows_real_devices)
		return false;
	/*
	 * A VLAN's parent can leave for another namespace, but goes down first, and the VLAN too.
	 */
	return event == NETDEV_PRE_UP && leads_out(dev);
}

static int on_device_event(struct notifier_block *block, unsigned long event, void *info)
{
	const struct net_device *dev = netdev_notifier_info_to_dev(info);

	if (watched.run && net_eq(dev_net(dev), watched.run->net) && disturbs(dev, event)) {
		WRITE_ONCE(watched.run->disturbed, true);
		/* A packet is sent under RCU, so after this none is on its way. */
		synchronize_net();
	}
	return NOTIFY_DONE;
}

static struct net_device *find_ingress(struct run *run)
{
	const char *name = run->params->dev;
	struct net_device *dev;
	int err = 0;

	if (!*name)
		return run->net->loopback_dev;
	dev = __dev_get_by_name(run->net, name);
	if (!dev)
		err = run_fail(run, -ENODEV, "there is no device '%s'", name);
	else if (dev->type != ARPHRD_ETHER)
		err = run_fail(run, -EINVAL, "'%s' is not an Ethernet device", name);
	else if (!(dev->flags & IFF_UP))
		err = run_fail(run, -ENETDOWN, "'%s' is down", name);
	return err ? ERR_PTR(err) : dev;
}

static int refuse_real_devices(struct run *run)
{
	struct net_device *dev;

	for_each_netdev(run->net, dev)
		if ((dev->flags & IFF_UP) && leads_out(dev))
			return run_fail(
				run, -EPERM,
				"packets could leave by '%s'; use a namespace without it, or real_devices=on",
				dev->name);
	return 0;
}

struct net_device *isolation_begin(struct run *run, bool allows_real_devices)
{
	struct net_device *dev;
	int err;

	rtnl_lock();
	dev = find_ingress(run);
	err = PTR_ERR_OR_ZERO(dev);
	if (!err && !allows_real_devices)
		err = refuse_real_devices(run);
	if (!err) {
		dev_hold(dev);
		watched.run = run;
		watched.ingress = dev;
		watched.allows_real_devices = allows_real_devices;
	}
	rtnl_unlock();
	return err ? ERR_PTR(err) : dev;
}

void isolation_end(void)
{
	rtnl_lock();
	/* Before unlocking: that may wait for this very device to be released. */
	dev_put(watched.ingress);
	watched.run = NULL;
	watched.ingress = NULL;
	rtnl_unlock();
}

static struct notifier_block notifier = { .notifier_call = on_device_event };

int isolation_init(void)
{
	return register_netdevice_notifier(&notifier);
}

void isolation_exit(void)
{
	unregister_netdevice_notifier(&notifier);
}
