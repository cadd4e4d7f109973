// SPDX-License-Identifier: GPL-2.0-only
/*
 * The observer's devices, which must behave the same in every test. A port has neither neighbour
 * discovery nor multicast, so no kernel timer ever sends on it. Every byte of a receive buffer is
 * initialised, so that a read beyond the frame always gives the same value.
 */
#include <linux/etherdevice.h>
#include <linux/if_vlan.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <net/rtnetlink.h>

#include "compat.h"
#include "events.h"
#include "port.h"

#define FILLER 0xa5
#define MOST_FRAMES 16
#define OFFLOADS (NETIF_F_HW_CSUM | NETIF_F_ALL_TSO | NETIF_F_GSO_UDP_L4 | NETIF_F_GSO_IPXIP6)

struct port {
	struct napi_struct napi;
};

static struct sk_buff *brief_clone;

static void describe_offloads(const struct sk_buff *skb, u32 *values)
{
	values[FRAME_PROTOCOL] = ntohs(skb->protocol);
	values[FRAME_MARK] = skb->mark;
	values[FRAME_HAS_COMPLETE_SUM] = skb->ip_summed == CHECKSUM_COMPLETE;
	if (skb->ip_summed == CHECKSUM_PARTIAL) {
		values[FRAME_SUM_START] = skb_checksum_start_offset(skb);
		values[FRAME_SUM_OFFSET] = skb->csum_offset;
	}
	if (!skb_is_gso(skb))
		return;
	values[FRAME_GSO_SIZE] = skb_shinfo(skb)->gso_size;
	values[FRAME_GSO_TYPE] = skb_shinfo(skb)->gso_type;
	values[FRAME_TRANSPORT] = skb_transport_offset(skb);
	if (!skb->encapsulation)
		return;
	values[FRAME_INNER_NETWORK] = skb_inner_network_offset(skb);
	values[FRAME_INNER_TRANSPORT] = skb_inner_transport_offset(skb);
	values[FRAME_INNER_PROTOCOL] = ntohs(skb->inner_protocol);
}

static netdev_tx_t port_xmit(struct sk_buff *skb, struct net_device *dev)
{
	struct event event = { EVENT_FRAME, skb->len, { [FRAME_DEVICE] = dev->ifindex } };

	describe_offloads(skb, event.values);
	events_add_skb(&event, skb);
	consume_skb(skb);
	return NETDEV_TX_OK;
}

/* A dummy NAPI poll function. It is never scheduled, because hand_over() does the poll's work. */
static int poll_nothing(struct napi_struct *napi, int budget)
{
	napi_complete_done(napi, 0);
	return 0;
}

static int port_open(struct net_device *dev)
{
	struct port *port = netdev_priv(dev);

	compat_napi_add(dev, &port->napi, poll_nothing);
	napi_enable(&port->napi);
	return 0;
}

static int port_stop(struct net_device *dev)
{
	struct port *port = netdev_priv(dev);

	napi_disable(&port->napi);
	netif_napi_del(&port->napi);
	return 0;
}

static int port_change_carrier(struct net_device *dev, bool has_carrier)
{
	if (has_carrier)
		netif_carrier_on(dev);
	else
		netif_carrier_off(dev);
	return 0;
}

/*
 * Returns an iflink that differs from the ifindex. The kernel then handles a change of carrier at
 * once, instead of delaying it by up to a second.
 */
static int port_get_iflink(const struct net_device *dev)
{
	return 0;
}

static const struct net_device_ops port_ops = {
	.ndo_open = port_open,
	.ndo_stop = port_stop,
	.ndo_start_xmit = port_xmit,
	.ndo_change_carrier = port_change_carrier,
	.ndo_get_iflink = port_get_iflink,
	.ndo_set_mac_address = eth_mac_addr,
};

static void port_setup(struct net_device *dev)
{
	ether_setup(dev);
	dev->netdev_ops = &port_ops;
	dev->needs_free_netdev = true;
	dev->flags = IFF_NOARP | IFF_BROADCAST;
	dev->priv_flags |= IFF_NO_QUEUE | IFF_LIVE_ADDR_CHANGE;
	dev->features |= NETIF_F_SG | NETIF_F_HIGHDMA;
	dev->max_mtu = ETH_MAX_MTU;
	compat_set_lockless_tx(dev);
}

/*
 * Sets up a port with offloads. The port also asks for more headroom than an skb usually has left.
 */
static void offload_port_setup(struct net_device *dev)
{
	port_setup(dev);
	dev->features |= OFFLOADS;
	dev->hw_enc_features = dev->features;
	dev->needed_headroom = 96;
}

static bool is_ipv4_inside(const u32 *arguments)
{
	return arguments[RECEIVE_FLAGS] & RECEIVE_IPV4;
}

/*
 * Sets up the skb's checksum offload and GSO fields, as for a packet that comes from a container
 * through a veth. Returns false if the transport offset is invalid.
 */
static bool ask_for_offloads(struct sk_buff *skb, const u32 *arguments)
{
	const bool is_tcp = arguments[RECEIVE_FLAGS] & RECEIVE_TCP;
	const u32 transport = arguments[RECEIVE_TRANSPORT];
	struct skb_shared_info *info = skb_shinfo(skb);

	if (!skb_partial_csum_set(skb, transport,
				  is_tcp ? offsetof(struct tcphdr, check) :
					   offsetof(struct udphdr, check)))
		return false;
	if (arguments[RECEIVE_INNER]) {
		skb->encapsulation = 1;
		skb_set_inner_mac_header(skb, arguments[RECEIVE_INNER]);
		skb_set_inner_network_header(skb, arguments[RECEIVE_INNER]);
		skb_set_inner_transport_header(skb, transport);
		skb_set_inner_protocol(skb,
				       htons(is_ipv4_inside(arguments) ? ETH_P_IP : ETH_P_IPV6));
	}
	if (!arguments[RECEIVE_GSO_SIZE])
		return true;
	info->gso_size = arguments[RECEIVE_GSO_SIZE];
	info->gso_segs = DIV_ROUND_UP(
		skb->len - transport - (is_tcp ? sizeof(struct tcphdr) : sizeof(struct udphdr)),
		arguments[RECEIVE_GSO_SIZE]);
	if (is_tcp)
		info->gso_type = is_ipv4_inside(arguments) ? SKB_GSO_TCPV4 : SKB_GSO_TCPV6;
	else
		info->gso_type = SKB_GSO_UDP_L4;
	if (skb->encapsulation)
		info->gso_type |= SKB_GSO_IPXIP6;
	return true;
}

static bool add_page(struct sk_buff *skb, const u8 *bytes, u32 len)
{
	struct page *page = dev_alloc_pages(get_order(len));

	if (!page)
		return false;
	memset(page_address(page), FILLER, page_size(page));
	memcpy(page_address(page), bytes, len);
	skb_add_rx_frag(skb, 0, page, 0, len, page_size(page));
	return true;
}

static struct sk_buff *make_skb(struct net_device *dev, const u32 *arguments, const u8 *frame,
				u32 len)
{
	const u32 linear = clamp_t(u32, arguments[RECEIVE_LINEAR] ?: len, ETH_HLEN, len);
	struct sk_buff *skb = alloc_skb(arguments[RECEIVE_HEADROOM] + linear, GFP_KERNEL);

	if (!skb)
		return NULL;
	memset(skb->head, FILLER, skb_end_offset(skb));
	skb_reserve(skb, arguments[RECEIVE_HEADROOM]);
	skb_put_data(skb, frame, linear);
	if ((linear < len && !add_page(skb, frame + linear, len - linear)) ||
	    (arguments[RECEIVE_CHECKSUM] == RECEIVE_SUM_PARTIAL &&
	     !ask_for_offloads(skb, arguments))) {
		consume_skb(skb);
		return NULL;
	}
	skb->protocol = eth_type_trans(skb, dev);
	skb->mark = arguments[RECEIVE_MARK];
	if (arguments[RECEIVE_HASH])
		skb_set_hash(skb, arguments[RECEIVE_HASH], PKT_HASH_TYPE_L4);
	if (arguments[RECEIVE_CHECKSUM] == RECEIVE_SUM_UNNECESSARY)
		skb->ip_summed = CHECKSUM_UNNECESSARY;
	if (arguments[RECEIVE_CHECKSUM] == RECEIVE_SUM_COMPLETE) {
		skb->csum = skb_checksum(skb, 0, skb->len, 0);
		skb->ip_summed = CHECKSUM_COMPLETE;
	}
	return skb;
}

/* Passes the packets to the stack, as one NAPI poll of a driver would. */
static void hand_over(struct net_device *dev, u32 flags, struct sk_buff **packets, u32 count)
{
	struct port *port = netdev_priv(dev);

	local_bh_disable();
	if (flags & RECEIVE_GRO) {
		if (flags & RECEIVE_GRO_LIST)
			dev->features |= NETIF_F_GRO_FRAGLIST;
		napi_schedule_prep(&port->napi);
		for (u32 i = 0; i < count; i++)
			napi_gro_receive(&port->napi, packets[i]);
		napi_complete_done(&port->napi, 0);
		dev->features &= ~NETIF_F_GRO_FRAGLIST;
	} else {
		for (u32 i = 0; i < count; i++)
			netif_receive_skb(packets[i]);
	}
	local_bh_enable();
}

void port_free_brief_clone(void)
{
	struct sk_buff *clone = xchg(&brief_clone, NULL);

	if (clone)
		consume_skb(clone);
}

static bool is_intact(const struct sk_buff *clone, const u8 *frame)
{
	const u32 linear = ETH_HLEN + skb_headlen(clone);

	return !memcmp(skb_mac_header(clone), frame, linear) &&
	       (!clone->data_len || !memcmp(skb_frag_address(&skb_shinfo(clone)->frags[0]),
					    frame + linear, clone->data_len));
}

static int receive_on(struct net_device *dev, const u32 *arguments, const u8 *frames, u32 len)
{
	struct sk_buff *packets[MOST_FRAMES], *clone = NULL;
	u32 count = 0;

	for (; count < arguments[RECEIVE_FRAMES]; count++) {
		packets[count] = make_skb(dev, arguments, frames + count * len, len);
		if (!packets[count])
			break;
	}
	if (!count)
		return -EINVAL;
	if (arguments[RECEIVE_FLAGS] & RECEIVE_CLONED)
		clone = skb_clone(packets[0], GFP_KERNEL);
	if (arguments[RECEIVE_FLAGS] & RECEIVE_BRIEFLY_CLONED)
		brief_clone = skb_clone(packets[0], GFP_KERNEL);
	hand_over(dev, arguments[RECEIVE_FLAGS], packets, count);
	port_free_brief_clone();
	if (clone && !is_intact(clone, frames))
		events_add(&(struct event){ EVENT_CLONE_CHANGED }, NULL);
	consume_skb(clone);
	return 0;
}

int port_receive(struct net *net, const u32 *arguments, const u8 *frames, size_t len)
{
	const u32 count = arguments[RECEIVE_FRAMES];
	struct net_device *dev;
	int err;

	if (!count || count > MOST_FRAMES || len / count < ETH_HLEN ||
	    arguments[RECEIVE_HEADROOM] > SRV6BENCH_MAX_HEADROOM)
		return -EINVAL;
	dev = dev_get_by_index(net, arguments[RECEIVE_DEVICE]);
	if (!dev || dev->netdev_ops != &port_ops)
		err = -ENODEV;
	else if (!netif_running(dev))
		err = -ENETDOWN;
	else
		err = receive_on(dev, arguments, frames, len / count);
	if (dev)
		dev_put(dev);
	return err;
}

static struct rtnl_link_ops port_link_ops = {
	.kind = OBSERVER_PORT_KIND,
	.priv_size = sizeof(struct port),
	.setup = port_setup,
};

static struct rtnl_link_ops offload_link_ops = {
	.kind = OBSERVER_OFFLOAD_KIND,
	.priv_size = sizeof(struct port),
	.setup = offload_port_setup,
};

int port_init(void)
{
	int err = rtnl_link_register(&port_link_ops);

	if (err)
		return err;
	err = rtnl_link_register(&offload_link_ops);
	if (err)
		rtnl_link_unregister(&port_link_ops);
	return err;
}

void port_exit(void)
{
	rtnl_link_unregister(&offload_link_ops);
	rtnl_link_unregister(&port_link_ops);
}
