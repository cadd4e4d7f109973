// SPDX-License-Identifier: GPL-2.0-only
/* The lines of a scenario file that say which frames are sent to which device, and what must come out. */
#include <srv6/link.h>

#include "scenario/capture.h"
#include "scenario/file_reader.h"
#include "scenario/plain.h"

#define MAX_VLAN 4094
/* The byte that tells the sinks' MAC addresses apart, and its value for a network's first. */
#define SINK_BYTE_OF_MAC 4
#define FIRST_SINK_NUMBER 0x10

static const struct network_sink *find_sink(const struct network *network, const char *name)
{
	for (size_t i = 0; i < network->nsinks; i++)
		if (streq(network->sinks[i].name, name))
			return &network->sinks[i];
	return NULL;
}

static int add_sink(struct scenario_file *file, const char *word, struct srv6_error *err)
{
	struct network *network = &file->network;
	char name[IFNAMSIZ];
	uint8_t mac[ETH_ALEN];

	if (srv6_link_parse_name(word, name, err))
		return -1;
	if (find_sink(network, name) || streq(name, "lo"))
		return srv6_bad_input(err, "there is a device '%s' already", name);
	if (network->nsinks == NETWORK_MAX_SINKS)
		return srv6_bad_input(err, "a scenario has at most %d devices", NETWORK_MAX_SINKS);
	memcpy(mac, topology_standard_macs.out, ETH_ALEN);
	mac[SINK_BYTE_OF_MAC] = FIRST_SINK_NUMBER + network->nsinks;
	network_add_sink(network, name, mac);
	file_hash_text(file, pool_printf("device %s", name));
	return 0;
}

int read_device_line(struct file_reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	while (words->left)
		if (add_sink(reader->file, srv6_words_take(words), err))
			return -1;
	return 0;
}

static const struct network_sink *declared_sink(const struct scenario_file *file, const char *name,
						struct srv6_error *err)
{
	const struct network_sink *sink = find_sink(&file->network, name);

	if (!sink)
		srv6_bad_input(err, "there is no device '%s'; a line 'device %s' above declares it",
			       name, name);
	return sink;
}

/* The frames from `first` on come from the sender, to that sink. */
static void address_frames(struct scenario_file *file, size_t first,
			   const struct network_sink *sink)
{
	for (size_t i = first; i < file->frames.count; i++) {
		struct listed_frame *frame = &file->frames.frames[i];
		uint8_t *bytes = frame_list_bytes(&file->frames, i);

		memcpy(bytes, sink->mac, ETH_ALEN);
		memcpy(bytes + ETH_ALEN, topology_standard_macs.sender, ETH_ALEN);
		if (!streq(sink->name, IN_DEV))
			frame->dev = sink->name;
		if (frame_layout_of(bytes, frame->len).start > ETH_HLEN)
			file->has_tags = true;
	}
}

enum send_key {
	SEND_DST,
	SEND_SRC,
	SEND_SIZE,
	SEND_SPORT,
	SEND_DPORT,
	SEND_FLOWS,
	SEND_VLAN,
	SEND_DEV,
	NSEND_KEYS,
};

static const char *const send_keys[NSEND_KEYS] = {
	[SEND_DST] = "dst",	[SEND_SRC] = "src",	[SEND_SIZE] = "size",
	[SEND_SPORT] = "sport", [SEND_DPORT] = "dport", [SEND_FLOWS] = "flows",
	[SEND_VLAN] = "vlan",	[SEND_DEV] = "dev",
};

struct sending {
	const char *values[NSEND_KEYS]; /* NULL where a key is not given */
	struct plain_packet packet;
	uint32_t flows, vlan;
};

static int take_pairs(struct srv6_words *words, struct sending *sending, struct srv6_error *err)
{
	while (words->left) {
		char *value = pool_printf("%s", srv6_words_take(words));
		const char *name = strsep(&value, "=");
		const int key = srv6_choose(name, "key", send_keys, err);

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

/* Leaves the number as it is if the key is not given. */
static int parse_number(const struct sending *sending, enum send_key key, uint32_t min,
			uint32_t max, uint32_t *number, struct srv6_error *err)
{
	const char *word = sending->values[key];

	return word ? srv6_parse_u32(word, send_keys[key], min, max, number, err) : 0;
}

static int parse_numbers(struct sending *sending, struct srv6_error *err)
{
	struct plain_packet *packet = &sending->packet;
	const uint32_t least = plain_headers_size(packet->destination.family, packet->transport);
	uint32_t size = packet->size, source = packet->source_port;
	uint32_t destination = packet->destination_port;

	if (parse_number(sending, SEND_SIZE, least, ETH_DATA_LEN, &size, err) ||
	    parse_number(sending, SEND_SPORT, 0, UINT16_MAX, &source, err) ||
	    parse_number(sending, SEND_DPORT, 0, UINT16_MAX, &destination, err) ||
	    parse_number(sending, SEND_FLOWS, 1, SRV6BENCH_MAX_FLOWS, &sending->flows, err) ||
	    parse_number(sending, SEND_VLAN, 1, MAX_VLAN, &sending->vlan, err))
		return -1;
	packet->size = size;
	packet->source_port = source;
	packet->destination_port = destination;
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
		return srv6_bad_input(err, "'send' needs dst=ADDRESS");
	if (srv6_addr_parse(values[SEND_DST], "dst", AF_UNSPEC, &destination, err))
		return -1;
	*packet = plain_packet_of(destination.family, key_table[KEY_SIZE].standard);
	packet->destination = destination;
	packet->transport = transport;
	if (values[SEND_SRC] &&
	    srv6_addr_parse(values[SEND_SRC], "src", destination.family, &packet->source, err))
		return -1;
	return parse_numbers(sending, err);
}

static int add_flow(struct frame_list *frames, const struct sending *sending, uint32_t flow,
		    const char *place, struct srv6_error *err)
{
	const struct spec spec = { .macs = &topology_standard_macs };
	const struct frame_origin origin = { place, sending->flows > 1 ? flow + 1 : 0 };
	struct plain_packet packet = sending->packet;
	struct frame frame;
	uint8_t *bytes;

	plain_packet_set_flow(&packet, flow);
	frame_begin_input(&frame, &spec, sending->vlan, packet.destination.family);
	frame_put_plain(&frame, &packet);
	bytes = frame_list_add(frames, frame.len, origin, err);
	if (!bytes)
		return -1;
	memcpy(bytes, frame.bytes, frame.len);
	return frame_list_check_limits(frames, err);
}

int read_send_line(struct file_reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	struct scenario_file *file = reader->file;
	const char *place = file_reader_place(reader);
	const size_t first = file->frames.count;
	struct sending sending = { .flows = 1 };
	const struct network_sink *sink;

	if (parse_sending(words, &sending, err))
		return -1;
	sink = declared_sink(file, sending.values[SEND_DEV] ?: IN_DEV, err);
	if (!sink)
		return -1;
	for (uint32_t flow = 0; flow < sending.flows; flow++)
		if (add_flow(&file->frames, &sending, flow, place, err))
			return -1;
	address_frames(file, first, sink);
	return 0;
}

/* The words after `filter`, up to `ignore` or the end. NULL if that word is not next. */
static const char *take_filter(struct srv6_words *words)
{
	const char *filter = "";

	if (!srv6_words_accept(words, "filter"))
		return NULL;
	while (words->left && !streq(srv6_words_peek(words), "ignore"))
		filter = pool_join(filter, " ", srv6_words_take(words));
	return filter;
}

int read_capture_line(struct file_reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	const char *path = file_reader_take_path(reader, words, err);
	struct scenario_file *file = reader->file;
	const size_t first = file->frames.count;
	const struct network_sink *sink;
	const char *dev = IN_DEV, *filter;

	if (!path)
		return -1;
	if (words->left && starts_with(srv6_words_peek(words), "dev="))
		dev = srv6_words_take(words) + strlen("dev=");
	filter = take_filter(words);
	if (srv6_words_end(words, err))
		return srv6_hint(err, "expected 'capture FILE [dev=DEVICE] [filter EXPRESSION]'");
	sink = declared_sink(file, dev, err);
	if (!sink || capture_read(path, filter, CAPTURE_AS_INPUT, &file->frames, err))
		return -1;
	address_frames(file, first, sink);
	return 0;
}

int read_ignore_line(struct file_reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	if (!words->left)
		return srv6_bad_input(err, "nothing follows 'ignore'");
	while (words->left)
		if (ignored_parse(srv6_words_take(words), &reader->file->ignored, err))
			return -1;
	return 0;
}

int read_expect_line(struct file_reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	const char *path = file_reader_take_path(reader, words, err);
	const char *filter = take_filter(words);

	if (!path)
		return -1;
	if (srv6_words_accept(words, "ignore") && read_ignore_line(reader, words, err))
		return -1;
	if (srv6_words_end(words, err))
		return srv6_hint(err,
				 "expected 'expect FILE [filter EXPRESSION] [ignore FIELD,...]'");
	reader->expect_line = reader->line;
	return capture_read(path, filter, CAPTURE_AS_OUTPUT, &reader->file->expected, err);
}

bool scenario_file_knows_macs(const struct scenario_file *file, size_t index)
{
	const uint8_t *source = frame_list_bytes(&file->expected, index) + ETH_ALEN;

	for (size_t i = 0; i < file->network.nsinks; i++)
		if (!memcmp(source, file->network.sinks[i].mac, ETH_ALEN))
			return true;
	return false;
}

/* A real NIC pads a short frame, and a sink does not. */
static void trim_padding(struct frame_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		list->frames[i].len =
			frame_layout_of(frame_list_bytes(list, i), list->frames[i].len).end;
}

int finish_traffic(struct file_reader *reader, struct srv6_error *err)
{
	struct scenario_file *file = reader->file;

	if (!file->frames.count)
		return srv6_bad_input(
			err, "%s sends nothing; it needs a line 'send', 'capture' or 'time'",
			file->entry.name);
	if (file->expected.count && file->expected.count != file->frames.count) {
		reader->line = reader->expect_line;
		return srv6_bad_input(err, "%s: %zu frames are expected, but %zu are sent",
				      file_reader_place(reader), file->expected.count,
				      file->frames.count);
	}
	trim_padding(&file->expected);
	/* They have their devices' addresses. What is expected is no input, and changes no figure. */
	file_hash_bytes(file, file->frames.bytes, file->frames.len);
	return 0;
}
