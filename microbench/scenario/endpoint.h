/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Builds the frames for the End behaviours (RFC 8986, section 4). Each wrap_ function puts a plain
 * frame into an SRv6 tunnel that is addressed to the router's SID. Each expect_ function builds the
 * frame that the router must then send out.
 */
#ifndef SCENARIO_ENDPOINT_H
#define SCENARIO_ENDPOINT_H

#include "scenario/packet.h"

/*
 * The largest inner packet. With an outer IPv6 header, an SRH of two segments and an inner Ethernet
 * header, it fills an MTU of 1500 bytes.
 */
#define MAX_WRAPPED_BYTES (1500 - 40 - 40 - 14)

/* The router's SID is the first of two segments, so the packet must go on to the second. */
void wrap_in_transit(const struct packet *packet, struct frame *in);
void expect_advanced(const struct packet *packet, struct frame *out);
/*
 * With the PSP flavor, the router removes the SRH when Segments Left reaches 0 (RFC 8986, 4.16.1).
 */
void expect_popped(const struct packet *packet, struct frame *out);

/*
 * End.B6 inserts a second SRH in front of the packet's own SRH. End.B6.Encaps advances to the next
 * segment, and then encapsulates the packet in a second tunnel.
 */
void expect_bound_inline(const struct packet *packet, struct frame *out);
void expect_bound(const struct packet *packet, struct frame *out);

/*
 * For the NEXT-C-SID flavor. The destination address is a container of compressed SIDs, and the
 * router shifts its own SID out of the container.
 */
void wrap_in_container(const struct packet *packet, struct frame *in);
void expect_shifted(const struct packet *packet, struct frame *out);

/*
 * The router's SID is the last segment. The tunnel carries an IP packet for wrap_packet(), and a
 * whole Ethernet frame for wrap_frame().
 */
void wrap_packet(const struct packet *packet, struct frame *in);
void wrap_frame(const struct packet *packet, struct frame *in);
void expect_inner_frame(const struct packet *packet, struct frame *out);

#endif
