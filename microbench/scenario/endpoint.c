// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds the frames for the End behaviours. Each frame is made from a struct tunnel, which
 * describes the outer IPv6 header and the SRH before or after the packet passes the router.
 */
#include "scenario/endpoint.h"
#include "scenario/headend.h"

#define LONG_SEGMENTS 4
#define LONG_TAG 0x1234

struct tunnel {
	struct in6_addr destination;
	struct in6_addr list[LONG_SEGMENTS]; /* the last segment first, as in the SRH */
	uint8_t segments; /* the number of segments in `list`; 0 for no SRH */
	uint8_t segments_left;
	uint8_t hops_made;
	bool carries_ethernet;
};

static void put_srh(struct frame *frame, const struct packet_shape *shape,
		    const struct tunnel *tunnel, uint8_t next_header)
{
	const uint16_t tag = shape->srh == SRH_LONG ? LONG_TAG : 0;
	const uint8_t fixed[SRH_FIXED_BYTES] = {
		next_header,
		2 * tunnel->segments,
		SRH_ROUTING_TYPE,
		tunnel->segments_left,
		tunnel->segments - 1,
		0,
		tag >> 8,
		tag & 0xff,
	};
	const struct in6_addr source = topology_address6(SENDER6);
	uint8_t *srh = frame->bytes + frame->len;

	frame_put(frame, "SRH", fixed, sizeof(fixed));
	frame_put(frame, "segment list", tunnel->list, tunnel->segments * sizeof(tunnel->list[0]));
	if (shape->signature == SIGNATURE_NONE)
		return;
	frame_sign_srh(frame, srh, &source,
		       shape->signature == SIGNATURE_UNKNOWN_KEY ? HMAC_KEY + 1 : HMAC_KEY);
	/*
	 * Corrupt the digest's last byte, to catch a kernel that compares only part of the digest.
	 */
	if (shape->signature == SIGNATURE_FORGED)
		frame->bytes[frame->len - 1] ^= 1;
}

static void put_tunnel(struct frame *frame, const struct packet_shape *shape,
		       const struct tunnel *tunnel, const struct frame *inner)
{
	const uint8_t protocol = tunnel_protocol(inner->family, tunnel->carries_ethernet);
	const size_t inner_start = tunnel->carries_ethernet ? 0 : inner->mac_len;
	size_t payload_len = srh_size(tunnel->segments) + inner->len - inner_start;
	struct ip6_hdr outer;

	if (tunnel->segments && shape->signature != SIGNATURE_NONE)
		payload_len += HMAC_TLV_BYTES;
	outer = ipv6_header(SENDER6, tunnel->segments ? IPPROTO_ROUTING : protocol, payload_len,
			    &shape->outer);
	outer.ip6_hlim -= tunnel->hops_made;
	outer.ip6_dst = tunnel->destination;
	frame_put_ipv6(frame, &outer);
	if (tunnel->segments)
		put_srh(frame, shape, tunnel, protocol);
	frame_put_rest(frame, "inner packet", inner, inner_start);
}

static void make_arriving(const struct packet *packet, const struct tunnel *tunnel,
			  const struct frame *inner, struct frame *in)
{
	frame_begin_input(in, packet->spec, packet->spec->values[KEY_VLAN], AF_INET6);
	put_tunnel(in, &packet->shape, tunnel, inner);
}

static void make_leaving(const struct packet *packet, struct tunnel tunnel, struct frame *out)
{
	tunnel.hops_made = 1;
	frame_begin_output(out, packet->spec, AF_INET6);
	put_tunnel(out, &packet->shape, &tunnel, &packet->plain);
}

static struct in6_addr next_segment(const struct packet_shape *shape)
{
	struct in6_addr segment = topology_segment(0);

	segment.s6_addr16[7] = htons(shape->next_host);
	if (shape->destination.family == AF_INET6)
		memcpy(&segment, shape->destination.bytes, sizeof(segment));
	return segment;
}

/*
 * Returns a tunnel that is addressed to the router's SID. That SID is the final segment if
 * `is_last` is true, and otherwise another segment follows. The shapes SRH_FINISHED and
 * SRH_UNFINISHED override `is_last`.
 */
static struct tunnel tunnel_to_sid(const struct packet *packet, bool is_last)
{
	const enum srh_shape shape = packet->shape.srh;
	struct tunnel tunnel = { topology_address6(SID), .segments = 2 };

	if (shape == SRH_ABSENT)
		return (struct tunnel){ tunnel.destination };
	if (shape == SRH_FINISHED || shape == SRH_UNFINISHED)
		is_last = shape == SRH_FINISHED;
	if (shape == SRH_LONG)
		tunnel.segments = LONG_SEGMENTS;
	tunnel.segments_left = is_last ? 0 : tunnel.segments / 2;

	for (unsigned int i = 0; i < tunnel.segments; i++)
		tunnel.list[i] = topology_segment(i + 1);
	tunnel.list[tunnel.segments_left] = tunnel.destination;
	tunnel.list[is_last ? 1 : tunnel.segments_left - 1] = next_segment(&packet->shape);
	if (shape == SRH_OVERRUN)
		tunnel.segments_left = tunnel.segments + 1;
	return tunnel;
}

static struct tunnel advanced_tunnel(const struct packet *packet)
{
	struct tunnel tunnel = tunnel_to_sid(packet, false);

	tunnel.segments_left--;
	tunnel.destination = next_segment(&packet->shape);
	return tunnel;
}

void wrap_in_transit(const struct packet *packet, struct frame *in)
{
	const struct tunnel tunnel = tunnel_to_sid(packet, false);

	make_arriving(packet, &tunnel, &packet->plain, in);
}

void expect_advanced(const struct packet *packet, struct frame *out)
{
	make_leaving(packet, advanced_tunnel(packet), out);
}

void expect_popped(const struct packet *packet, struct frame *out)
{
	struct tunnel tunnel = advanced_tunnel(packet);

	if (!tunnel.segments_left)
		tunnel.segments = 0;
	make_leaving(packet, tunnel, out);
}

void expect_bound_inline(const struct packet *packet, struct frame *out)
{
	struct frame arriving;

	wrap_in_transit(packet, &arriving);
	headend_insert(packet, &arriving, out);
}

void expect_bound(const struct packet *packet, struct frame *out)
{
	const struct tunnel tunnel = advanced_tunnel(packet);
	struct frame advanced;

	make_arriving(packet, &tunnel, &packet->plain, &advanced);
	headend_encapsulate(packet, &advanced, out);
}

/*
 * Returns true if a packet of this shape is sent with a container of compressed SIDs. Other shapes
 * need an SRH, and are sent to the bare SID, for which NEXT-C-SID behaves like plain End.
 */
static bool is_container(const struct packet_shape *shape)
{
	return shape->srh == SRH_USUAL && shape->signature == SIGNATURE_NONE;
}

void wrap_in_container(const struct packet *packet, struct frame *in)
{
	const char *container = packet->shape.fills_container ? SID_FULL_CONTAINER : SID_CONTAINER;
	struct tunnel tunnel = { topology_address6(container) };

	tunnel.destination.s6_addr16[7] |= htons(packet->shape.next_host);
	if (is_container(&packet->shape))
		make_arriving(packet, &tunnel, &packet->plain, in);
	else
		wrap_in_transit(packet, in);
}

void expect_shifted(const struct packet *packet, struct frame *out)
{
	const char *shifted = packet->shape.fills_container ? SID_FULL_SHIFTED : SID_SHIFTED;
	struct tunnel tunnel = { topology_address6(shifted) };

	tunnel.destination.s6_addr16[6] |= htons(packet->shape.next_host);
	if (is_container(&packet->shape))
		make_leaving(packet, tunnel, out);
	else
		expect_advanced(packet, out);
}

void wrap_packet(const struct packet *packet, struct frame *in)
{
	const struct tunnel tunnel = tunnel_to_sid(packet, true);

	make_arriving(packet, &tunnel, &packet->plain, in);
}

/*
 * Builds the frame inside an End.DX2 tunnel. The router sends that frame on unchanged, so it
 * already has the next hop's MAC address.
 */
void expect_inner_frame(const struct packet *packet, struct frame *out)
{
	const struct frame *plain = &packet->plain;

	frame_begin_output(out, packet->spec, plain->family);
	frame_put_rest(out, "inner packet", plain, plain->mac_len);
}

void wrap_frame(const struct packet *packet, struct frame *in)
{
	struct tunnel tunnel = tunnel_to_sid(packet, true);
	struct frame inner;

	tunnel.carries_ethernet = true;
	expect_inner_frame(packet, &inner);
	make_arriving(packet, &tunnel, &inner, in);
}
