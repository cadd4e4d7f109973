/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds plain packets: UDP or TCP in a single IP header, with no tunnel. */
#ifndef SCENARIO_PLAIN_H
#define SCENARIO_PLAIN_H

#include "scenario/frame.h"

struct plain_packet {
	struct srv6_addr source, destination;
	uint16_t source_port, destination_port;
	enum transport transport;
	size_t size; /* the packet's length, including the IP header */
	struct header_values values;
	uint32_t place; /* the packet's index in a run of consecutive packets of its flow */
	/*
	 * The kernel will compute the checksum, as it does for a single packet with csum=partial.
	 */
	bool is_summed_by_kernel;
};

/* Returns the default packet: UDP from topology.h's SENDER address to its DESTINATION address. */
struct plain_packet plain_packet_of(int family, size_t size);
/*
 * Adds the flow's number to the last 16 bits of the destination address. The kernel module makes
 * its flows in the same way.
 */
void plain_packet_set_flow(struct plain_packet *packet, uint32_t flow);
/* Returns the size of the IP and transport headers together. */
size_t plain_headers_size(int family, enum transport transport);
/*
 * Appends the packet to a frame, which must so far have an Ethernet header for the packet's family,
 * or the headers of a tunnel.
 */
void frame_put_plain(struct frame *frame, const struct plain_packet *packet);

#endif
