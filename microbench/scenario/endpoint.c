// SPDX-License-Identifier: GPL-2.0-only
/* All these frames are one tunnel of two segments, seen before or after it passes the router. */
#include "scenario/endpoint.h"

#define SEGMENTS 2

struct tunnel {
	struct in6_addr destination;
	bool has_srh;
	struct in6_addr list[SEGMENTS]; /* the last segment first, as in the SRH */
	uint8_t segments_left;
	bool carries_ethernet;
};

static void put_tunnel(struct frame *frame, const struct spec *spec, const struct tunnel *tunnel,
		       uint8_t hop_limit, const struct frame *inner)
{
	const uint8_t protocol = tunnel_protocol(spec->entry->family, tunnel->carries_ethernet);
	const uint8_t fixed[SRH_FIXED_BYTES] = { protocol, 2 * SEGMENTS, SRH_ROUTING_TYPE,
						 tunnel->segments_left, SEGMENTS - 1 };
	const size_t inner_start = tunnel->carries_ethernet ? 0 : inner->mac_len;
	const size_t srh_len = tunnel->has_srh ? srh_size(SEGMENTS) : 0;
	struct ip6_hdr outer = ipv6_header(SENDER6, tunnel->has_srh ? IPPROTO_ROUTING : protocol,
					   srh_len + inner->len - inner_start, hop_limit);

	outer.ip6_dst = tunnel->destination;
	frame_put_ipv6(frame, &outer);
	if (tunnel->has_srh) {
		frame_put(frame, "SRH", fixed, sizeof(fixed));
		frame_put(frame, "segment list", tunnel->list, sizeof(tunnel->list));
	}
	frame_put_rest(frame, "inner packet", inner, inner_start);
}

static void make_arriving(const struct spec *spec, const struct tunnel *tunnel,
			  const struct frame *inner, struct frame *in)
{
	frame_begin_input(in, spec, spec->values[KEY_VLAN], AF_INET6);
	put_tunnel(in, spec, tunnel, FRAME_HOP_LIMIT, inner);
}

static void make_leaving(const struct spec *spec, const struct tunnel *tunnel,
			 const struct frame *inner, struct frame *out)
{
	frame_begin_output(out, spec, AF_INET6);
	put_tunnel(out, spec, tunnel, FRAME_HOP_LIMIT - 1, inner);
}

static struct tunnel tunnel_in_transit(void)
{
	const struct in6_addr sid = topology_address6(SID);

	return (struct tunnel){ sid, .has_srh = true, .list = { topology_segment(0), sid },
				.segments_left = 1 };
}

static struct tunnel tunnel_that_ends_here(void)
{
	const struct in6_addr sid = topology_address6(SID);

	return (struct tunnel){ sid, .has_srh = true, .list = { sid, topology_segment(0) } };
}

void wrap_in_transit(const struct spec *spec, const struct frame *plain, struct frame *in)
{
	const struct tunnel tunnel = tunnel_in_transit();

	make_arriving(spec, &tunnel, plain, in);
}

void expect_advanced(const struct spec *spec, const struct frame *plain, struct frame *out)
{
	struct tunnel tunnel = tunnel_in_transit();

	tunnel.segments_left--;
	tunnel.destination = tunnel.list[tunnel.segments_left];
	make_leaving(spec, &tunnel, plain, out);
}

void wrap_in_container(const struct spec *spec, const struct frame *plain, struct frame *in)
{
	const struct tunnel tunnel = { topology_address6(SID_CONTAINER) };

	make_arriving(spec, &tunnel, plain, in);
}

void expect_shifted(const struct spec *spec, const struct frame *plain, struct frame *out)
{
	const struct tunnel tunnel = { topology_address6(SID_SHIFTED) };

	make_leaving(spec, &tunnel, plain, out);
}

void wrap_packet(const struct spec *spec, const struct frame *plain, struct frame *in)
{
	const struct tunnel tunnel = tunnel_that_ends_here();

	make_arriving(spec, &tunnel, plain, in);
}

/* The router sends it on untouched, so it is already addressed to the next hop. */
void expect_inner_frame(const struct spec *spec, const struct frame *plain, struct frame *out)
{
	frame_begin_output(out, spec, spec->entry->family);
	frame_put_rest(out, "inner packet", plain, plain->mac_len);
}

void wrap_frame(const struct spec *spec, const struct frame *plain, struct frame *in)
{
	struct tunnel tunnel = tunnel_that_ends_here();
	struct frame inner;

	tunnel.carries_ethernet = true;
	expect_inner_frame(spec, plain, &inner);
	make_arriving(spec, &tunnel, &inner, in);
}
