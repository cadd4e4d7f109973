/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds and edits the IP and transport headers of a test packet before it is sent. */
#ifndef KMOD_HEADERS_H
#define KMOD_HEADERS_H

#include <linux/types.h>

/*
 * The layout of the innermost IP packet, inside any tunnels. The offsets count from the start of
 * the outermost IP header.
 */
struct headers {
	u32 ip, transport, payload, end;
	bool is_ipv4;
	u8 protocol; /* IPPROTO_TCP or IPPROTO_UDP; if 0, the other members are not valid */
};

/*
 * Parses a packet of EtherType `type`, which may be malformed. The result is all zeroes unless the
 * packet has a complete TCP or UDP header.
 */
struct headers headers_find(const u8 *packet, u32 len, __be16 type);
/*
 * Returns the offset of the TCP or UDP checksum. Returns 0 if the packet has no such checksum, as
 * with a UDP checksum of 0.
 */
u32 headers_checksum(const struct headers *headers, const u8 *packet);

/*
 * These two locate and set the destination address of the outermost IP header, whose EtherType is
 * `type`. All the functions below that edit a packet update its checksums too.
 */
u8 *headers_destination(u8 *packet, __be16 type);
void headers_set_destination(const struct headers *headers, u8 *packet, __be16 type,
			     const u8 *destination);
/*
 * Turns the packet into the one that comes `packets` later in its flow, by advancing the IPv4 ID
 * and the TCP sequence number.
 */
void headers_advance(const struct headers *headers, u8 *packet, u32 packets);

/* Sets the source port of a TCP packet. */
void headers_set_source_port(const struct headers *headers, u8 *packet, __be16 port);
/*
 * Sets a TCP segment's sequence number, acknowledgement number and flags. The only flag is SYN if
 * `is_syn`, and otherwise ACK.
 */
void headers_set_tcp(const struct headers *headers, u8 *packet, bool is_syn, u32 seq, u32 ack);

/*
 * Prepares the packet for CHECKSUM_PARTIAL: replaces the TCP or UDP checksum with the sum of the
 * pseudo-header, for a device to complete.
 */
void headers_make_partial(const struct headers *headers, u8 *packet);
/*
 * Adds `more` bytes to the lengths in the IP and UDP headers and in the pseudo-header's sum. The
 * packet must have a partial checksum, and must not be in a tunnel.
 */
void headers_lengthen(const struct headers *headers, u8 *packet, u32 more);

#endif
