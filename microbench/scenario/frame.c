// SPDX-License-Identifier: GPL-2.0-only
/*
 * The basic operations for building and checking a frame. plain.c, headend.c and endpoint.c use
 * them to assemble whole frames.
 */
#include "scenario/frame.h"

#define PROTO_ETHERNET 143 /* RFC 8986, section 10.1 */

void frame_put(struct frame *frame, const char *name, const void *data, size_t len)
{
	if (name)
		frame->parts[frame->nparts++] = (struct frame_part){ frame->len, name };
	memcpy(frame->bytes + frame->len, data, len);
	frame->len += len;
}

void frame_put_rest(struct frame *frame, const char *name, const struct frame *from, size_t offset)
{
	frame_put(frame, name, from->bytes + offset, from->len - offset);
}

static void begin(struct frame *frame, const uint8_t *to, const uint8_t *from, uint16_t vlan,
		  int family)
{
	const uint16_t type = htons(family == AF_INET ? ETH_P_IP : ETH_P_IPV6);
	const uint16_t tag[] = { htons(ETH_P_8021Q), htons(vlan) };

	*frame = (struct frame){ .family = family, .vlan = vlan };
	frame_put(frame, "Ethernet header", to, ETH_ALEN);
	frame_put(frame, NULL, from, ETH_ALEN);
	if (vlan)
		frame_put(frame, NULL, tag, sizeof(tag));
	frame_put(frame, NULL, &type, sizeof(type));
	frame->mac_len = frame->len;
}

void frame_begin_input(struct frame *frame, const struct spec *spec, uint16_t vlan, int family)
{
	begin(frame, spec->macs->in, spec->macs->sender, vlan, family);
}

void frame_begin_output(struct frame *frame, const struct spec *spec, int family)
{
	begin(frame, spec->macs->next_hop, spec->macs->out, 0, family);
}

uint16_t checksum_add(uint32_t sum, const void *data, size_t len)
{
	const uint8_t *bytes = data;

	for (size_t i = 0; i < len; i++)
		sum += i % 2 ? bytes[i] : bytes[i] << 8;
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	return sum;
}

void frame_put_ipv4(struct frame *frame, struct iphdr *ip)
{
	uint8_t bytes[sizeof(*ip)];

	ip->check = 0;
	memcpy(bytes, ip, sizeof(bytes));
	ip->check = htons(~checksum_add(0, bytes, sizeof(bytes)));
	frame_put(frame, "IPv4 header", ip, sizeof(*ip));
}

void frame_put_ipv6(struct frame *frame, const struct ip6_hdr *ip)
{
	frame_put(frame, "IPv6 header", ip, offsetof(struct ip6_hdr, ip6_src));
	frame_put(frame, "source address", &ip->ip6_src, sizeof(ip->ip6_src));
	frame_put(frame, "destination address", &ip->ip6_dst, sizeof(ip->ip6_dst));
}

struct ip6_hdr ipv6_header(const char *source, uint8_t next_header, size_t payload_len,
			   const struct header_values *values)
{
	struct ip6_hdr ip = { .ip6_src = topology_address6(source) };

	ip.ip6_flow = htonl(6U << 28 | (uint32_t)values->traffic_class << 20 | values->label);
	ip.ip6_plen = htons(payload_len);
	ip.ip6_nxt = next_header;
	ip.ip6_hlim = hop_limit_of(values);
	return ip;
}

size_t srh_size(unsigned int entries)
{
	return entries ? SRH_FIXED_BYTES + entries * sizeof(struct in6_addr) : 0;
}

uint8_t tunnel_protocol(int family, bool carries_ethernet)
{
	if (carries_ethernet)
		return PROTO_ETHERNET;
	return family == AF_INET ? IPPROTO_IPIP : IPPROTO_IPV6;
}

/* Returns the big-endian 16-bit word at `offset`, or 0 if it lies beyond the end of the frame. */
static uint16_t word_at(const uint8_t *bytes, size_t len, size_t offset)
{
	return offset + 2 <= len ? bytes[offset] << 8 | bytes[offset + 1] : 0;
}

struct frame_layout frame_layout_of(const uint8_t *bytes, size_t len)
{
	struct frame_layout layout = { AF_UNSPEC, word_at(bytes, len, ETH_HLEN - 2), ETH_HLEN };

	if (layout.type == ETH_P_8021Q || layout.type == ETH_P_8021AD) {
		layout.start += VLAN_TAG_BYTES;
		layout.type = word_at(bytes, len, layout.start - 2);
	}
	if (layout.type == ETH_P_IP) {
		const size_t total = word_at(bytes, len,
					     layout.start + offsetof(struct iphdr, tot_len));

		layout.family = AF_INET;
		layout.end = layout.start + MAX(total, sizeof(struct iphdr));
	} else if (layout.type == ETH_P_IPV6) {
		layout.family = AF_INET6;
		layout.end = layout.start + sizeof(struct ip6_hdr) +
			     word_at(bytes, len, layout.start + offsetof(struct ip6_hdr, ip6_plen));
	}
	return layout;
}

static const struct frame_part *part_at(const struct frame *frame, size_t offset)
{
	const struct frame_part *part = &frame->parts[frame->nparts - 1];

	while (part->offset > offset)
		part--;
	return part;
}

int frame_verify(const struct frame *expected, const uint8_t *output, size_t len,
		 struct srv6_error *err)
{
	if (len != expected->len)
		return srv6_refused(err, 0, "packets came out wrong: %zu bytes, not %zu", len,
				    expected->len);
	for (size_t at = 0; at < len; at++) {
		const struct frame_part *part;

		if (output[at] == expected->bytes[at])
			continue;
		part = part_at(expected, at);
		return srv6_refused(
			err, 0, "packets came out wrong: byte %zu of the %s is 0x%02x, not 0x%02x",
			at - part->offset, part->name, output[at], expected->bytes[at]);
	}
	return 0;
}
