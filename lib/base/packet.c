// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses the IP headers of a packet; see <srv6/packet.h>. Fields are read byte by byte at their
 * offsets, because the packet may not be aligned in memory.
 */
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <srv6/packet.h>

#define EXTENSION_UNIT 8
#define IPV6_FRAGMENT_OFFSET 0xfff8

/*
 * read_ipv4() and read_ipv6() each parse one header into `layer`. They return the offset of its
 * payload, which may lie beyond the end of a truncated packet, or 0 on failure.
 */

static size_t read_ipv4(const struct srv6_packet *packet, struct srv6_layer *layer)
{
	const uint8_t *header = packet->bytes + layer->offset;
	const size_t header_len = (size_t)(header[0] & 0xf) * 4;

	if (packet->len - layer->offset < sizeof(struct iphdr) || header_len < sizeof(struct iphdr))
		return 0;
	layer->src = srv6_addr_from(AF_INET, header + offsetof(struct iphdr, saddr));
	layer->dst = srv6_addr_from(AF_INET, header + offsetof(struct iphdr, daddr));
	layer->size = srv6_get16(header + offsetof(struct iphdr, tot_len));
	layer->hop_limit = header[offsetof(struct iphdr, ttl)];
	layer->protocol = header[offsetof(struct iphdr, protocol)];
	if (srv6_get16(header + offsetof(struct iphdr, frag_off)) & IP_OFFMASK)
		return packet->len;
	return layer->offset + header_len;
}

static bool is_extension(uint8_t protocol)
{
	return protocol == IPPROTO_HOPOPTS || protocol == IPPROTO_ROUTING ||
	       protocol == IPPROTO_DSTOPTS || protocol == IPPROTO_FRAGMENT;
}

static size_t read_ipv6(const struct srv6_packet *packet, struct srv6_layer *layer)
{
	const uint8_t *header = packet->bytes + layer->offset;
	size_t at = layer->offset + sizeof(struct ip6_hdr);

	if (at > packet->len)
		return 0;
	layer->src = srv6_addr_from(AF_INET6, header + offsetof(struct ip6_hdr, ip6_src));
	layer->dst = srv6_addr_from(AF_INET6, header + offsetof(struct ip6_hdr, ip6_dst));
	layer->size = sizeof(struct ip6_hdr) +
		      srv6_get16(header + offsetof(struct ip6_hdr, ip6_plen));
	layer->hop_limit = header[offsetof(struct ip6_hdr, ip6_hlim)];
	layer->protocol = header[offsetof(struct ip6_hdr, ip6_nxt)];
	while (is_extension(layer->protocol)) {
		const uint8_t kind = layer->protocol;
		const uint8_t *extension;

		if (at + EXTENSION_UNIT > packet->len)
			return packet->len;
		extension = packet->bytes + at;
		layer->protocol = extension[0];
		if (kind == IPPROTO_ROUTING && extension[2] == SRV6_SRH_TYPE && !layer->srh) {
			layer->srh = at;
			layer->segments_left = extension[3];
		}
		if (kind == IPPROTO_FRAGMENT && (srv6_get16(extension + 2) & IPV6_FRAGMENT_OFFSET))
			return packet->len;
		at += EXTENSION_UNIT * (kind == IPPROTO_FRAGMENT ? 1 : (size_t)extension[1] + 1);
	}
	return at;
}

static bool carries_ip(const struct srv6_layer *layer)
{
	return layer->protocol == IPPROTO_IPIP || layer->protocol == IPPROTO_IPV6;
}

bool srv6_packet_read(const uint8_t *bytes, size_t len, struct srv6_packet *packet)
{
	size_t at = 0;

	*packet = (struct srv6_packet){ .bytes = bytes, .len = len };
	while (at < len && packet->nlayers < SRV6_MAX_LAYERS) {
		struct srv6_layer *layer = &packet->layers[packet->nlayers];
		const unsigned int version = bytes[at] >> 4;

		layer->offset = at;
		if (version == 4)
			at = read_ipv4(packet, layer);
		else
			at = version == 6 ? read_ipv6(packet, layer) : 0;
		if (!at)
			break;
		packet->nlayers++;
		if (!carries_ip(layer) && at < len) {
			packet->payload = bytes + at;
			packet->payload_len = len - at;
			break;
		}
	}
	return packet->nlayers > 0;
}

bool srv6_packet_is_tunnelled(const struct srv6_packet *packet)
{
	const struct srv6_layer *outer = packet->layers;

	return outer->dst.family == AF_INET6 &&
	       (outer->srh || carries_ip(outer) || outer->protocol == SRV6_PROTO_ETHERNET);
}
