// SPDX-License-Identifier: GPL-2.0-only
/*
 * Computes the HMAC of an SRH as Linux does, which differs from RFC 8754, section 2.1.2.1. The
 * RFC's input includes the 16 bits of the TLV that hold the D flag, just before the key id. Linux
 * leaves those bits out, as the drafts of the RFC did.
 */
#include <nettle/hmac.h>
#include <nettle/version.h>

#include "scenario/frame.h"

#define HMAC_TLV_TYPE 5
/* Offsets of the fields in the HMAC TLV. */
#define HMAC_TLV_KEY_ID 4
#define HMAC_TLV_DIGEST 8

/* Offsets of the fields in the SRH. */
#define SRH_LENGTH 1
#define SRH_LAST_ENTRY 4
#define SRH_FLAGS 5
/* Linux marks a signed SRH with this flag, as the RFC's drafts did. */
#define SRH_FLAG_HMAC 0x08

#if NETTLE_VERSION_MAJOR >= 4
#define FINISH(hash, context, size, digest) hmac_##hash##_digest(context, digest)
#else
#define FINISH(hash, context, size, digest) hmac_##hash##_digest(context, size, digest)
#endif

void srh_digest(const uint8_t *srh, const void *source, uint32_t key_id, const struct hmac_key *key,
		uint8_t digest[HMAC_DIGEST_BYTES])
{
	const uint32_t sent_id = htonl(key_id);
	uint8_t text[(2 + UINT8_MAX + 1) * sizeof(struct in6_addr)], *end;
	struct hmac_sha256_ctx sha256;
	struct hmac_sha1_ctx sha1;

	end = mempcpy(text, source, sizeof(struct in6_addr));
	*end++ = srh[SRH_LAST_ENTRY];
	*end++ = srh[SRH_FLAGS];
	end = mempcpy(end, &sent_id, sizeof(sent_id));
	end = mempcpy(end, srh + SRH_FIXED_BYTES,
		      (srh[SRH_LAST_ENTRY] + 1) * sizeof(struct in6_addr));

	memset(digest, 0, HMAC_DIGEST_BYTES);
	if (key->is_sha1) {
		hmac_sha1_set_key(&sha1, key->len, key->secret);
		hmac_sha1_update(&sha1, end - text, text);
		FINISH(sha1, &sha1, SHA1_DIGEST_SIZE, digest);
	} else {
		hmac_sha256_set_key(&sha256, key->len, key->secret);
		hmac_sha256_update(&sha256, end - text, text);
		FINISH(sha256, &sha256, SHA256_DIGEST_SIZE, digest);
	}
}

void frame_sign_srh(struct frame *frame, uint8_t *srh, const struct in6_addr *source,
		    uint32_t key_id)
{
	const struct hmac_key key = { (const uint8_t *)HMAC_SECRET, strlen(HMAC_SECRET) };
	const uint32_t sent_id = htonl(key_id);
	uint8_t tlv[HMAC_TLV_BYTES] = { HMAC_TLV_TYPE, HMAC_TLV_BYTES - 2 };

	srh[SRH_LENGTH] += HMAC_TLV_BYTES / 8;
	srh[SRH_FLAGS] = SRH_FLAG_HMAC;
	memcpy(tlv + HMAC_TLV_KEY_ID, &sent_id, sizeof(sent_id));
	srh_digest(srh, source, key_id, &key, tlv + HMAC_TLV_DIGEST);
	frame_put(frame, "HMAC", tlv, sizeof(tlv));
}
