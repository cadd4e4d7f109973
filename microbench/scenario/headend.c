// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds the expected output of plain forwarding, SRv6 encapsulation and SRH insertion, following
 * RFC 8754 and RFC 8986.
 */

#include <srv6/seg6.h>

#include "scenario/headend.h"

/*
 * Returns how much the router decrements the hop limit: 1 for a forwarded packet, and 0 for a
 * packet that the router itself sends.
 */
static uint8_t hops_made(const struct spec *spec)
{
	return spec->values[KEY_PATH] == PATH_FORWARD ? 1 : 0;
}

void expect_forwarded(const struct packet *packet, struct frame *out)
{
	const struct spec *spec = packet->spec;
	const struct frame *plain = &packet->plain;
	const uint8_t *header = plain->bytes + plain->mac_len;
	struct ip6_hdr ip6;
	struct iphdr ip;

	frame_begin_output(out, spec, plain->family);
	if (plain->family == AF_INET) {
		memcpy(&ip, header, sizeof(ip));
		ip.ttl -= hops_made(spec);
		frame_put_ipv4(out, &ip);
		frame_put_rest(out, "payload", plain, plain->mac_len + sizeof(ip));
	} else {
		memcpy(&ip6, header, sizeof(ip6));
		ip6.ip6_hlim -= hops_made(spec);
		frame_put_ipv6(out, &ip6);
		frame_put_rest(out, "payload", plain, plain->mac_len + sizeof(ip6));
	}
}

/*
 * Appends an SRH. Its segment list is in reverse order: first `final`, if that is not NULL, and
 * then the route's segments from the last to the first. A reduced SRH omits the route's first
 * segment, which is already in the destination address.
 */
static void put_srh(struct frame *frame, uint8_t next_header, const struct in6_addr *final,
		    unsigned int segments, uint8_t path, bool reduced)
{
	const unsigned int stops = final ? segments + 1 : segments;
	const unsigned int omitted = reduced ? 1 : 0;
	const unsigned int entries = stops - omitted;
	const uint8_t fixed[SRH_FIXED_BYTES] = { next_header, 2 * entries, SRH_ROUTING_TYPE,
						 stops - 1, entries - 1 };
	struct in6_addr list[SRV6_MAX_SEGMENTS + 1], *next = list;

	if (!entries)
		return;
	if (final)
		*next++ = *final;
	for (unsigned int i = segments; i > omitted; i--)
		*next++ = topology_segment_of_path(i - 1, path);
	frame_put(frame, "SRH", fixed, sizeof(fixed));
	frame_put(frame, "segment list", list, entries * sizeof(list[0]));
}

/*
 * Returns the outer IPv6 header of an encapsulation. Linux copies the traffic class, the flow label
 * and the hop limit from an inner IPv6 packet, but copies nothing from an inner IPv4 packet. It
 * then decrements the outer hop limit, and leaves the inner header unchanged.
 */
static struct ip6_hdr outer_header(const struct spec *spec, const struct frame *plain,
				   uint8_t next_header, size_t payload_len)
{
	static const struct header_values usual;
	const char *source = spec->values[KEY_TUNSRC] ? TUNSRC : OUT6;
	struct ip6_hdr outer = ipv6_header(source, next_header, payload_len, &usual);
	struct ip6_hdr inner;

	if (plain->family == AF_INET6) {
		memcpy(&inner, plain->bytes + plain->mac_len, sizeof(inner));
		outer.ip6_flow = inner.ip6_flow;
		outer.ip6_hlim = inner.ip6_hlim;
	}
	outer.ip6_hlim -= hops_made(spec);
	return outer;
}

void headend_encapsulate(const struct packet *packet, const struct frame *plain, struct frame *out)
{
	const struct spec *spec = packet->spec;
	const struct packet_recipe *recipe = &spec->entry->packet;
	struct srv6_error unused;
	const struct srv6_mode *mode = srv6_mode_find(recipe->mode, false, &unused);
	const unsigned int segments = spec->values[KEY_SEGS];
	const unsigned int entries = mode->reduced ? segments - 1 : segments;
	const uint8_t inner_protocol = tunnel_protocol(plain->family, mode->l2);
	const size_t inner_start = mode->l2 ? 0 : plain->mac_len;
	size_t payload_len = srh_size(entries) + plain->len - inner_start;
	struct ip6_hdr outer;
	uint8_t *srh;

	if (recipe->signs)
		payload_len += HMAC_TLV_BYTES;
	outer = outer_header(spec, plain, entries ? IPPROTO_ROUTING : inner_protocol, payload_len);
	outer.ip6_dst = topology_segment_of_path(0, packet->shape.path);

	frame_begin_output(out, spec, AF_INET6);
	frame_put_ipv6(out, &outer);
	srh = out->bytes + out->len;
	put_srh(out, inner_protocol, NULL, segments, packet->shape.path, mode->reduced);
	if (recipe->signs)
		frame_sign_srh(out, srh, &outer.ip6_src, HMAC_KEY);
	frame_put_rest(out, "inner packet", plain, inner_start);
}

void headend_insert(const struct packet *packet, const struct frame *plain, struct frame *out)
{
	const struct spec *spec = packet->spec;
	const unsigned int segments = spec->values[KEY_SEGS];
	struct ip6_hdr old, ip;

	memcpy(&old, plain->bytes + plain->mac_len, sizeof(old));
	ip = old;
	ip.ip6_plen = htons(ntohs(old.ip6_plen) + srh_size(segments + 1));
	ip.ip6_nxt = IPPROTO_ROUTING;
	ip.ip6_hlim -= hops_made(spec);
	ip.ip6_dst = topology_segment_of_path(0, packet->shape.path);

	frame_begin_output(out, spec, AF_INET6);
	frame_put_ipv6(out, &ip);
	put_srh(out, old.ip6_nxt, &old.ip6_dst, segments, packet->shape.path, false);
	frame_put_rest(out, "payload", plain, plain->mac_len + sizeof(old));
}

void expect_encapsulated(const struct packet *packet, struct frame *out)
{
	headend_encapsulate(packet, &packet->plain, out);
}

void expect_inserted(const struct packet *packet, struct frame *out)
{
	headend_insert(packet, &packet->plain, out);
}
