// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds the bytes of probes. The headers of a flow are built or captured only once. For each
 * probe, probe_compose() then appends the echo request, and fills in the lengths, hop limits and
 * checksums.
 */
#include <netinet/icmp6.h>
#include <netinet/ip6.h>
#include <netinet/ip_icmp.h>
#include <srv6/usid.h>

#include "prober.h"

#define ADDRESS_BYTES sizeof(struct in6_addr)
#define MIN_LOCATOR_BYTES 4
#define USID_BITS 16
#define MAX_BLOCK_BITS 64
#define IPV6_FIELD(name) offsetof(struct ip6_hdr, name)
#define IPV4_FIELD(name) offsetof(struct iphdr, name)

/*
 * A probe's payload starts with one of these markers. The second marks a probe that we expect to be
 * dropped, so that `doctor --live` on another node does not report the drop.
 */
static const char marker[] = "srv6ctl", doomed_marker[] = "srv6ctl!";

static void put16(uint8_t *bytes, uint32_t value)
{
	bytes[0] = value >> 8;
	bytes[1] = value;
}

static void put32(uint8_t *bytes, uint32_t value)
{
	put16(bytes, value >> 16);
	put16(bytes + 2, value);
}

static void append(struct headers *headers, const void *bytes, size_t len)
{
	memcpy(headers->bytes + headers->len, bytes, len);
	headers->len += len;
}

static void add_ipv6(struct headers *headers, const struct srv6_addr *src, const void *dst,
		     uint8_t protocol)
{
	const uint8_t start[] = { 6 << 4, 0, 0, 0, 0, 0, protocol, 0 };

	append(headers, start, sizeof(start));
	append(headers, src->bytes, ADDRESS_BYTES);
	append(headers, dst, ADDRESS_BYTES);
}

void headers_add_ip(struct headers *headers, const struct srv6_addr *src,
		    const struct srv6_addr *dst)
{
	struct iphdr ipv4 = { .version = 4,
			      .ihl = sizeof(ipv4) / 4,
			      .frag_off = htons(IP_DF),
			      .protocol = IPPROTO_ICMP };

	if (dst->family == AF_INET6) {
		add_ipv6(headers, src, dst->bytes, IPPROTO_ICMPV6);
		return;
	}
	memcpy(&ipv4.saddr, src->bytes, sizeof(ipv4.saddr));
	memcpy(&ipv4.daddr, dst->bytes, sizeof(ipv4.daddr));
	append(headers, &ipv4, sizeof(ipv4));
}

void headers_build(struct headers *headers, const struct srv6_seg6 *seg6,
		   const struct srv6_addr *outer_source, const struct srv6_addr *src,
		   const struct srv6_addr *dst)
{
	const struct srv6_mode *mode = seg6->mode;
	const unsigned int segments = seg6->count + mode->inserts;
	const unsigned int listed = segments - mode->reduced;
	const uint8_t inner = dst->family == AF_INET ? IPPROTO_IPIP : IPPROTO_IPV6;
	const uint8_t carried = mode->inserts ? IPPROTO_ICMPV6 : inner;
	const uint8_t srh[SRV6_SRH_BYTES] = { carried, 2 * listed, SRV6_SRH_TYPE, segments - 1,
					      listed - 1 };

	headers->len = headers->link_len = 0;
	add_ipv6(headers, mode->inserts ? src : outer_source, seg6->segments,
		 listed ? IPPROTO_ROUTING : carried);
	if (listed)
		append(headers, srh, sizeof(srh));
	if (mode->inserts)
		append(headers, dst->bytes, ADDRESS_BYTES);
	/* An SRH lists the last segment first. */
	for (unsigned int i = seg6->count; i > mode->reduced; i--)
		append(headers, &seg6->segments[i - 1], ADDRESS_BYTES);
	if (mode->wraps)
		headers_add_ip(headers, src, dst);
}

void headers_read(const struct headers *headers, struct srv6_packet *packet)
{
	srv6_packet_read(headers->bytes + headers->link_len, headers->len - headers->link_len,
			 packet);
}

uint32_t headers_flowlabel(const struct headers *headers)
{
	return srv6_get32(headers->bytes + headers->link_len) & SRV6_FLOWLABEL_MASK;
}

void headers_set_flowlabel(struct headers *headers, uint32_t label)
{
	uint8_t *outer = headers->bytes + headers->link_len;

	put32(outer, (srv6_get32(outer) & ~SRV6_FLOWLABEL_MASK) | (label & SRV6_FLOWLABEL_MASK));
}

void headers_set_source(struct headers *headers, const struct srv6_addr *source)
{
	memcpy(headers->bytes + headers->link_len + IPV6_FIELD(ip6_src), source->bytes,
	       ADDRESS_BYTES);
}

/*
 * The function part is taken to be the last group of 16 bits that is not 0. That holds both for a
 * plain SID and for a uSID container.
 */
bool headers_miss_last_segment(struct headers *headers)
{
	uint8_t *outer = headers->bytes + headers->link_len;
	size_t at = ADDRESS_BYTES - 2;
	struct srv6_packet packet;
	uint8_t *segment;

	headers_read(headers, &packet);
	segment = outer + (packet.layers->segments_left ? packet.layers->srh + SRV6_SRH_BYTES :
							  IPV6_FIELD(ip6_dst));
	while (at && !srv6_get16(segment + at))
		at -= 2;
	put16(segment + at, srv6_get16(segment + at) == 0xffff ? 0xfffe : 0xffff);
	return at >= MIN_LOCATOR_BYTES;
}

void headers_replace_inner(struct headers *headers, const struct srv6_addr *src,
			   const struct srv6_addr *dst)
{
	struct srv6_packet packet;

	headers_read(headers, &packet);
	headers->bytes[headers->link_len + (packet.layers->srh ?: IPV6_FIELD(ip6_nxt))] =
		IPPROTO_IPV6;
	headers->len = headers->link_len + packet.layers[1].offset;
	headers_add_ip(headers, src, dst);
}

static bool shifts_into(struct srv6_addr container, const struct srv6_addr *segment)
{
	if (srv6_addr_equal(&container, segment))
		return true;
	for (unsigned int block = USID_BITS; block <= MAX_BLOCK_BITS; block += USID_BITS)
		for (struct srv6_addr shifted = container;
		     srv6_usid_shift(&shifted, block, USID_BITS);)
			if (srv6_addr_equal(&shifted, segment))
				return true;
	return false;
}

bool headers_lead_to(const struct headers *headers, const struct srv6_addr *segment)
{
	struct srv6_packet packet;

	headers_read(headers, &packet);
	for (size_t i = 0; i < packet.layers->segments_left; i++) {
		const size_t at = packet.layers->srh + SRV6_SRH_BYTES + i * ADDRESS_BYTES;

		if (at + ADDRESS_BYTES <= packet.len &&
		    shifts_into(srv6_addr_from(AF_INET6, packet.bytes + at), segment))
			return true;
	}
	return shifts_into(packet.layers->dst, segment);
}

static uint32_t add_words(uint32_t sum, const uint8_t *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++)
		sum += i % 2 ? bytes[i] : bytes[i] << 8;
	return sum;
}

static void put_checksum(uint8_t *field, uint32_t sum)
{
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	put16(field, ~sum);
}

static void finish_layer(uint8_t *header, int family, size_t size, uint8_t hop_limit)
{
	if (family == AF_INET6) {
		put16(header + IPV6_FIELD(ip6_plen), size - sizeof(struct ip6_hdr));
		header[IPV6_FIELD(ip6_hlim)] = hop_limit;
		return;
	}
	put16(header + IPV4_FIELD(tot_len), size);
	header[IPV4_FIELD(ttl)] = hop_limit;
	put16(header + IPV4_FIELD(check), 0);
	put_checksum(header + IPV4_FIELD(check), add_words(0, header, sizeof(struct iphdr)));
}

static void write_request(const struct srv6_prober *prober, const struct srv6_layer *inner,
			  const struct probe_shape *shape, uint16_t sequence, uint8_t *icmp,
			  size_t len)
{
	/*
	 * The ICMPv6 checksum covers the final destination. If the innermost header has an SRH, its
	 * destination field holds a segment instead.
	 */
	const struct srv6_addr *dst = inner->srh ? &prober->request->target : &inner->dst;
	uint32_t sum = 0;

	memset(icmp, 0, len);
	/*
	 * Fill the payload with the cookie. An ICMP error cuts the quoted probe at a multiple of 4
	 * bytes, so the error then ends in the cookie too, and passes the tap's filter.
	 */
	for (size_t at = ICMP_HEADER_BYTES; at + sizeof(prober->cookie) <= len;
	     at += sizeof(prober->cookie))
		put32(icmp + at, prober->cookie);
	icmp[0] = dst->family == AF_INET ? ICMP_ECHO : ICMP6_ECHO_REQUEST;
	put16(icmp + 4, prober->id);
	put16(icmp + 6, sequence);
	memcpy(icmp + ICMP_HEADER_BYTES, shape->is_doomed ? doomed_marker : marker, sizeof(marker));
	put32(icmp + len - sizeof(prober->cookie), prober->cookie);
	if (dst->family == AF_INET6)
		sum = add_words(add_words(len + IPPROTO_ICMPV6, inner->src.bytes, ADDRESS_BYTES),
				dst->bytes, ADDRESS_BYTES);
	put_checksum(icmp + 2, add_words(sum, icmp, len));
}

size_t probe_compose(struct srv6_prober *prober, const struct headers *headers,
		     const struct probe_shape *shape, uint16_t sequence)
{
	const size_t icmp_len = shape->size - ip_header_bytes(prober->request->target.family);
	const size_t len = headers->len + icmp_len;
	struct srv6_packet packet;

	headers_read(headers, &packet);
	memcpy(prober->buffer, headers->bytes, headers->len);
	for (unsigned int i = 0; i < packet.nlayers; i++) {
		const size_t offset = headers->link_len + packet.layers[i].offset;
		const uint8_t limit = i + 1 == packet.nlayers ? shape->inner_limit :
								USUAL_HOP_LIMIT;

		finish_layer(prober->buffer + offset, packet.layers[i].dst.family, len - offset,
			     i ? limit : shape->outer_limit);
	}
	write_request(prober, srv6_packet_inner(&packet), shape, sequence,
		      prober->buffer + headers->len, icmp_len);
	return len;
}

bool srv6_packet_is_doomed_probe(const struct srv6_packet *packet)
{
	uint16_t id, sequence;

	return packet_is_request(packet, &id, &sequence) &&
	       packet->payload_len >= ICMP_HEADER_BYTES + sizeof(marker) &&
	       !memcmp(packet->payload + ICMP_HEADER_BYTES, doomed_marker, sizeof(marker));
}
