// SPDX-License-Identifier: GPL-2.0-only
/*
 * The module's minimal TCP endpoint; see peer.h. Its SYN is just the traffic's frame with different
 * flags, so the SYN carries a payload. A listener ignores that payload, and keeping it means that
 * no tunnel header needs a new length.
 */
#include <linux/etherdevice.h>
#include <net/ip6_checksum.h>
#include <net/tcp.h>

#include "meter.h"
#include "peer.h"

#define FIRST_SEQUENCE 1000
#define HOP_LIMIT 64
#define WINDOW_SCALE 7
#define USUAL_MSS 1440

static int send_frame(struct traffic *traffic)
{
	struct buffer buffer = {};
	struct sk_buff *skb;
	int err;

	run_enter_poll();
	skb = buffer_fill(&buffer, &traffic->frame, traffic->headroom);
	if (skb)
		err = run_check_stop(traffic->run) ?:
						     traffic_hand_over(traffic, skb, traffic->flow);
	else
		err = run_no_memory(traffic->run);
	if (err)
		kfree_skb(skb);
	else
		netif_receive_skb(skb);
	run_leave_poll();
	buffer_release(&buffer);
	return err;
}

int peer_send_syn(struct traffic *traffic, struct peer *peer)
{
	struct frame *frame = &traffic->frame;

	peer->seq = FIRST_SEQUENCE;
	headers_set_tcp(&frame->headers, frame->bytes + frame->mac_len, true, peer->seq++, 0);
	return send_frame(traffic);
}

void peer_number_frame(struct peer *peer, struct frame *frame, u32 segments)
{
	headers_set_tcp(&frame->headers, frame->bytes + frame->mac_len, false, peer->seq,
			peer->ack);
	peer->seq += segments * frame_payload_size(frame);
}

int peer_finish_handshake(struct traffic *traffic, struct peer *peer, struct frame *answer)
{
	const struct tcphdr *tcp;

	frame_find_headers(answer);
	tcp = (const void *)(answer->bytes + answer->mac_len + answer->headers.transport);
	if (answer->headers.protocol != IPPROTO_TCP || !tcp->syn || !tcp->ack)
		return run_fail(
			traffic->run, -ENOTCONN,
			"TCP's handshake failed: the frame that left by a sink is not a SYN-ACK; the packet must be for this host");
	peer->ack = ntohl(tcp->seq) + 1;
	peer_number_frame(peer, &traffic->frame, 1);
	return send_frame(traffic);
}

/*
 * A socket that is bound to a device, such as a VRF, accepts packets only from that device. So the
 * answers to such a socket are injected on its device, and `net` and `ifindex` are ignored.
 */
void peer_aim(struct peer *peer, const struct sock *sk, const struct frame *syn, struct net *net,
	      int ifindex)
{
	peer->net = sk->sk_bound_dev_if ? sock_net(sk) : net;
	peer->ifindex = sk->sk_bound_dev_if ?: ifindex;
	memcpy(peer->mac, syn->bytes + ETH_ALEN, ETH_ALEN);
}

struct segment {
	struct tcphdr tcp;
	__be32 options[2]; /* the MSS and window scale options, which only a SYN-ACK has */
};

static void put_ipv4(struct sk_buff *skb, const struct sock *sk, struct segment *segment, u32 len)
{
	struct iphdr *ip = skb_put_zero(skb, sizeof(*ip));

	ip->version = 4;
	ip->ihl = sizeof(*ip) / 4;
	ip->tot_len = htons(sizeof(*ip) + len);
	ip->ttl = HOP_LIMIT;
	ip->protocol = IPPROTO_TCP;
	ip->saddr = sk->sk_daddr;
	ip->daddr = sk->sk_rcv_saddr;
	ip_send_check(ip);
	segment->tcp.check = tcp_v4_check(len, ip->saddr, ip->daddr, csum_partial(segment, len, 0));
}

static void put_ipv6(struct sk_buff *skb, const struct sock *sk, struct segment *segment, u32 len)
{
#if IS_ENABLED(CONFIG_IPV6)
	struct ipv6hdr *ip = skb_put_zero(skb, sizeof(*ip));

	ip6_flow_hdr(ip, 0, 0);
	ip->payload_len = htons(len);
	ip->nexthdr = IPPROTO_TCP;
	ip->hop_limit = HOP_LIMIT;
	ip->saddr = sk->sk_v6_daddr;
	ip->daddr = sk->sk_v6_rcv_saddr;
	segment->tcp.check = tcp_v6_check(len, &ip->saddr, &ip->daddr,
					  csum_partial(segment, len, 0));
#endif
}

/*
 * Injects an ACK for the socket, or a SYN-ACK if `mss` is not 0. Call it inside run_enter_poll().
 */
static int send_ack(struct traffic *traffic, const struct peer *peer, const struct sock *sk,
		    u32 mss)
{
	const u32 len = mss ? sizeof(struct segment) : sizeof(struct tcphdr);
	struct segment segment = {
		.tcp = { .source = sk->sk_dport,
			 .dest = htons(sk->sk_num),
			 .seq = htonl(peer->seq),
			 .ack_seq = htonl(READ_ONCE(tcp_sk(sk)->snd_nxt)),
			 .doff = len / 4,
			 .syn = mss > 0,
			 .ack = 1,
			 .window = htons(U16_MAX) },
		.options = { htonl(TCPOPT_MSS << 24 | TCPOLEN_MSS << 16 | mss),
			     htonl(TCPOPT_NOP << 24 | TCPOPT_WINDOW << 16 | TCPOLEN_WINDOW << 8 |
				   WINDOW_SCALE) },
	};
	struct net_device *dev = dev_get_by_index_rcu(peer->net, peer->ifindex);
	struct sk_buff *skb;
	struct ethhdr *eth;

	if (!dev)
		return run_fail(traffic->run, -ENODEV, "a device went away during the run");
	skb = netdev_alloc_skb(dev, ETH_HLEN + sizeof(struct ipv6hdr) + len);
	if (!skb)
		return run_no_memory(traffic->run);
	eth = skb_put_zero(skb, sizeof(*eth));
	memcpy(eth->h_dest, sk->sk_bound_dev_if ? dev->dev_addr : peer->mac, ETH_ALEN);
	memcpy(eth->h_source, FRAME_SOURCE_MAC, ETH_ALEN);
	eth->h_proto = htons(sk->sk_family == AF_INET ? ETH_P_IP : ETH_P_IPV6);
	if (sk->sk_family == AF_INET)
		put_ipv4(skb, sk, &segment, len);
	else
		put_ipv6(skb, sk, &segment, len);
	skb_put_data(skb, &segment, len);
	skb->protocol = eth_type_trans(skb, dev);

	meter_begin_own();
	netif_receive_skb(skb);
	meter_end_own();
	return 0;
}

/*
 * The MSS that the peer announces decides how TCP splits a write. With gso=, the MSS is the size of
 * the frame's payload, so that each segment holds one copy of that payload.
 */
int peer_accept(struct traffic *traffic, struct peer *peer, const struct sock *sk)
{
	const u32 size = frame_payload_size(&traffic->frame);
	int err;

	peer->seq = FIRST_SEQUENCE;
	run_enter_poll();
	err = send_ack(traffic, peer, sk,
		       traffic->run->params->gso > 1 ? size : max_t(u32, size, USUAL_MSS));
	run_leave_poll();
	peer->seq++;
	return err;
}

/*
 * The measured round-trip time includes any time for which the host or a debugger stalled this CPU.
 * TCP updates its estimate as usual, but this function then resets the estimate to the minimum, so
 * that a stall cannot change the code paths that later writes take.
 */
int peer_acknowledge(struct traffic *traffic, struct peer *peer, struct sock *sk)
{
	const int err = send_ack(traffic, peer, sk, 0);
	struct tcp_sock *tcp = tcp_sk(sk);

	tcp->srtt_us = 1 << 3; /* one microsecond; the field is scaled by 8 */
	tcp->mdev_us = 0;
	tcp->mdev_max_us = U32_MAX; /* so that TCP never takes its code path for a new maximum */
	tcp->rttvar_us = tcp_rto_min_us(sk);
	inet_csk(sk)->icsk_rto = __tcp_set_rto(tcp);
	return err;
}
