// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writes the headers of generated packets byte by byte, following the RFCs. Every header is well
 * formed unless packet_damage() is called.
 */
#include <net/ethernet.h>
#include <stdarg.h>

#include "differential/generate/packet.h"
#include "scenario/frame.h"

#define HIGH(word) ((uint8_t)((word) >> 8))
#define LOW(word) ((uint8_t)(word))
#define WORD(word) HIGH(word), LOW(word)
#define LONG(value) WORD((value) >> 16), WORD(value)
#define PUSH(packet, ...) \
	push(packet, (const uint8_t[]){ __VA_ARGS__ }, sizeof((const uint8_t[]){ __VA_ARGS__ }))

#define IPV4_DONT_FRAGMENT 0x4000
#define IPV4_MORE_FRAGMENTS 0x2000

static uint8_t *push(struct new_packet *packet, const void *bytes, size_t len)
{
	packet->len += len;
	return memcpy(packet_front(packet), bytes, len);
}

SRV6_PRINTF(2, 3) static void say(struct new_packet *packet, const char *format, ...)
{
	char text[STEP_TEXT];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (*packet->text)
		srv6_append(text, sizeof(text), " / %s", packet->text);
	memcpy(packet->text, text, sizeof(text));
}

/*
 * Records which bytes of the header just pushed are good targets for packet_damage(). Bit N of
 * `bytes` stands for byte N of the header. A byte that is recorded twice is chosen twice as often.
 */
static void note_fields(struct new_packet *packet, uint64_t bytes)
{
	for (; bytes && packet->nfields < PACKET_MAX_FIELDS; bytes &= bytes - 1)
		packet->fields[packet->nfields++] = packet->len - __builtin_ctzll(bytes);
}

static void set_word(uint8_t *at, uint16_t word)
{
	at[0] = HIGH(word);
	at[1] = LOW(word);
}

void push_payload(struct new_packet *packet, size_t len)
{
	packet->len = packet->payload_len = len;
	for (size_t i = 0; i < len; i++)
		packet_front(packet)[i] = (packet->place * len + i) % 251;
	packet->protocol = IPPROTO_NONE;
	say(packet, "%zu bytes", len);
}

static void end_transport(struct new_packet *packet, const struct flow *flow, uint8_t protocol,
			  size_t sum_offset)
{
	const size_t size = srv6_family_bytes(flow->source.family);
	uint16_t sum = checksum_add(protocol + packet->len, flow->source.bytes, size);

	sum = protocol == IPPROTO_ICMP ? 0 : checksum_add(sum, flow->destination.bytes, size);
	if (!packet->wants_offloads)
		sum = ~checksum_add(sum, packet_front(packet), packet->len);
	set_word(packet_front(packet) + sum_offset, sum);
	packet->protocol = protocol;
	packet->transport = packet->len;
	packet->is_tcp = protocol == IPPROTO_TCP;
}

void push_udp(struct new_packet *packet, const struct flow *flow, uint16_t from, uint16_t to)
{
	const size_t len = packet->len + 8;

	PUSH(packet, WORD(from), WORD(to), WORD(len), WORD(0));
	end_transport(packet, flow, IPPROTO_UDP, 6);
	say(packet, "UDP %u > %u", from, to);
}

void push_tcp(struct new_packet *packet, const struct flow *flow)
{
	const uint32_t from = 1024 + below(packet->gen, 64);
	const uint32_t sequence = 1000 + packet->place * packet->len;

	PUSH(packet, WORD(from), WORD(80), LONG(sequence), LONG(2000), 5 << 4, 0x10 /* ACK */,
	     WORD(OWN_TCP_WINDOW), WORD(0), WORD(0));
	end_transport(packet, flow, IPPROTO_TCP, 16);
	say(packet, "TCP %u > 80", from);
}

void push_icmp(struct new_packet *packet, const struct flow *flow, uint8_t type, uint8_t code,
	       uint32_t rest)
{
	PUSH(packet, type, code, WORD(0), LONG(rest));
	end_transport(packet, flow, flow->source.family == AF_INET ? IPPROTO_ICMP : IPPROTO_ICMPV6,
		      2);
	say(packet, "ICMP type %u code %u", type, code);
}

void push_extension(struct new_packet *packet, uint8_t protocol)
{
	struct generator *gen = packet->gen;

	if (protocol == IPPROTO_FRAGMENT) {
		const uint16_t offset = PICK(gen, 0, 1, 1, 64);
		const uint32_t id = OWN_FRAGMENT_IDS + below(gen, OWN_VALUES);

		PUSH(packet, packet->protocol, 0, WORD(offset), LONG(id));
		say(packet, "fragment at %u%s", offset & ~7U, offset & 1 ? ", with more" : "");
	} else if (protocol == IPPROTO_AH) {
		PUSH(packet, packet->protocol, 2, WORD(0), LONG(0x100), LONG(1), LONG(0));
		say(packet, "AH");
	} else {
		const bool is_long = chance(gen, 30);

		/*
		 * Use the experimental option type 0x1e, which a node skips if it does not know it.
		 */
		if (is_long)
			PUSH(packet, 0x1e, 6, 1, 2, 3, 4, 5, 6);
		PUSH(packet, packet->protocol, is_long, 0x1e, 4, 1, 2, 3, 4);
		say(packet, "%s options",
		    protocol == IPPROTO_HOPOPTS ? "hop-by-hop" : "destination");
	}
	note_fields(packet, 0x3);
	packet->protocol = protocol;
}

void push_srh(struct new_packet *packet, const struct srh *srh, const struct srv6_addr *source)
{
	const size_t tlvs = SRH_FIXED_BYTES + srh->count * sizeof(struct in6_addr);
	uint8_t bytes[MAX_SRH_BYTES];
	const size_t len = srh_write(packet->gen, srh, source, bytes);
	char text[STEP_TEXT] = "";

	bytes[0] = packet->protocol;
	if (srh->key_id) {
		push(packet, bytes + len - HMAC_TLV_BYTES, HMAC_TLV_BYTES);
		/*
		 * Mark as targets for damage the TLV's type and length, the last byte of its key
		 * id, and the first and last bytes of the digest.
		 */
		note_fields(packet, 0x183 | 1ULL << 39);
	}
	push(packet, bytes + tlvs, srh->tlv_bytes);
	note_fields(packet, srh->tlv_bytes ? 0x3 : 0);
	push(packet, bytes, tlvs);
	note_fields(packet, 0x3f);
	note_fields(packet, 0x1a);
	packet->protocol = IPPROTO_ROUTING;
	srh_describe(srh, text);
	say(packet, "SRH %s", text);
}

/*
 * Prepends random IPv4 options, and returns their description. The timestamp option is never used,
 * since its value would differ from run to run.
 */
static const char *push_ipv4_options(struct new_packet *packet)
{
	switch (below(packet->gen, 4)) {
	case 0:
		PUSH(packet, 1, 1, 1, 0);
		return " with no-op options";
	case 1:
		PUSH(packet, 7, 11, 4, LONG(0), LONG(0), 0);
		return " with record route";
	case 2:
		PUSH(packet, 131, 7, 4, 198, 18, 161, 9, 0);
		return " with a loose source route";
	default:
		PUSH(packet, 148, 4, WORD(0));
		return " with router alert";
	}
}

static void push_ipv4(struct new_packet *packet, const struct flow *flow, uint8_t class,
		      uint8_t ttl, bool is_plain)
{
	struct generator *gen = packet->gen;
	const size_t inside = packet->len;
	const char *options = !is_plain && chance(gen, 15) ? push_ipv4_options(packet) : "";
	const size_t len = packet->len + 20;
	const uint16_t id = OWN_IPV4_IDS + packet->place;
	uint16_t fragment = chance(gen, 50) ? IPV4_DONT_FRAGMENT : 0;
	uint8_t *header;

	if (!is_plain && !packet->wants_offloads && chance(gen, 8))
		fragment = PICK(gen, IPV4_MORE_FRAGMENTS, 8);
	push(packet, flow->destination.bytes, 4);
	push(packet, flow->source.bytes, 4);
	header = PUSH(packet, 0x40 | (len - inside) / 4, class, WORD(len), WORD(id), WORD(fragment),
		      ttl, packet->protocol, WORD(0));
	set_word(header + 10, ~checksum_add(0, header, len - inside));
	note_fields(packet, 0x20d);
	note_fields(packet, 0x1);
	packet->protocol = IPPROTO_IPIP;
	say(packet, "IPv4 %s > %s ttl %u tos %#x%s%s", ADDRESS_TEXT(&flow->source),
	    ADDRESS_TEXT(&flow->destination), ttl, class,
	    fragment == IPV4_DONT_FRAGMENT ? " DF" :
	    fragment			   ? " fragment" :
					     "",
	    options);
}

static void push_ipv6(struct new_packet *packet, const struct flow *flow, uint8_t class,
		      uint8_t hops)
{
	const uint32_t label = chance(packet->gen, 60) ?
				       OWN_LABELS + below(packet->gen, OWN_VALUES) :
				       0;
	const uint32_t first = 6U << 28 | (uint32_t) class << 20 | label;
	const size_t len = packet->len;

	push(packet, flow->destination.bytes, 16);
	push(packet, flow->source.bytes, 16);
	PUSH(packet, LONG(first), WORD(len), packet->protocol, hops);
	note_fields(packet, 0x61);
	packet->protocol = IPPROTO_IPV6;
	say(packet, "IPv6 %s > %s hop limit %u class %#x label %#x", ADDRESS_TEXT(&flow->source),
	    ADDRESS_TEXT(&flow->destination), hops, class, label);
}

void push_ip(struct new_packet *packet, const struct flow *flow, bool is_plain)
{
	struct generator *gen = packet->gen;
	const uint8_t class = PICK(gen, 0, 0, 0x10, 0x10, 0xb9, 0x02, 0xff);
	const uint8_t hops = chance(gen, 10) ? PICK(gen, 0, 1, 1, 2, 255) : 20 + below(gen, 100);

	if (flow->source.family == AF_INET)
		push_ipv4(packet, flow, class, hops, is_plain);
	else
		push_ipv6(packet, flow, class, hops);
	if (packet->transport && !packet->inner) {
		packet->inner = packet->len;
		packet->is_ipv4 = flow->source.family == AF_INET;
	}
}

void push_ethernet(struct new_packet *packet, const uint8_t destination[6], bool is_tagged)
{
	/* If the contents are not IP, use an 802.3 length or the EtherType of ARP. */
	const uint16_t type = packet->protocol == IPPROTO_IPIP ?
				      ETHERTYPE_IP :
			      packet->protocol == IPPROTO_IPV6 ?
				      ETHERTYPE_IPV6 :
				      PICK(packet->gen, 46, ETHERTYPE_ARP);

	PUSH(packet, WORD(type));
	if (is_tagged)
		PUSH(packet, WORD(ETHERTYPE_VLAN), WORD(VLAN_ID));
	PUSH(packet, 2, 0, 0, 0, 0xee, 2);
	push(packet, destination, ETH_ALEN);
	packet->protocol = IPPROTO_ETHERNET;
	say(packet, "Ethernet%s%s", destination[0] & 1 ? " broadcast" : "",
	    is_tagged ? " with VLAN " TEXT_OF(VLAN_ID) : "");
}

/*
 * Truncates the packet within its headers. An outermost IPv6 header gets the new payload length,
 * since the kernel would otherwise drop the packet as soon as it arrived.
 */
static void cut_short(struct new_packet *packet)
{
	const size_t least = packet->protocol == IPPROTO_IPV6 ? 40 : 20;
	const size_t headers = packet->len - packet->payload_len;
	size_t len = least + below(packet->gen, headers - least + 1);
	const uint8_t *old = packet_front(packet);

	/*
	 * In a tunnel, often cut just before the innermost IP header, where an Ethernet header may
	 * be, or else within that IP header.
	 */
	if (packet->inner && packet->inner + least + ETH_HLEN <= packet->len &&
	    chance(packet->gen, 35))
		len = packet->len - packet->inner - below(packet->gen, ETH_HLEN);
	else if (packet->inner && packet->inner < packet->len && chance(packet->gen, 60))
		len = packet->len - packet->inner + below(packet->gen, packet->is_ipv4 ? 24 : 40);
	packet->len = len < packet->len ? len : packet->len;
	memmove(packet_front(packet), old, packet->len);
	if (packet->protocol == IPPROTO_IPV6)
		set_word(packet_front(packet) + 4, packet->len - least);
	srv6_append(packet->text, STEP_TEXT, ", cut to %zu bytes of IP", packet->len);
}

void packet_damage(struct new_packet *packet)
{
	struct generator *gen = packet->gen;
	size_t at = packet->len - packet->fields[below(gen, packet->nfields)];
	const uint8_t bit = 1 << below(gen, 8);
	uint8_t *byte;

	if (chance(gen, 40)) {
		cut_short(packet);
		return;
	}
	if (chance(gen, 15))
		at = below(gen, packet->len - packet->payload_len);
	byte = packet_front(packet) + at;
	*byte = PICK(gen, *byte + 1, *byte + 1, *byte - 1, *byte - 1, *byte + 2, *byte ^ bit, 0,
		     0xff);
	srv6_append(packet->text, STEP_TEXT, ", with byte %zu of IP set to %#x", at, *byte);
}
