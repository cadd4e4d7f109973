// SPDX-License-Identifier: GPL-2.0-only
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/udp.h>
#include <nettle/hmac.h>
#include <nettle/version.h>

#include <srv6/seg6.h>

#include "scenario/frame.h"
#include "scenario/topology.h"

#define HOP_LIMIT 64
#define PORT 9
#define PROTO_ETHERNET 143

/* name starts a new part; NULL continues the last. */
static void put(struct frame *frame, const char *name, const void *data, size_t len)
{
	if (name) {
		frame->parts[frame->nparts].offset = frame->len;
		frame->parts[frame->nparts++].name = name;
	}
	memcpy(frame->bytes + frame->len, data, len);
	frame->len += len;
}

static void begin(struct frame *frame, const uint8_t *to, const uint8_t *from, uint16_t vlan,
		  int family)
{
	const uint16_t type = htons(family == AF_INET ? ETH_P_IP : ETH_P_IPV6);
	const uint16_t tag[] = { htons(ETH_P_8021Q), htons(vlan) };

	frame->len = 0;
	frame->vlan = vlan;
	frame->nparts = 0;
	put(frame, "Ethernet header", to, ETH_ALEN);
	put(frame, NULL, from, ETH_ALEN);
	put(frame, NULL, tag, vlan ? sizeof(tag) : 0);
	put(frame, NULL, &type, sizeof(type));
	frame->mac_len = frame->len;
}

static void begin_output(struct frame *frame, int family)
{
	begin(frame, topology_macs.next_hop, topology_macs.out, 0, family);
}

static uint32_t sum(const void *data, size_t len)
{
	const uint8_t *bytes = data;
	uint32_t total = 0;

	for (size_t i = 0; i < len; i += 2) {
		uint16_t word = 0;

		memcpy(&word, bytes + i, i + 1 < len ? 2 : 1);
		total += ntohs(word);
	}
	return total;
}

static uint16_t checksum(uint32_t total)
{
	while (total >> 16)
		total = (total & 0xffff) + (total >> 16);
	return htons(~total);
}

static void put_ipv4(struct frame *frame, struct iphdr *ip)
{
	ip->check = 0;
	ip->check = checksum(sum(ip, sizeof(*ip)));
	put(frame, "IPv4 header", ip, sizeof(*ip));
}

static void put_ipv6(struct frame *frame, const struct ip6_hdr *ip)
{
	put(frame, "IPv6 header", ip, offsetof(struct ip6_hdr, ip6_src));
	put(frame, "source address", &ip->ip6_src, sizeof(ip->ip6_src));
	put(frame, "destination address", &ip->ip6_dst, sizeof(ip->ip6_dst));
}

static struct ip6_hdr ipv6_header(const char *source, uint8_t next, size_t payload,
				  uint8_t hop_limit)
{
	struct ip6_hdr ip = {};

	ip.ip6_flow = htonl(6U << 28);
	ip.ip6_plen = htons(payload);
	ip.ip6_nxt = next;
	ip.ip6_hlim = hop_limit;
	memcpy(&ip.ip6_src, topology_address(source).bytes, sizeof(ip.ip6_src));
	return ip;
}

/* `addresses` is the sum of the two in the IP header. */
static void put_udp(struct frame *frame, size_t len, uint32_t addresses)
{
	struct udphdr udp = { .source = htons(PORT), .dest = htons(PORT), .len = htons(len) };
	uint8_t payload[SRV6BENCH_MAX_FRAME] = {};
	const size_t payload_len = len - sizeof(udp);

	/* Not zeroes, which would hide a shifted copy. */
	for (size_t i = 0; i < payload_len; i++)
		payload[i] = i + 1;
	udp.check =
		checksum(addresses + IPPROTO_UDP + len + sum(&udp, sizeof(udp)) + sum(payload, payload_len)) ?:
			0xffff;
	put(frame, "UDP header", &udp, sizeof(udp));
	put(frame, "payload", payload, payload_len);
}

static struct srv6_addr destination(const char *first, uint32_t flow)
{
	struct srv6_addr addr = topology_address(first);
	uint8_t *low = addr.bytes + srv6_family_bytes(addr.family) - 2;

	flow += low[0] << 8 | low[1];
	low[0] = flow >> 8;
	low[1] = flow;
	return addr;
}

static void build_input(const struct spec *spec, uint16_t vlan, uint32_t flow, struct frame *frame)
{
	const size_t size = spec->values[KEY_SIZE];

	begin(frame, topology_macs.in, topology_macs.sender, vlan, spec->scenario->family);
	if (spec->scenario->family == AF_INET) {
		struct iphdr ip = { .version = 4,
				    .ihl = 5,
				    .tot_len = htons(size),
				    .ttl = HOP_LIMIT,
				    .protocol = IPPROTO_UDP };

		memcpy(&ip.saddr, topology_address(SENDER4).bytes, sizeof(ip.saddr));
		memcpy(&ip.daddr, destination(DESTINATION4, flow).bytes, sizeof(ip.daddr));
		put_ipv4(frame, &ip);
		put_udp(frame, size - sizeof(ip), sum(&ip.saddr, 4) + sum(&ip.daddr, 4));
	} else {
		struct ip6_hdr ip = ipv6_header(SENDER6, IPPROTO_UDP, size - sizeof(ip), HOP_LIMIT);

		memcpy(&ip.ip6_dst, destination(DESTINATION6, flow).bytes, sizeof(ip.ip6_dst));
		put_ipv6(frame, &ip);
		put_udp(frame, size - sizeof(ip), sum(&ip.ip6_src, 16) + sum(&ip.ip6_dst, 16));
	}
}

void frame_input(const struct spec *spec, struct frame *frame)
{
	struct frame plain;

	build_input(spec, spec->values[KEY_VLAN], 0, spec->scenario->wrap ? &plain : frame);
	if (spec->scenario->wrap)
		spec->scenario->wrap(&plain, frame);
}

static uint8_t hops(const struct spec *spec)
{
	return spec->values[KEY_PATH] == PATH_FORWARD;
}

static void put_rest(struct frame *out, const char *name, const struct frame *in, size_t offset)
{
	put(out, name, in->bytes + offset, in->len - offset);
}

void frame_forwarded(const struct spec *spec, const struct frame *in, struct frame *out)
{
	struct ip6_hdr ip6;
	struct iphdr ip;

	begin_output(out, spec->scenario->family);
	if (spec->scenario->family == AF_INET) {
		memcpy(&ip, in->bytes + in->mac_len, sizeof(ip));
		ip.ttl -= hops(spec);
		put_ipv4(out, &ip);
	} else {
		memcpy(&ip6, in->bytes + in->mac_len, sizeof(ip6));
		ip6.ip6_hlim -= hops(spec);
		put_ipv6(out, &ip6);
	}
	put_rest(out, "payload", in, out->len - out->mac_len + in->mac_len);
}

static size_t srh_size(unsigned int entries)
{
	return entries ? 8 + 16 * entries : 0;
}

/* The list runs from the last stop back: `last` if there is one, then the route's segments. */
static void put_srh(struct frame *frame, uint8_t next, const struct in6_addr *last,
		    unsigned int segments, bool reduced)
{
	const unsigned int stops = segments + !!last, entries = stops - reduced;
	const uint8_t header[8] = { next, 2 * entries, 4, stops - 1, entries - 1 };

	if (!entries)
		return;
	put(frame, "SRH", header, sizeof(header));
	put(frame, "segment list", last ?: &in6addr_any, last ? sizeof(*last) : 0);
	for (unsigned int i = segments; i > (unsigned int)reduced; i--) {
		const struct in6_addr segment = topology_segment(i - 1);

		put(frame, NULL, &segment, sizeof(segment));
	}
}

#define HMAC_TLV_BYTES 40

/* The text is that of RFC 8754, section 2.1.2.1. Linux marks the SRH with a flag, as its drafts did. */
static void sign_srh(struct frame *frame, uint8_t *srh, const struct in6_addr *source)
{
	const uint32_t key = htonl(HMAC_KEY);
	uint8_t tlv[HMAC_TLV_BYTES] = { 5, HMAC_TLV_BYTES - 2 };
	struct hmac_sha256_ctx context;

	srh[1] += HMAC_TLV_BYTES / 8;
	srh[5] = 0x08;
	memcpy(tlv + 4, &key, sizeof(key));
	hmac_sha256_set_key(&context, strlen(HMAC_SECRET), (const uint8_t *)HMAC_SECRET);
	hmac_sha256_update(&context, sizeof(*source), source->s6_addr);
	hmac_sha256_update(&context, 2, srh + 4);
	hmac_sha256_update(&context, sizeof(key), tlv + 4);
	hmac_sha256_update(&context, (srh[4] + 1) * sizeof(*source), srh + 8);
#if NETTLE_VERSION_MAJOR >= 4
	hmac_sha256_digest(&context, tlv + 8);
#else
	hmac_sha256_digest(&context, SHA256_DIGEST_SIZE, tlv + 8);
#endif
	put(frame, "HMAC", tlv, sizeof(tlv));
}

/* Linux takes the hop off the outer header, and leaves the inner one alone. */
void frame_encapsulated(const struct spec *spec, const struct frame *in, struct frame *out)
{
	struct srv6_error unused;
	const struct srv6_mode *mode = srv6_mode_find(spec->scenario->mode, false, &unused);
	const unsigned int segments = spec->values[KEY_SEGS], entries = segments - mode->reduced;
	const uint8_t inner = mode->l2				? PROTO_ETHERNET :
			      spec->scenario->family == AF_INET ? IPPROTO_IPIP :
								  IPPROTO_IPV6;
	const size_t start = mode->l2 ? 0 : in->mac_len;
	struct ip6_hdr outer = ipv6_header(
		spec->values[KEY_TUNSRC] ? TUNSRC : OUT6, entries ? IPPROTO_ROUTING : inner,
		srh_size(entries) + (spec->scenario->signs ? HMAC_TLV_BYTES : 0) + in->len - start,
		HOP_LIMIT - hops(spec));

	outer.ip6_dst = topology_segment(0);
	begin_output(out, AF_INET6);
	put_ipv6(out, &outer);
	put_srh(out, inner, NULL, segments, mode->reduced);
	if (spec->scenario->signs)
		sign_srh(out, out->bytes + out->mac_len + sizeof(outer), &outer.ip6_src);
	put_rest(out, "inner packet", in, start);
}

void frame_inserted(const struct spec *spec, const struct frame *in, struct frame *out)
{
	const unsigned int segments = spec->values[KEY_SEGS];
	struct ip6_hdr old, ip;

	memcpy(&old, in->bytes + in->mac_len, sizeof(old));
	ip = old;
	ip.ip6_plen = htons(ntohs(old.ip6_plen) + srh_size(segments + 1));
	ip.ip6_nxt = IPPROTO_ROUTING;
	ip.ip6_hlim -= hops(spec);
	ip.ip6_dst = topology_segment(0);
	begin_output(out, AF_INET6);
	put_ipv6(out, &ip);
	put_srh(out, old.ip6_nxt, &old.ip6_dst, segments, false);
	put_rest(out, "payload", in, in->mac_len + sizeof(old));
}

/* A tunnel through our SID, as it is at one moment. */
struct passage {
	const char *to;
	int left; /* its SRH's Segments Left, or -1 for no SRH */
	bool ends_here; /* the SID is its last segment, and else the first of two */
	bool l2;
	uint8_t hops;
};

static void put_passage(struct frame *frame, const struct frame *plain, struct passage passage)
{
	const struct in6_addr other = topology_segment(0);
	const struct srv6_addr sid = topology_address(SID);
	const bool ipv4 = plain->bytes[plain->mac_len] >> 4 == 4, srh = passage.left >= 0;
	const uint8_t inner = passage.l2 ? PROTO_ETHERNET : ipv4 ? IPPROTO_IPIP : IPPROTO_IPV6;
	const uint8_t header[8] = { inner, 4, 4, passage.left, 1 };
	const size_t start = passage.l2 ? 0 : plain->mac_len;
	struct ip6_hdr outer = ipv6_header(SENDER6, srh ? IPPROTO_ROUTING : inner,
					   (srh ? srh_size(2) : 0) + plain->len - start,
					   HOP_LIMIT - passage.hops);

	if (passage.hops)
		begin_output(frame, AF_INET6);
	else
		begin(frame, topology_macs.in, topology_macs.sender, plain->vlan, AF_INET6);
	memcpy(&outer.ip6_dst, passage.to ? topology_address(passage.to).bytes : other.s6_addr,
	       sizeof(other));
	put_ipv6(frame, &outer);
	if (srh) {
		put(frame, "SRH", header, sizeof(header));
		put(frame, "segment list", passage.ends_here ? sid.bytes : other.s6_addr,
		    sizeof(other));
		put(frame, NULL, passage.ends_here ? other.s6_addr : sid.bytes, sizeof(other));
	}
	put_rest(frame, "inner packet", plain, start);
}

void wrap_in_transit(const struct frame *plain, struct frame *in)
{
	put_passage(in, plain, (struct passage){ SID, 1 });
}

void frame_advanced(const struct spec *spec, const struct frame *plain, struct frame *out)
{
	put_passage(out, plain, (struct passage){ NULL, 0, .hops = 1 });
}

void wrap_in_container(const struct frame *plain, struct frame *in)
{
	put_passage(in, plain, (struct passage){ SID_CONTAINER, -1 });
}

void frame_shifted(const struct spec *spec, const struct frame *plain, struct frame *out)
{
	put_passage(out, plain, (struct passage){ SID_SHIFTED, -1, .hops = 1 });
}

void wrap_packet(const struct frame *plain, struct frame *in)
{
	put_passage(in, plain, (struct passage){ SID, 0, true });
}

/* The inner frame is addressed to whoever is on the far side. */
void frame_unwrapped(const struct spec *spec, const struct frame *plain, struct frame *out)
{
	begin_output(out, AF_INET6);
	put_rest(out, "inner packet", plain, plain->mac_len);
}

void wrap_frame(const struct frame *plain, struct frame *in)
{
	struct frame inner;

	frame_unwrapped(NULL, plain, &inner);
	inner.vlan = plain->vlan;
	put_passage(in, &inner, (struct passage){ SID, 0, true, true });
}

void frame_output(const struct spec *spec, struct frame *frame)
{
	struct frame in;

	/* What the route sees of the frame that the module shows us, which is the last flow's. */
	build_input(spec, spec->values[KEY_REORDER_HDR] ? 0 : spec->values[KEY_VLAN],
		    (spec->values[KEY_FLOWS] ?: 1) - 1, &in);
	spec->scenario->expect(spec, &in, frame);
}

int frame_verify(const struct spec *spec, const uint8_t *output, size_t len, struct srv6_error *err)
{
	struct frame expected;
	size_t at = 0, part = 0;

	frame_output(spec, &expected);
	if (len != expected.len)
		return srv6_refused(err, 0, "packets came out wrong: %zu bytes, not %zu", len,
				    expected.len);
	while (at < len && output[at] == expected.bytes[at])
		at++;
	if (at == len)
		return 0;
	while (part + 1 < expected.nparts && expected.parts[part + 1].offset <= at)
		part++;
	return srv6_refused(err, 0,
			    "packets came out wrong: byte %zu of the %s is 0x%02x, not 0x%02x",
			    at - expected.parts[part].offset, expected.parts[part].name, output[at],
			    expected.bytes[at]);
}
