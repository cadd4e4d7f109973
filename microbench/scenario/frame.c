// SPDX-License-Identifier: GPL-2.0-only
/* The parts that every frame is made of. headend.c and endpoint.c make SRv6 of them. */
#include <netinet/udp.h>

#include "scenario/frame.h"

#define DISCARD_PORT 9
#define PROTO_ETHERNET 143 /* RFC 8986, section 10.1 */

void frame_put(struct frame *frame, const char *name, const void *data, size_t len)
{
	if (name)
		frame->parts[frame->nparts++] = (struct frame_part){ frame->len, name };
	memcpy(frame->bytes + frame->len, data, len);
	frame->len += len;
}

void frame_put_rest(struct frame *frame, const char *name, const struct frame *from, size_t offset)
{
	frame_put(frame, name, from->bytes + offset, from->len - offset);
}

static void begin(struct frame *frame, const uint8_t *to, const uint8_t *from, uint16_t vlan,
		  int family)
{
	const uint16_t type = htons(family == AF_INET ? ETH_P_IP : ETH_P_IPV6);
	const uint16_t tag[] = { htons(ETH_P_8021Q), htons(vlan) };

	*frame = (struct frame){ .family = family, .vlan = vlan };
	frame_put(frame, "Ethernet header", to, ETH_ALEN);
	frame_put(frame, NULL, from, ETH_ALEN);
	if (vlan)
		frame_put(frame, NULL, tag, sizeof(tag));
	frame_put(frame, NULL, &type, sizeof(type));
	frame->mac_len = frame->len;
}

void frame_begin_input(struct frame *frame, const struct spec *spec, uint16_t vlan, int family)
{
	begin(frame, spec->macs->in, spec->macs->sender, vlan, family);
}

void frame_begin_output(struct frame *frame, const struct spec *spec, int family)
{
	begin(frame, spec->macs->next_hop, spec->macs->out, 0, family);
}

/* The sum of 16-bit words that the Internet checksum starts from. */
static uint32_t sum_words(const void *data, size_t len)
{
	const uint8_t *bytes = data;
	uint32_t total = 0;

	for (size_t i = 0; i < len; i++)
		total += i % 2 ? bytes[i] : bytes[i] << 8;
	return total;
}

static uint16_t checksum(uint32_t total)
{
	while (total >> 16)
		total = (total & 0xffff) + (total >> 16);
	return htons(~total);
}

void frame_put_ipv4(struct frame *frame, struct iphdr *ip)
{
	uint8_t bytes[sizeof(*ip)];

	ip->check = 0;
	memcpy(bytes, ip, sizeof(bytes));
	ip->check = checksum(sum_words(bytes, sizeof(bytes)));
	frame_put(frame, "IPv4 header", ip, sizeof(*ip));
}

void frame_put_ipv6(struct frame *frame, const struct ip6_hdr *ip)
{
	frame_put(frame, "IPv6 header", ip, offsetof(struct ip6_hdr, ip6_src));
	frame_put(frame, "source address", &ip->ip6_src, sizeof(ip->ip6_src));
	frame_put(frame, "destination address", &ip->ip6_dst, sizeof(ip->ip6_dst));
}

struct ip6_hdr ipv6_header(const char *source, uint8_t next_header, size_t payload_len,
			   const struct header_values *values)
{
	struct ip6_hdr ip = { .ip6_src = topology_address6(source) };

	ip.ip6_flow = htonl(6U << 28 | (uint32_t)values->traffic_class << 20 | values->label);
	ip.ip6_plen = htons(payload_len);
	ip.ip6_nxt = next_header;
	ip.ip6_hlim = hop_limit_of(values);
	return ip;
}

size_t srh_size(unsigned int entries)
{
	return entries ? SRH_FIXED_BYTES + entries * sizeof(struct in6_addr) : 0;
}

uint8_t tunnel_protocol(int family, bool carries_ethernet)
{
	if (carries_ethernet)
		return PROTO_ETHERNET;
	return family == AF_INET ? IPPROTO_IPIP : IPPROTO_IPV6;
}

/* The checksum covers the two addresses of the IP header, with which the frame so far ends. */
static void put_udp(struct frame *frame, int family, size_t len)
{
	const size_t addresses_len = 2 * (size_t)srv6_family_bytes(family);
	struct udphdr udp = { .source = htons(DISCARD_PORT),
			      .dest = htons(DISCARD_PORT),
			      .len = htons(len) };
	const size_t payload_len = len - sizeof(udp);
	uint8_t payload[SRV6BENCH_MAX_FRAME] = {};
	uint32_t total = IPPROTO_UDP + len;

	/* Not zeroes, which would hide a shifted copy. */
	for (size_t i = 0; i < payload_len; i++)
		payload[i] = i + 1;

	total += sum_words(frame->bytes + frame->len - addresses_len, addresses_len);
	total += sum_words(&udp, sizeof(udp));
	total += sum_words(payload, payload_len);
	/* In UDP a checksum of 0 means that there is none. */
	udp.check = checksum(total) ?: 0xffff;
	frame_put(frame, "UDP header", &udp, sizeof(udp));
	frame_put(frame, "payload", payload, payload_len);
}

/* Flows differ in the last 16 bits of their destination, as the module makes them. */
static struct srv6_addr flow_destination(const char *first, uint32_t flow)
{
	struct srv6_addr addr = topology_address(first);
	uint8_t *last_two = addr.bytes + srv6_family_bytes(addr.family) - 2;
	const uint32_t number = sum_words(last_two, 2) + flow;

	last_two[0] = number >> 8;
	last_two[1] = number;
	return addr;
}

static void put_plain_ipv4(struct frame *frame, size_t size, uint32_t flow,
			   const struct header_values *values)
{
	const struct srv6_addr source = topology_address(SENDER4);
	const struct srv6_addr destination = flow_destination(DESTINATION4, flow);
	struct iphdr ip = { .version = 4,
			    .ihl = sizeof(ip) / 4,
			    .tos = values->traffic_class,
			    .tot_len = htons(size),
			    .id = htons((uint16_t)values->label),
			    .frag_off = htons(values->label ? IP_DF : 0),
			    .ttl = hop_limit_of(values),
			    .protocol = IPPROTO_UDP };

	memcpy(&ip.saddr, source.bytes, sizeof(ip.saddr));
	memcpy(&ip.daddr, destination.bytes, sizeof(ip.daddr));
	frame_put_ipv4(frame, &ip);
	put_udp(frame, AF_INET, size - sizeof(ip));
}

static void put_plain_ipv6(struct frame *frame, size_t size, uint32_t flow,
			   const struct header_values *values)
{
	const struct srv6_addr destination = flow_destination(DESTINATION6, flow);
	struct ip6_hdr ip = ipv6_header(SENDER6, IPPROTO_UDP, size - sizeof(ip), values);

	memcpy(&ip.ip6_dst, destination.bytes, sizeof(ip.ip6_dst));
	frame_put_ipv6(frame, &ip);
	put_udp(frame, AF_INET6, size - sizeof(ip));
}

void frame_put_udp_packet(struct frame *frame, size_t size, uint32_t flow,
			  const struct header_values *values)
{
	if (frame->family == AF_INET)
		put_plain_ipv4(frame, size, flow, values);
	else
		put_plain_ipv6(frame, size, flow, values);
}

static const struct frame_part *part_at(const struct frame *frame, size_t offset)
{
	const struct frame_part *part = &frame->parts[frame->nparts - 1];

	while (part->offset > offset)
		part--;
	return part;
}

int frame_verify(const struct frame *expected, const uint8_t *output, size_t len,
		 struct srv6_error *err)
{
	if (len != expected->len)
		return srv6_refused(err, 0, "packets came out wrong: %zu bytes, not %zu", len,
				    expected->len);
	for (size_t at = 0; at < len; at++) {
		const struct frame_part *part;

		if (output[at] == expected->bytes[at])
			continue;
		part = part_at(expected, at);
		return srv6_refused(
			err, 0, "packets came out wrong: byte %zu of the %s is 0x%02x, not 0x%02x",
			at - part->offset, part->name, output[at], expected->bytes[at]);
	}
	return 0;
}
