/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Builds a generated packet from the inside out. Each push_ function prepends one header to the
 * packet, and prepends a description of that header to the packet's text.
 */
#ifndef DIFFERENTIAL_GENERATE_PACKET_H
#define DIFFERENTIAL_GENERATE_PACKET_H

#include "differential/generate/generator.h"

#define PACKET_ROOM 12288
#define PACKET_MAX_FIELDS 64

struct flow {
	struct srv6_addr source, destination;
};

/*
 * A packet under construction. Headers are added at the front, so each position in the packet is
 * stored as a distance from the packet's end.
 */
struct new_packet {
	struct generator *gen;
	size_t len, payload_len;
	uint8_t protocol; /* the IP protocol number that identifies the header now at the front */
	/* The positions of the transport header and of the IP header around it, or 0. */
	size_t transport, inner;
	bool is_tcp, is_ipv4; /* the protocols of the headers at `transport` and `inner` */
	/*
	 * If true, the transport checksum is left partial, as for checksum offload, and the packet
	 * is never a fragment.
	 */
	bool wants_offloads;
	unsigned int place; /* the packet's index in a run of packets for GRO to merge */
	/*
	 * The positions of the header bytes that hold lengths and types. packet_damage() usually
	 * changes one of these bytes.
	 */
	size_t fields[PACKET_MAX_FIELDS], nfields;
	char text[STEP_TEXT];
	uint8_t room[PACKET_ROOM];
};

static inline uint8_t *packet_front(struct new_packet *packet)
{
	return packet->room + PACKET_ROOM - packet->len;
}

void push_payload(struct new_packet *packet, size_t len);
void push_udp(struct new_packet *packet, const struct flow *flow, uint16_t from, uint16_t to);
void push_tcp(struct new_packet *packet, const struct flow *flow);
void push_icmp(struct new_packet *packet, const struct flow *flow, uint8_t type, uint8_t code,
	       uint32_t rest);
/*
 * Prepends hop-by-hop options, destination options, a fragment header or an authentication header,
 * according to `protocol`.
 */
void push_extension(struct new_packet *packet, uint8_t protocol);
void push_srh(struct new_packet *packet, const struct srh *srh, const struct srv6_addr *source);
/*
 * Prepends an IPv4 or IPv6 header. Unless `is_plain` is true, an IPv4 header occasionally has
 * options or is marked as a fragment.
 */
void push_ip(struct new_packet *packet, const struct flow *flow, bool is_plain);
void push_ethernet(struct new_packet *packet, const uint8_t destination[6], bool is_tagged);

/*
 * Damages the packet at random: truncates it, or changes one byte of its headers. The packet must
 * start with an IP header.
 */
void packet_damage(struct new_packet *packet);

#endif
