// SPDX-License-Identifier: GPL-2.0-only
/* Signing an SRH with HMAC_SECRET. RFC 8754, 2.1.2.1 says what is signed. */
#include <nettle/hmac.h>
#include <nettle/version.h>

#include "scenario/frame.h"

#define HMAC_TLV_TYPE 5
#define HMAC_TLV_KEY_ID 4 /* offsets in the TLV */
#define HMAC_TLV_DIGEST 8

#define SRH_LENGTH 1 /* offsets in the SRH */
#define SRH_LAST_ENTRY 4
#define SRH_FLAGS 5
/* Linux marks a signed SRH with this flag, as the RFC's drafts did. */
#define SRH_FLAG_HMAC 0x08

void frame_sign_srh(struct frame *frame, uint8_t *srh, const struct in6_addr *source,
		    uint32_t key_id)
{
	const size_t list_len = (srh[SRH_LAST_ENTRY] + 1) * sizeof(struct in6_addr);
	const uint32_t sent_id = htonl(key_id);
	uint8_t tlv[HMAC_TLV_BYTES] = { HMAC_TLV_TYPE, HMAC_TLV_BYTES - 2 };
	struct hmac_sha256_ctx context;

	srh[SRH_LENGTH] += HMAC_TLV_BYTES / 8;
	srh[SRH_FLAGS] = SRH_FLAG_HMAC;
	memcpy(tlv + HMAC_TLV_KEY_ID, &sent_id, sizeof(sent_id));

	hmac_sha256_set_key(&context, strlen(HMAC_SECRET), (const uint8_t *)HMAC_SECRET);
	hmac_sha256_update(&context, sizeof(*source), source->s6_addr);
	hmac_sha256_update(&context, 1, srh + SRH_LAST_ENTRY);
	hmac_sha256_update(&context, 1, srh + SRH_FLAGS);
	hmac_sha256_update(&context, sizeof(sent_id), tlv + HMAC_TLV_KEY_ID);
	hmac_sha256_update(&context, list_len, srh + SRH_FIXED_BYTES);
#if NETTLE_VERSION_MAJOR >= 4
	hmac_sha256_digest(&context, tlv + HMAC_TLV_DIGEST);
#else
	hmac_sha256_digest(&context, SHA256_DIGEST_SIZE, tlv + HMAC_TLV_DIGEST);
#endif
	frame_put(frame, "HMAC", tlv, sizeof(tlv));
}
