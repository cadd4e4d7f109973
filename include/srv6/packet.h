/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses the IP headers of a packet, from the outermost header inwards. It is safe on truncated and
 * malicious packets.
 */
#ifndef SRV6_PACKET_H
#define SRV6_PACKET_H

#include <srv6/addr.h>

/* One original header, plus the 8 encapsulations that the kernel allows at most. */
#define SRV6_MAX_LAYERS 9
#define SRV6_SRH_TYPE 4 /* the IPv6 routing header type of an SRH */
#define SRV6_SRH_BYTES 8 /* the size of the fixed part of an SRH, before the segments */
#define SRV6_PROTO_ETHERNET 143
#define SRV6_FLOWLABEL_MASK 0xfffffU

/* One IPv4 header, or one IPv6 header with its extension headers. */
struct srv6_layer {
	size_t offset; /* where this header starts in the packet's bytes */
	struct srv6_addr src, dst;
	uint32_t size; /* the size of this header and its payload, according to the header */
	uint8_t hop_limit;
	uint8_t protocol; /* the protocol of the payload, after any extension headers */
	size_t srh; /* the offset of this layer's segment routing header, or 0 if it has none */
	uint8_t segments_left;
};

struct srv6_packet {
	const uint8_t *bytes;
	size_t len;
	struct srv6_layer layers[SRV6_MAX_LAYERS];
	unsigned int nlayers;
	/*
	 * The payload of the innermost layer. It is empty if the packet is truncated before the
	 * payload, or is a fragment other than the first.
	 */
	const uint8_t *payload;
	size_t payload_len;
};

/*
 * Parses `bytes` into `packet`, which keeps pointers into them. Returns false unless they start
 * with a complete IP header.
 */
bool srv6_packet_read(const uint8_t *bytes, size_t len, struct srv6_packet *packet);

static inline const struct srv6_layer *srv6_packet_inner(const struct srv6_packet *packet)
{
	return &packet->layers[packet->nlayers - 1];
}

/*
 * Returns true if the outer header is IPv6, and either has an SRH or carries another IP packet or
 * an Ethernet frame.
 */
bool srv6_packet_is_tunnelled(const struct srv6_packet *packet);

static inline uint8_t srv6_icmp_protocol(int family)
{
	return family == AF_INET ? IPPROTO_ICMP : IPPROTO_ICMPV6;
}

static inline uint16_t srv6_get16(const uint8_t *bytes)
{
	return bytes[0] << 8 | bytes[1];
}

static inline uint32_t srv6_get32(const uint8_t *bytes)
{
	return (uint32_t)srv6_get16(bytes) << 16 | srv6_get16(bytes + 2);
}

#endif
