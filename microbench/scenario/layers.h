/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses the headers of an arbitrary Ethernet frame, from the outermost IP header inwards through
 * any tunnels.
 */
#ifndef SCENARIO_LAYERS_H
#define SCENARIO_LAYERS_H

#include "scenario/frame_list.h"

#define MAX_LAYERS 16

/* One header of a frame. All offsets count from the start of the frame. */
struct layer {
	/*
	 * IPPROTO_IPIP for an IPv4 header, or else IPPROTO_IPV6, _FRAGMENT, _TCP, _UDP, _ICMP or
	 * _ICMPV6.
	 */
	uint8_t protocol;
	size_t start, payload, end;
	/*
	 * The offsets and the length of the addresses in the checksum's pseudo-header. They are the
	 * addresses of the enclosing IP header, except that after an SRH the destination is the
	 * SRH's final segment.
	 */
	size_t source, destination, address_len;
	bool is_cut; /* the rest of this layer's data is in other fragments */
};

struct layers {
	struct layer items[MAX_LAYERS];
	size_t count;
};

/*
 * Describes the fragmentation of a frame's outermost packet. `is_one` is true if that packet is a
 * fragment. The other members then say which part of the original packet it carries.
 */
struct fragment {
	bool is_one, has_more;
	size_t offset;
	struct frame_view data;
};

struct layers layers_of(struct frame_view frame);
/* Returns the innermost layer if it is TCP or UDP and is not fragmented, or else NULL. */
const struct layer *layers_transport(const struct layers *layers);
struct fragment layers_fragment(const struct layers *layers, struct frame_view frame);

/* Fails if any checksum is wrong. The error gives the offset of the header. */
int layers_verify_checksums(const struct layers *layers, struct frame_view frame,
			    struct srv6_error *err);
/*
 * Zeroes the fields that may vary from run to run in a frame that the kernel built, and the
 * checksums that cover them. The fields are flow labels, IPv4 and fragment identifications, VXLAN's
 * source port, and TCP's sequence and acknowledgement numbers, window, options and PSH flag.
 */
void layers_clear_chance(uint8_t *bytes, size_t len);
/*
 * Works like layers_clear_chance(), for a frame in which the kernel built only the tunnel headers.
 * It changes only the outer IPv4 header and VXLAN's UDP header.
 */
void layers_clear_tunnel_chance(uint8_t *bytes, size_t len);

#endif
