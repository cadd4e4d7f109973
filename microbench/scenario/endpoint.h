/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Frames for the End behaviours (RFC 8986, 4). Each wrap_ function puts a plain frame into a tunnel
 * that reaches the router's SID. Each expect_ function gives what must come out of that.
 */
#ifndef SCENARIO_ENDPOINT_H
#define SCENARIO_ENDPOINT_H

#include "scenario/packet.h"

/* With an outer header, an SRH of two segments and an Ethernet header, it fills 1500 bytes. */
#define MAX_WRAPPED_BYTES (1500 - 40 - 40 - 14)

/* The SID is the first of two segments, so the packet goes on to the second. */
void wrap_in_transit(const struct packet *packet, struct frame *in);
void expect_advanced(const struct packet *packet, struct frame *out);
/* With the PSP flavor, the SRH is taken off when no segment is left in it (RFC 8986, 4.16.1). */
void expect_popped(const struct packet *packet, struct frame *out);

/* End.B6 inserts another SRH in front of that one, and End.B6.Encaps puts another tunnel round it. */
void expect_bound_inline(const struct packet *packet, struct frame *out);
void expect_bound(const struct packet *packet, struct frame *out);

/* The destination is a container of compressed SIDs, and the router's is shifted out of it. */
void wrap_in_container(const struct packet *packet, struct frame *in);
void expect_shifted(const struct packet *packet, struct frame *out);

/* The SID is the last segment. The tunnel carries an IP packet, or a whole frame. */
void wrap_packet(const struct packet *packet, struct frame *in);
void wrap_frame(const struct packet *packet, struct frame *in);
void expect_inner_frame(const struct packet *packet, struct frame *out);

#endif
