// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generates the packets that the router receives, and the layout of the socket buffers that they
 * arrive in. Most packets are what their route expects, with only one or two unusual features,
 * because a packet that is wrong in many ways is dropped before it reaches much code.
 */
#include <net/ethernet.h>
#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>

#include "differential/generate/packet.h"
#include "scenario/frame.h"

#define MOST_FOR_GRO 4

enum delivery {
	AS_ONE_FRAME,
	WITH_PARTIAL_SUM,
	AS_GSO_PACKET,
	AS_GRO_TRAIN,
};

/* The choices that all the frames of one step share. */
struct arrival {
	enum delivery delivery;
	size_t payload_len;
	void (*build)(struct new_packet *packet, const struct arrival *arrival);
	int family;
	/* The index of the seg6 route (policy) or the SID that the packet is for. */
	unsigned int number;
};

static bool is_offloaded(const struct arrival *arrival)
{
	return arrival->delivery != AS_ONE_FRAME;
}

static void push_transport(struct new_packet *packet, const struct arrival *arrival,
			   const struct flow *flow)
{
	struct generator *gen = packet->gen;
	const uint32_t kind = below(gen, is_offloaded(arrival) ? 80 : 100);
	const uint16_t port = 1024 + below(gen, 64);

	push_payload(packet, arrival->payload_len);
	if (kind < (is_offloaded(arrival) ? 30 : 60))
		push_udp(packet, flow, port, chance(gen, 75) ? LISTENING_PORT : 9);
	else if (kind < 80)
		push_tcp(packet, flow);
	else if (kind < 96)
		push_icmp(packet, flow,
			  flow->source.family == AF_INET ? ICMP_ECHO : ICMP6_ECHO_REQUEST, 0, port);
}

static void push_extensions(struct new_packet *packet, unsigned int percent)
{
	struct generator *gen = packet->gen;

	for (int i = 0; i < 3 && chance(gen, i ? 35 : percent); i++)
		push_extension(packet, packet->wants_offloads ?
					       IPPROTO_DSTOPTS :
					       PICK(gen, IPPROTO_DSTOPTS, IPPROTO_DSTOPTS,
						    IPPROTO_DSTOPTS, IPPROTO_FRAGMENT, IPPROTO_AH));
}

static void push_header(struct new_packet *packet, const struct flow *flow, unsigned int percent)
{
	if (flow->source.family == AF_INET6) {
		push_extensions(packet, percent);
		if (chance(packet->gen, percent))
			push_extension(packet, IPPROTO_HOPOPTS);
	}
	push_ip(packet, flow, !percent);
}

static void push_ordinary(struct new_packet *packet, const struct arrival *arrival,
			  struct srv6_addr destination)
{
	const struct flow flow = { choose_source(packet->gen, destination.family), destination };

	push_transport(packet, arrival, &flow);
	push_header(packet, &flow, arrival->delivery == AS_GRO_TRAIN ? 0 : 6);
}

static void build_for_anyone(struct new_packet *packet, const struct arrival *arrival)
{
	push_ordinary(packet, arrival, choose_destination(packet->gen, arrival->family));
}

/*
 * Pushes the contents of a segment-routed packet. If `mode` decapsulates, they are usually what it
 * expects. Otherwise, or if `mode` is NULL, they may be anything.
 */
static void push_contents(struct new_packet *packet, const struct arrival *arrival,
			  const struct srv6_mode *mode, const struct flow *outer)
{
	static const uint8_t station[ETH_ALEN] = { 2, 0, 0, 0, 0xee, 1 };
	struct generator *gen = packet->gen;
	const bool is_expected = mode && mode->decapsulates && chance(gen, 90);
	const bool is_frame = is_expected ? !mode->sends4 && !mode->sends6 : chance(gen, 8);
	int family = choose_family(gen);

	if (is_expected && mode->sends4 != mode->sends6)
		family = mode->sends4 ? AF_INET : AF_INET6;
	if (!is_expected && chance(gen, 30)) {
		push_transport(packet, arrival, outer);
		return;
	}
	if (is_frame && !is_offloaded(arrival) && chance(gen, 15))
		push_payload(packet, arrival->payload_len);
	else
		push_ordinary(packet, arrival, choose_destination(gen, family));
	if (is_frame)
		push_ethernet(packet, station, chance(gen, 15));
}

/*
 * Makes the packet visit another address or SID of this router before its active segment. Handling
 * that earlier segment leaves state in the socket buffer, which may affect how the following
 * segment is handled. Returns the earlier segment.
 */
static struct srv6_addr add_earlier_segment(struct generator *gen, struct srh *srh)
{
	const struct srv6_addr earlier = chance(gen, 70) ? address_on_link(AF_INET6, DEVICE_P1, 1) :
							   address_sid(below(gen, NSIDS));

	if (++srh->left < srh->count)
		srh->segments[srh->left] = earlier;
	return earlier;
}

/* Builds a packet that usually has an SRH. `active` is the segment that it is addressed to. */
static void push_segment_routed(struct new_packet *packet, const struct arrival *arrival,
				const struct srv6_mode *mode, struct srv6_addr active)
{
	struct generator *gen = packet->gen;
	const bool is_last = chance(gen, !mode ? 50 : mode->decapsulates ? 90 : 12);
	unsigned int extensions = PICK(gen, 0, 0, 8, 50);
	struct flow flow = { choose_source(gen, AF_INET6) };
	struct srh srh;

	srh_choose(gen, &srh);
	srh.left = is_last ? 0 : chance(gen, 50) ? 1 : 1 + below(gen, srh.count);
	/*
	 * If Segments Left equals the number of segments, this is a reduced SRH, which does not
	 * list the active segment.
	 */
	if (srh.left < srh.count)
		srh.segments[srh.left] = active;
	if (srh.left && chance(gen, 6))
		srh.segments[srh.left - 1] = choose_destination(gen, AF_INET6);
	if (srh.left < srh.count && chance(gen, 15)) {
		active = add_earlier_segment(gen, &srh);
		extensions = 60;
	}
	if (arrival->delivery == AS_GRO_TRAIN)
		extensions = 0;
	flow.destination = srh.segments[0];
	push_contents(packet, arrival, mode, &flow);
	push_extensions(packet, extensions / 2);
	if (chance(gen, srh.left ? 94 : 75))
		push_srh(packet, &srh, &flow.source);
	/* Sometimes put a second SRH in front of the first, as an SRH insertion does. */
	if (chance(gen, extensions / 2)) {
		srh_choose(gen, &srh);
		srh.left = PICK(gen, 0, 0, srh.left);
		push_srh(packet, &srh, &flow.source);
	}
	flow.destination = active;
	push_header(packet, &flow, extensions);
}

static void build_for_policy(struct new_packet *packet, const struct arrival *arrival)
{
	const struct srv6_addr destination = address_steered(arrival->family, arrival->number,
							     1 + below(packet->gen, 200));

	if (arrival->family == AF_INET6 && chance(packet->gen, 8))
		push_segment_routed(packet, arrival, NULL, destination);
	else
		push_ordinary(packet, arrival, destination);
}

static void build_for_sid(struct new_packet *packet, const struct arrival *arrival)
{
	struct generator *gen = packet->gen;
	const struct encap *encap = &gen->sids[arrival->number].paths[0].encap;
	struct srv6_addr sid = address_sid(arrival->number);

	/*
	 * Sometimes fill the bits after the SID's own 48 with further compressed SIDs, or set a
	 * single bit among them.
	 */
	if (chance(gen, encap->has & SRV6_BIT(SRV6_FLAVORS) ? 45 : 10))
		memcpy(sid.bytes + 6, choose_segment(gen).bytes + 4, 10);
	else if (chance(gen, 20))
		sid.bytes[PICK(gen, 6, 7, 8, 11, 14, 15, 15)] = 1;
	push_segment_routed(packet, arrival, encap->mode, sid);
}

/*
 * Builds an ICMPv6 error that quotes a packet from one of the router's sockets. The kernel can
 * match the error to the connected socket only by using the final segment of the quoted SRH as the
 * destination.
 */
static void push_icmp_error(struct new_packet *packet, const struct arrival *arrival,
			    struct srv6_addr ours)
{
	struct generator *gen = packet->gen;
	const struct flow error = { choose_source(gen, AF_INET6), ours };
	const uint8_t type = PICK(gen, ICMP6_DST_UNREACH, ICMP6_PACKET_TOO_BIG,
				  ICMP6_TIME_EXCEEDED);
	const bool is_connected = chance(gen, 60);
	struct flow quoted = { ours };
	struct srh srh;

	srh_choose(gen, &srh);
	srh.segments[0] = is_connected ? address_on_link(AF_INET6, DEVICE_P2, 2) :
					 address_steered(AF_INET6, below(gen, NPOLICIES), 1);
	quoted.destination = srh.segments[0];
	push_payload(packet, arrival->payload_len % 256);
	push_udp(packet, &quoted, is_connected ? CONNECTED_PORT : LISTENING_PORT, LISTENING_PORT);
	if (chance(gen, 90))
		push_srh(packet, &srh, &ours);
	quoted.destination = srh.segments[srh.left];
	push_header(packet, &quoted, 15);
	if (chance(gen, 20)) {
		packet_damage(packet);
		packet->nfields = packet->payload_len = 0;
	}
	push_icmp(packet, &error, type, 0, type == ICMP6_PACKET_TOO_BIG ? 1300 : 0);
	packet->inner = 0;
	push_ip(packet, &error, true);
}

static void build_for_us(struct new_packet *packet, const struct arrival *arrival)
{
	const struct srv6_addr ours = address_on_link(AF_INET6, DEVICE_P1, 1);

	if (!is_offloaded(arrival) && chance(packet->gen, 45))
		push_icmp_error(packet, arrival, ours);
	else
		push_segment_routed(packet, arrival, NULL, ours);
}

static void choose_delivery(struct generator *gen, struct arrival *arrival, uint32_t *arguments)
{
	arrival->delivery = chance(gen, 78) ?
				    AS_ONE_FRAME :
				    PICK(gen, WITH_PARTIAL_SUM, AS_GSO_PACKET, AS_GRO_TRAIN);
	arrival->payload_len = below(gen, 48);
	/*
	 * Occasionally choose a payload that, with the headers, brings the packet close to an MTU.
	 */
	if (chance(gen, 9))
		arrival->payload_len = 1050 + below(gen, 450);
	arguments[RECEIVE_FRAMES] = 1;
	arguments[RECEIVE_CHECKSUM] = PICK(gen, RECEIVE_SUM_NONE, RECEIVE_SUM_COMPLETE,
					   RECEIVE_SUM_COMPLETE, RECEIVE_SUM_UNNECESSARY);
	if (is_offloaded(arrival))
		arrival->payload_len += 16;
	if (arrival->delivery == WITH_PARTIAL_SUM || arrival->delivery == AS_GSO_PACKET)
		arguments[RECEIVE_CHECKSUM] = RECEIVE_SUM_PARTIAL;
	if (arrival->delivery == AS_GSO_PACKET) {
		arguments[RECEIVE_GSO_SIZE] = arrival->payload_len;
		arrival->payload_len += 1 + below(gen, 2 * arrival->payload_len);
	}
	if (arrival->delivery == AS_GRO_TRAIN) {
		arguments[RECEIVE_FRAMES] = 2 + below(gen, MOST_FOR_GRO - 1);
		arguments[RECEIVE_FLAGS] = RECEIVE_GRO | (chance(gen, 35) ? RECEIVE_GRO_LIST : 0);
	}
}

static void choose_buffer(struct generator *gen, const struct new_packet *packet,
			  uint32_t *arguments)
{
	const size_t headers = packet->len > packet->payload_len ?
				       packet->len - packet->payload_len :
				       packet->len;
	const uint32_t label = htonl(HASHED_LABELS + below(gen, OWN_VALUES));

	arguments[RECEIVE_HEADROOM] = chance(gen, 50) ? 192 : 2 * below(gen, 70);
	arguments[RECEIVE_MARK] = PICK(gen, 0, 0, 0, 0, 1, 2);
	/*
	 * seg6_flowlabel=1 rotates the flow hash by 16 bits, and uses the result as a flow label in
	 * network order. Choose the hash that gives `label`.
	 */
	if (chance(gen, 75))
		arguments[RECEIVE_HASH] = label << 16 | label >> 16;
	if (!(arguments[RECEIVE_FLAGS] & RECEIVE_GRO) && chance(gen, 28))
		arguments[RECEIVE_FLAGS] |= PICK(gen, RECEIVE_CLONED, RECEIVE_BRIEFLY_CLONED);
	if (arguments[RECEIVE_CHECKSUM] != RECEIVE_SUM_PARTIAL) {
		if (chance(gen, 35))
			arguments[RECEIVE_LINEAR] = ETH_HLEN + below(gen, headers);
		return;
	}
	/* A sender that uses checksum offload has all the headers in the buffer's linear area. */
	if (chance(gen, 60))
		arguments[RECEIVE_LINEAR] = headers;
	arguments[RECEIVE_TRANSPORT] = packet->len - packet->transport;
	if (packet->len - packet->inner > ETH_HLEN + VLAN_TAG_BYTES)
		arguments[RECEIVE_INNER] = packet->len - packet->inner;
	arguments[RECEIVE_FLAGS] |= (packet->is_tcp ? RECEIVE_TCP : 0) |
				    (packet->is_ipv4 ? RECEIVE_IPV4 : 0);
}

static void describe_buffer(const uint32_t *arguments, char text[STEP_TEXT])
{
	static const char *const sums[] = { "none", "unnecessary", "complete", "partial" };
	const uint32_t flags = arguments[RECEIVE_FLAGS];

	snprintf(text, STEP_TEXT, "headroom %u, checksum %s", arguments[RECEIVE_HEADROOM],
		 sums[arguments[RECEIVE_CHECKSUM]]);
	if (arguments[RECEIVE_LINEAR])
		srv6_append(text, STEP_TEXT, ", %u bytes linear", arguments[RECEIVE_LINEAR]);
	if (flags & RECEIVE_CLONED)
		srv6_append(text, STEP_TEXT, ", cloned");
	if (flags & RECEIVE_BRIEFLY_CLONED)
		srv6_append(text, STEP_TEXT, ", cloned until the next allocation");
	if (arguments[RECEIVE_MARK])
		srv6_append(text, STEP_TEXT, ", mark %u", arguments[RECEIVE_MARK]);
	if (arguments[RECEIVE_GSO_SIZE])
		srv6_append(text, STEP_TEXT, ", GSO size %u", arguments[RECEIVE_GSO_SIZE]);
	if (flags & RECEIVE_GRO)
		srv6_append(text, STEP_TEXT, ", %u of them for GRO%s", arguments[RECEIVE_FRAMES],
			    flags & RECEIVE_GRO_LIST ? " with rx-gro-list" : "");
}

static void build_frame(struct new_packet *packet, const struct arrival *arrival,
			enum device device)
{
	struct generator *gen = packet->gen;
	uint8_t mac[ETH_ALEN];

	arrival->build(packet, arrival);
	if (!is_offloaded(arrival) && chance(gen, 14))
		packet_damage(packet);
	mac_on_link(device, 1, mac);
	/*
	 * Sometimes address the frame to the broadcast MAC address. Forwarding would discard the
	 * packet's CHECKSUM_COMPLETE sum, but the kernel drops a broadcast before that point. So
	 * the module's observer (kmod/observer.c) can verify the sum at the drop.
	 */
	if (chance(gen, 7))
		memset(mac, 0xff, sizeof(mac));
	push_ethernet(packet, mac, device == DEVICE_VLAN);
}

/*
 * Adds a step in which the router receives one frame, or several for GRO to merge. All the frames
 * are built from the same random numbers, so they differ only in what depends on their index, such
 * as the TCP sequence number.
 */
static void receive(struct generator *gen, struct arrival arrival)
{
	static uint8_t frames[MOST_FOR_GRO * PACKET_ROOM];
	const enum device device = PICK(gen, DEVICE_P1, DEVICE_P1, DEVICE_P1, DEVICE_P1, DEVICE_P1,
					DEVICE_P1, DEVICE_P2, DEVICE_P2, DEVICE_P2, DEVICE_P3,
					DEVICE_P4, DEVICE_P4, DEVICE_VLAN, DEVICE_VLAN,
					arrival.family == AF_INET ? DEVICE_P6 : DEVICE_P1);
	struct packed_step head = { STEP_RECEIVE };
	uint32_t *arguments = head.arguments, place = 0;
	char buffer[STEP_TEXT];
	struct new_packet packet;
	uint64_t dice;

	choose_delivery(gen, &arrival, arguments);
	dice = gen->dice;
	do {
		gen->dice = dice;
		packet = (struct new_packet){ gen, .place = place,
					      .wants_offloads = arguments[RECEIVE_CHECKSUM] ==
								RECEIVE_SUM_PARTIAL };
		build_frame(&packet, &arrival, device);
		memcpy(frames + head.len, packet_front(&packet), packet.len);
		head.len += packet.len;
	} while (++place < arguments[RECEIVE_FRAMES]);
	arguments[RECEIVE_DEVICE] = device == DEVICE_VLAN ? DEVICE_P1 : device;
	choose_buffer(gen, &packet, arguments);
	describe_buffer(arguments, buffer);
	add_step(gen, &head, frames, "%s receives %s (%s)", device_name(arguments[RECEIVE_DEVICE]),
		 packet.text, buffer);
}

void receive_for_policy(struct generator *gen, int family, unsigned int policy)
{
	receive(gen, (struct arrival){ .build = build_for_policy, family, policy });
}

void receive_for_sid(struct generator *gen, unsigned int sid)
{
	receive(gen, (struct arrival){ .build = build_for_sid, AF_INET6, sid });
}

void receive_for_us(struct generator *gen)
{
	receive(gen, (struct arrival){ .build = build_for_us, AF_INET6 });
}

void receive_for_anyone(struct generator *gen)
{
	receive(gen, (struct arrival){ .build = build_for_anyone, choose_family(gen) });
}
