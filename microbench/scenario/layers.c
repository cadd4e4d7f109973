// SPDX-License-Identifier: GPL-2.0-only
/*
 * Walks through the headers of a frame. The walk stops at the first header that is unknown or
 * truncated.
 */
#include <netinet/tcp.h>
#include <netinet/udp.h>

#include "scenario/frame.h"
#include "scenario/layers.h"

#define PROTO_ETHERNET 143
#define VXLAN_PORT 4789
#define LINUX_VXLAN_PORT 8472
#define VXLAN_BYTES 8
#define ICMP_BYTES 8
#define EXTENSION_UNIT 8
#define TCP_FLAGS_BYTE 13

struct walk {
	struct frame_view frame;
	struct layer next; /* the header that comes next, filled in as far as it is known */
	struct layers found;
};

static uint16_t word_at(const uint8_t *bytes, size_t offset)
{
	return bytes[offset] << 8 | bytes[offset + 1];
}

/* Returns true for the standard VXLAN port, and for the older port that Linux uses by default. */
static bool is_vxlan(const uint8_t *udp)
{
	const uint16_t port = word_at(udp, offsetof(struct udphdr, dest));

	return port == VXLAN_PORT || port == LINUX_VXLAN_PORT;
}

/*
 * Returns a pointer to the next header, or NULL if fewer than `len` bytes are left in the packet.
 */
static const uint8_t *next_header(const struct walk *walk, size_t len)
{
	return walk->next.start + len <= walk->next.end ? walk->frame.bytes + walk->next.start :
							  NULL;
}

static bool add_layer(struct walk *walk, size_t len, uint8_t following)
{
	if (!next_header(walk, len) || walk->found.count == MAX_LAYERS)
		return false;
	walk->next.payload = walk->next.start + len;
	walk->found.items[walk->found.count++] = walk->next;
	walk->next.start += len;
	walk->next.protocol = following;
	return true;
}

static bool begin_packet(struct walk *walk, size_t len, size_t source, size_t address_len)
{
	struct layer *next = &walk->next;

	if (!next_header(walk, len) && !next->is_cut)
		return false;
	next->end = MIN(next->end, next->start + len);
	next->source = next->start + source;
	next->destination = next->source + address_len;
	next->address_len = address_len;
	return true;
}

static bool pass_ipv4(struct walk *walk)
{
	const uint8_t *ip = next_header(walk, sizeof(struct iphdr));
	uint16_t position;

	if (!ip || (size_t)(*ip & 0xf) * 4 < sizeof(struct iphdr) ||
	    !begin_packet(walk, word_at(ip, offsetof(struct iphdr, tot_len)),
			  offsetof(struct iphdr, saddr), sizeof(struct in_addr)) ||
	    !add_layer(walk, (size_t)(*ip & 0xf) * 4, ip[offsetof(struct iphdr, protocol)]))
		return false;
	position = word_at(ip, offsetof(struct iphdr, frag_off));
	walk->next.is_cut |= position & IP_MF;
	return !(position & IP_OFFMASK);
}

static bool pass_ipv6(struct walk *walk)
{
	const uint8_t *ip = next_header(walk, sizeof(struct ip6_hdr));

	return ip &&
	       begin_packet(walk,
			    sizeof(struct ip6_hdr) +
				    word_at(ip, offsetof(struct ip6_hdr, ip6_plen)),
			    offsetof(struct ip6_hdr, ip6_src), sizeof(struct in6_addr)) &&
	       add_layer(walk, sizeof(struct ip6_hdr), ip[offsetof(struct ip6_hdr, ip6_nxt)]);
}

static bool pass_extension(struct walk *walk)
{
	const uint8_t *header = next_header(walk, EXTENSION_UNIT);

	if (!header)
		return false;
	if (walk->next.protocol == IPPROTO_ROUTING && header[2] == SRH_ROUTING_TYPE &&
	    next_header(walk, srh_size(1)))
		walk->next.destination = walk->next.start + SRH_FIXED_BYTES;
	walk->next.start += (size_t)(header[1] + 1) * EXTENSION_UNIT;
	walk->next.protocol = header[0];
	return true;
}

static bool pass_fragment(struct walk *walk)
{
	const uint8_t *header = next_header(walk, sizeof(struct ip6_frag));
	uint16_t position;

	if (!header || !add_layer(walk, sizeof(struct ip6_frag), header[0]))
		return false;
	position = htons(word_at(header, offsetof(struct ip6_frag, ip6f_offlg)));
	walk->next.is_cut |= (position & IP6F_MORE_FRAG) != 0;
	return !(position & IP6F_OFF_MASK);
}

static bool pass_ethernet(struct walk *walk)
{
	const uint8_t *header = next_header(walk, ETH_HLEN);
	struct frame_layout layout;

	if (!header)
		return false;
	layout = frame_layout_of(header, walk->next.end - walk->next.start);
	walk->next.start += layout.start;
	walk->next.protocol = layout.family == AF_INET ? IPPROTO_IPIP : IPPROTO_IPV6;
	return layout.family;
}

static bool pass_udp(struct walk *walk)
{
	const uint8_t *udp = next_header(walk, sizeof(struct udphdr));

	if (!udp || !add_layer(walk, sizeof(struct udphdr), PROTO_ETHERNET))
		return false;
	walk->next.start += VXLAN_BYTES;
	return is_vxlan(udp);
}

static bool pass_tcp(struct walk *walk)
{
	const uint8_t *tcp = next_header(walk, sizeof(struct tcphdr));
	const size_t len = tcp ? (size_t)(tcp[TCP_FLAGS_BYTE - 1] >> 4) * 4 : 0;

	return len >= sizeof(struct tcphdr) && add_layer(walk, len, IPPROTO_NONE);
}

static bool pass_header(struct walk *walk)
{
	switch (walk->next.protocol) {
	case IPPROTO_IPIP:
		return pass_ipv4(walk);
	case IPPROTO_IPV6:
		return pass_ipv6(walk);
	case IPPROTO_HOPOPTS:
	case IPPROTO_ROUTING:
	case IPPROTO_DSTOPTS:
		return pass_extension(walk);
	case IPPROTO_FRAGMENT:
		return pass_fragment(walk);
	case PROTO_ETHERNET:
		return pass_ethernet(walk);
	case IPPROTO_UDP:
		return pass_udp(walk);
	case IPPROTO_TCP:
		return pass_tcp(walk);
	case IPPROTO_ICMP:
	case IPPROTO_ICMPV6:
		return add_layer(walk, ICMP_BYTES, IPPROTO_NONE);
	default:
		return false;
	}
}

struct layers layers_of(struct frame_view frame)
{
	struct walk walk = { frame, { PROTO_ETHERNET, .end = frame.len } };

	while (pass_header(&walk))
		continue;
	return walk.found;
}

const struct layer *layers_transport(const struct layers *layers)
{
	const struct layer *last = layers->count ? &layers->items[layers->count - 1] : NULL;

	if (!last || last->is_cut)
		return NULL;
	return last->protocol == IPPROTO_TCP || last->protocol == IPPROTO_UDP ? last : NULL;
}

struct fragment layers_fragment(const struct layers *layers, struct frame_view frame)
{
	const bool is_ipv4 = layers->count && layers->items[0].protocol == IPPROTO_IPIP;
	const struct layer *layer = &layers->items[!is_ipv4];
	struct fragment fragment = {};
	uint16_t position;

	if (!is_ipv4 && (layers->count < 2 || layer->protocol != IPPROTO_FRAGMENT))
		return fragment;
	if (is_ipv4) {
		position = word_at(frame.bytes, layer->start + offsetof(struct iphdr, frag_off));
		fragment.offset = (size_t)(position & IP_OFFMASK) * EXTENSION_UNIT;
		fragment.has_more = position & IP_MF;
	} else {
		position = word_at(frame.bytes,
				   layer->start + offsetof(struct ip6_frag, ip6f_offlg));
		fragment.offset = position & ntohs(IP6F_OFF_MASK);
		fragment.has_more = position & ntohs(IP6F_MORE_FRAG);
	}
	fragment.is_one = fragment.offset || fragment.has_more;
	fragment.data = (struct frame_view){ frame.bytes + layer->payload,
					     layer->end - layer->payload };
	return fragment;
}

static bool has_right_checksum(const struct layer *layer, const uint8_t *bytes)
{
	const uint8_t *header = bytes + layer->start;
	const size_t len = layer->end - layer->start;
	uint32_t sum = 0;

	if (layer->protocol == IPPROTO_IPIP)
		return checksum_add(0, header, layer->payload - layer->start) == UINT16_MAX;
	if (layer->protocol == IPPROTO_IPV6 || layer->protocol == IPPROTO_FRAGMENT || layer->is_cut)
		return true;
	if (layer->protocol == IPPROTO_UDP && !word_at(header, offsetof(struct udphdr, check)))
		return true;
	if (layer->protocol != IPPROTO_ICMP) {
		sum = checksum_add(layer->protocol + len, bytes + layer->source,
				   layer->address_len);
		sum = checksum_add(sum, bytes + layer->destination, layer->address_len);
	}
	return checksum_add(sum, header, len) == UINT16_MAX;
}

int layers_verify_checksums(const struct layers *layers, struct frame_view frame,
			    struct srv6_error *err)
{
	for (size_t i = 0; i < layers->count; i++)
		if (!has_right_checksum(&layers->items[i], frame.bytes))
			return srv6_refused(err, 0, "the header at byte %zu has a wrong checksum",
					    layers->items[i].start);
	return 0;
}

#define CLEAR(header, type, member) \
	memset((header) + offsetof(type, member), 0, sizeof(((type *)NULL)->member))

static void clear_tcp(uint8_t *header, size_t len)
{
	CLEAR(header, struct tcphdr, seq);
	CLEAR(header, struct tcphdr, ack_seq);
	header[TCP_FLAGS_BYTE] &= ~TH_PUSH;
	memset(header + offsetof(struct tcphdr, window), 0, len - offsetof(struct tcphdr, window));
}

static void clear_in_tunnel(const struct layer *layer, uint8_t *header)
{
	if (layer->protocol == IPPROTO_IPIP) {
		CLEAR(header, struct iphdr, id);
		CLEAR(header, struct iphdr, check);
	} else if (layer->protocol == IPPROTO_UDP && is_vxlan(header)) {
		CLEAR(header, struct udphdr, source);
		CLEAR(header, struct udphdr, check);
	}
}

void layers_clear_chance(uint8_t *bytes, size_t len)
{
	const struct layers layers = layers_of((struct frame_view){ bytes, len });

	for (const struct layer *layer = layers.items; layer < layers.items + layers.count;
	     layer++) {
		uint8_t *header = bytes + layer->start;

		clear_in_tunnel(layer, header);
		if (layer->protocol == IPPROTO_IPV6) {
			header[1] &= 0xf0;
			memset(header + 2, 0, 2);
		} else if (layer->protocol == IPPROTO_FRAGMENT) {
			CLEAR(header, struct ip6_frag, ip6f_ident);
		} else if (layer->protocol == IPPROTO_TCP) {
			clear_tcp(header, layer->payload - layer->start);
		}
	}
}

void layers_clear_tunnel_chance(uint8_t *bytes, size_t len)
{
	const struct layers layers = layers_of((struct frame_view){ bytes, len });

	if (layers.count)
		clear_in_tunnel(&layers.items[0], bytes + layers.items[0].start);
	if (layers.count > 1 && layers.items[1].protocol == IPPROTO_UDP)
		clear_in_tunnel(&layers.items[1], bytes + layers.items[1].start);
}
