/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Ethernet frames, built header by header. The frames that a scenario sends and expects are made
 * from the RFCs, apart from the code that configures the kernel, so one mistake cannot be in both.
 */
#ifndef SCENARIO_FRAME_H
#define SCENARIO_FRAME_H

#include <netinet/ip.h>
#include <netinet/ip6.h>

#include <srv6bench/abi.h>

#include "scenario/spec.h"

#define FRAME_HOP_LIMIT 64
#define FRAME_MAX_PARTS 12
#define VLAN_TAG_BYTES 4
#define SRH_FIXED_BYTES 8
#define SRH_ROUTING_TYPE 4
#define HMAC_TLV_BYTES 40
#define HMAC_DIGEST_BYTES 32

/* A header, or a field of one. An error names the part in which two frames differ. */
struct frame_part {
	size_t offset;
	const char *name;
};

/* What a router must copy, count down or leave alone in an IP header. Zeroes are the usual. */
struct header_values {
	uint8_t hop_limit; /* 0 for FRAME_HOP_LIMIT */
	uint8_t traffic_class;
	uint32_t label; /* in IPv4, the identification; such a packet may not be fragmented */
};

static inline uint8_t hop_limit_of(const struct header_values *values)
{
	return values->hop_limit ?: FRAME_HOP_LIMIT;
}

struct frame {
	uint8_t bytes[SRV6BENCH_MAX_OUTPUT];
	size_t len, mac_len;
	int family; /* of its first IP header */
	uint16_t vlan; /* 0 for no tag */
	struct frame_part parts[FRAME_MAX_PARTS];
	size_t nparts;
};

/* These two start a frame with its Ethernet header: as it reaches the router, and as it leaves. */
void frame_begin_input(struct frame *frame, const struct spec *spec, uint16_t vlan, int family);
void frame_begin_output(struct frame *frame, const struct spec *spec, int family);

/* A name starts a new part, and NULL continues the last. */
void frame_put(struct frame *frame, const char *name, const void *data, size_t len);
/* Puts the bytes of another frame, from an offset to its end. */
void frame_put_rest(struct frame *frame, const char *name, const struct frame *from, size_t offset);
/* Sets the header's checksum. */
void frame_put_ipv4(struct frame *frame, struct iphdr *ip);
void frame_put_ipv6(struct frame *frame, const struct ip6_hdr *ip);

/* With no destination yet. */
struct ip6_hdr ipv6_header(const char *source, uint8_t next_header, size_t payload_len,
			   const struct header_values *values);
/* 0 for no entry, since there is then no SRH. */
size_t srh_size(unsigned int entries);
/* The next header that announces a tunnel's contents. */
uint8_t tunnel_protocol(int family, bool carries_ethernet);

struct hmac_key {
	const uint8_t *secret;
	size_t len;
	bool is_sha1; /* and else SHA-256 */
};

/* `source` is the packet's IPv6 source address. */
void srh_digest(const uint8_t *srh, const void *source, uint32_t key_id, const struct hmac_key *key,
		uint8_t digest[HMAC_DIGEST_BYTES]);
/* Adds the HMAC's TLV, made with HMAC_SECRET, to the SRH with which the frame ends, which starts at `srh`. */
void frame_sign_srh(struct frame *frame, uint8_t *srh, const struct in6_addr *source,
		    uint32_t key_id);

/* Adds the 16-bit words of some bytes to a sum, as the Internet checksum does. */
uint16_t checksum_add(uint32_t sum, const void *data, size_t len);

/* Where the IP packet lies in a frame that may hold anything. */
struct frame_layout {
	int family; /* AF_UNSPEC if there is none */
	uint16_t type; /* after any tag */
	size_t start,
		end; /* the end is by its header, and beyond the frame's if that is cut short */
};

struct frame_layout frame_layout_of(const uint8_t *bytes, size_t len);

/* Fails, and names the first wrong byte, unless the output is the frame expected. */
int frame_verify(const struct frame *expected, const uint8_t *output, size_t len,
		 struct srv6_error *err);

#endif
