// SPDX-License-Identifier: GPL-2.0-only
/* Forwarding, encapsulation and insertion, as RFC 8754 and RFC 8986 give them. */
#include <nettle/hmac.h>
#include <nettle/version.h>

#include <srv6/seg6.h>

#include "scenario/headend.h"

#define HMAC_TLV_TYPE 5
#define HMAC_TLV_BYTES 40
#define HMAC_TLV_KEY_ID 4 /* offsets in the TLV */
#define HMAC_TLV_DIGEST 8

#define SRH_LENGTH 1 /* offsets in the SRH */
#define SRH_LAST_ENTRY 4
#define SRH_FLAGS 5
/* Linux marks a signed SRH with this flag, as the RFC's drafts did. */
#define SRH_FLAG_HMAC 0x08

/* A packet that the router itself sends has made no hop. */
static uint8_t hops_made(const struct spec *spec)
{
	return spec->values[KEY_PATH] == PATH_FORWARD ? 1 : 0;
}

void expect_forwarded(const struct spec *spec, const struct frame *plain, struct frame *out)
{
	const uint8_t *header = plain->bytes + plain->mac_len;
	struct ip6_hdr ip6;
	struct iphdr ip;

	frame_begin_output(out, spec, spec->entry->family);
	if (spec->entry->family == AF_INET) {
		memcpy(&ip, header, sizeof(ip));
		ip.ttl -= hops_made(spec);
		frame_put_ipv4(out, &ip);
		frame_put_rest(out, "payload", plain, plain->mac_len + sizeof(ip));
	} else {
		memcpy(&ip6, header, sizeof(ip6));
		ip6.ip6_hlim -= hops_made(spec);
		frame_put_ipv6(out, &ip6);
		frame_put_rest(out, "payload", plain, plain->mac_len + sizeof(ip6));
	}
}

/*
 * An SRH lists the stops from the last one back: `final` if there is one, and then the route's
 * segments. A reduced SRH leaves out the first stop, which the destination address already holds.
 */
static void put_srh(struct frame *frame, uint8_t next_header, const struct in6_addr *final,
		    unsigned int segments, bool reduced)
{
	const unsigned int stops = final ? segments + 1 : segments;
	const unsigned int omitted = reduced ? 1 : 0;
	const unsigned int entries = stops - omitted;
	const uint8_t fixed[SRH_FIXED_BYTES] = { next_header, 2 * entries, SRH_ROUTING_TYPE,
						 stops - 1, entries - 1 };
	struct in6_addr list[SRV6_MAX_SEGMENTS + 1], *next = list;

	if (!entries)
		return;
	if (final)
		*next++ = *final;
	for (unsigned int i = segments; i > omitted; i--)
		*next++ = topology_segment(i - 1);
	frame_put(frame, "SRH", fixed, sizeof(fixed));
	frame_put(frame, "segment list", list, entries * sizeof(list[0]));
}

/* Adds the TLV to the SRH with which the frame ends. RFC 8754, 2.1.2.1 says what is signed. */
static void sign_srh(struct frame *frame, uint8_t *srh, const struct in6_addr *source)
{
	const size_t list_len = (srh[SRH_LAST_ENTRY] + 1) * sizeof(struct in6_addr);
	const uint32_t key_id = htonl(HMAC_KEY);
	uint8_t tlv[HMAC_TLV_BYTES] = { HMAC_TLV_TYPE, HMAC_TLV_BYTES - 2 };
	struct hmac_sha256_ctx context;

	srh[SRH_LENGTH] += HMAC_TLV_BYTES / 8;
	srh[SRH_FLAGS] = SRH_FLAG_HMAC;
	memcpy(tlv + HMAC_TLV_KEY_ID, &key_id, sizeof(key_id));

	hmac_sha256_set_key(&context, strlen(HMAC_SECRET), (const uint8_t *)HMAC_SECRET);
	hmac_sha256_update(&context, sizeof(*source), source->s6_addr);
	hmac_sha256_update(&context, 1, srh + SRH_LAST_ENTRY);
	hmac_sha256_update(&context, 1, srh + SRH_FLAGS);
	hmac_sha256_update(&context, sizeof(key_id), tlv + HMAC_TLV_KEY_ID);
	hmac_sha256_update(&context, list_len, srh + SRH_FIXED_BYTES);
#if NETTLE_VERSION_MAJOR >= 4
	hmac_sha256_digest(&context, tlv + HMAC_TLV_DIGEST);
#else
	hmac_sha256_digest(&context, SHA256_DIGEST_SIZE, tlv + HMAC_TLV_DIGEST);
#endif
	frame_put(frame, "HMAC", tlv, sizeof(tlv));
}

/* Linux takes the hop off the outer header, and leaves the inner one alone. */
void expect_encapsulated(const struct spec *spec, const struct frame *plain, struct frame *out)
{
	const struct packet_recipe *recipe = &spec->entry->packet;
	struct srv6_error unused;
	const struct srv6_mode *mode = srv6_mode_find(recipe->mode, false, &unused);
	const unsigned int segments = spec->values[KEY_SEGS];
	const unsigned int entries = mode->reduced ? segments - 1 : segments;
	const uint8_t inner_protocol = tunnel_protocol(spec->entry->family, mode->l2);
	const size_t inner_start = mode->l2 ? 0 : plain->mac_len;
	const char *source = spec->values[KEY_TUNSRC] ? TUNSRC : OUT6;
	size_t payload_len = srh_size(entries) + plain->len - inner_start;
	struct ip6_hdr outer;
	uint8_t *srh;

	if (recipe->signs)
		payload_len += HMAC_TLV_BYTES;
	outer = ipv6_header(source, entries ? IPPROTO_ROUTING : inner_protocol, payload_len,
			    FRAME_HOP_LIMIT - hops_made(spec));
	outer.ip6_dst = topology_segment(0);

	frame_begin_output(out, spec, AF_INET6);
	frame_put_ipv6(out, &outer);
	srh = out->bytes + out->len;
	put_srh(out, inner_protocol, NULL, segments, mode->reduced);
	if (recipe->signs)
		sign_srh(out, srh, &outer.ip6_src);
	frame_put_rest(out, "inner packet", plain, inner_start);
}

void expect_inserted(const struct spec *spec, const struct frame *plain, struct frame *out)
{
	const unsigned int segments = spec->values[KEY_SEGS];
	struct ip6_hdr old, ip;

	memcpy(&old, plain->bytes + plain->mac_len, sizeof(old));
	ip = old;
	ip.ip6_plen = htons(ntohs(old.ip6_plen) + srh_size(segments + 1));
	ip.ip6_nxt = IPPROTO_ROUTING;
	ip.ip6_hlim -= hops_made(spec);
	ip.ip6_dst = topology_segment(0);

	frame_begin_output(out, spec, AF_INET6);
	frame_put_ipv6(out, &ip);
	put_srh(out, old.ip6_nxt, &old.ip6_dst, segments, false);
	frame_put_rest(out, "payload", plain, plain->mac_len + sizeof(old));
}
