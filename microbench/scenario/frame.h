/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Builds Ethernet frames header by header. The frames that a scenario sends and expects are written
 * from the RFCs, independently of the code that configures the kernel, so that one mistake cannot
 * appear in both and cancel out.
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

/*
 * A named part of a frame: a header, or a field of a header. When two frames differ, the error
 * message names the part.
 */
struct frame_part {
	size_t offset;
	const char *name;
};

/*
 * The fields of an IP header that a router must copy, decrement or leave alone. A zeroed struct
 * gives the default values.
 */
struct header_values {
	uint8_t hop_limit; /* 0 means FRAME_HOP_LIMIT */
	uint8_t traffic_class;
	/*
	 * The IPv6 flow label. An IPv4 header takes its identification from this value, and has
	 * Don't Fragment set if the value is not 0.
	 */
	uint32_t label;
};

static inline uint8_t hop_limit_of(const struct header_values *values)
{
	return values->hop_limit ?: FRAME_HOP_LIMIT;
}

struct frame {
	uint8_t bytes[SRV6BENCH_MAX_OUTPUT];
	size_t len, mac_len;
	int family; /* the family of the outermost IP header */
	uint16_t vlan; /* the VLAN id, or 0 for no tag */
	struct frame_part parts[FRAME_MAX_PARTS];
	size_t nparts;
};

/*
 * These two functions start a new frame with an Ethernet header. The first addresses it as a frame
 * that the router receives, and the second as a frame that the router sends.
 */
void frame_begin_input(struct frame *frame, const struct spec *spec, uint16_t vlan, int family);
void frame_begin_output(struct frame *frame, const struct spec *spec, int family);

/*
 * Appends bytes to the frame. They start a new part called `name`, or extend the last part if
 * `name` is NULL.
 */
void frame_put(struct frame *frame, const char *name, const void *data, size_t len);
/* Appends the bytes of the frame `from`, from `offset` to its end. */
void frame_put_rest(struct frame *frame, const char *name, const struct frame *from, size_t offset);
/* Computes the IPv4 header's checksum, stores it in `ip`, and appends the header. */
void frame_put_ipv4(struct frame *frame, struct iphdr *ip);
void frame_put_ipv6(struct frame *frame, const struct ip6_hdr *ip);

/* Returns an IPv6 header whose destination address the caller must still set. */
struct ip6_hdr ipv6_header(const char *source, uint8_t next_header, size_t payload_len,
			   const struct header_values *values);
/*
 * Returns the size of an SRH with that many segments. For no segments it returns 0, since the
 * packet then has no SRH.
 */
size_t srh_size(unsigned int entries);
/* Returns the Next Header value for what a tunnel carries: IPv4, IPv6 or Ethernet. */
uint8_t tunnel_protocol(int family, bool carries_ethernet);

struct hmac_key {
	const uint8_t *secret;
	size_t len;
	bool is_sha1; /* true for SHA-1, false for SHA-256 */
};

/* Computes the HMAC of an SRH as Linux does. `source` is the packet's IPv6 source address. */
void srh_digest(const uint8_t *srh, const void *source, uint32_t key_id, const struct hmac_key *key,
		uint8_t digest[HMAC_DIGEST_BYTES]);
/*
 * Appends an HMAC TLV, computed with HMAC_SECRET, and updates the SRH's length and flags. `srh`
 * points to the SRH, which must be the last thing in the frame so far.
 */
void frame_sign_srh(struct frame *frame, uint8_t *srh, const struct in6_addr *source,
		    uint32_t key_id);

/*
 * Returns `sum` plus the 16-bit words of `data`, in the ones' complement arithmetic of the Internet
 * checksum.
 */
uint16_t checksum_add(uint32_t sum, const void *data, size_t len);

/* The position of the IP packet, if there is one, in an arbitrary Ethernet frame. */
struct frame_layout {
	int family; /* AF_UNSPEC if the frame is not IP */
	uint16_t type; /* the EtherType that follows any VLAN tag */
	/*
	 * Offsets of the IP packet in the frame. `end` comes from the length in the IP header, so
	 * it lies beyond the end of a truncated frame.
	 */
	size_t start, end;
};

struct frame_layout frame_layout_of(const uint8_t *bytes, size_t len);

/* Fails unless `output` equals the expected frame. The error names the first wrong byte. */
int frame_verify(const struct frame *expected, const uint8_t *output, size_t len,
		 struct srv6_error *err);

#endif
