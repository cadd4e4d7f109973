// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes the frame that a run sends: either a UDP packet built from dst=, src=, size= and vlan=, or
 * a frame that was written to the `frame` or `frames` file. Those files may contain anything. This
 * code checks only that the Ethernet header and the fixed part of the IP header are complete, so no
 * later header can be trusted.
 */
#include <linux/etherdevice.h>
#include <linux/if_arp.h>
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
	const struct params *params = run->params;
	const u32 size = params->size ?: DEFAULT_SIZE;
	const bool v4 = params->dst.family == AF_INET;
	struct vlan_ethhdr *eth = (void *)frame->bytes;

	if (params->src.family && params->src.family != params->dst.family)
		return run_fail(run, -EINVAL,
				"src and dst must be of one family: both IPv4 or both IPv6");
	frame->mac_len = params->vlan ? VLAN_ETH_HLEN : ETH_HLEN;
	frame->len = frame->mac_len + size;
	frame->protocol = htons(v4 ? ETH_P_IP : ETH_P_IPV6);
	memset(frame->bytes, 0, frame->len);
	memcpy(eth->h_dest, dev->dev_addr, ETH_ALEN);
	memcpy(eth->h_source, FRAME_SOURCE_MAC, ETH_ALEN);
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
	frame->headers = headers_find(frame->bytes + frame->mac_len, size, frame->protocol);
	return 0;
}

void frame_find_headers(struct frame *frame)
{
	const struct vlan_ethhdr *eth = (const void *)frame->bytes;
	const bool tagged = eth_type_vlan(eth->h_vlan_proto);

	frame->mac_len = tagged ? VLAN_ETH_HLEN : ETH_HLEN;
	frame->protocol = tagged ? eth->h_vlan_encapsulated_proto : eth->h_vlan_proto;
	frame->headers = headers_find(frame->bytes + frame->mac_len,
				      max(frame->len, frame->mac_len) - frame->mac_len,
				      frame->protocol);
}

static int read_headers(struct run *run, struct frame *frame)
{
	u32 ip_len = 0;

	frame_find_headers(frame);
	if (frame->protocol == htons(ETH_P_IP))
		ip_len = sizeof(struct iphdr);
	if (frame->protocol == htons(ETH_P_IPV6))
		ip_len = sizeof(struct ipv6hdr);
	if (frame->len < frame->mac_len + ip_len)
		return run_fail(run, -EINVAL, "a frame of %u bytes is too short", frame->len);
	/*
	 * With input=frame or input=addresses the run writes a destination address into the frame,
	 * so the frame must be IP.
	 */
	if (!ip_len && run->params->input != INPUT_FRAMES)
		return run_fail(
			run, -EINVAL,
			"the frame's type is 0x%04x; it must be IPv4 or IPv6, with one tag at most",
			ntohs(frame->protocol));
	return 0;
}

static int copy_written(struct run *run, struct frame *frame)
{
	if (run->params->src.family || run->params->size || run->params->vlan)
		return run_fail(run, -EINVAL, "src=, size= and vlan= need dst=");
	if (!run->frame->len)
		return run_fail(run, -EINVAL, "give dst=, or write a frame to the frame file");
	frame->len = run->frame->len;
	memcpy(frame->bytes, run->frame->data, frame->len);
	return read_headers(run, frame);
}

int frame_make(struct run *run, const struct net_device *dev, struct frame *frame)
{
	frame->outcome = run->params->outcome;
	frame->copies = 1;
	frame->is_written = run->params->send_path == SEND_SOCKET;
	if (run->params->dst.family)
		return make_udp(run, dev, frame);
	return copy_written(run, frame);
}

static bool read_listed(const struct run *run, u32 place, struct srv6bench_listed *listed)
{
	return pieces_read(run->frames, (size_t)place * sizeof(*listed), listed, sizeof(*listed));
}

int frame_from_list(struct run *run, u32 place, struct frame *frame)
{
	struct srv6bench_listed listed;

	if (!read_listed(run, place, &listed) ||
	    (listed.len & SRV6BENCH_LISTED_LEN) > sizeof(frame->bytes) ||
	    !pieces_read(run->frames, listed.offset, frame->bytes,
			 listed.len & SRV6BENCH_LISTED_LEN))
		return run_fail(run, -EINVAL,
				"the frames file has no frame %u of at most %zu bytes", place,
				sizeof(frame->bytes));
	frame->len = listed.len & SRV6BENCH_LISTED_LEN;
	frame->outcome = (listed.len >> SRV6BENCH_LISTED_OUTCOME_SHIFT) % NOUTCOMES;
	frame->copies = 1 + (listed.len >> SRV6BENCH_LISTED_COPIES_SHIFT);
	frame->is_written = listed.len & SRV6BENCH_LISTED_WRITTEN;
	memcpy(frame->dev, listed.dev, sizeof(frame->dev) - 1);
	return read_headers(run, frame);
}

struct net_device *frame_listed_device(const struct run *run, u32 place,
				       struct net_device *standard)
{
	struct srv6bench_listed listed;
	struct net_device *dev;

	if (!read_listed(run, place, &listed) || !listed.dev[0])
		return standard;
	listed.dev[sizeof(listed.dev) - 1] = '\0';
	dev = dev_get_by_name_rcu(run->net, listed.dev);
	return dev && dev->type == ARPHRD_ETHER && (dev->flags & IFF_UP) ? dev : NULL;
}
