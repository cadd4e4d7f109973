/* SPDX-License-Identifier: GPL-2.0-only */
/* A plain packet: UDP or TCP in one IP header, with no tunnel. */
#ifndef SCENARIO_PLAIN_H
#define SCENARIO_PLAIN_H

#include "scenario/frame.h"

struct plain_packet {
	struct srv6_addr source, destination;
	uint16_t source_port, destination_port;
	enum transport transport;
	size_t size; /* with its IP header */
	struct header_values values;
	uint32_t place; /* how many of its flow came just before it */
	bool is_summed_by_kernel; /* as a single packet with a partial checksum is */
};

/* UDP from SENDER to DESTINATION. */
struct plain_packet plain_packet_of(int family, size_t size);
/* Flows differ in the last 16 bits of their destination, as the module makes them. */
void plain_packet_set_flow(struct plain_packet *packet, uint32_t flow);
/* The size of a packet with no payload. */
size_t plain_headers_size(int family, enum transport transport);
/* To follow an Ethernet header of the packet's family. */
void frame_put_plain(struct frame *frame, const struct plain_packet *packet);

#endif
