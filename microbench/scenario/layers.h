/* SPDX-License-Identifier: GPL-2.0-only */
/* The headers of a frame that may hold anything, from the outermost IP header through any tunnels. */
#ifndef SCENARIO_LAYERS_H
#define SCENARIO_LAYERS_H

#include "scenario/frame_list.h"

#define MAX_LAYERS 16

/* Offsets count from the start of the frame. */
struct layer {
	/* IPPROTO_IPIP for an IPv4 header, or IPPROTO_IPV6, _FRAGMENT, _TCP, _UDP, _ICMP or _ICMPV6. */
	uint8_t protocol;
	size_t start, payload, end;
	/* For its checksum: those of its IP header, or the last segment of an SRH in between. */
	size_t source, destination, address_len;
	bool is_cut; /* the rest of it is in other fragments */
};

struct layers {
	struct layer items[MAX_LAYERS];
	size_t count;
};

/* Where the outermost packet lies in the one that it is a fragment of. */
struct fragment {
	bool is_one, has_more;
	size_t offset;
	struct frame_view data;
};

struct layers layers_of(struct frame_view frame);
/* The innermost layer if that is TCP or UDP, or else NULL. */
const struct layer *layers_transport(const struct layers *layers);
struct fragment layers_fragment(const struct layers *layers, struct frame_view frame);

/* Fails, and names the header, if any checksum is wrong. */
int layers_verify_checksums(const struct layers *layers, struct frame_view frame,
			    struct srv6_error *err);
/*
 * For a frame that the kernel has made: clears what a kernel may choose by chance, with the checksums
 * that cover it. That is flow labels, identifications, TCP's numbers, window, options and push flag,
 * and VXLAN's source port.
 */
void layers_clear_chance(uint8_t *bytes, size_t len);
/* The same for a frame of which the kernel has made only a tunnel: its IPv4 header, and VXLAN's UDP. */
void layers_clear_tunnel_chance(uint8_t *bytes, size_t len);

#endif
