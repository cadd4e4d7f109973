// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decodes a frame into named fields, header by header, so that two kernels' frames can be compared.
 * Whatever no header accounts for is shown as raw bytes. So every byte is compared, except for
 * values that the kernel chooses at random and the checksums that depend on them.
 */
#include <net/ethernet.h>
#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>
#include <netinet/tcp.h>
#include <sys/param.h>

#include "base/pool.h"
#include "differential/facts.h"
#include "differential/network.h"
#include "scenario/frame.h"

#define DONE IPPROTO_NONE
#define RANDOM "of the kernel's choice"
/* A pseudo protocol number for a VLAN tag, outside the range of real IP protocol numbers. */
#define PROTOCOL_TAG 256

struct dissector {
	FILE *fields;
	const uint8_t *at, *end;
	char headers[FACT_TEXT]; /* the names of the headers so far, joined by slashes */
	/* Goes before the labels of the current header's fields, such as "inner IPv6 ". */
	char prefix[64];
	/* The number of IP headers so far, and of extension headers since the last IP header. */
	unsigned int depth, extensions;
	bool is_quoted; /* the current header is part of the packet that an ICMP error quotes */
	/* The packet is a fragment or is quoted, so an ICMP checksum in it cannot be verified. */
	bool is_partial;
	/* The addresses for an ICMPv6 checksum's pseudo-header. */
	const uint8_t *source, *destination;
};

#define FIELD(d, label, ...) field_put((d)->fields, (d)->prefix, label, __VA_ARGS__)
#define BYTES(d, label, bytes, len) field_put_bytes((d)->fields, (d)->prefix, label, bytes, len)

static uint16_t word_at(const uint8_t *at)
{
	return at[0] << 8 | at[1];
}

static uint32_t long_at(const uint8_t *at)
{
	return (uint32_t)word_at(at) << 16 | word_at(at + 2);
}

static size_t left(const struct dissector *d)
{
	return d->end - d->at;
}

/*
 * Starts a header of `len` bytes: returns a pointer to it, and advances past it. Returns NULL if
 * the frame is too short.
 */
static const uint8_t *begin(struct dissector *d, const char *name, size_t len, unsigned int depth)
{
	if (left(d) < len)
		return NULL;
	srv6_append(d->headers, sizeof(d->headers), "%s%s", *d->headers ? "/" : "", name);
	snprintf(d->prefix, sizeof(d->prefix), "%s",
		 d->is_quoted ? "quoted " :
		 depth	      ? "inner " :
				"");
	srv6_append(d->prefix, sizeof(d->prefix), "%s ", name);
	if (depth > 1)
		srv6_append(d->prefix, sizeof(d->prefix), "(level %u) ", depth + 1);
	d->at += len;
	return d->at - len;
}

/*
 * Works like begin(), for an IPv6 extension header. Its fields are labelled with the nesting level
 * of the preceding IP header.
 */
static const uint8_t *begin_within(struct dissector *d, const char *name, size_t len)
{
	const uint8_t *header = begin(d, name, len, d->depth - 1);

	if (header && d->extensions)
		srv6_append(d->prefix, sizeof(d->prefix), "(header %u) ", d->extensions + 1);
	return header;
}

static void put_address(struct dissector *d, const char *label, int family, const uint8_t *bytes)
{
	const struct srv6_addr address = srv6_addr_from(family, bytes);

	FIELD(d, label, "%s", ADDRESS_TEXT(&address));
}

static void put_mac(struct dissector *d, const char *label, const uint8_t *mac)
{
	FIELD(d, label, "%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1], mac[2], mac[3], mac[4],
	      mac[5]);
}

static int after_type(struct dissector *d, uint16_t type)
{
	FIELD(d, "type", "%#06x", type);
	if (type == ETHERTYPE_VLAN)
		return PROTOCOL_TAG;
	return type == ETHERTYPE_IPV6 ? IPPROTO_IPV6 : type == ETHERTYPE_IP ? IPPROTO_IPIP : DONE;
}

static int dissect_ethernet(struct dissector *d)
{
	const uint8_t *header = begin(d, "Ethernet", ETH_HLEN, d->depth);

	if (!header)
		return DONE;
	put_mac(d, "destination", header);
	put_mac(d, "source", header + ETH_ALEN);
	return after_type(d, word_at(header + 2UL * ETH_ALEN));
}

static int dissect_tag(struct dissector *d)
{
	const uint8_t *header = begin(d, "VLAN", VLAN_TAG_BYTES, d->depth);

	if (!header)
		return DONE;
	FIELD(d, "tag", "%u", word_at(header));
	return after_type(d, word_at(header + 2));
}

static int dissect_ipv6(struct dissector *d)
{
	const uint8_t *header = begin(d, "IPv6", sizeof(struct ip6_hdr), d->depth);
	uint32_t label;

	if (!header)
		return DONE;
	d->depth++;
	d->extensions = 0;
	d->source = header + 8;
	d->destination = header + 24;
	put_address(d, "destination", AF_INET6, d->destination);
	put_address(d, "source", AF_INET6, d->source);
	FIELD(d, "hop limit", "%u", header[7]);
	FIELD(d, "traffic class", "%#x", long_at(header) >> 20 & 0xff);
	label = long_at(header) & 0xfffff;
	if (!label || is_own_value(label, OWN_LABELS) || is_own_value(label, HASHED_LABELS))
		FIELD(d, "flow label", "%#x", label);
	else
		FIELD(d, "flow label", RANDOM);
	FIELD(d, "next header", "%u", header[6]);
	FIELD(d, "payload length", "%u", word_at(header + 4));
	FIELD(d, "version", "%u", header[0] >> 4);
	return header[6];
}

static int dissect_ipv4(struct dissector *d)
{
	const size_t len = left(d) ? MAX((*d->at & 0xfU) * 4UL, sizeof(struct iphdr)) : 1;
	const uint8_t *header = begin(d, "IPv4", len, d->depth);

	if (!header)
		return DONE;
	d->depth++;
	d->extensions = 0;
	put_address(d, "destination", AF_INET, header + 16);
	put_address(d, "source", AF_INET, header + 12);
	FIELD(d, "TTL", "%u", header[8]);
	FIELD(d, "TOS", "%#x", header[1]);
	FIELD(d, "protocol", "%u", header[9]);
	FIELD(d, "total length", "%u", word_at(header + 2));
	FIELD(d, "version and header length", "%#x", header[0]);
	FIELD(d, "flags and fragment offset", "%#x", word_at(header + 6));
	BYTES(d, "options", header + sizeof(struct iphdr), len - sizeof(struct iphdr));
	FIELD(d, "checksum", "%s", checksum_add(0, header, len) == UINT16_MAX ? "right" : "wrong");
	if (address_is_of_other_host(header + 12) &&
	    is_own_value(word_at(header + 4), OWN_IPV4_IDS))
		FIELD(d, "id", "%#x", word_at(header + 4));
	else
		FIELD(d, "id", RANDOM);
	d->is_partial |= word_at(header + 6) & IP_MF;
	return word_at(header + 6) & IP_OFFMASK ? DONE : header[9];
}

static size_t extension_len(const struct dissector *d)
{
	return left(d) < 2 ? 2 : (d->at[1] + 1) * 8UL;
}

static int dissect_srh(struct dissector *d)
{
	const size_t len = extension_len(d);
	const uint8_t *header = begin_within(d, "SRH", len), *next;
	char label[32];

	if (!header)
		return DONE;
	d->extensions++;
	FIELD(d, "segments left", "%u", header[3]);
	FIELD(d, "last entry", "%u", header[4]);
	FIELD(d, "next header", "%u", header[0]);
	FIELD(d, "length", "%zu", len);
	FIELD(d, "type", "%u", header[2]);
	FIELD(d, "flags", "%#x", header[5]);
	FIELD(d, "tag", "%u", word_at(header + 6));
	next = header + SRH_FIXED_BYTES;
	for (unsigned int i = 0; i <= header[4] && next + 16 <= d->at; i++, next += 16) {
		snprintf(label, sizeof(label), "segment %u", i);
		put_address(d, label, AF_INET6, next);
	}
	if (header[3] && len > 16)
		d->destination = header + SRH_FIXED_BYTES;
	BYTES(d, "TLVs", next, d->at - next);
	return header[0];
}

static int dissect_options(struct dissector *d)
{
	const size_t len = extension_len(d);
	const uint8_t *header = begin_within(d, "options", len);

	if (!header)
		return DONE;
	d->extensions++;
	BYTES(d, "header", header, len);
	return header[0];
}

static int dissect_fragment(struct dissector *d)
{
	const uint8_t *header = begin_within(d, "fragment", sizeof(struct ip6_frag));

	if (!header)
		return DONE;
	d->extensions++;
	d->is_partial = true;
	FIELD(d, "offset and flags", "%#x", word_at(header + 2));
	FIELD(d, "next header", "%#x", word_at(header));
	if (is_own_value(long_at(header + 4), OWN_FRAGMENT_IDS))
		FIELD(d, "id", "%#x", long_at(header + 4));
	else
		FIELD(d, "id", RANDOM);
	return word_at(header + 2) & ~7U ? DONE : header[0];
}

static int dissect_udp(struct dissector *d)
{
	const uint8_t *header = begin(d, "UDP", 8, d->depth - 1);

	if (header) {
		FIELD(d, "ports", "%u > %u", word_at(header), word_at(header + 2));
		FIELD(d, "length", "%u", word_at(header + 4));
		FIELD(d, "checksum", "%#x", word_at(header + 6));
	}
	return DONE;
}

static int dissect_tcp(struct dissector *d)
{
	const uint8_t *header = begin(d, "TCP", sizeof(struct tcphdr), d->depth - 1);

	if (!header)
		return DONE;
	FIELD(d, "ports", "%u > %u", word_at(header), word_at(header + 2));
	BYTES(d, "flags and window", header + 12, 4);
	FIELD(d, "urgent pointer", "%u", word_at(header + 18));
	/*
	 * Compare the sequence numbers only in the generator's own segments and in a bare RST. In
	 * other segments they may be random: the kernel picks a random number for a SYN that it
	 * sends, and repeats that number if it also answers the SYN.
	 */
	if (word_at(header + 14) == OWN_TCP_WINDOW || header[13] == TH_RST) {
		FIELD(d, "sequence number", "%u", long_at(header + 4));
		FIELD(d, "acknowledgement number", "%u", long_at(header + 8));
		FIELD(d, "checksum", "%#x", word_at(header + 16));
	}
	return DONE;
}

static int dissect_icmp(struct dissector *d, bool is_ipv6)
{
	const size_t len = left(d);
	const uint8_t *header = begin(d, is_ipv6 ? "ICMPv6" : "ICMP", 8, d->depth - 1);
	uint16_t sum = 0;

	if (!header)
		return DONE;
	FIELD(d, "type", "%u", header[0]);
	FIELD(d, "code", "%u", header[1]);
	FIELD(d, "MTU, pointer or id", "%u", long_at(header + 4));
	if (is_ipv6 && d->source)
		sum = checksum_add(checksum_add(IPPROTO_ICMPV6 + len, d->source, 16),
				   d->destination, 16);
	if (!d->is_partial)
		FIELD(d, "checksum", "%s",
		      checksum_add(sum, header, len) == UINT16_MAX ? "right" : "wrong");
	if (is_ipv6 ? header[0] & ICMP6_INFOMSG_MASK : ICMP_INFOTYPE(header[0]))
		return DONE;
	d->is_quoted = d->is_partial = true;
	return is_ipv6 ? IPPROTO_IPV6 : IPPROTO_IPIP;
}

/* Decodes one header of the given protocol. Returns the protocol of the next header, or DONE. */
static int dissect_header(struct dissector *d, int protocol)
{
	switch (protocol) {
	case IPPROTO_ETHERNET:
		return dissect_ethernet(d);
	case PROTOCOL_TAG:
		return dissect_tag(d);
	case IPPROTO_IPV6:
	case IPPROTO_IPIP:
		/*
		 * Go by the IP version field. When l2encap is applied twice, an IPv6 packet follows
		 * the EtherType of the original packet, which may be IPv4.
		 */
		return left(d) && *d->at >> 4 == 6 ? dissect_ipv6(d) : dissect_ipv4(d);
	case IPPROTO_ROUTING:
		return dissect_srh(d);
	case IPPROTO_HOPOPTS:
	case IPPROTO_DSTOPTS:
		return dissect_options(d);
	case IPPROTO_FRAGMENT:
		return dissect_fragment(d);
	case IPPROTO_UDP:
		return dissect_udp(d);
	case IPPROTO_TCP:
		return dissect_tcp(d);
	case IPPROTO_ICMP:
	case IPPROTO_ICMPV6:
		return dissect_icmp(d, protocol == IPPROTO_ICMPV6);
	}
	return DONE;
}

void dissect_frame(FILE *fields, const uint8_t *frame, size_t len)
{
	char *text = NULL;
	size_t text_len;
	struct dissector d = { not_null_or_exit(open_memstream(&text, &text_len)), frame,
			       frame + len };

	for (int protocol = IPPROTO_ETHERNET; protocol != DONE;)
		protocol = dissect_header(&d, protocol);
	field_put_bytes(d.fields, "", "payload", d.at, left(&d));
	fclose(d.fields);
	/* Put these two fields first, since if they differ, most other fields differ too. */
	field_put(fields, "", "headers", "%s", d.headers);
	field_put(fields, "", "length", "%zu", len);
	fputs(text, fields);
	free(text);
}
