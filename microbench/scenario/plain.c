// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds plain UDP and TCP packets. Consecutive packets of one flow, as in a GSO packet or a burst,
 * have the same payload, but their IPv4 identification and TCP sequence number increase.
 */
#include <netinet/tcp.h>
#include <netinet/udp.h>

#include "scenario/plain.h"

#define DISCARD_PORT 9
/*
 * The first TCP sequence number is just below 2^32. Consecutive segments then test that the kernel
 * carries correctly out of both 16-bit halves of the number.
 */
#define FIRST_SEQUENCE 0xfffffff0U
#define ACKNOWLEDGED 1
#define WINDOW 512

struct payload {
	uint8_t bytes[SRV6BENCH_MAX_OUTPUT];
	size_t len;
};

struct plain_packet plain_packet_of(int family, size_t size)
{
	return (struct plain_packet){
		.source = topology_address(family == AF_INET ? SENDER4 : SENDER6),
		.destination = topology_address(family == AF_INET ? DESTINATION4 : DESTINATION6),
		.source_port = DISCARD_PORT,
		.destination_port = DISCARD_PORT,
		.size = size,
	};
}

void plain_packet_set_flow(struct plain_packet *packet, uint32_t flow)
{
	struct srv6_addr *addr = &packet->destination;
	uint8_t *last_two = addr->bytes + srv6_family_bytes(addr->family) - 2;
	const uint32_t number = (last_two[0] << 8 | last_two[1]) + flow;

	last_two[0] = number >> 8;
	last_two[1] = number;
}

static size_t ip_header_size(int family)
{
	return family == AF_INET ? sizeof(struct iphdr) : sizeof(struct ip6_hdr);
}

size_t plain_headers_size(int family, enum transport transport)
{
	return ip_header_size(family) +
	       (transport == PROTO_TCP ? sizeof(struct tcphdr) : sizeof(struct udphdr));
}

static uint8_t protocol_of(const struct plain_packet *packet)
{
	return packet->transport == PROTO_TCP ? IPPROTO_TCP : IPPROTO_UDP;
}

static uint16_t transport_checksum(const struct plain_packet *packet, const void *header,
				   size_t header_len, const struct payload *payload)
{
	const size_t address_len = srv6_family_bytes(packet->destination.family);
	uint32_t sum = protocol_of(packet) + header_len + payload->len;

	sum = checksum_add(sum, packet->source.bytes, address_len);
	sum = checksum_add(sum, packet->destination.bytes, address_len);
	sum = checksum_add(sum, header, header_len);
	sum = checksum_add(sum, payload->bytes, payload->len);
	/*
	 * Write a checksum of 0 as its equivalent 0xffff in two cases. In UDP, 0 would mean that
	 * there is no checksum. And if the kernel computes the checksum, skb_checksum_help() writes
	 * 0xffff for 0 in any protocol.
	 */
	if (sum == 0xffff && (packet->transport == PROTO_UDP || packet->is_summed_by_kernel))
		return 0xffff;
	return htons(~sum);
}

static void put_udp(struct frame *frame, const struct plain_packet *packet,
		    const struct payload *payload)
{
	struct udphdr udp = { .source = htons(packet->source_port),
			      .dest = htons(packet->destination_port),
			      .len = htons(sizeof(udp) + payload->len) };

	udp.check = transport_checksum(packet, &udp, sizeof(udp), payload);
	frame_put(frame, "UDP header", &udp, sizeof(udp));
}

/*
 * Appends the header of a TCP segment from the middle of a connection, which GRO may merge with the
 * next segment.
 */
static void put_tcp(struct frame *frame, const struct plain_packet *packet,
		    const struct payload *payload)
{
	struct tcphdr tcp = { .source = htons(packet->source_port),
			      .dest = htons(packet->destination_port),
			      .seq = htonl(FIRST_SEQUENCE + packet->place * (uint32_t)payload->len),
			      .ack_seq = htonl(ACKNOWLEDGED),
			      .doff = sizeof(tcp) / 4,
			      .ack = 1,
			      .window = htons(WINDOW) };

	tcp.check = transport_checksum(packet, &tcp, sizeof(tcp), payload);
	frame_put(frame, "TCP header", &tcp, sizeof(tcp));
}

static void put_ipv4(struct frame *frame, const struct plain_packet *packet)
{
	const struct header_values *values = &packet->values;
	struct iphdr ip = { .version = 4,
			    .ihl = sizeof(ip) / 4,
			    .tos = values->traffic_class,
			    .tot_len = htons(packet->size),
			    .id = htons((uint16_t)(values->label + packet->place)),
			    .frag_off = htons(values->label ? IP_DF : 0),
			    .ttl = hop_limit_of(values),
			    .protocol = protocol_of(packet) };

	memcpy(&ip.saddr, packet->source.bytes, sizeof(ip.saddr));
	memcpy(&ip.daddr, packet->destination.bytes, sizeof(ip.daddr));
	frame_put_ipv4(frame, &ip);
}

static void put_ipv6(struct frame *frame, const struct plain_packet *packet)
{
	struct ip6_hdr ip = ipv6_header(SENDER6, protocol_of(packet), packet->size - sizeof(ip),
					&packet->values);

	memcpy(&ip.ip6_src, packet->source.bytes, sizeof(ip.ip6_src));
	memcpy(&ip.ip6_dst, packet->destination.bytes, sizeof(ip.ip6_dst));
	frame_put_ipv6(frame, &ip);
}

void frame_put_plain(struct frame *frame, const struct plain_packet *packet)
{
	const int family = packet->destination.family;
	struct payload payload = { .len = packet->size -
					  plain_headers_size(family, packet->transport) };

	/* Fill the payload with a counter, since zeroes would hide a copy from the wrong offset. */
	for (size_t i = 0; i < payload.len; i++)
		payload.bytes[i] = i + 1;

	if (family == AF_INET)
		put_ipv4(frame, packet);
	else
		put_ipv6(frame, packet);
	if (packet->transport == PROTO_TCP)
		put_tcp(frame, packet, &payload);
	else
		put_udp(frame, packet, &payload);
	frame_put(frame, "payload", payload.bytes, payload.len);
}
