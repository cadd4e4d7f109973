// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unit tests of reading packet captures. The tests write pcap and pcapng files byte by byte, in
 * each supported format and link type. They also test the header fields that a scenario file's
 * `ignore` can exclude from a comparison of frames.
 */
#include <linux/if_packet.h>
#include <net/if_arp.h>
#include <sys/mman.h>

#include "scenario/capture.h"
#include "scenario/ignored.h"
#include "scenario/plain.h"
#include "unit.h"

/* The link types (LINKTYPE_*), with the numbers that they have in a capture file. */
enum link_type {
	ETHERNET = 1,
	RAW = 101,
	WIFI = 105,
	COOKED = 113,
	RAW4 = 228,
	RAW6 = 229,
	COOKED2 = 276,
};

enum container {
	PCAP,
	PCAP_BIG_ENDIAN,
	PCAP_NANOSECONDS,
	PCAPNG,
	PCAPNG_BIG_ENDIAN,
};

/* The direction of a frame, as the flags option of a pcapng packet block gives it. */
enum flags {
	NO_FLAGS,
	INBOUND,
	OUTBOUND,
};

struct writer {
	enum container container;
	enum link_type link;
	FILE *file;
	char path[32];
	/* The metadata that put_frame() writes with the next frame. */
	uint32_t interface;
	enum flags flags;
	uint8_t packet_type, device;
	uint16_t device_type;
};

static struct srv6_error err;
static struct frame_list list;

static bool is_big_endian(const struct writer *writer)
{
	return writer->container == PCAP_BIG_ENDIAN || writer->container == PCAPNG_BIG_ENDIAN;
}

/* Combines two 16-bit fields into a 32-bit word, such that `first` comes first in the file. */
static uint32_t halves(const struct writer *writer, uint32_t first, uint32_t second)
{
	return is_big_endian(writer) ? first << 16 | second : second << 16 | first;
}

static void put_word(const struct writer *writer, uint32_t word)
{
	const uint32_t stored = is_big_endian(writer) ? htobe32(word) : htole32(word);

	fwrite(&stored, sizeof(stored), 1, writer->file);
}

#define PUT(writer, ...)                                          \
	do {                                                      \
		const uint32_t words[] = { __VA_ARGS__ };         \
                                                                  \
		for (size_t at = 0; at < ARRAY_SIZE(words); at++) \
			put_word(writer, words[at]);              \
	} while (0)

static void put_section(struct writer *writer, enum container container)
{
	writer->container = container;
	PUT(writer, 0x0a0d0d0a, 28, 0x1a2b3c4d, halves(writer, 1, 0), UINT32_MAX, UINT32_MAX, 28);
}

static void put_interface(struct writer *writer, enum link_type link, uint32_t snap_len)
{
	writer->link = link;
	PUT(writer, 1, 20, halves(writer, link, 0), snap_len, 20);
}

static struct writer begin_capture(enum container container, enum link_type link)
{
	struct writer writer = { container, link, fdopen(memfd_create("capture", 0), "w") };
	const uint32_t magic = container == PCAP_NANOSECONDS ? 0xa1b23c4d : 0xa1b2c3d4;

	snprintf(writer.path, sizeof(writer.path), "/proc/self/fd/%d", fileno(writer.file));
	if (container >= PCAPNG) {
		put_section(&writer, container);
		put_interface(&writer, link, 65535);
	} else {
		PUT(&writer, magic, halves(&writer, 2, 4), 0, 0, 65535, link);
	}
	return writer;
}

/* Writes one frame to the capture. Its last `lost` bytes are left out, as if it were truncated. */
static void put_frame(const struct writer *writer, const struct frame *frame, uint32_t lost)
{
	const uint8_t *type = frame->bytes + ETH_HLEN - 2;
	const uint16_t device_type = htons(writer->device_type);
	const bool is_pcapng = writer->container >= PCAPNG;
	const uint32_t framing = writer->flags ? 44 : 32;
	uint8_t record[SRV6BENCH_MAX_OUTPUT] = {};
	uint32_t start = 0, len, padded;

	if (writer->link == ETHERNET || writer->link == WIFI) {
		start = ETH_HLEN;
		memcpy(record, frame->bytes, start);
	} else if (writer->link == COOKED) {
		start = 16;
		record[1] = writer->packet_type;
		memcpy(record + 2, &device_type, 2);
		memcpy(record + 14, type, 2);
	} else if (writer->link == COOKED2) {
		start = 20;
		memcpy(record, type, 2);
		record[7] = writer->device;
		memcpy(record + 8, &device_type, 2);
		record[10] = writer->packet_type;
	}
	memcpy(record + start, frame->bytes + ETH_HLEN, frame->len - ETH_HLEN);
	len = start + frame->len - ETH_HLEN - lost;
	padded = is_pcapng ? roundup(len, 4) : len;

	if (is_pcapng)
		PUT(writer, 6, framing + padded, writer->interface);
	PUT(writer, 0, 0, len, len + lost);
	fwrite(record, padded, 1, writer->file);
	if (writer->flags)
		PUT(writer, halves(writer, 2, 4), writer->flags, 0);
	if (is_pcapng)
		PUT(writer, framing + padded);
}

static int read_as(struct writer *writer, const char *filter, enum capture_use use)
{
	int ret;

	frame_list_free(&list);
	fflush(writer->file);
	ret = capture_read(writer->path, filter, use, &list, &err);
	fclose(writer->file);
	return ret;
}

static int read_back(struct writer *writer, const char *filter)
{
	return read_as(writer, filter, CAPTURE_AS_INPUT);
}

static struct frame frame_of(int family, uint16_t vlan, struct header_values values)
{
	const struct spec spec = { .macs = &topology_standard_macs };
	struct plain_packet packet = plain_packet_of(family, 101);
	struct frame frame;

	packet.values = values;
	frame_begin_input(&frame, &spec, vlan, family);
	frame_put_plain(&frame, &packet);
	return frame;
}

static struct frame usual(int family)
{
	return frame_of(family, 0, (struct header_values){});
}

static void assert_frame(size_t index, const struct frame *frame)
{
	const size_t macs = 2 * (size_t)ETH_ALEN;

	assert_int_equal(list.frames[index].len, frame->len);
	assert_memory_equal(frame_list_bytes(&list, index) + macs, frame->bytes + macs,
			    frame->len - macs);
}

static void every_container_and_link_type_gives_the_same_frames(void **state)
{
	static const enum link_type links[] = { ETHERNET, RAW, COOKED, COOKED2, RAW4, RAW6 };

	for (enum container container = PCAP; container <= PCAPNG_BIG_ENDIAN; container++) {
		for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
			const struct frame first = usual(links[i] == RAW6 ? AF_INET6 : AF_INET);
			const struct frame second = usual(links[i] == RAW4 ? AF_INET : AF_INET6);
			struct writer writer = begin_capture(container, links[i]);

			put_frame(&writer, &first, 0);
			put_frame(&writer, &second, 0);
			assert_int_equal(read_back(&writer, NULL), 0);
			assert_int_equal(list.count, 2);
			assert_frame(0, &first);
			assert_frame(1, &second);
		}
	}
}

static void a_tag_is_kept(void **state)
{
	static const enum link_type links[] = { ETHERNET, COOKED };
	const struct frame tagged = frame_of(AF_INET6, 7, (struct header_values){});

	for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
		struct writer writer = begin_capture(PCAP, links[i]);

		put_frame(&writer, &tagged, 0);
		assert_int_equal(read_back(&writer, NULL), 0);
		assert_frame(0, &tagged);
	}
}

/* Writes and reads back a capture of three frames, with `odd` between two good ones. */
static int read_with(const struct frame *odd, uint32_t lost, enum container container,
		     const char *filter)
{
	struct writer writer = begin_capture(container, ETHERNET);
	const struct frame good = usual(AF_INET6);

	put_frame(&writer, &good, 0);
	put_frame(&writer, odd, lost);
	put_frame(&writer, &good, 0);
	return read_back(&writer, filter);
}

static void a_bad_frame_is_refused_with_its_number(void **state)
{
	struct frame frame = usual(AF_INET);

	for (enum container container = PCAP; container <= PCAPNG_BIG_ENDIAN; container++) {
		assert_int_equal(read_with(&frame, 1, container, NULL), -1);
		assert_contains(err.text, ", frame 2: it is truncated: 114 of its 115 bytes");
	}
	frame.len--;
	assert_int_equal(read_with(&frame, 0, PCAP, NULL), -1);
	assert_contains(
		err.text,
		", frame 2: it is truncated: its IP header counts 101 bytes, and it has 100");
	assert_int_equal(err.status, SRV6_BAD_INPUT);
	/*
	 * Only an IP packet's length is checked, so the same short frame is accepted once its
	 * EtherType says ARP.
	 */
	frame.bytes[ETH_HLEN - 1] = ETH_P_ARP & 0xff;
	assert_int_equal(read_with(&frame, 0, PCAP, NULL), 0);
	assert_int_equal(list.count, 3);
}

static void a_filter_leaves_frames_out_and_keeps_the_numbers(void **state)
{
	const struct frame other = usual(AF_INET);

	assert_int_equal(read_with(&other, 1, PCAPNG, "ip6 and udp"), 0);
	assert_int_equal(list.count, 2);
	assert_int_equal(list.frames[1].origin.number, 3);
	assert_int_equal(read_with(&other, 0, PCAP, "tcp"), -1);
	assert_contains(err.text, "holds no frame that matches the filter");
	assert_int_equal(read_with(&other, 0, PCAP, "no such words"), -1);
	assert_contains(err.text, "bad filter");
}

static void another_link_type_is_named(void **state)
{
	struct writer writer = begin_capture(PCAP, WIFI);
	const struct frame frame = usual(AF_INET);

	put_frame(&writer, &frame, 0);
	assert_int_equal(read_back(&writer, NULL), -1);
	assert_contains(err.text, "its link type is 802.11");
}

/* Checks which frames were read, by their numbers in the file, given as in "1 3". */
static void assert_taken(const char *expected)
{
	char numbers[64] = "";

	for (size_t i = 0; i < list.count; i++)
		snprintf(numbers + strlen(numbers), sizeof(numbers) - strlen(numbers), "%s%u",
			 i ? " " : "", list.frames[i].origin.number);
	assert_string_equal(numbers, expected);
}

static void interfaces_and_sections_may_differ(void **state)
{
	const struct frame v4 = usual(AF_INET), v6 = usual(AF_INET6);
	struct writer writer = begin_capture(PCAPNG, ETHERNET);

	put_frame(&writer, &v4, 0);
	put_interface(&writer, COOKED2, 262144);
	writer.interface = 1;
	put_frame(&writer, &v6, 0);
	put_section(&writer, PCAPNG_BIG_ENDIAN);
	put_interface(&writer, WIFI, 128);
	put_interface(&writer, RAW, 0);
	put_frame(&writer, &v4, 0);
	assert_int_equal(read_back(&writer, "udp"), 0);
	assert_taken("1 2 3");
	assert_frame(0, &v4);
	assert_frame(1, &v6);
	assert_frame(2, &v4);
}

static void a_damaged_pcapng_is_refused(void **state)
{
	const struct frame frame = usual(AF_INET);
	struct writer writer = begin_capture(PCAPNG, ETHERNET);

	put_section(&writer, PCAPNG);
	put_frame(&writer, &frame, 0);
	assert_int_equal(read_back(&writer, NULL), -1);
	assert_contains(err.text, "an interface that the file does not describe");

	writer = begin_capture(PCAPNG, ETHERNET);
	put_frame(&writer, &frame, 0);
	PUT(&writer, 6, 64, 0, 0);
	assert_int_equal(read_back(&writer, NULL), -1);
	assert_contains(err.text, "frame 2: the file is damaged or truncated here");

	writer = begin_capture(PCAPNG, ETHERNET);
	PUT(&writer, 6, 32, 0, 0, 0, UINT32_MAX, UINT32_MAX, 32);
	assert_int_equal(read_back(&writer, NULL), -1);
	assert_contains(err.text, "too short for its contents");
}

/* Writes and reads back four frames: IPv4, ARP, VLAN-tagged IPv6, and VLAN-tagged ARP. */
static int read_with_arp(enum link_type link, const char *filter)
{
	struct frame frames[] = { usual(AF_INET), usual(AF_INET),
				  frame_of(AF_INET6, 7, (struct header_values){}),
				  frame_of(AF_INET, 7, (struct header_values){}) };
	struct writer writer = begin_capture(PCAP, link);

	frames[1].bytes[ETH_HLEN - 1] = ETH_P_ARP & 0xff;
	frames[3].bytes[ETH_HLEN + 3] = ETH_P_ARP & 0xff;
	for (size_t i = 0; i < ARRAY_SIZE(frames); i++)
		put_frame(&writer, &frames[i], 0);
	return read_back(&writer, filter);
}

static void the_suggested_filter_works_on_every_link_type(void **state)
{
	static const enum link_type links[] = { ETHERNET, COOKED, COOKED2 };

	for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
		assert_int_equal(read_with_arp(links[i], NULL), 0);
		assert_taken("1 2 3 4");
		assert_int_equal(read_with_arp(links[i], CAPTURE_IP_FILTER), 0);
		assert_taken("1 3");
	}
	assert_int_equal(read_with_arp(COOKED2, "ether dst 0:0:0:0:0:0"), -1);
	assert_contains(err.text, "bad filter");
}

/* Writes three frames: an outgoing one, an incoming one, and a truncated outgoing one. */
static struct writer both_directions(enum container container, enum link_type link)
{
	const struct frame out = usual(AF_INET6), in = usual(AF_INET);
	struct writer writer = begin_capture(container, link);

	for (int i = 0; i < 3; i++) {
		if (link == ETHERNET)
			writer.flags = i == 1 ? INBOUND : OUTBOUND;
		writer.packet_type = i == 1 ? PACKET_HOST : PACKET_OUTGOING;
		put_frame(&writer, i == 1 ? &in : &out, i == 2);
	}
	return writer;
}

static void input_is_what_was_received_and_output_what_was_sent(void **state)
{
	static const enum link_type links[] = { COOKED, COOKED2, ETHERNET };
	const struct frame in = usual(AF_INET);

	for (enum container container = PCAP; container <= PCAPNG_BIG_ENDIAN; container++) {
		for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
			struct writer writer;

			if (links[i] == ETHERNET && container < PCAPNG)
				continue;
			writer = both_directions(container, links[i]);
			assert_int_equal(read_back(&writer, NULL), 0);
			assert_taken("2");
			assert_frame(0, &in);
			writer = both_directions(container, links[i]);
			assert_int_equal(read_as(&writer, NULL, CAPTURE_AS_OUTPUT), -1);
			assert_contains(err.text, "frame 3: it is truncated");
			assert_taken("1");
		}
	}
}

static void a_capture_of_the_sender_is_taken_without_its_loopback(void **state)
{
	const struct frame frame = usual(AF_INET);
	struct writer writer = begin_capture(PCAP, COOKED2);

	writer.device_type = ARPHRD_LOOPBACK;
	put_frame(&writer, &frame, 0);
	writer.device_type = ARPHRD_ETHER;
	writer.packet_type = PACKET_OUTGOING;
	put_frame(&writer, &frame, 0);
	assert_int_equal(read_back(&writer, NULL), 0);
	assert_taken("2");
}

static void a_packet_on_stacked_devices_counts_once(void **state)
{
	const struct frame tagged = frame_of(AF_INET6, 7, (struct header_values){});
	const struct frame plain = usual(AF_INET6), other = usual(AF_INET);
	struct writer writer = begin_capture(PCAP, COOKED);

	put_frame(&writer, &tagged, 0);
	put_frame(&writer, &plain, 0);
	put_frame(&writer, &other, 0);
	assert_int_equal(read_back(&writer, NULL), 0);
	assert_taken("1 3");
	assert_frame(1, &other);

	/*
	 * The packet is sent twice, and each time it is captured on two stacked devices. The copy
	 * from the physical port is kept: that is the first copy on input, and the second on
	 * output.
	 */
	for (enum capture_use use = CAPTURE_AS_INPUT; use <= CAPTURE_AS_OUTPUT; use++) {
		writer = begin_capture(PCAP, COOKED2);
		writer.packet_type = use == CAPTURE_AS_INPUT ? PACKET_HOST : PACKET_OUTGOING;
		for (int i = 0; i < 4; i++) {
			writer.device = 2 + i % 2;
			put_frame(&writer, &plain, 0);
		}
		assert_int_equal(read_as(&writer, NULL, use), 0);
		assert_taken(use == CAPTURE_AS_INPUT ? "1 3" : "2 4");
	}
}

static bool are_alike(const char *fields, const struct frame *a, const struct frame *b)
{
	struct ignored ignored = {};

	assert_int_equal(ignored_parse(fields, &ignored, &err), 0);
	return !ignored_compare(&ignored, 0, (struct frame_view){ a->bytes, a->len },
				(struct frame_view){ b->bytes, b->len }, &err);
}

static void each_field_hides_its_own_difference_and_no_other(void **state)
{
	static const struct {
		int family;
		struct header_values values;
		const char *field, *others;
	} rows[] = {
		{ AF_INET6,
		  { .label = 0xfffff },
		  "flowlabel",
		  "class,hoplimit,id,source,hopbyhop" },
		{ AF_INET6, { .traffic_class = 0xff }, "class", "flowlabel,hoplimit,id,source" },
		{ AF_INET6, { .hop_limit = 0xbf }, "hoplimit", "flowlabel,class,id,source,22..99" },
		{ AF_INET6, { .hop_limit = 1 }, "21", "20,22" },
		{ AF_INET, { .traffic_class = 0xff }, "class", "flowlabel,hoplimit,id,source" },
		{ AF_INET, { .hop_limit = 0xbf }, "hoplimit", "flowlabel,class,id,source" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const struct frame plain = usual(rows[i].family);
		const struct frame changed = frame_of(rows[i].family, 0, rows[i].values);

		assert_true(are_alike(rows[i].field, &plain, &changed));
		assert_false(are_alike(rows[i].others, &plain, &changed));
	}
}

static void an_ignored_field_does_not_excuse_a_wrong_checksum(void **state)
{
	const struct frame plain = usual(AF_INET);
	struct frame changed = plain;

	changed.bytes[ETH_HLEN + offsetof(struct iphdr, id)]++;
	assert_false(are_alike("id", &plain, &changed));
	changed.bytes[ETH_HLEN + offsetof(struct iphdr, check)]--;
	assert_true(are_alike("id", &plain, &changed));
}

static void hop_by_hop_options_are_ignored_up_to_their_end(void **state)
{
	const size_t start = ETH_HLEN + sizeof(struct ip6_hdr);
	struct frame plain = usual(AF_INET6), changed;

	plain.bytes[ETH_HLEN + offsetof(struct ip6_hdr, ip6_nxt)] = IPPROTO_HOPOPTS;
	plain.bytes[start + 1] = 1;
	changed = plain;
	changed.bytes[start + 2]++;
	changed.bytes[start + 15]++;
	assert_true(are_alike("hopbyhop", &plain, &changed));
	changed.bytes[start + 16]++;
	assert_false(are_alike("hopbyhop", &plain, &changed));
	assert_contains(err.text, "byte 70, byte 16 after the IPv6 header, is 0x0a, not 0x09");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_container_and_link_type_gives_the_same_frames),
		cmocka_unit_test(a_tag_is_kept),
		cmocka_unit_test(a_bad_frame_is_refused_with_its_number),
		cmocka_unit_test(a_filter_leaves_frames_out_and_keeps_the_numbers),
		cmocka_unit_test(another_link_type_is_named),
		cmocka_unit_test(interfaces_and_sections_may_differ),
		cmocka_unit_test(a_damaged_pcapng_is_refused),
		cmocka_unit_test(the_suggested_filter_works_on_every_link_type),
		cmocka_unit_test(input_is_what_was_received_and_output_what_was_sent),
		cmocka_unit_test(a_capture_of_the_sender_is_taken_without_its_loopback),
		cmocka_unit_test(a_packet_on_stacked_devices_counts_once),
		cmocka_unit_test(each_field_hides_its_own_difference_and_no_other),
		cmocka_unit_test(an_ignored_field_does_not_excuse_a_wrong_checksum),
		cmocka_unit_test(hop_by_hop_options_are_ignored_up_to_their_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
