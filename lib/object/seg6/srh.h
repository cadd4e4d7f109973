/* SPDX-License-Identifier: GPL-2.0-only */
/* The segment routing header of RFC 8754. */
#ifndef LIB_SEG6_SRH_H
#define LIB_SEG6_SRH_H

#include <stdint.h>

struct hmac_tlv {
	uint8_t type, len;
	uint16_t reserved;
	uint32_t key_id;
	uint8_t hmac[32];
};

struct srh {
	uint8_t nexthdr, hdrlen, type, segments_left, last_entry, flags;
	uint16_t tag;
	uint8_t body[255 * 8]; /* the segments in reverse order, and then the TLVs */
};

#endif
