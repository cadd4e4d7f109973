// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps test packets from leaving the run's namespaces. Routes, rules and netfilter decide where a
 * packet goes, and any of them can change during a run. So this file checks devices instead: no
 * device that leads out of the run's namespaces may be up.
 */
#include <linux/if_arp.h>
#include <linux/rtnetlink.h>
#include <linux/srcu.h>
#include <net/rtnetlink.h>

#include "isolation.h"

/* The run in progress, if it uses a device. The RTNL lock protects this struct. */
static struct {
	struct run *run;
	struct net_device *ingress;
	bool allows_real_devices;
	struct net *nets[ISOLATION_MAX_NETS]; /* the run's namespaces, each with a reference held */
	u32 nnets;
} watched;

DEFINE_STATIC_SRCU(writes);

static bool is_watched(const struct net *net)
{
	for (u32 i = 0; i < watched.nnets; i++)
		if (net_eq(watched.nets[i], net))
			return true;
	return false;
}

/*
 * Returns the namespace into which the device sends its frames, or NULL if the frames could leave
 * the machine.
 */
static struct net *far_side(const struct net_device *dev)
{
	/*
	 * The link types that cannot themselves send a frame off the machine. A stacked device or a
	 * tunnel is as safe as the devices under it, which are checked too.
	 */
	static const char *const closed[] = {
		SRV6BENCH_SINK_KIND,
		"dummy",
		"veth",
		"ifb",
		"vlan",
		"vrf",
		"bridge",
		"macvlan",
		"ipvlan",
		"ip6tnl",
		"ip6gre",
		"ipip",
		"gre",
		"sit",
		"vxlan",
		"geneve",
	};
	const struct rtnl_link_ops *ops = dev->rtnl_link_ops;

	if (dev->flags & IFF_LOOPBACK)
		return dev_net(dev);
	if (!ops || match_string(closed, ARRAY_SIZE(closed), ops->kind) < 0)
		return NULL;
	return ops->get_link_net ? ops->get_link_net(dev) : dev_net(dev);
}

static bool leads_out(const struct net_device *dev)
{
	const struct net *net = far_side(dev);

	return !net || !is_watched(net);
}

static bool disturbs(const struct net_device *dev, unsigned long event)
{
	if (dev == watched.ingress)
		return event == NETDEV_GOING_DOWN || event == NETDEV_UNREGISTER;
	if (watched.allows_real_devices)
		return false;
	/*
	 * One end of a veth can be moved to any other namespace while its peer stays up. Such a
	 * move is announced as NETDEV_UNREGISTER.
	 */
	if (event == NETDEV_UNREGISTER)
		return dev->rtnl_link_ops && !strcmp(dev->rtnl_link_ops->kind, "veth");
	/*
	 * A VLAN's parent can be moved to another namespace too, but it goes down first and takes
	 * the VLAN down with it. So apart from veth, it is enough to check devices as they come up.
	 */
	return event == NETDEV_PRE_UP && leads_out(dev);
}

static int on_device_event(struct notifier_block *block, unsigned long event, void *info)
{
	const struct net_device *dev = netdev_notifier_info_to_dev(info);

	if (watched.run && is_watched(dev_net(dev)) && disturbs(dev, event)) {
		WRITE_ONCE(watched.run->disturbed, true);
		/*
		 * Wait for any packet that is being sent, under RCU or SRCU. Later operations will
		 * see `disturbed` and send nothing.
		 */
		synchronize_net();
		synchronize_srcu(&writes);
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

static bool add_net(struct net *net)
{
	if (!net || net_eq(net, &init_net) || watched.nnets == ARRAY_SIZE(watched.nets) ||
	    !maybe_get_net(net))
		return false;
	watched.nets[watched.nnets++] = net;
	return true;
}

/*
 * Collects the run's namespaces, by following each device that is up to the namespace that it leads
 * to. Fails if a device leads anywhere else, unless real devices are allowed.
 */
static int find_nets(struct run *run, bool allows_real_devices)
{
	struct net_device *dev;

	watched.nets[watched.nnets++] = get_net(run->net);
	for (u32 i = 0; i < watched.nnets; i++)
		for_each_netdev(watched.nets[i], dev)
			if ((dev->flags & IFF_UP) && leads_out(dev) && !add_net(far_side(dev)) &&
			    !allows_real_devices)
				return run_fail(
					run, -EPERM,
					"packets could leave by '%s'; use a namespace without it, or real_devices=on",
					dev->name);
	return 0;
}

static void release_nets(void)
{
	while (watched.nnets)
		put_net(watched.nets[--watched.nnets]);
}

struct net_device *isolation_begin(struct run *run, bool allows_real_devices)
{
	struct net_device *dev;
	int err;

	if (run->leader)
		return watched.ingress;
	rtnl_lock();
	dev = find_ingress(run);
	err = PTR_ERR_OR_ZERO(dev) ?: find_nets(run, allows_real_devices);
	if (err) {
		release_nets();
	} else {
		dev_hold(dev);
		watched.run = run;
		watched.ingress = dev;
		watched.allows_real_devices = allows_real_devices;
	}
	rtnl_unlock();
	return err ? ERR_PTR(err) : dev;
}

void isolation_end(const struct run *run)
{
	if (run->leader)
		return;
	rtnl_lock();
	/*
	 * Drop the reference first, because rtnl_unlock() may wait for this very device to be
	 * released.
	 */
	dev_put(watched.ingress);
	watched.run = NULL;
	watched.ingress = NULL;
	release_nets();
	rtnl_unlock();
}

struct net *isolation_net(u32 index)
{
	return index < watched.nnets ? watched.nets[index] : NULL;
}

int isolation_begin_write(void) __acquires(&writes)
{
	return srcu_read_lock(&writes);
}

void isolation_end_write(int cookie) __releases(&writes)
{
	srcu_read_unlock(&writes, cookie);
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
