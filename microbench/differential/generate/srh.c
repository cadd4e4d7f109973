// SPDX-License-Identifier: GPL-2.0-only
/* Generates segment routing headers (SRHs) for routes, sockets and received packets. */
#include <linux/seg6_hmac.h>

#include "differential/generate/generator.h"
#include "scenario/frame.h"

#define MOST_IN_A_CONTAINER 6
#define TLV_PADN 4
#define TLV_EXPERIMENTAL 124

static struct srv6_addr choose_node(struct generator *gen)
{
	if (chance(gen, 85))
		return address_remote(AF_INET6, below(gen, NREMOTES), 0);
	return address_sid(below(gen, NSIDS));
}

/*
 * Returns a random segment, which may be a container of compressed SIDs. It is never one of the
 * router's interface addresses, because a packet would loop for ever if that were a route's last
 * segment.
 */
struct srv6_addr choose_segment(struct generator *gen)
{
	struct srv6_addr segment = choose_node(gen);

	if (chance(gen, 4))
		return address_steered(AF_INET6, below(gen, NPOLICIES), 1);
	if (chance(gen, 75)) {
		segment.bytes[15] = below(gen, 4) * below(gen, 64);
		return segment;
	}
	for (uint32_t i = 1, count = 2 + below(gen, MOST_IN_A_CONTAINER - 1); i < count; i++)
		segment.bytes[5 + 2 * i] = choose_node(gen).bytes[5];
	return segment;
}

void srh_choose(struct generator *gen, struct srh *srh)
{
	srh->count = PICK(gen, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6);
	/* Occasionally use a long list, around and beyond the 14 segments that Linux can sign. */
	if (chance(gen, 5))
		srh->count = PICK(gen, 14, 15, 16, 17, 40, 120);
	for (size_t i = 0; i < srh->count; i++)
		srh->segments[i] = choose_segment(gen);
	srh->left = srh->count - 1;
	srh->flags = chance(gen, 10) ? PICK(gen, 0x20, 0x41, SR6_FLAG1_HMAC) : 0;
	srh->tag = chance(gen, 20) ? 1 + below(gen, UINT16_MAX) : 0;
	srh->tlv_bytes = chance(gen, 15) ? PICK(gen, 8, 16, 40) : 0;
	srh->key_id = chance(gen, 25) ? PICK(gen, 1, 1, 2, 2, 3, 3, UNKNOWN_KEY) : 0;
	/*
	 * With the HMAC flag set, sometimes put a different TLV of the same size where the HMAC TLV
	 * would be.
	 */
	if (srh->flags & SR6_FLAG1_HMAC && chance(gen, 50))
		srh->tlv_bytes = HMAC_TLV_BYTES;
}

static uint8_t *write_tlvs(uint8_t *to, uint8_t len)
{
	for (uint8_t i = 0; i < len; i++)
		to[i] = 0xc0 + i;
	if (len)
		memcpy(to, (const uint8_t[]){ len % 16 ? TLV_PADN : TLV_EXPERIMENTAL, len - 2 }, 2);
	return to + len;
}

size_t srh_write(const struct generator *gen, const struct srh *srh, const struct srv6_addr *source,
		 uint8_t bytes[MAX_SRH_BYTES])
{
	const struct secret *key = &gen->keys[srh->key_id <= NSECRETS ? srh->key_id : 1];
	struct ipv6_sr_hdr head = { .type = SRH_ROUTING_TYPE,
				    .segments_left = srh->left,
				    .first_segment = srh->count - 1,
				    .flags = srh->flags | (srh->key_id ? SR6_FLAG1_HMAC : 0),
				    .tag = htons(srh->tag) };
	/*
	 * Start with a non-zero digest, to check that the kernel overwrites the digest of a route's
	 * SRH.
	 */
	struct sr6_tlv_hmac hmac = { { SR6_TLV_HMAC, sizeof(hmac) - sizeof(hmac.tlvhdr) },
				     .hmackeyid = htonl(srh->key_id),
				     .hmac = { [0] = 1, [SEG6_HMAC_FIELD_LEN - 1] = 1 } };
	uint8_t *end = bytes + sizeof(head);

	for (size_t i = 0; i < srh->count; i++)
		end = mempcpy(end, srh->segments[i].bytes, sizeof(struct in6_addr));
	end = write_tlvs(end, srh->tlv_bytes);
	head.hdrlen = (end - bytes + (srh->key_id ? sizeof(hmac) : 0)) / 8 - 1;
	memcpy(bytes, &head, sizeof(head));
	if (!srh->key_id)
		return end - bytes;
	if (source)
		srh_digest(bytes, source->bytes, srh->key_id,
			   &(struct hmac_key){ key->secret, key->len,
					       key->algorithm == SEG6_HMAC_ALGO_SHA1 },
			   hmac.hmac);
	return (uint8_t *)mempcpy(end, &hmac, sizeof(hmac)) - bytes;
}

void srh_describe(const struct srh *srh, char text[STEP_TEXT])
{
	const int shown = srh->count > 6 ? 3 : srh->count;

	srv6_append(text, STEP_TEXT, "segs ");
	for (int i = 1; i <= shown; i++)
		srv6_append(text, STEP_TEXT, "%s%s", i > 1 ? "," : "",
			    ADDRESS_TEXT(&srh->segments[srh->count - i]));
	if (shown < srh->count)
		srv6_append(text, STEP_TEXT, " and %d more", srh->count - shown);
	if (srh->left != srh->count - 1)
		srv6_append(text, STEP_TEXT, " left %u", srh->left);
	if (srh->flags)
		srv6_append(text, STEP_TEXT, " flags %#x", srh->flags);
	if (srh->tag)
		srv6_append(text, STEP_TEXT, " tag %u", srh->tag);
	if (srh->tlv_bytes)
		srv6_append(text, STEP_TEXT, " tlv-bytes %u", srh->tlv_bytes);
	if (srh->key_id)
		srv6_append(text, STEP_TEXT, " hmac %u", srh->key_id);
}
