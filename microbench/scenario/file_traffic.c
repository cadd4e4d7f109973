// SPDX-License-Identifier: GPL-2.0-only
/*
 * The lines of a scenario file that say which frames are sent to which device, and what must happen
 * to them: `device`, `capture`, `outcome`, `expect` and `ignore`. The `send` and `write` lines are
 * in file_send.c.
 */
#include <srv6/link.h>

#include "scenario/capture.h"
#include "scenario/file_reader.h"
#include "scenario/layers.h"

/*
 * The MAC addresses of the sinks that a file declares differ in the byte at SINK_BYTE_OF_MAC. That
 * byte is FIRST_SINK_NUMBER plus the sink's index.
 */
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

const struct network_sink *file_reader_find_sink(const struct file_reader *reader, const char *name,
						 struct srv6_error *err)
{
	const struct network_sink *sink = find_sink(&reader->file->network, name);

	if (!sink)
		srv6_bad_input(
			err,
			"there is no device '%s'; declare it with a line 'device %s' above this one",
			name, name);
	return sink;
}

static int refuse_idle_outcome(const struct file_reader *reader, struct srv6_error *err)
{
	if (!reader->outcome_line)
		return 0;
	return srv6_bad_input(
		err,
		"the 'outcome' in line %u is for the packets of the lines after it, and there are none; move it above its 'send', 'write' or 'capture'",
		reader->outcome_line);
}

int read_outcome_line(struct file_reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	static const char *const names[] = { OUTCOME_WORDS };
	static const char copies_key[] = "copies=";
	const int outcome = srv6_choose(srv6_words_take(words), "outcome", names, err);
	uint32_t copies = 1;

	if (outcome < 0 || refuse_idle_outcome(reader, err))
		return -1;
	if (outcome == OUTCOME_FORWARD && words->left &&
	    starts_with(srv6_words_peek(words), copies_key) &&
	    srv6_parse_u32(srv6_words_take(words) + strlen(copies_key), "copies", 1,
			   NETWORK_MAX_SINKS, &copies, err))
		return -1;
	reader->fate = (struct frame_fate){ outcome, copies - 1 };
	reader->outcome_line = reader->line;
	return srv6_words_end(words, err);
}

/*
 * Sets a frame's MAC addresses so that the sink accepts it, unless the keys ask for other
 * addresses. A non-IP frame keeps a multicast or broadcast destination, which ARP requests and STP
 * frames need.
 */
static void address_frame(uint8_t *bytes, size_t len, const struct arrival_keys *keys,
			  const struct network_sink *sink)
{
	const bool is_for_group = (bytes[0] & 1) && !frame_layout_of(bytes, len).family;

	if (keys->keeps_macs)
		return;
	if (keys->has_destination)
		memcpy(bytes, keys->destination, ETH_ALEN);
	else if (!is_for_group)
		memcpy(bytes, sink->mac, ETH_ALEN);
	memcpy(bytes + ETH_ALEN, topology_standard_macs.sender, ETH_ALEN);
}

static int check_for_socket(struct frame_view frame, struct srv6_error *err)
{
	const struct layers layers = layers_of(frame);
	const struct layer *transport = layers_transport(&layers);

	if (!transport ||
	    (transport->protocol == IPPROTO_TCP && transport->payload == transport->end))
		return srv6_bad_input(err, "'outcome socket' needs UDP, or TCP with a payload");
	return 0;
}

int file_reader_take_frames(struct file_reader *reader, size_t first,
			    const struct arrival_keys *keys, struct srv6_error *err)
{
	struct frame_list *frames = &reader->file->frames;
	const struct network_sink *sink = keys ? file_reader_find_sink(reader, keys->dev, err) :
						 NULL;

	if (keys && !sink)
		return -1;
	for (size_t i = first; i < frames->count; i++) {
		struct listed_frame *frame = &frames->frames[i];
		uint8_t *bytes = frame_list_bytes(frames, i);

		frame->fate = reader->fate;
		frame->fate.is_written = !keys;
		if (frame->fate.outcome == OUTCOME_SOCKET &&
		    check_for_socket(frame_list_view(frames, i), err))
			return frame->origin.number ?
				       srv6_context(err, "%s", frame_list_name(frames, i)) :
				       -1;
		if (!keys)
			continue;
		address_frame(bytes, frame->len, keys, sink);
		if (!streq(sink->name, IN_DEV))
			frame->dev = sink->name;
		if (frame_layout_of(bytes, frame->len).start > ETH_HLEN)
			reader->file->has_tags = true;
	}
	reader->outcome_line = 0;
	return 0;
}

/*
 * If the next word is `filter`, takes and returns the expression after it, which runs up to the
 * word `ignore` or the end of the line. Otherwise returns NULL.
 */
static const char *take_filter(struct srv6_words *words)
{
	const char *filter = "";

	if (!srv6_words_accept(words, "filter"))
		return NULL;
	while (words->left && !streq(srv6_words_peek(words), "ignore"))
		filter = pool_join(filter, " ", srv6_words_take(words));
	return filter;
}

static int take_capture_keys(struct srv6_words *words, struct arrival_keys *keys,
			     struct srv6_error *err)
{
	while (words->left && strchr(srv6_words_peek(words), '=')) {
		static const char *const names[] = { "dev", "dmac" };
		char *value = pool_printf("%s", srv6_words_take(words));
		const int key = srv6_choose(strsep(&value, "="), "key", names, err);

		if (key < 0)
			return -1;
		if (streq(names[key], "dev"))
			keys->dev = value;
		else if (streq(value, "keep"))
			keys->keeps_macs = true;
		else if (srv6_mac_parse(value, keys->destination, err))
			return -1;
		else
			keys->has_destination = true;
	}
	return 0;
}

int read_capture_line(struct file_reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	const char *path = file_reader_take_path(reader, words, err);
	struct frame_list *frames = &reader->file->frames;
	const size_t first = frames->count;
	struct arrival_keys keys = { IN_DEV };
	const char *filter;

	if (!path || take_capture_keys(words, &keys, err))
		return -1;
	filter = take_filter(words);
	if (srv6_words_end(words, err))
		return srv6_hint(
			err,
			"expected 'capture FILE [dev=DEVICE] [dmac=MAC|keep] [filter EXPRESSION]'");
	if (!file_reader_find_sink(reader, keys.dev, err) ||
	    capture_read(path, filter, CAPTURE_AS_INPUT, frames, err))
		return -1;
	return file_reader_take_frames(reader, first, &keys, err);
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

/*
 * Removes the Ethernet padding from expected frames, because a real NIC pads a short frame and a
 * sink does not. Only IP frames are trimmed, since their header says where the padding starts.
 */
static void trim_padding(struct frame_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		list->frames[i].len =
			frame_layout_of(frame_list_bytes(list, i), list->frames[i].len).end ?:
				list->frames[i].len;
}

/*
 * Returns the least number of frames that must leave by the sinks. Fragmentation, GSO and bursts
 * can produce more.
 */
static size_t least_leaving(const struct frame_list *frames)
{
	size_t count = 0;

	for (size_t i = 0; i < frames->count; i++) {
		const struct frame_fate *fate = &frames->frames[i].fate;

		if (fate->outcome == OUTCOME_FORWARD || fate->outcome == OUTCOME_REPLY)
			count += 1 + fate->more_copies;
	}
	return count;
}

/*
 * Adds the frames that are sent, with their outcomes, to the file's hash. The name of the receiving
 * device is not hashed, since a frame's destination MAC address normally identifies that device.
 * Expected frames are not hashed, because they are not an input and do not affect the measurement.
 */
static void hash_frames(struct scenario_file *file)
{
	const struct frame_list *frames = &file->frames;

	file_hash_bytes(file, frames->bytes, frames->len);
	for (size_t i = 0; i < frames->count; i++) {
		const struct listed_frame *frame = &frames->frames[i];
		const uint32_t words[] = { i, frame_fate_bits(frame->fate) };

		if (words[1])
			file_hash_bytes(file, words, sizeof(words));
		if (frame->fate.is_written && frame->dev)
			file_hash_text(file, frame->dev);
	}
}

int finish_traffic(struct file_reader *reader, struct srv6_error *err)
{
	struct scenario_file *file = reader->file;
	const size_t leaving = least_leaving(&file->frames);

	if (!file->frames.count)
		return srv6_bad_input(
			err,
			"%s sends nothing; it needs a line 'send', 'write', 'capture' or 'time'",
			file->entry.name);
	if (refuse_idle_outcome(reader, err))
		return srv6_context(err, "%s", file->entry.name);
	if (file->expected.count && (file->expected.count < leaving || !leaving)) {
		reader->line = reader->expect_line;
		return srv6_bad_input(
			err, "%s: %zu frames are expected, but %zu are sent that must leave",
			file_reader_place(reader), file->expected.count, leaving);
	}
	trim_padding(&file->expected);
	hash_frames(file);
	return 0;
}
