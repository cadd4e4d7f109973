// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `send` and `write` lines of a scenario file. Both build frames. The frame of a `write` is
 * never sent as it is: the kernel module opens a socket with the frame's addresses and ports, and
 * writes the frame's payload to that socket.
 */
#include <srv6/link.h>
#include <srv6/seg6.h>

#include "scenario/file_reader.h"
#include "scenario/plain.h"

#define MAX_VLAN 4094
#define MAX_WRITTEN_BYTES 4000
/*
 * The default source port of a `write`. It differs from the default destination port, which a
 * listening socket in the same namespace may need to bind.
 */
#define WRITER_PORT 49152

/* The keys of a `send` line. A `write` line accepts only the keys before SEND_VLAN. */
enum send_key {
	SEND_DST,
	SEND_SRC,
	SEND_SIZE,
	SEND_SPORT,
	SEND_DPORT,
	SEND_FLOWS,
	SEND_DEV,
	SEND_VLAN,
	SEND_SEGS,
	SEND_DMAC,
	SEND_DMACS,
	NSEND_KEYS,
};

static const char *const send_keys[NSEND_KEYS] = {
	[SEND_DST] = "dst",	[SEND_SRC] = "src",	[SEND_SIZE] = "size",
	[SEND_SPORT] = "sport", [SEND_DPORT] = "dport", [SEND_FLOWS] = "flows",
	[SEND_DEV] = "dev",	[SEND_VLAN] = "vlan",	[SEND_SEGS] = "segs",
	[SEND_DMAC] = "dmac",	[SEND_DMACS] = "dmacs",
};

struct sending {
	bool is_write;
	const char *values[NSEND_KEYS]; /* NULL where a key is not given */
	struct plain_packet packet;
	uint32_t flows, vlan, dmacs;
	struct in6_addr segments[SRV6_MAX_SEGMENTS]; /* in the order that the packet visits them */
	unsigned int nsegments;
};

static int take_pairs(struct srv6_words *words, struct sending *sending, struct srv6_error *err)
{
	while (words->left) {
		char *value = pool_printf("%s", srv6_words_take(words));
		const char *name = strsep(&value, "=");
		const int key = srv6_choose_row(name, "key", send_keys,
						sending->is_write ? SEND_VLAN : NSEND_KEYS,
						sizeof(send_keys[0]), err);

		if (key < 0)
			return -1;
		if (!value)
			return srv6_bad_input(err, "'%s' needs a value, as in %s=VALUE", name,
					      name);
		if (sending->values[key])
			return srv6_bad_input(err, "'%s' is given twice", name);
		sending->values[key] = value;
	}
	return 0;
}

/* Parses the value of a numeric key. Leaves `*number` unchanged if the key was not given. */
static int parse_number(const struct sending *sending, enum send_key key, uint32_t min,
			uint32_t max, uint32_t *number, struct srv6_error *err)
{
	const char *word = sending->values[key];

	return word ? srv6_parse_u32(word, send_keys[key], min, max, number, err) : 0;
}

/*
 * Parses the numeric keys. A `write` has different limits: it needs at least one byte of payload
 * and non-zero ports, and each of its flows takes up a socket.
 */
static int parse_numbers(struct sending *sending, struct srv6_error *err)
{
	struct plain_packet *packet = &sending->packet;
	const bool is_write = sending->is_write;
	const uint32_t headers = plain_headers_size(packet->destination.family, packet->transport);
	uint32_t size = packet->size, source = is_write ? WRITER_PORT : packet->source_port;
	uint32_t destination = packet->destination_port;

	if (parse_number(sending, SEND_SIZE, headers + is_write,
			 is_write ? MAX_WRITTEN_BYTES : ETH_DATA_LEN, &size, err) ||
	    parse_number(sending, SEND_SPORT, is_write, UINT16_MAX, &source, err) ||
	    parse_number(sending, SEND_DPORT, is_write, UINT16_MAX, &destination, err) ||
	    parse_number(sending, SEND_FLOWS, 1,
			 is_write ? SRV6BENCH_MAX_SOCKETS : SRV6BENCH_MAX_FLOWS, &sending->flows,
			 err) ||
	    parse_number(sending, SEND_DMACS, 1, SRV6BENCH_MAX_LISTED, &sending->dmacs, err) ||
	    parse_number(sending, SEND_VLAN, 1, MAX_VLAN, &sending->vlan, err))
		return -1;
	packet->size = size;
	packet->source_port = source;
	packet->destination_port = destination;
	return 0;
}

static int parse_segments(struct sending *sending, struct srv6_error *err)
{
	char *rest = pool_printf("%s", sending->values[SEND_SEGS]);

	while (rest) {
		struct srv6_addr segment;

		if (sending->nsegments == SRV6_MAX_SEGMENTS)
			return srv6_bad_input(err, "an SRH holds at most %d segments",
					      SRV6_MAX_SEGMENTS);
		if (srv6_addr_parse(strsep(&rest, ","), "segs", AF_INET6, &segment, err))
			return -1;
		memcpy(&sending->segments[sending->nsegments++], segment.bytes,
		       sizeof(struct in6_addr));
	}
	return 0;
}

static int parse_sending(struct srv6_words *words, struct sending *sending, struct srv6_error *err)
{
	struct plain_packet *packet = &sending->packet;
	const char *const *values = sending->values;
	struct srv6_addr destination;
	uint32_t transport;

	if (key_parse(KEY_PROTO, srv6_words_take(words), &transport, err) ||
	    take_pairs(words, sending, err))
		return -1;
	if (!values[SEND_DST])
		return srv6_bad_input(err, "'%s' needs dst=ADDRESS",
				      sending->is_write ? "write" : "send");
	if (srv6_addr_parse(values[SEND_DST], "dst", AF_UNSPEC, &destination, err))
		return -1;
	*packet = plain_packet_of(destination.family, key_table[KEY_SIZE].standard);
	packet->destination = destination;
	packet->transport = transport;
	/* Leave the source of a `write` unspecified by default, so that the kernel chooses it. */
	if (sending->is_write)
		packet->source = (struct srv6_addr){ destination.family };
	if (values[SEND_SRC] &&
	    srv6_addr_parse(values[SEND_SRC], "src", destination.family, &packet->source, err))
		return -1;
	if (values[SEND_DMACS] && !values[SEND_DMAC])
		return srv6_bad_input(err, "dmacs= needs dmac=, which gives the first MAC address");
	if (values[SEND_SEGS] && parse_segments(sending, err))
		return -1;
	return parse_numbers(sending, err);
}

/*
 * Appends an outer IPv6 header and an SRH as H.Encaps would build them: the destination is the
 * first segment, and the SRH lists all the segments.
 */
static void put_tunnel(struct frame *frame, const struct sending *sending)
{
	static const struct header_values usual;
	const unsigned int count = sending->nsegments;
	const uint8_t fixed[SRH_FIXED_BYTES] = {
		tunnel_protocol(sending->packet.destination.family, false), 2 * count,
		SRH_ROUTING_TYPE, count - 1, count - 1
	};
	struct ip6_hdr outer = ipv6_header(SENDER6, IPPROTO_ROUTING,
					   srh_size(count) + sending->packet.size, &usual);

	outer.ip6_dst = sending->segments[0];
	frame_put_ipv6(frame, &outer);
	frame_put(frame, "SRH", fixed, sizeof(fixed));
	for (unsigned int i = count; i > 0; i--)
		frame_put(frame, NULL, &sending->segments[i - 1], sizeof(struct in6_addr));
}

static int add_frames(struct file_reader *reader, const struct sending *sending,
		      struct srv6_error *err)
{
	const uint32_t count = MAX(sending->flows, sending->dmacs);
	const struct spec spec = { .macs = &topology_standard_macs };
	struct frame_list *frames = &reader->file->frames;
	struct frame_origin origin = { file_reader_place(reader) };

	for (uint32_t i = 0; i < count; i++) {
		struct plain_packet packet = sending->packet;
		struct frame frame;

		plain_packet_set_flow(&packet, i % sending->flows);
		frame_begin_input(&frame, &spec, sending->vlan,
				  sending->nsegments ? AF_INET6 : packet.destination.family);
		if (sending->nsegments)
			put_tunnel(&frame, sending);
		frame_put_plain(&frame, &packet);
		origin.number = count > 1 ? i + 1 : 0;
		if (frame_list_copy(frames, frame.bytes, frame.len, origin, err) ||
		    frame_list_check_limits(frames, err))
			return -1;
	}
	return 0;
}

static void count_on_macs(struct frame_list *frames, size_t first, uint32_t dmacs)
{
	for (size_t i = first; i < frames->count; i++) {
		uint8_t *mac = frame_list_bytes(frames, i);
		uint32_t carry = (i - first) % dmacs;

		for (size_t at = ETH_ALEN - 1; carry && at > 0; at--) {
			carry += mac[at];
			mac[at] = carry;
			carry >>= 8;
		}
	}
}

int read_send_line(struct file_reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	const size_t first = reader->file->frames.count;
	struct sending sending = { .flows = 1, .dmacs = 1 };
	struct arrival_keys keys = {};

	if (parse_sending(words, &sending, err))
		return -1;
	keys.dev = sending.values[SEND_DEV] ?: IN_DEV;
	keys.has_destination = sending.values[SEND_DMAC];
	if (keys.has_destination &&
	    srv6_mac_parse(sending.values[SEND_DMAC], keys.destination, err))
		return -1;
	if (add_frames(reader, &sending, err) || file_reader_take_frames(reader, first, &keys, err))
		return -1;
	count_on_macs(&reader->file->frames, first, sending.dmacs);
	return 0;
}

int read_write_line(struct file_reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	struct frame_list *frames = &reader->file->frames;
	const size_t first = frames->count;
	struct sending sending = { .is_write = true, .flows = 1, .dmacs = 1 };
	char dev[IFNAMSIZ];

	if (parse_sending(words, &sending, err))
		return -1;
	if (reader->fate.outcome == OUTCOME_REPLY)
		return srv6_bad_input(
			err,
			"an answer to a 'write' goes to its socket, so it takes no 'outcome reply'");
	if (reader->fate.outcome == OUTCOME_DROP && sending.packet.transport == PROTO_TCP)
		return srv6_bad_input(
			err, "'write tcp' needs a connection, so it takes no 'outcome drop'");
	if (sending.values[SEND_DEV] && srv6_link_parse_name(sending.values[SEND_DEV], dev, err))
		return -1;
	if (add_frames(reader, &sending, err))
		return -1;
	for (size_t i = first; i < frames->count; i++)
		frames->frames[i].dev = sending.values[SEND_DEV];
	return file_reader_take_frames(reader, first, NULL, err);
}
