// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses and edits packet headers. Checksums are updated incrementally, as in RFC 1624, so a
 * checksum that was wrong stays wrong.
 */
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <net/ip.h>
#include <net/ipv6.h>

#include "headers.h"

struct walk {
	const u8 *packet;
	u32 at; /* the offset of the next header, which may be beyond the end of the packet */
	u8 next; /* the IP protocol number of the next header */
	struct headers found;
};

/* Returns a pointer to the next header, or NULL if fewer than `size` bytes are left. */
static const void *next_header(const struct walk *walk, u32 size)
{
	return walk->at + size <= walk->found.end ? walk->packet + walk->at : NULL;
}

static bool enter_packet(struct walk *walk, u32 len, u32 header_len, u8 next)
{
	if (!next_header(walk, len))
		return false;
	walk->found.ip = walk->at;
	walk->found.end = walk->at + len;
	walk->found.is_ipv4 = walk->next == IPPROTO_IPIP;
	walk->at += header_len;
	walk->next = next;
	return true;
}

static bool pass_ipv4(struct walk *walk)
{
	const struct iphdr *ip = next_header(walk, sizeof(*ip));

	if (!ip || 4 * ip->ihl < sizeof(*ip) || ip_is_fragment(ip))
		return false;
	return enter_packet(walk, ntohs(ip->tot_len), 4 * ip->ihl, ip->protocol);
}

static bool pass_ipv6(struct walk *walk)
{
	const struct ipv6hdr *ip = next_header(walk, sizeof(*ip));

	if (!ip)
		return false;
	return enter_packet(walk, sizeof(*ip) + ntohs(ip->payload_len), sizeof(*ip), ip->nexthdr);
}

static bool pass_extension(struct walk *walk)
{
	const struct ipv6_opt_hdr *extension = next_header(walk, sizeof(*extension));

	if (!extension)
		return false;
	walk->at += ipv6_optlen(extension);
	walk->next = extension->nexthdr;
	return true;
}

static u8 protocol_of(__be16 type)
{
	if (type == htons(ETH_P_IP))
		return IPPROTO_IPIP;
	return type == htons(ETH_P_IPV6) ? IPPROTO_IPV6 : IPPROTO_NONE;
}

static bool pass_ethernet(struct walk *walk)
{
	const struct ethhdr *eth = next_header(walk, sizeof(*eth));

	if (!eth)
		return false;
	walk->at += sizeof(*eth);
	walk->next = protocol_of(eth->h_proto);
	return true;
}

static bool pass_header(struct walk *walk)
{
	switch (walk->next) {
	case IPPROTO_IPIP:
		return pass_ipv4(walk);
	case IPPROTO_IPV6:
		return pass_ipv6(walk);
	case IPPROTO_HOPOPTS:
	case IPPROTO_ROUTING:
	case IPPROTO_DSTOPTS:
		return pass_extension(walk);
	case IPPROTO_ETHERNET:
		return pass_ethernet(walk);
	default:
		return false;
	}
}

/* Returns the length of the next header if it is a complete TCP or UDP header, and otherwise 0. */
static u32 transport_size(const struct walk *walk)
{
	const struct tcphdr *tcp = next_header(walk, sizeof(*tcp));
	u32 size = 0;

	if (walk->next == IPPROTO_UDP)
		size = sizeof(struct udphdr);
	if (walk->next == IPPROTO_TCP && tcp && __tcp_hdrlen(tcp) >= sizeof(*tcp))
		size = __tcp_hdrlen(tcp);
	return next_header(walk, size) ? size : 0;
}

struct headers headers_find(const u8 *packet, u32 len, __be16 type)
{
	struct walk walk = { packet, 0, protocol_of(type), { .end = len } };
	u32 size;

	while (pass_header(&walk))
		continue;
	size = transport_size(&walk);
	if (!size)
		return (struct headers){};
	walk.found.transport = walk.at;
	walk.found.payload = walk.at + size;
	walk.found.protocol = walk.next;
	return walk.found;
}

u32 headers_checksum(const struct headers *headers, const u8 *packet)
{
	const struct udphdr *udp = (const void *)packet + headers->transport;

	if (headers->protocol == IPPROTO_TCP)
		return headers->transport + offsetof(struct tcphdr, check);
	if (headers->protocol == IPPROTO_UDP && udp->check)
		return headers->transport + offsetof(struct udphdr, check);
	return 0;
}

u8 *headers_destination(u8 *packet, __be16 type)
{
	if (type == htons(ETH_P_IP))
		return packet + offsetof(struct iphdr, daddr);
	return packet + offsetof(struct ipv6hdr, daddr);
}

/*
 * Returns true if the TCP or UDP checksum is known to cover the outermost destination address. In a
 * tunnel, the checksum covers the inner address instead. With an IPv6 extension header, it may
 * cover a different final destination that the extension header holds.
 */
static bool covers_destination(const struct headers *headers)
{
	return !headers->ip && (headers->is_ipv4 || headers->transport == sizeof(struct ipv6hdr));
}

void headers_set_destination(const struct headers *headers, u8 *packet, __be16 type,
			     const u8 *destination)
{
	const bool is_ipv4 = type == htons(ETH_P_IP);
	const u32 size = is_ipv4 ? sizeof(struct in_addr) : sizeof(struct in6_addr);
	const u32 checksum = covers_destination(headers) ? headers_checksum(headers, packet) : 0;
	__be16 *words = (__be16 *)headers_destination(packet, type);
	__sum16 *check = (__sum16 *)(packet + checksum);

	for (u32 i = 0; i < size / sizeof(*words); i++) {
		const __be16 word = ((const __be16 *)destination)[i];

		if (is_ipv4)
			csum_replace2(&((struct iphdr *)packet)->check, words[i], word);
		if (checksum)
			csum_replace2(check, words[i], word);
		words[i] = word;
	}
	/* A UDP checksum of 0 means "no checksum", so use 0xffff instead. */
	if (checksum && headers->protocol == IPPROTO_UDP)
		*check = *check ?: CSUM_MANGLED_0;
}

void headers_advance(const struct headers *headers, u8 *packet, u32 packets)
{
	struct tcphdr *tcp = (void *)packet + headers->transport;
	struct iphdr *ip = (void *)packet + headers->ip;

	if (headers->is_ipv4) {
		const __be16 old = ip->id;

		be16_add_cpu(&ip->id, packets);
		csum_replace2(&ip->check, old, ip->id);
	}
	if (headers->protocol == IPPROTO_TCP) {
		const __be32 old = tcp->seq;

		be32_add_cpu(&tcp->seq, packets * (headers->end - headers->payload));
		csum_replace4(&tcp->check, old, tcp->seq);
	}
}

void headers_set_source_port(const struct headers *headers, u8 *packet, __be16 port)
{
	struct tcphdr *tcp = (void *)packet + headers->transport;

	csum_replace2(&tcp->check, tcp->source, port);
	tcp->source = port;
}

void headers_set_tcp(const struct headers *headers, u8 *packet, bool is_syn, u32 seq, u32 ack)
{
	struct tcphdr *tcp = (void *)packet + headers->transport;
	/*
	 * The three consecutive words that change: sequence number, acknowledgement number and
	 * flags.
	 */
	const __be32 old[] = { tcp->seq, tcp->ack_seq, tcp_flag_word(tcp) };
	const __be32 new[] = { htonl(seq), htonl(ack),
			       (tcp_flag_word(tcp) & htonl(0xf000ffff)) |
				       (is_syn ? TCP_FLAG_SYN : TCP_FLAG_ACK) };

	for (size_t i = 0; i < ARRAY_SIZE(new); i++)
		csum_replace4(&tcp->check, old[i], new[i]);
	memcpy((u8 *)tcp + offsetof(struct tcphdr, seq), new, sizeof(new));
}

/*
 * If a segment's checksum is valid, the sum of the whole segment is the complement of the
 * pseudo-header's sum. So this computes the pseudo-header's sum from the segment alone, without
 * knowing which addresses the pseudo-header has.
 */
void headers_make_partial(const struct headers *headers, u8 *packet)
{
	__sum16 *check = (__sum16 *)(packet + headers_checksum(headers, packet));
	const u32 len = headers->end - headers->transport;

	*check = csum_fold(csum_partial(packet + headers->transport, len, 0)) ?: CSUM_MANGLED_0;
}

void headers_lengthen(const struct headers *headers, u8 *packet, u32 more)
{
	__sum16 *check = (__sum16 *)(packet + headers_checksum(headers, packet));
	struct udphdr *udp = (void *)packet + headers->transport;
	struct ipv6hdr *ip6 = (void *)packet;
	struct iphdr *ip4 = (void *)packet;

	if (headers->is_ipv4) {
		be16_add_cpu(&ip4->tot_len, more);
		ip_send_check(ip4);
	} else {
		be16_add_cpu(&ip6->payload_len, more);
	}
	if (headers->protocol == IPPROTO_UDP)
		be16_add_cpu(&udp->len, more);
	*check = csum16_add(*check, htons(more));
}
