/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding and changing the headers of a packet that is still to be sent. */
#ifndef KMOD_HEADERS_H
#define KMOD_HEADERS_H

#include <linux/types.h>

/* The innermost IP packet, under any tunnels. Offsets count from the outermost IP header. */
struct headers {
	u32 ip, transport, payload, end;
	bool is_ipv4;
	u8 protocol; /* TCP or UDP; 0 if there is neither, and the rest then means nothing */
};

/* The packet may hold anything. Only whole headers of TCP and UDP are found. */
struct headers headers_find(const u8 *packet, u32 len, __be16 type);
/* The offset of the transport's checksum. 0 if it has none, as UDP may. */
u32 headers_checksum(const struct headers *headers, const u8 *packet);

/* Each of these keeps the checksums right. `type` is that of the outermost header. */
u8 *headers_destination(u8 *packet, __be16 type);
void headers_set_destination(const struct headers *headers, u8 *packet, __be16 type,
			     const u8 *destination);
/* Makes it the packet that comes so many later in its flow. */
void headers_advance(const struct headers *headers, u8 *packet, u32 packets);

void headers_set_source_port(const struct headers *headers, u8 *packet, __be16 port); /* of TCP */
/* Makes a TCP segment one of a connection's: its SYN, or data that acknowledges `ack`. */
void headers_set_tcp(const struct headers *headers, u8 *packet, bool is_syn, u32 seq, u32 ack);

/* Leaves only the pseudo-header's sum in the transport's checksum, for a device to complete. */
void headers_make_partial(const struct headers *headers, u8 *packet);
/* Has a packet with a partial checksum, and with no tunnel, say that it is longer. */
void headers_lengthen(const struct headers *headers, u8 *packet, u32 more);

#endif
