// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes the frame that a run sends: a UDP packet from dst= and its companions, or else what was
 * written to the `frame` file. That one may hold anything, so no header is trusted to be whole but
 * the Ethernet header and the fixed part of the IP header, which are checked.
 */
#include <linux/etherdevice.h>
#include <linux/if_vlan.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/udp.h>
#include <net/ip.h>
#include <net/ip6_checksum.h>
#include <net/ipv6.h>

#include "frame.h"

#define DEFAULT_SIZE 64
#define HOP_LIMIT 64
#define PORT_DISCARD 9

static struct udphdr *put_udp(void *at, u32 len)
{
	struct udphdr *udp = at;

	udp->source = htons(PORT_DISCARD);
	udp->dest = htons(PORT_DISCARD);
	udp->len = htons(len);
	return udp;
}

static void put_ipv4(const struct params *params, void *at, u32 size)
{
	struct iphdr *ip = at;

	ip->version = 4;
	ip->ihl = sizeof(*ip) / 4;
	ip->tot_len = htons(size);
	ip->ttl = HOP_LIMIT;
	ip->protocol = IPPROTO_UDP;
	ip->saddr = params->src.family ? params->src.v4 : FRAME_SOURCE4;
	ip->daddr = params->dst.v4;
	ip_send_check(ip);
	put_udp(ip + 1, size - sizeof(*ip));
}

static void put_ipv6(const struct params *params, void *at, u32 size)
{
	struct ipv6hdr *ip = at;
	const u32 len = size - sizeof(*ip);
	struct udphdr *udp = put_udp(ip + 1, len);
	__sum16 check;

	ip6_flow_hdr(ip, 0, 0);
	ip->payload_len = htons(len);
	ip->nexthdr = IPPROTO_UDP;
	ip->hop_limit = HOP_LIMIT;
	ip->saddr = params->src.family ? params->src.v6 : FRAME_SOURCE6;
	ip->daddr = params->dst.v6;
	check = udp_v6_check(len, &ip->saddr, &ip->daddr, csum_partial(udp, len, 0));
	udp->check = check ?: CSUM_MANGLED_0;
}

static int make_udp(struct run *run, const struct net_device *dev, struct frame *frame)
{
	static const u8 peer[ETH_ALEN] = { 0x02, 0, 0, 0, 0, 0x01 };
	const struct params *params = run->params;
	const u32 size = params->size ?: DEFAULT_SIZE;
	const bool v4 = params->dst.family == AF_INET;
	struct vlan_ethhdr *eth = (void *)frame->bytes;

	if (params->src.family && params->src.family != params->dst.family)
		return run_fail(run, -EINVAL, "src and dst must be of one family");
	frame->mac_len = params->vlan ? VLAN_ETH_HLEN : ETH_HLEN;
	frame->len = frame->mac_len + size;
	frame->protocol = htons(v4 ? ETH_P_IP : ETH_P_IPV6);
	memset(frame->bytes, 0, frame->len);
	memcpy(eth->h_dest, dev->dev_addr, ETH_ALEN);
	memcpy(eth->h_source, peer, ETH_ALEN);
	if (params->vlan) {
		eth->h_vlan_proto = htons(ETH_P_8021Q);
		eth->h_vlan_TCI = htons(params->vlan);
		eth->h_vlan_encapsulated_proto = frame->protocol;
	} else {
		((struct ethhdr *)eth)->h_proto = frame->protocol;
	}
	if (v4)
		put_ipv4(params, frame->bytes + frame->mac_len, size);
	else
		put_ipv6(params, frame->bytes + frame->mac_len, size);
	return 0;
}

static int copy_written(struct run *run, struct frame *frame)
{
	const struct vlan_ethhdr *eth = (const void *)frame->bytes;
	bool tagged, v4;

	if (run->params->src.family || run->params->size || run->params->vlan)
		return run_fail(run, -EINVAL, "src=, size= and vlan= need dst=");
	if (!run->frame->len)
		return run_fail(run, -EINVAL, "give dst=, or write a frame to the frame file");
	frame->len = run->frame->len;
	memcpy(frame->bytes, run->frame->data, frame->len);

	tagged = eth_type_vlan(eth->h_vlan_proto);
	frame->mac_len = tagged ? VLAN_ETH_HLEN : ETH_HLEN;
	frame->protocol = tagged ? eth->h_vlan_encapsulated_proto : eth->h_vlan_proto;
	v4 = frame->protocol == htons(ETH_P_IP);
	if (frame->len < frame->mac_len + (v4 ? sizeof(struct iphdr) : sizeof(struct ipv6hdr)))
		return run_fail(run, -EINVAL, "a frame of %u bytes is too short", frame->len);
	if (!v4 && frame->protocol != htons(ETH_P_IPV6))
		return run_fail(
			run, -EINVAL,
			"the frame's type is 0x%04x; it must be IPv4 or IPv6, with one tag at most",
			ntohs(frame->protocol));
	return 0;
}

int frame_make(struct run *run, const struct net_device *dev, struct frame *frame)
{
	if (run->params->dst.family)
		return make_udp(run, dev, frame);
	return copy_written(run, frame);
}

void frame_set_flow(const struct frame *frame, u8 *packet, u16 flow)
{
	const u8 *end = packet + frame->len - frame->mac_len;
	const bool v4 = frame->protocol == htons(ETH_P_IP);
	struct ipv6hdr *ip6 = (void *)packet;
	struct iphdr *ip4 = (void *)packet;
	__be16 *last_word = v4 ? (__be16 *)&ip4->daddr + 1 : &ip6->daddr.s6_addr16[7];
	const __be16 old = *last_word;
	struct udphdr *udp;
	u8 protocol;

	be16_add_cpu(last_word, flow);
	if (v4) {
		csum_replace2(&ip4->check, old, *last_word);
		protocol = ip4->protocol;
		udp = (void *)packet + 4 * ip4->ihl;
	} else {
		protocol = ip6->nexthdr;
		udp = (void *)(ip6 + 1);
	}
	/* UDP's checksum covers the destination too. A checksum of 0 means that there is none. */
	if (protocol == IPPROTO_UDP && (u8 *)(udp + 1) <= end && udp->check) {
		csum_replace2(&udp->check, old, *last_word);
		udp->check = udp->check ?: CSUM_MANGLED_0;
	}
}
