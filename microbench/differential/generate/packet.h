/* SPDX-License-Identifier: GPL-2.0-only */
/* A packet, built from the inside out: each function pushes one header, and its description. */
#ifndef DIFFERENTIAL_GENERATE_PACKET_H
#define DIFFERENTIAL_GENERATE_PACKET_H

#include "differential/generate/generator.h"

#define PACKET_ROOM 12288
#define PACKET_MAX_FIELDS 64

struct flow {
	struct srv6_addr source, destination;
};

/* Headers are added at the front, so each place in it is counted from its end. */
struct new_packet {
	struct generator *gen;
	size_t len, payload_len;
	uint8_t protocol; /* the IP protocol number of its first header */
	size_t transport, inner; /* its TCP or UDP header, and the IP header around that; or 0 */
	bool is_tcp, is_ipv4; /* of those two */
	bool wants_offloads; /* so its checksum is left partial, and it is never a fragment */
	unsigned int place; /* in a train for GRO */
	size_t fields[PACKET_MAX_FIELDS], nfields; /* the bytes that hold lengths and types */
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
/* Hop-by-hop or destination options, a fragment header, or an authentication header. */
void push_extension(struct new_packet *packet, uint8_t protocol);
void push_srh(struct new_packet *packet, const struct srh *srh, const struct srv6_addr *source);
/* Now and then with IPv4 options, or as a fragment, unless it is to be plain. */
void push_ip(struct new_packet *packet, const struct flow *flow, bool is_plain);
void push_ethernet(struct new_packet *packet, const uint8_t destination[6], bool is_tagged);

/* Cuts it short, or changes one of the bytes of its headers. It must start with an IP header. */
void packet_damage(struct new_packet *packet);

#endif
