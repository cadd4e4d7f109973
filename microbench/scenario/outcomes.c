// SPDX-License-Identifier: GPL-2.0-only
/*
 * The catalogue of SRv6 scenarios that are not plain forwarding: sending from a local socket,
 * delivery to a local socket, an ICMP error, and a drop. Each is built as a struct scenario_file,
 * so that it runs through the same code as a user's scenario file. The expected frames are built
 * from the RFCs.
 */
#include <netinet/icmp6.h>

#include "scenario/endpoint.h"
#include "scenario/file.h"
#include "scenario/headend.h"
#include "scenario/packet_keys.h"
#include "scenario/plain.h"

#define LINK_MTU 1500
#define IPV6_MIN_MTU 1280

#define RECEIVED_KEYS (KEY_BIT(KEY_HEADROOM) | KEY_BIT(KEY_CPUS))
#define WRITE_KEYS (KEY_BIT(KEY_SIZE) | KEY_BIT(KEY_GSO) | KEY_BIT(KEY_CPUS))

#define TO_SEGMENT                                                                        \
	"tunsrc set " TUNSRC "\nroute add " SEGMENT_ROUTE "\nroute add " DESTINATION_NET6 \
	" encap seg6 mode encap segs f1:: dev " OUT_DEV "\n"
#define TO_SID(action) "route add " SID "/48 encap seg6local action " action " dev " OUT_DEV "\n"

enum row {
	WRITE_UDP,
	WRITE_TCP,
	DT6_SOCKET,
	TOO_BIG,
	BAD_HMAC,
	NROWS,
};

static void expect_too_big(const struct packet *packet, struct frame *out);

/* In this catalogue, an entry's `route` member holds all the lines of its configuration. */
static const struct catalogue_entry entries[NROWS] = {
	[WRITE_UDP] = { "write-udp", "a UDP socket sends through H.Encaps", AF_INET6, WRITE_KEYS,
			TO_SEGMENT, .packet = { expect_encapsulated, .mode = "encap" } },
	[WRITE_TCP] = { "write-tcp", "a TCP socket sends through H.Encaps", AF_INET6, WRITE_KEYS,
			TO_SEGMENT, "size=1200",
			.packet = { expect_encapsulated, .mode = "encap" } },
	[DT6_SOCKET] = { "End.DT6-socket", "decapsulation of IPv6, to a local socket", AF_INET6,
			 RECEIVED_KEYS | KEY_BIT(KEY_SIZE) | KEY_BIT(KEY_PROTO) |
				 KEY_BIT(KEY_BURST),
			 TO_SID("End.DT6 table 255"),
			 .packet = { .wrap = wrap_packet,
				     .option = "CONFIG_IPV6_MULTIPLE_TABLES" } },
	[TOO_BIG] = { "too-big", "a Packet Too Big, for a packet that H.Encaps makes too long",
		      AF_INET6, RECEIVED_KEYS, TO_SEGMENT,
		      .packet = { expect_too_big, .mode = "encap" } },
	[BAD_HMAC] = { "bad-hmac", "End drops a packet whose HMAC is wrong", AF_INET6,
		       RECEIVED_KEYS | KEY_BIT(KEY_SIZE) | KEY_BIT(KEY_BURST),
		       HMAC_KEY_LINE "route add " SEGMENT_ROUTE "\n" TO_SID("End"),
		       .packet = { .wrap = wrap_in_transit, .option = HMAC_OPTION } },
};

static const struct frame_fate fates[NROWS] = {
	[WRITE_UDP] = { OUTCOME_FORWARD, .is_written = true },
	[WRITE_TCP] = { OUTCOME_FORWARD, .is_written = true },
	[DT6_SOCKET] = { OUTCOME_SOCKET },
	[TOO_BIG] = { OUTCOME_REPLY },
	[BAD_HMAC] = { OUTCOME_DROP },
};

static uint16_t icmp_checksum(const struct ip6_hdr *ip, const struct icmp6_hdr *icmp,
			      const uint8_t *quote)
{
	const size_t len = ntohs(ip->ip6_plen);
	uint32_t sum = checksum_add(IPPROTO_ICMPV6 + len, &ip->ip6_src, sizeof(ip->ip6_src));

	sum = checksum_add(sum, &ip->ip6_dst, sizeof(ip->ip6_dst));
	sum = checksum_add(sum, icmp, sizeof(*icmp));
	return htons(~checksum_add(sum, quote, len - sizeof(*icmp)));
}

/*
 * Builds the expected Packet Too Big error (RFC 4443, section 3.2). Linux encapsulates a packet
 * before it checks the length against the MTU. So the error quotes the outer packet, with its hop
 * limit not yet decremented, and is sent to the tunnel source address (tunsrc). See
 * agent/way_back.h.
 */
static void expect_too_big(const struct packet *packet, struct frame *out)
{
	static const struct header_values usual;
	struct icmp6_hdr icmp = { ICMP6_PACKET_TOO_BIG, .icmp6_mtu = htonl(LINK_MTU) };
	struct ip6_hdr ip = ipv6_header(IN6, IPPROTO_ICMPV6, IPV6_MIN_MTU - sizeof(ip), &usual);
	struct frame encapsulated;
	uint8_t *quote = encapsulated.bytes + ETH_HLEN;

	expect_encapsulated(packet, &encapsulated);
	quote[offsetof(struct ip6_hdr, ip6_hlim)]++;
	ip.ip6_dst = topology_address6(TUNSRC);
	icmp.icmp6_cksum = icmp_checksum(&ip, &icmp, quote);

	frame_begin_input(out, packet->spec, 0, AF_INET6);
	/*
	 * A sink does no neighbour discovery, so the frame's destination MAC address is the sink's
	 * own, like its source address.
	 */
	memcpy(out->bytes + ETH_ALEN, out->bytes, ETH_ALEN);
	frame_put_ipv6(out, &ip);
	frame_put(out, "ICMPv6 header", &icmp, sizeof(icmp));
	frame_put(out, "quoted packet", quote, IPV6_MIN_MTU - sizeof(ip) - sizeof(icmp));
}

/*
 * Sets the keys that the frame builders read but that these scenarios do not offer to the user, and
 * then checks the size.
 */
static int complete(struct spec *spec, struct srv6_error *err)
{
	const enum row row = spec->entry - entries;
	size_t headers;

	spec->values[KEY_SEGS] = 1;
	spec->values[KEY_TUNSRC] = true;
	if (fates[row].is_written)
		spec->values[KEY_PATH] = PATH_LOCAL;
	if (row == WRITE_TCP)
		spec->values[KEY_PROTO] = PROTO_TCP;
	if (row == TOO_BIG)
		spec->values[KEY_SIZE] = LINK_MTU;

	headers = plain_headers_size(AF_INET6, spec->values[KEY_PROTO]);
	if (spec->values[KEY_SIZE] <= headers)
		return srv6_bad_input(err, "size must be above %zu, to hold a payload", headers);
	if (spec->entry->packet.wrap && spec->values[KEY_SIZE] > MAX_WRAPPED_BYTES)
		return srv6_bad_input(err, "size is the inner packet's, and must be at most %d",
				      MAX_WRAPPED_BYTES);
	return packet_keys_complete_buffer(spec, err);
}

static struct packet_shape shape_of(enum row row)
{
	struct packet_shape shape = {};

	if (fates[row].is_written)
		shape.source = topology_address(OUT6);
	if (row == DT6_SOCKET)
		shape.destination = topology_address(IN6);
	if (row == BAD_HMAC)
		shape.signature = SIGNATURE_FORGED;
	return shape;
}

static int add_frames(const struct spec *spec, struct scenario_file *file, struct srv6_error *err)
{
	const enum row row = spec->entry - entries;
	const struct frame_origin sent = { "its packet" },
				  expected = { "the frame that the RFCs give" };
	const struct packet_shape shape = shape_of(row);
	struct frame frame;

	packet_arriving(spec, &shape, &frame);
	if (frame_list_copy(&file->frames, frame.bytes, frame.len, sent, err))
		return -1;
	file->frames.frames[0].fate = fates[row];
	for (uint32_t i = 0; spec->entry->packet.expect && i < spec_train(spec); i++) {
		packet_leaving(spec, &shape, &frame);
		if (frame_list_copy(&file->expected, frame.bytes, frame.len, expected, err))
			return -1;
	}
	return 0;
}

static int make(const struct spec *spec, const struct scenario_inputs *inputs,
		struct scenario *scenario, struct srv6_error *err)
{
	struct scenario_file *file = scenario_file_new();

	*list_append(&scenario->requirements.options) = "CONFIG_IPV6_SEG6_LWTUNNEL";
	if (spec->entry->packet.option)
		*list_append(&scenario->requirements.options) = spec->entry->packet.option;
	scenario->file = file;
	scenario->network = file->network;
	if (spec->entry == &entries[TOO_BIG])
		scenario->network.sinks[0].mtu = LINK_MTU;
	/*
	 * When a socket sends, give the sink checksum offload, which any real NIC has. Without it,
	 * Linux cannot send a UDP GSO packet through a seg6 route.
	 */
	scenario->network.sinks[0].offloads_checksums = fates[spec->entry - entries].is_written;
	scenario->routes = spec->entry->route;
	scenario->flows = 1;
	if (add_frames(spec, file, err) || scenario_file_check_keys(file, spec, err))
		return srv6_context(err, "%s", spec->name);
	return 0;
}

const struct catalogue outcome_catalogue = { entries, ARRAY_SIZE(entries), complete, make };
