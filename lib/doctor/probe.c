// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends a test packet to find out whether a SID still delivers to its VRF. This is the only packet
 * that the doctor ever sends. It enters through the loopback device. Its inner header has no source
 * address and a hop limit of 0, so it can go no further than the VRF, and nothing answers it.
 */
#include <linux/filter.h>
#include <linux/if_packet.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <poll.h>
#include <srv6/fib.h>

#include "context.h"

#define WAIT_MILLISECONDS 100
#define TRIES 3
#define EXPERIMENTAL_PROTOCOL 253 /* RFC 3692 */

struct test_packet {
	struct ip6_hdr outer;
	union {
		struct ip6_hdr ipv6;
		struct iphdr ipv4;
	} inner;
};

static struct test_packet make_packet(const struct srv6_route *sid, bool inner_ipv4)
{
	struct test_packet packet = {};

	packet.outer.ip6_vfc = 6 << 4;
	packet.outer.ip6_plen = htons(sizeof(packet.inner));
	packet.outer.ip6_nxt = inner_ipv4 ? IPPROTO_IPIP : IPPROTO_IPV6;
	packet.outer.ip6_hlim = 1;
	memcpy(&packet.outer.ip6_dst, sid->dst.addr.bytes, sizeof(packet.outer.ip6_dst));
	if (inner_ipv4) {
		packet.inner.ipv4.version = 4;
		packet.inner.ipv4.ihl = sizeof(packet.inner.ipv4) / 4;
		packet.inner.ipv4.tot_len = htons(sizeof(packet.inner));
		packet.inner.ipv4.protocol = EXPERIMENTAL_PROTOCOL;
	} else {
		packet.inner.ipv6.ip6_vfc = 6 << 4;
		packet.inner.ipv6.ip6_nxt = EXPERIMENTAL_PROTOCOL;
		/* 100::, the discard prefix of RFC 6666. */
		packet.inner.ipv6.ip6_dst.s6_addr[0] = 1;
	}
	return packet;
}

/*
 * Binds the packet socket to the VRF device. A filter accepts only the test packet's protocol,
 * since the traffic of a busy VRF would fill the socket's buffer.
 */
static int tap(int fd, unsigned int ifindex, bool inner_ipv4)
{
	const uint32_t protocol_at = inner_ipv4 ? offsetof(struct iphdr, protocol) :
						  offsetof(struct ip6_hdr, ip6_nxt);
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_B | BPF_ABS, SKF_NET_OFF + protocol_at),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, EXPERIMENTAL_PROTOCOL, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, 1),
		BPF_STMT(BPF_RET | BPF_K, 0),
	};
	const struct sock_fprog program = { ARRAY_SIZE(code), code };
	const struct sockaddr_ll vrf = { AF_PACKET, htons(ETH_P_ALL), (int)ifindex };

	if (setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof(program)))
		return -1;
	return bind(fd, (const struct sockaddr *)&vrf, sizeof(vrf));
}

static bool is_lost(int fd, const struct srv6_route *sid, const struct srv6_device *vrf)
{
	const struct sockaddr_ll loopback = { AF_PACKET, htons(ETH_P_IPV6), SRV6_LOOPBACK_IFINDEX,
					      .sll_halen = ETH_ALEN };
	const bool inner_ipv4 = !srv6_route_seg6(sid)->mode->sends6;
	const struct test_packet packet = make_packet(sid, inner_ipv4);
	struct pollfd arrival = { fd, POLLIN };

	if (tap(fd, vrf->facts.ifindex, inner_ipv4))
		return false;
	for (int try = 0; try < TRIES; try++) {
		if (sendto(fd, &packet, sizeof(packet), 0, (const struct sockaddr *)&loopback,
			   sizeof(loopback)) < 0)
			return false;
		if (poll(&arrival, 1, WAIT_MILLISECONDS) != 0)
			return false;
	}
	return true;
}

static bool is_reached_from_loopback(const struct srv6_route *sid)
{
	struct srv6_error ignored;
	struct srv6_nl *nl = srv6_nl_open(NETLINK_ROUTE, &ignored);
	struct srv6_route match;
	bool reached;

	if (!nl)
		return false;
	reached = !srv6_fib_match(nl, &sid->dst.addr, SRV6_LOOPBACK_IFINDEX, &match, &ignored) &&
		  srv6_route_has_same_key(sid, &match);
	srv6_nl_close(nl);
	return reached;
}

bool doctor_probe_is_lost(const struct srv6_route *sid, const struct srv6_device *vrf)
{
	bool lost;
	int fd;

	if (!vrf->facts.up || sid->multipath || !is_reached_from_loopback(sid))
		return false;
	fd = socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return false;
	lost = is_lost(fd, sid, vrf);
	close(fd);
	return lost;
}
